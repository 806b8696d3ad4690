from annotator.urls import accounts, campaigns, corpora, explore, releases, review, work

urlpatterns = [
    *accounts.urlpatterns,
    *corpora.urlpatterns,
    *campaigns.urlpatterns,
    *work.urlpatterns,
    *review.urlpatterns,
    *releases.urlpatterns,
    *explore.urlpatterns,
]
