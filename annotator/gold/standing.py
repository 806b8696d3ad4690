"""Tells which gold stands where a stanza and its whole poem both have some.

The whole poem's gold outranks a stanza's, unless a curator has set the stanza's: that outranks imported and automatic
gold, and a curator's earlier decision on the poem. Stored gold is not rewritten, so an undo has only its own unit to
put back.

Unread gold is left out unless `unread` asks for it. Even then it yields to all other gold on the same lines.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime

from django.db.models import Max, QuerySet

from annotator.gold.merging import with_stanza
from annotator.models import Basis, Gold, GoldChange
from annotator.models.review import Step
from corpora import texts
from corpora.models import Unit
from corpora.verse import Scheme


@dataclass(frozen=True, slots=True)
class StandingGold:
    """The gold that pages and exports give a unit.

    `from_poem` marks a stanza's part of the whole poem's gold. For a whole poem, `corrected_stanzas` has the numbers,
    from 1, of the stanzas whose own gold has changed its scheme; `basis` holds for the rest of it.
    """

    scheme: Scheme
    basis: str
    from_poem: bool = False
    corrected_stanzas: tuple[int, ...] = ()

    @property
    def is_unread(self) -> bool:
        return self.basis == Basis.UNREAD

    def get_basis_display(self) -> str:
        return str(Basis(self.basis).label)


def stored_gold(*, unread: bool = False) -> QuerySet[Gold]:
    """Return the units' own gold: what people have read, and with `unread` also the rest."""
    return Gold.objects.all() if unread else Gold.objects.read()


def of_unit(unit: Unit, *, unread: bool = False) -> StandingGold | None:
    """Return the gold that stands for a stanza or a whole poem."""
    return of_texts(texts.load([unit.poem]), unread=unread).get(unit.pk)


def of_texts(loaded: Sequence[texts.Text], *, unread: bool = False) -> dict[int, StandingGold]:
    """Return the gold that stands for each unit of a few hundred poems at most, by the unit's id."""
    own = stored_gold(unread=unread).filter(unit__poem__in=[text.poem.pk for text in loaded])
    rows = own.values_list("unit", "scheme", "basis")
    stored = {unit: StandingGold(scheme, basis) for unit, scheme, basis in rows}
    return {unit: gold for text in loaded for unit, gold in of_text(text, stored).items()}


def of_text(text: texts.Text, stored: Mapping[int, StandingGold]) -> dict[int, StandingGold]:
    """Return the gold that stands for each unit of the poem, given each unit's own."""
    # Gold that was read just after an edit may not fit the lines that were read just before it.
    found = {unit.pk: gold for unit in text.units if (gold := stored.get(unit.pk)) and _fits(gold, unit)}
    if not text.whole or text.whole.pk not in found:
        return found
    whole = found[text.whole.pk]
    scheme, corrected = whole.scheme, []
    for number, (unit, span) in enumerate(text.spans(), 1):
        own, part = found.get(unit.pk), whole.scheme.select(span)
        if own and own.is_unread:
            own = None
        if own and _agrees(own.scheme, part, whole.scheme):
            continue
        if own and _outranks(own, unit, whole, text.whole):
            scheme = with_stanza(scheme, span, own.scheme, [line["end_word"] for line in text.whole.lines])
            corrected.append(number)
        else:
            found[unit.pk] = StandingGold(part, whole.basis, from_poem=True)
    found[text.whole.pk] = StandingGold(scheme, whole.basis, corrected_stanzas=tuple(corrected))
    return found


def _fits(gold: StandingGold, unit: Unit) -> bool:
    return len(gold.scheme) == len(unit.lines)


def _agrees(own: Scheme, part: Scheme, whole: Scheme) -> bool:
    # A whole-poem scheme that marks no assonance at all does not deny a stanza's.
    return own == part if whole.assonance_groups else own.groups == part.groups


def _outranks(own: StandingGold, stanza: Unit, whole: StandingGold, poem: Unit) -> bool:
    """Return whether a stanza's own gold holds against its whole poem's."""
    if whole.is_unread:
        return True
    if own.basis != Basis.CURATOR:
        return False
    return whole.basis != Basis.CURATOR or _decided_at(stanza) > _decided_at(poem)


def _decided_at(unit: Unit) -> datetime:
    """Return when a curator last decided on the unit's lines. An undo or an edit of the text is no new decision."""
    steps = Step.objects.filter(unit__poem=unit.poem_id, unit__scope=unit.scope, basis=Basis.CURATOR, undone=False)
    lines = set(unit.line_ids)
    # By lines, since the second half of a split stanza is a new unit.
    times = [at for ids, at in steps.values_list("line_ids", "decision__made_at") if lines.intersection(ids)]
    if times:
        return max(times)
    saved_at: datetime = GoldChange.objects.filter(unit=unit).aggregate(last=Max("saved_at"))["last"]
    return saved_at
