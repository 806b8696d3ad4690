"""Estimate how far the suggestions pull a campaign's answers towards the model."""

from dataclasses import dataclass

from django.db.models import F

from annotator import agreement, annotations
from annotator.agreement import Anchoring, Match
from annotator.models import Campaign
from scoring.models import Suggestion


@dataclass(frozen=True, slots=True)
class Estimate:
    """The rates of matching the model. `other_model` counts answers left out for having seen another model."""

    rates: Anchoring
    other_model: int


def estimate(campaign: Campaign) -> Estimate:
    # Calibration poems come first, while students are still learning, so they would not be a fair control.
    answers = annotations.counting().filter(campaign=campaign, own_scheme__isnull=False)
    answers = answers.exclude(unit__poem__in=campaign.tasks.filter(calibration=True).values("poem"))
    found = Suggestion.objects.filter(
        unit__in=answers.values("unit"), assonance=campaign.assonance, text_revision=F("unit__revision")
    )
    suggestions = {unit: rest for unit, *rest in found.values_list("unit", "scheme", "model_version")}
    matches, other_model = [], 0
    columns = ("unit__poem", "unit", "blind", "own_scheme", "shown_scheme", "shown_model")
    for poem, unit, blind, own, shown, shown_model in answers.values_list(*columns):
        suggested, model = suggestions.get(unit, (None, None))
        if shown is None:
            if blind and suggested is not None and len(suggested) == len(own):
                matches.append(Match(poem, False, own == suggested))
        elif shown_model and model and shown_model != model:
            other_model += 1
        elif len(shown) == len(own):
            matches.append(Match(poem, True, own == shown))
    return Estimate(agreement.anchoring(matches), other_model)
