"""The routes of the review queue, the desk and the noise estimate."""

from django.urls import include, path

from annotator.review.views import decisions, desk, noise, queue

_corpus = [
    path("review/", queue.review, name="review"),
    path("review/next/", queue.next_item, name="review_next"),
    path("review/accept/", queue.accept_labels, name="accept_labels"),
    path("review/audit/", queue.start_audit, name="start_audit"),
    path("review/units/<int:unit_id>/", desk.review_unit, name="review_unit"),
    path("review/decisions/", decisions.decision_list, name="decisions"),
    path("review/decisions/<int:decision_id>/undo/", decisions.undo, name="undo_decision"),
    path("review/decisions/<int:decision_id>/redo/", decisions.redo, name="redo_decision"),
    path("review/decisions/<int:decision_id>/occurrences/", decisions.other_occurrences, name="other_occurrences"),
    path("noise/", noise.estimate, name="noise"),
    path("noise/<int:sample_id>/", noise.estimate, name="noise_sample"),
    path("noise/<int:sample_id>/<int:number>/", noise.read, name="noise_reading"),
    path("noise/<int:sample_id>/adopt/", noise.adopt, name="adopt_readings"),
]

urlpatterns = [
    path("corpora/<int:corpus_id>/", include(_corpus)),
    path("units/<int:unit_id>/history/", queue.unit_history, name="unit_history"),
]
