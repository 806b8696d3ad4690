"""The routes of the Gold page, releases and their downloads."""

from django.urls import path

from annotator.releases import views

_GOLD = "corpora/<int:corpus_id>/gold/"

urlpatterns = [
    path(_GOLD, views.gold, name="gold"),
    path(f"{_GOLD}download/", views.download_gold, name="download_gold"),
    path(f"{_GOLD}sources/", views.download_sources, name="download_sources"),
    path(f"{_GOLD}answers/", views.download_answers, name="download_answers"),
    path(f"{_GOLD}releases/new/", views.new_release, name="new_release"),
    path(f"{_GOLD}releases/credit/", views.preview_credit, name="release_credit"),
    path(f"{_GOLD}releases/<int:release_id>/", views.release, name="release"),
    path(f"{_GOLD}releases/<int:release_id>/download/", views.download_release, name="download_release"),
]
