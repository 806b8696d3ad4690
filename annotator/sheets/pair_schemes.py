"""Turns the labels of a poem's pairs into schemes.

A pairs.csv does not say which labels were changed. It may have only a sample of the pairs, and may be older than the
gold. So its labels are held against the gold that fits them best, present or past. Only differences are answers.
"""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from math import comb
from typing import NamedTuple

from django.utils.translation import gettext_noop
from more_itertools import chunked

from annotator.models import GoldChange
from annotator.review.scheme_fitting import closest_scheme, consistent_verdicts, fits, minimal_scheme
from annotator.sheets.findings import Findings, Given, Options, Unusable
from annotator.sheets.poems import GoldPoem
from annotator.sheets.tables import Row
from corpora.models import Unit
from corpora.verse import Label, Scheme
from corpora.verse.comparing import Pair

_OTHERS_FOLLOW = gettext_noop(
    "No scheme fits all labels of these lines. This one keeps the changed labels, and changes others to match."
)
_CONTRADICTION = gettext_noop("The changed labels contradict each other, so they are kept as a comment.")
_TOO_FEW = gettext_noop("These lines have no gold, and the table has too few of their pairs to make a scheme.")
# Weighing each unchanged label against the changed ones takes time in the square of their number.
_MOST_WEIGHED = 300

# By the unit's id: each scheme that has been its gold, with the basis.
History = Mapping[int, Sequence[tuple[Scheme, str]]]


class Labelled(NamedTuple):
    """A row with its label and comment."""

    row: Row
    label: Label
    comment: str


def earlier_gold(poems: Sequence[GoldPoem]) -> History:
    """Return the gold that the poems' units have had with their present lines, the newest first."""
    units = {unit.pk: unit for poem in poems for unit in poem.text.units}
    found: dict[int, list[tuple[Scheme, str]]] = defaultdict(list)
    for ids in chunked(units, 2000):
        changes = GoldChange.objects.filter(unit__in=ids, scheme__isnull=False).order_by("-pk")
        for pk, scheme, basis, line_ids in changes.values_list("unit", "scheme", "basis", "line_ids"):
            if line_ids == units[pk].line_ids and (scheme, basis) not in found[pk]:
                found[pk].append((scheme, basis))
    return found


@dataclass
class _Compared:
    """A unit's rows by their pairs, and the gold that they were most likely made from."""

    unit: Unit
    rows: dict[Pair, Labelled]
    sent: Scheme | None

    @property
    def labels(self) -> dict[Pair, Label]:
        return {pair: each.label for pair, each in self.rows.items()}

    @property
    def changed(self) -> dict[Pair, Label]:
        return {pair: label for pair, label in self.labels.items() if not self.sent or self.sent.label(*pair) != label}


