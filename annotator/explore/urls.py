from django.urls import path

from annotator.explore.compare import views as compare
from annotator.explore.views import charts, heat_map, kinds, opening

_EXPLORE = "corpora/<int:corpus_id>/explore/"

urlpatterns = [
    path(_EXPLORE, charts.schemes, name="explore"),
    path(f"{_EXPLORE}schemes/", charts.ranking, name="explore_ranking"),
    path(f"{_EXPLORE}unrhymed/", charts.unrhymed, name="explore_unrhymed"),
    path(f"{_EXPLORE}kinds/", kinds.kinds, name="explore_kinds"),
    path(f"{_EXPLORE}purity/", charts.confidence, name="explore_purity"),
    path(f"{_EXPLORE}dictionary/", charts.words, name="explore_dictionary"),
    path(f"{_EXPLORE}stanzas/", charts.stanzas, name="explore_stanzas"),
    path(f"{_EXPLORE}pairs/", charts.pairs, name="explore_pairs"),
    path(f"{_EXPLORE}compare/", compare.compare, name="explore_compare"),
    path(f"{_EXPLORE}compare/verses/", compare.verses, name="explore_compare_verses"),
    path(f"{_EXPLORE}counting/", opening.counting, name="explore_counting"),
    path("poems/<int:poem_id>/scores/", heat_map.show, name="heat_map"),
]
