from django.urls import include, path

from annotator.views import desk, noise, review

_corpus = [
    path("review/", review.review, name="review"),
    path("review/next/", review.next_item, name="review_next"),
    path("review/accept/", review.accept_labels, name="accept_labels"),
    path("review/audit/", review.start_audit, name="start_audit"),
    path("review/units/<int:unit_id>/", desk.review_unit, name="review_unit"),
    path("review/decisions/", review.decision_list, name="decisions"),
    path("review/decisions/<int:decision_id>/undo/", review.undo, name="undo_decision"),
    path("review/decisions/<int:decision_id>/occurrences/", review.other_occurrences, name="other_occurrences"),
    path("noise/", noise.estimate, name="noise"),
    path("noise/<int:sample_id>/", noise.estimate, name="noise_sample"),
    path("noise/<int:sample_id>/<int:number>/", noise.read, name="noise_reading"),
    path("noise/<int:sample_id>/adopt/", noise.adopt, name="adopt_readings"),
]

urlpatterns = [
    path("corpora/<int:corpus_id>/", include(_corpus)),
    path("units/<int:unit_id>/history/", review.unit_history, name="unit_history"),
]
