"""Lay out each two people's agreement as a list and as a square table."""

from dataclasses import dataclass

from annotator.agreement import Agreement
from annotator.campaigns.comparing import Comparison, display_names

# The lower bounds of the shades after the strongest.
_SHADES = (0.6, 0.7, 0.8, 0.9)


@dataclass(frozen=True, slots=True)
class Pair:
    first: str
    second: str
    agreement: Agreement

    @property
    def query(self) -> str:
        return "first={}&second={}".format(*self.agreement.annotators)

    @property
    def kappa(self) -> float | None:
        return self.agreement["scheme_kappa"].value

    @property
    def shade(self) -> str:
        """Return the cell's shade, from 0 for the lowest agreement, judged by the figure as it is printed."""
        return "none" if self.kappa is None else str(sum(round(self.kappa, 2) >= bound for bound in _SHADES))


def pairs(comparison: Comparison) -> list[Pair]:
    names = display_names(comparison.people)
    return [Pair(names[each.annotators[0]], names[each.annotators[1]], each) for each in comparison.report.pairs]


def rows(comparison: Comparison) -> list[tuple[str, list[Pair | None]]]:
    """Return a name and its cells for each person who shares anything. A cell is None where two share nothing."""
    sharing = {frozenset(pair.agreement.annotators): pair for pair in pairs(comparison) if pair.agreement.stanzas}
    involved = {person for two in sharing for person in two}
    names = {pk: name for pk, name in display_names(comparison.people).items() if pk in involved}
    return [(name, [sharing.get(frozenset((pk, other))) for other in names]) for pk, name in names.items()]
