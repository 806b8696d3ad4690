from django.urls import path

from annotator.metadata.views import authors, changes, fields, poems, sheets

_FIELDS = "corpora/<int:corpus_id>/fields/"

urlpatterns = [
    path(_FIELDS, fields.field_list, name="fields"),
    path(f"{_FIELDS}<int:field_id>/", fields.field, name="field"),
    path(f"{_FIELDS}authors/", authors.author_list, name="authors"),
    path(f"{_FIELDS}authors/one/", authors.author, name="author"),
    path(f"{_FIELDS}authors/merge/", authors.merge, name="merge_authors"),
    path(f"{_FIELDS}poems/", poems.many, name="change_poems"),
    path(f"{_FIELDS}sheet/", sheets.upload, name="upload_sheet"),
    path(f"{_FIELDS}sheet/download/", sheets.download_sheet, name="download_sheet"),
    path(f"{_FIELDS}sheet/<slug:sheet_key>/", sheets.match, name="match_sheet"),
    path(f"{_FIELDS}changes/", changes.history, name="details_changes"),
    path(f"{_FIELDS}changes/<int:change_id>/", changes.change, name="details_change"),
    path("poems/<int:poem_id>/details/", poems.one, name="poem_metadata"),
]
