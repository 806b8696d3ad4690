from django.urls import path

from annotator.views import learning, releases

_GOLD = "corpora/<int:corpus_id>/gold/"

urlpatterns = [
    path(_GOLD, releases.gold, name="gold"),
    path(f"{_GOLD}download/", releases.download_gold, name="download_gold"),
    path(f"{_GOLD}sources/", releases.download_sources, name="download_sources"),
    path(f"{_GOLD}answers/", releases.download_answers, name="download_answers"),
    path(f"{_GOLD}releases/new/", releases.new_release, name="new_release"),
    path(f"{_GOLD}releases/<int:release_id>/", releases.release, name="release"),
    path(f"{_GOLD}releases/<int:release_id>/download/", releases.download_release, name="download_release"),
    path("models/", learning.models, name="models"),
    path("models/fine-tune/", learning.fine_tune, name="fine_tune"),
    path("models/fine-tune/progress/", learning.fine_tuning_progress, name="fine_tuning_progress"),
    path("models/fine-tune/<int:job_id>/cancel/", learning.cancel_fine_tuning, name="cancel_fine_tuning"),
    path("models/shipped/use/", learning.use_model, name="use_shipped_model"),
    path("models/shipped/download/", learning.download_model, name="download_shipped_model"),
    path("models/<int:model_id>/use/", learning.use_model, name="use_model"),
    path("models/<int:model_id>/download/", learning.download_model, name="download_model"),
]
