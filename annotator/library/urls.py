from django.urls import path

from annotator.library.views import boundaries, corpora, poem_list, poems, removals, samples

_CORPUS = "corpora/<int:corpus_id>/"

urlpatterns = [
    path("corpora/new/", corpora.new_corpus, name="new_corpus"),
    path("corpora/deleted/", corpora.deleted, name="deleted_corpora"),
    path(_CORPUS, corpora.overview, name="corpus"),
    path(f"{_CORPUS}rename/", corpora.rename, name="rename_corpus"),
    path(f"{_CORPUS}delete/", corpora.delete, name="delete_corpus"),
    path(f"{_CORPUS}restore/", corpora.restore, name="restore_corpus"),
    path(f"{_CORPUS}purge/", corpora.purge, name="purge_corpus"),
    path(f"{_CORPUS}sources/<int:source_id>/", corpora.source, name="source"),
    path(f"{_CORPUS}sources/<int:source_id>/download/", corpora.download_source, name="download_source"),
    path(f"{_CORPUS}sample/", samples.sample, name="sample"),
    path(f"{_CORPUS}poems/", poem_list.poems, name="poems"),
    path(f"{_CORPUS}poems/choose/", poem_list.choose, name="choose_poems"),
    path(f"{_CORPUS}remove/", removals.remove, name="remove_poems"),
    path(f"{_CORPUS}removed/", removals.removed, name="removed_poems"),
    path(f"{_CORPUS}removed/<int:removal_id>/", removals.removal, name="removal"),
    path("poems/<int:poem_id>/", poems.poem, name="poem"),
    path("poems/<int:poem_id>/edit/", poems.edit, name="edit_poem"),
    path("poems/<int:poem_id>/split/", boundaries.split, name="split_poem"),
    path("poems/<int:poem_id>/join/", boundaries.join, name="join_poem"),
    path("poems/<int:poem_id>/source-scheme/", poems.take_scheme, name="take_source_scheme"),
    path("poems/<int:poem_id>/not-duplicate/", poems.keep_duplicate, name="keep_duplicate"),
]