@dataclass
class PoemReader:
    """Adds to `found` what the rows of one poem say."""

    poem: GoldPoem
    history: History
    options: Options
    found: Findings
    leave_out: Callable[[Row, Unusable], None]

    def read(self, rows: Mapping[Pair, Labelled]) -> None:
        """Answer stanza by stanza, or for the whole poem if a pair across stanzas was changed."""
        spans = list(self.poem.text.spans())
        stanza_of = [number for number, (_stanza, span) in enumerate(spans) for _line in span]
        within: dict[int, dict[Pair, Labelled]] = defaultdict(dict)
        across = {}
        for (i, j), row in rows.items():
            if stanza_of[i] == stanza_of[j]:
                start = spans[stanza_of[i]][1].start
                within[stanza_of[i]][i - start, j - start] = row
            else:
                across[i, j] = row
        stanzas = [(self._compare(*spans[number], own), spans[number][1]) for number, own in sorted(within.items())]
        whole = self._compare(self.poem.whole, range(len(stanza_of)), across)
        self.found.seen.update(stanza.unit.pk for stanza, _span in stanzas)
        if changed := whole.changed:
            for stanza, span in stanzas:
                changed |= {(span[i], span[j]): label for (i, j), label in stanza.changed.items()}
            self._add(_Compared(whole.unit, dict(rows), whole.sent), changed)
            return
        for compared in [*(stanza for stanza, _span in stanzas), *([whole] if across else [])]:
            self._add(compared, compared.changed)

    def _compare(self, unit: Unit, span: range, rows: dict[Pair, Labelled]) -> _Compared:
        gold = self.poem.scheme(unit)
        if not rows or self.options.take_outdated or (gold and fits(gold, _Compared(unit, rows, None).labels)):
            return _Compared(unit, rows, gold)
        past = list(self.history.get(unit.pk, ()))
        if (whole := self.poem.text.whole) and unit is not whole:
            past += [(scheme.select(span), basis) for scheme, basis in self.history.get(whole.pk, ())]
        # A row names the basis that its gold had. Going back to a scheme of another basis is a correction.
        bases = {each.row("basis") for each in rows.values()}
        schemes = [*([gold] if gold else []), *(scheme for scheme, basis in past if bases & {basis, ""})]
        candidates = [_Compared(unit, rows, scheme) for scheme in schemes]
        return min(candidates, key=lambda each: len(each.changed), default=_Compared(unit, rows, None))

    def _add(self, compared: _Compared, changed: dict[Pair, Label]) -> None:
        unit, rows, labels = compared.unit, compared.rows, compared.labels
        commented = [pair for pair, each in rows.items() if each.comment]
        named = [rows[pair].row.name for pair in dict.fromkeys([*changed, *commented]) or rows]
        given = Given(poem=self.poem, unit=unit, rows=named, scheme=compared.sent, sent=compared.sent, labels=labels)
        notes = [f"{_words(unit, pair)}: {rows[pair].comment}" for pair in commented]
        given.untouched = not changed
        if changed:
            start = self.poem.scheme(unit) or compared.sent
            if start is None and len(rows) < _pairs_in(unit):
                for each in rows.values():
                    self.leave_out(each.row, Unusable(_TOO_FEW))
                return
            given.scheme, is_exact = _fitted(start or Scheme(range(len(unit.lines))), labels, changed)
            if not is_exact:
                given.remarks.append((_OTHERS_FOLLOW if given.scheme else _CONTRADICTION, {}))
                notes += [f"{_words(unit, pair)}: {label}" for pair, label in changed.items()]
        given.comment = "\n".join(notes)
        self.found.given.append(given)


def _fitted(start: Scheme, labels: Mapping[Pair, Label], changed: Mapping[Pair, Label]) -> tuple[Scheme | None, bool]:
    """Return the scheme nearest to `start` that has the changed labels, and whether it can keep all the others."""
    lines = len(start)
    if not fits(minimal_scheme(changed, lines), changed):
        return None, False
    # The other labels bind only where the gold has not moved on since.
    kept = {pair: label for pair, label in labels.items() if pair not in changed and start.label(*pair) == label}
    wanted = {**kept, **changed}
    if fits(least := minimal_scheme(wanted, lines), wanted):
        return (least if len(wanted) >= comb(lines, 2) else closest_scheme(start, wanted)), True
    # Someone who marks a rhyme seldom corrects each "none" that follows from it, so those yield first.
    links = {pair: label for pair, label in kept.items() if label is not Label.NONE}
    weighed = {**links, **changed} if len(links) + len(changed) <= _MOST_WEIGHED else changed
    return closest_scheme(start, consistent_verdicts(weighed, lines)), False


def _pairs_in(unit: Unit) -> int:
    """Count the pairs that a full table has for the unit."""
    return comb(sum(bool(line["end_word"]) and not line.get("broken") for line in unit.lines), 2)


def _words(unit: Unit, pair: Pair) -> str:
    return " – ".join(unit.lines[line]["end_word"] for line in pair)
