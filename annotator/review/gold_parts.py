"""Compares a co-author's scheme with the gold on its lines, which for a whole poem may be that of several stanzas."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from annotator.gold.standing import StandingGold
from corpora.models import Scope, Unit
from corpora.texts import Text
from corpora.verse import Scheme
from corpora.verse.comparing import Pair, differences


class GoldPart(NamedTuple):
    """The gold for a stretch of a unit's lines."""

    span: range
    scheme: Scheme
    basis: str = ""


def gold_parts(text: Text, unit: Unit, golds: Mapping[int, StandingGold]) -> list[GoldPart]:
    """Return the unit's gold or, for a whole poem that has none, that of its stanzas. `golds` is by the unit's id."""
    if gold := golds.get(unit.pk):
        return [GoldPart(range(len(unit.lines)), gold.scheme, gold.basis)]
    stanzas = text.spans() if unit.scope == Scope.POEM else ()
    return [GoldPart(span, gold.scheme, gold.basis) for stanza, span in stanzas if (gold := golds.get(stanza.pk))]


def joined_scheme(parts: Sequence[GoldPart], lines: int) -> Scheme | None:
    """Return the parts as one scheme with no rhyme between them, or None if they leave some of the lines out."""
    if not parts or sum(len(part.span) for part in parts) != lines:
        return None
    return Scheme(
        [(part.span, group) for part in parts for group in part.scheme.groups],
        [(part.span, group) for part in parts for group in part.scheme.wide_groups],
    )


def differing_pairs(scheme: Scheme, parts: Sequence[GoldPart]) -> list[Pair]:
    """Return the pairs that the scheme labels otherwise than the gold. Pairs between two parts have no gold."""
    return [(span[i], span[j]) for span, gold, _basis in parts for i, j in differences(scheme.select(span), gold)]
