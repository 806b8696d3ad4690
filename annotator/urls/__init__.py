from annotator.accounts import urls
from annotator.campaigns import urls as campaigns
from annotator.explore import urls as explore
from annotator.library import urls as corpora
from annotator.releases import urls as releases
from annotator.review import urls as review
from annotator.work import urls as work

urlpatterns = [
    *urls.urlpatterns,
    *corpora.urlpatterns,
    *campaigns.urlpatterns,
    *work.urlpatterns,
    *review.urlpatterns,
    *releases.urlpatterns,
    *explore.urlpatterns,
]
