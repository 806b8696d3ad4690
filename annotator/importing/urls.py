from django.urls import path

from annotator.importing import views

_UPLOAD = "corpora/<int:corpus_id>/uploads/<int:upload_id>/"

urlpatterns = [
    path("corpora/<int:corpus_id>/upload/", views.upload, name="upload"),
    path(_UPLOAD, views.show, name="preview"),
    path(f"{_UPLOAD}change/", views.change_upload, name="change_upload"),
    path(f"{_UPLOAD}files/<int:file_id>/", views.show_file, name="preview_file"),
]
