"""The routes of the Models page, and for a corpus's new languages."""

from django.urls import path

from annotator.learning import views

urlpatterns = [
    path("models/", views.models, name="models"),
    path("models/fine-tune/", views.fine_tune, name="fine_tune"),
    path("models/fine-tune/forecast/", views.fine_tuning_forecast, name="fine_tuning_forecast"),
    path("models/fine-tune/progress/", views.fine_tuning_progress, name="fine_tuning_progress"),
    path("models/fine-tune/<int:job_id>/cancel/", views.cancel_fine_tuning, name="cancel_fine_tuning"),
    path("models/shipped/use/", views.use_model, name="use_shipped_model"),
    path("models/shipped/download/", views.download_model, name="download_shipped_model"),
    path("models/<int:model_id>/use/", views.use_model, name="use_model"),
    path("models/<int:model_id>/rename/", views.rename_model, name="rename_model"),
    path("models/<int:model_id>/download/", views.download_model, name="download_model"),
    path("corpora/<int:corpus_id>/suggestions/renew/", views.renew_suggestions, name="renew_suggestions"),
    path("corpora/<int:corpus_id>/language/learn/", views.learn_language, name="learn_language"),
    path("corpora/<int:corpus_id>/language/measure/", views.measure_language, name="measure_language"),
]
