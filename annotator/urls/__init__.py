from annotator.urls import accounts, campaigns, corpora, releases, review, work

urlpatterns = [
    *accounts.urlpatterns,
    *corpora.urlpatterns,
    *campaigns.urlpatterns,
    *work.urlpatterns,
    *review.urlpatterns,
    *releases.urlpatterns,
]
