from django.urls import path

from annotator.importing import differences_view, views
from annotator.importing.editor import views as editor

_UPLOAD = "corpora/<int:corpus_id>/uploads/<int:upload_id>/"
_FILE = f"{_UPLOAD}files/<int:file_id>/"

urlpatterns = [
    path("corpora/<int:corpus_id>/upload/", views.upload, name="upload"),
    path(_UPLOAD, views.show, name="preview"),
    path(f"{_UPLOAD}change/", views.change_upload, name="change_upload"),
    path(_FILE, editor.show_file, name="preview_file"),
    path(f"{_FILE}block/", editor.block, name="preview_block"),
    path(f"{_FILE}alike/", editor.alike, name="preview_alike"),
    path(f"{_FILE}poems/", editor.poems, name="preview_poems"),
    path(f"{_FILE}undo/", editor.undo, name="preview_undo"),
    path(f"{_FILE}differences/", differences_view.show, name="upload_differences"),
]
