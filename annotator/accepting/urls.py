from django.urls import include, path

from annotator.accepting.views import rest, tenth

_corpus = [
    path("accept/", rest.choose, name="accept_rest"),
    path("accept/prepare/", rest.prepare, name="prepare_suggestions"),
    path("accept/<int:acceptance_id>/", rest.result, name="acceptance"),
    path("accept/<int:acceptance_id>/sample/", rest.check_sample, name="check_sample"),
    path("accept/<int:acceptance_id>/change/", rest.change, name="change_acceptance"),
    path("blind-tenth/", tenth.overview, name="blind_tenth"),
    path("blind-tenth/<int:campaign_id>/", tenth.result, name="blind_tenth_result"),
    path("blind-tenth/<int:campaign_id>/sheet/", tenth.blank_sheet, name="blind_tenth_sheet"),
]

urlpatterns = [path("corpora/<int:corpus_id>/", include(_corpus))]
