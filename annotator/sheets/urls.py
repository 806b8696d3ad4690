from django.urls import path

from annotator.sheets import views

_SHEETS = "corpora/<int:corpus_id>/co-author/"

urlpatterns = [
    path(_SHEETS, views.overview, name="answer_sheets"),
    path(f"{_SHEETS}download/", views.download, name="download_answer_sheet"),
    path(f"{_SHEETS}from-upload/<int:file_id>/", views.take_over, name="take_over_answer_sheet"),
    path(f"{_SHEETS}<int:answer_sheet_id>/", views.show, name="answer_sheet"),
    path(f"{_SHEETS}<int:answer_sheet_id>/change/", views.change, name="change_answer_sheet"),
]
