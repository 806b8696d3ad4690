"""A figure with its interval, or the reason why there is none."""

from dataclasses import dataclass
from enum import StrEnum

# Each measure's stable code, and its name on screen.
MEASURES = {
    "exact": "Same scheme",
    "scheme_kappa": "Kappa on whole schemes",
    "link_kappa": "Kappa on rhyme pairs",
    "link_f1": "F1 on rhyme pairs",
    "assonance_kappa": "Kappa on assonance pairs",
    "assonance_f1": "F1 on assonance pairs",
    "kind_kappa": "Kappa on rhyme against assonance",
    "scheme_alpha": "Alpha on whole schemes",
    "link_alpha": "Alpha on rhyme pairs",
}


class Reason(StrEnum):
    """Why a figure or an interval is undefined. The value is a stable code."""

    NOTHING_SHARED = "nothing_shared"
    FEW_SHARED = "few_shared"
    ONE_SCHEME = "one_scheme"
    ONE_LABEL = "one_label"
    NO_RHYME = "no_rhyme"
    NO_ASSONANCE = "no_assonance"
    NO_COMMON_LINKS = "no_common_links"
    NO_ANSWERS = "no_answers"
    NONE_SHOWN = "none_shown"
    NONE_HIDDEN = "none_hidden"
    FEW_POEMS = "few_poems"
    UNSTABLE = "unstable"
    NO_SPREAD = "no_spread"

    @property
    def message(self) -> str:
        return _MESSAGES[self]


_MESSAGES = {
    Reason.NOTHING_SHARED: "No stanza of two lines or more has two answers to compare.",
    Reason.FEW_SHARED: "These two share too few stanzas for a figure.",
    Reason.ONE_SCHEME: "Every answer is the same scheme, so agreement cannot be told from chance.",
    Reason.ONE_LABEL: "Every line pair has the same label, so agreement cannot be told from chance.",
    Reason.NO_RHYME: "Nobody marked a rhyme.",
    Reason.NO_ASSONANCE: "Nobody marked an assonance.",
    Reason.NO_COMMON_LINKS: "No line pair was marked as a rhyme or an assonance by two people.",
    Reason.NO_ANSWERS: "There are no answers to count.",
    Reason.NONE_SHOWN: "No answer was given with a suggestion shown.",
    Reason.NONE_HIDDEN: "No answer was given with the suggestion hidden.",
    Reason.FEW_POEMS: "An interval needs at least five poems.",
    Reason.UNSTABLE: "The figure rests on too few of the poems for an interval.",
    Reason.NO_SPREAD: "Nearly every resample gives the same figure, so an interval would claim too much.",
}


@dataclass(frozen=True, slots=True)
class Figure:
    """A `value`, or else the `reason` why there is none. `low` and `high` bound a 95% interval.

    A value without an interval has an `interval_reason`, unless no interval was asked for.
    """

    value: float | None = None
    low: float | None = None
    high: float | None = None
    reason: Reason | None = None
    interval_reason: Reason | None = None

    @property
    def note(self) -> str:
        """Say why the value or its interval is missing, or return "" if neither is."""
        reason = self.reason or self.interval_reason
        return reason.message if reason else ""
