from django.urls import path

from annotator.learning import views
from annotator.releases import views as releases

_GOLD = "corpora/<int:corpus_id>/gold/"

urlpatterns = [
    path(_GOLD, releases.gold, name="gold"),
    path(f"{_GOLD}download/", releases.download_gold, name="download_gold"),
    path(f"{_GOLD}sources/", releases.download_sources, name="download_sources"),
    path(f"{_GOLD}answers/", releases.download_answers, name="download_answers"),
    path(f"{_GOLD}releases/new/", releases.new_release, name="new_release"),
    path(f"{_GOLD}releases/<int:release_id>/", releases.release, name="release"),
    path(f"{_GOLD}releases/<int:release_id>/download/", releases.download_release, name="download_release"),
    path("models/", views.models, name="models"),
    path("models/fine-tune/", views.fine_tune, name="fine_tune"),
    path("models/fine-tune/progress/", views.fine_tuning_progress, name="fine_tuning_progress"),
    path("models/fine-tune/<int:job_id>/cancel/", views.cancel_fine_tuning, name="cancel_fine_tuning"),
    path("models/shipped/use/", views.use_model, name="use_shipped_model"),
    path("models/shipped/download/", views.download_model, name="download_shipped_model"),
    path("models/<int:model_id>/use/", views.use_model, name="use_model"),
    path("models/<int:model_id>/download/", views.download_model, name="download_model"),
]
