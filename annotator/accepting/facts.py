"""Gives the facts of acceptances and blind tenths as plain JSON data, for data cards and methods."""

from dataclasses import asdict
from typing import Any

from django.utils import timezone

from annotator.accepting import sampling, taking, tenth
from annotator.models.accepting import Acceptance
from corpora.models import Corpus

_MEASURES = ("scheme_kappa", "link_kappa", "exact")


def acceptances(corpus: Corpus) -> list[dict[str, Any]]:
    """Return the facts of each acceptance that still has unread gold, oldest first.

    It took `accepted` suggestions, of which `standing` are unread gold now. The curator saw the suggestions while
    checking `sample_size` others. `unit_error` is the share of those that were corrected, and `pair_error` the share of
    their line pairs. `earlier_samples` were drawn before in the corpus, and not used.
    """
    taken = corpus.acceptances.filter(accepted_at__isnull=False).order_by("pk")
    counted = [(each, taking.standing(each).count()) for each in taken]
    return [_acceptance(each, standing) for each, standing in counted if standing]


def blind_tenths(corpus: Corpus) -> list[dict[str, Any]]:
    """Return the facts of each blind tenth that has something to compare, oldest first.

    Its `poems` were drawn from the `population` that the curator had read. They have `drawn_units`, of which `units`
    were compared. The curator read `saw_suggestions` of those with a scheme on offer.
    """
    results = map(tenth.result, tenth.of_corpus(corpus))
    return [
        {
            "campaign": found.tenth.pk,
            "scope": found.tenth.campaign.scope,
            "poems": found.poems,
            "population": found.tenth.population,
            "drawn_units": found.drawn,
            "units": found.agreement.stanzas,
            "saw_suggestions": found.saw_suggestions,
            **{measure: asdict(found.agreement[measure]) for measure in _MEASURES},
        }
        for found in results
        if found.agreement.stanzas
    ]


def _acceptance(acceptance: Acceptance, standing: int) -> dict[str, Any]:
    figures = sampling.figures(acceptance)
    return {
        "id": acceptance.pk,
        "date": timezone.localdate(acceptance.accepted_at).isoformat(),
        "threshold": acceptance.threshold,
        "model_version": acceptance.model_version,
        "scope": acceptance.scope,
        "search": acceptance.search,
        "population": acceptance.population,
        "accepted": acceptance.suggestions.count(),
        "standing": standing,
        "sample_size": figures["read"],
        "left_out": figures["drawn"] - figures["read"],
        "wrong_units": figures["wrong"],
        "unit_error": figures["unit_error"],
        "pair_error": figures["pair_error"],
        "earlier_samples": [_unused_sample(each) for each in sampling.unused_before(acceptance)],
    }


def _unused_sample(acceptance: Acceptance) -> dict[str, Any]:
    figures = sampling.figures(acceptance)
    return {
        "date": timezone.localdate(acceptance.drawn_at).isoformat(),
        "threshold": acceptance.threshold,
        "size": figures["drawn"],
        "read": figures["read"],
        "wrong_units": figures["wrong"],
    }
