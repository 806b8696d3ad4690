from django.urls import include, path

from annotator.solo import views

_corpus = [
    path("work-through/", views.work_through, name="work_through"),
    path("annotate/", views.annotate, name="annotate"),
    path("annotate/save/", views.save, name="annotate_save"),
    path("annotate/undo/", views.undo, name="annotate_undo"),
    path("annotate/redo/", views.redo, name="annotate_redo"),
]

urlpatterns = [path("corpora/<int:corpus_id>/", include(_corpus))]
