from django.urls import path

from annotator.views import explore, heat_map

_EXPLORE = "corpora/<int:corpus_id>/explore/"

urlpatterns = [
    path(_EXPLORE, explore.schemes, name="explore"),
    path(f"{_EXPLORE}schemes/", explore.ranking, name="explore_ranking"),
    path(f"{_EXPLORE}unrhymed/", explore.unrhymed, name="explore_unrhymed"),
    path(f"{_EXPLORE}purity/", explore.purity, name="explore_purity"),
    path(f"{_EXPLORE}dictionary/", explore.words, name="explore_dictionary"),
    path(f"{_EXPLORE}stanzas/", explore.stanzas, name="explore_stanzas"),
    path(f"{_EXPLORE}pairs/", explore.pairs, name="explore_pairs"),
    path(f"{_EXPLORE}counting/", explore.counting, name="explore_counting"),
    path("poems/<int:poem_id>/scores/", heat_map.show, name="heat_map"),
]
