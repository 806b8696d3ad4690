"""Lay out a sample as a bar for each period or value, divided by author, with its reasons in the reader's language."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from django.utils.http import urlencode
from django.utils.translation import gettext as _

from annotator.library.samples import Recipe
from annotator.metadata import breakdown
from corpora.sampling import AuthorShare, LeftOut, Rules, Sample, Shortfall, SlotSample


@dataclass(frozen=True)
class Row:
    """One bar. `parts` are its authors, each with a width in per cent. `query` finds its poems in the list."""

    slot: SlotSample
    parts: list[tuple[AuthorShare, float]]
    why_short: str
    left_out: list[str]
    query: str


@dataclass(frozen=True)
class Chart:
    """All the bars. A period counts as filled from `fewest` stanzas, which is `fewest_percent` of the chart's width."""

    rows: list[Row]
    filled: int
    fewest: int
    fewest_percent: float
    left_out: list[str]


def build(sample: Sample, recipe: Recipe) -> Chart:
    rules = recipe.rules
    rows = [
        Row(
            slot,
            [(share, 100 * share.stanzas / rules.most) for share in slot.authors if share.poems],
            _why_short(slot, rules),
            _reasons(slot.left_out),
            _query(slot, recipe),
        )
        for slot in sample.slots
    ]
    filled = len(rows) - len(sample.unfilled)
    return Chart(rows, filled, rules.fewest, 100 * rules.fewest / rules.most, _reasons(sample.left_out))


def _query(slot: SlotSample, recipe: Recipe) -> str:
    years: dict[str, Any] = {"first_year": slot.slot.start, "last_year": slot.slot.end} if slot.slot else {}
    if recipe.balance_by:
        by_fields = breakdown.narrowed(recipe.conditions, recipe.groups[slot.value].condition)
    else:
        by_fields = breakdown.parameters(recipe.conditions)
    return urlencode({**years, **by_fields, **recipe.by_form.parameters()}, doseq=True)


def _why_short(slot: SlotSample, rules: Rules) -> str:
    figures = {"usable": slot.available_stanzas, "drawn": slot.stanzas, "fewest": rules.fewest, "most": rules.most}
    no_poems = _("There are no poems from these years.")
    if slot.value:
        no_poems = _("There are no poems with this value from these years.")
    return {
        None: "",
        Shortfall.NO_POEMS: no_poems,
        Shortfall.TOO_FEW: _("Its usable poems have %(usable)d of the %(fewest)d stanzas needed."),
        Shortfall.AUTHOR_LIMITS: _("The limits per author allow only %(drawn)d of the %(fewest)d stanzas needed."),
        Shortfall.NO_FIT: _("No choice of whole poems has from %(fewest)d to %(most)d stanzas."),
    }[slot.shortfall] % figures


def _reasons(left_out: Mapping[LeftOut, int]) -> list[str]:
    words = {
        LeftOut.FILTERED: _("%d outside the filter"),
        LeftOut.NO_VALUE: _("%d without a value to balance by"),
        LeftOut.SEVERAL_VALUES: _("%d with several values to balance by"),
        LeftOut.NO_YEAR: _("%d without a year"),
        LeftOut.OUTSIDE_PERIOD: _("%d from outside the period"),
        LeftOut.EMPTY: _("%d without stanzas"),
        LeftOut.LONG_STANZA: _("%d with too long a stanza"),
        LeftOut.BROKEN_LINE: _("%d with a broken line"),
        LeftOut.LONG_POEM: _("%d with more stanzas than a period takes"),
        LeftOut.DUPLICATE: _("%d with the same text as another"),
        LeftOut.BELOW_FLOOR: _("%d by an author with too few poems"),
    }
    return [words[reason] % count for reason, count in left_out.items()]
