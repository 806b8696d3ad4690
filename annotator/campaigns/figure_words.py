"""Put agreement figures into the reader's words: their names, what their size means, and why one is missing."""

from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from annotator.agreement import Figure, Reason
from annotator.web.numbers import decimal, percent

# The customary bounds for kappa in the annotation of corpora.
_RELIABLE, _TENTATIVE = 0.8, 0.67

MEASURES = {
    "scheme_kappa": (
        _("Kappa on whole schemes"),
        _("Equal schemes beyond chance, as in Haider and Kuhn (2018). One differing line makes the stanza differ."),
    ),
    "exact": (_("Same scheme"), _("The share of stanzas with equal schemes, not corrected for chance.")),
    "link_kappa": (_("Kappa on rhyme pairs"), _("Each two lines of a stanza are one decision: rhyme or not.")),
    "link_f1": (
        _("F1 on rhyme pairs"),
        _("Of the rhymes that one person marked, the share that the other marked too."),
    ),
    "assonance_kappa": (_("Kappa on assonance pairs"), _("Each two lines are one decision: assonance or not.")),
    "assonance_f1": (_("F1 on assonance pairs"), _("Of one person’s assonances, the share that the other marked too.")),
    "kind_kappa": (
        _("Kappa on rhyme against assonance"),
        _("Where both linked two lines: do they agree on which of the two it is?"),
    ),
    "scheme_alpha": (_("Alpha on whole schemes"), _("Krippendorff’s alpha, made for many annotators with gaps.")),
    "link_alpha": (_("Alpha on rhyme pairs"), _("The same over each two lines: rhyme or not.")),
}
ON_ASSONANCE = ("assonance_kappa", "assonance_f1", "kind_kappa")
REASONS = {
    Reason.NOTHING_SHARED: _("No stanza has two answers to compare."),
    Reason.FEW_SHARED: _("These two share fewer stanzas than the minimum."),
    Reason.ONE_SCHEME: _("All answers are one and the same scheme, so agreement cannot be told from chance."),
    Reason.ONE_LABEL: _("All line pairs have one and the same label, so agreement cannot be told from chance."),
    Reason.NO_RHYME: _("No answer marks a rhyme."),
    Reason.NO_ASSONANCE: _("No answer marks an assonance."),
    Reason.NO_COMMON_LINKS: _("No two people linked the same lines."),
    Reason.NO_ANSWERS: _("There are no answers to count yet."),
    Reason.NONE_SHOWN: _("Nobody has answered with a suggestion in view yet."),
    Reason.NONE_HIDDEN: _("There is no blind answer yet for which the model has a suggestion."),
    Reason.FEW_POEMS: _("An interval needs five poems or more."),
    Reason.UNSTABLE: _("Too few of the poems bear on this figure for an interval."),
    Reason.NO_SPREAD: _("No interval: nearly any choice among these poems gives this same figure."),
}


def why_missing(figure: Figure) -> str:
    """Say why the figure or its interval is missing, or return "" if neither is."""
    reason = figure.reason or figure.interval_reason
    return str(REASONS[reason]) if reason else ""


def explain_kappa(kappa: Figure) -> list[str]:
    """Return sentences on what a kappa's size means and on how sure it is, or on why there is none."""
    if kappa.value is None:
        return [why_missing(kappa)]
    return [_distance_from_chance(kappa.value), _rule_of_thumb(kappa.value), *_uncertainty(kappa)]


def _distance_from_chance(value: float) -> str:
    if round(value, 2) <= 0:
        return gettext("A kappa of %s means that the annotators agree no more than by chance.") % decimal(value)
    return gettext(
        "A kappa of %(kappa)s means that the annotators came %(share)s of the way from chance to full agreement."
    ) % {"kappa": decimal(value), "share": percent(round(value, 2))}


def _rule_of_thumb(value: float) -> str:
    # Judged as it is printed, so that the sentence never contradicts the number.
    if round(value, 2) >= _RELIABLE:
        return gettext("By a common rule of thumb, 0.80 or more is reliable.")
    if round(value, 2) >= _TENTATIVE:
        return gettext("By a common rule of thumb, that allows cautious conclusions; 0.80 or more is reliable.")
    return gettext("By a common rule of thumb, less than 0.67 is too low to rely on; 0.80 or more is reliable.")


def _uncertainty(kappa: Figure) -> list[str]:
    if kappa.low is None or kappa.high is None:
        return [gettext("How sure this figure is cannot be said."), why_missing(kappa)]
    bounds = {"low": decimal(kappa.low), "high": decimal(kappa.high)}
    said = [gettext("Over all poems of this kind, it probably lies between %(low)s and %(high)s.") % bounds]
    if _rule_of_thumb(kappa.low) != _rule_of_thumb(kappa.high):
        said.append(gettext("That range is too wide for a firm judgement; more poems would narrow it."))
    return said
