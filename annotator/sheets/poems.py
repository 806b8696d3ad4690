"""Loads poems with the gold that a sheet shows and is held against: all of it, also what was accepted unread."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property

from more_itertools import chunked

from annotator.gold import reading, standing
from annotator.gold.standing import StandingGold
from annotator.review import gold_parts
from annotator.review.gold_parts import GoldPart
from corpora import texts
from corpora.models import Scope, Unit
from corpora.verse import Scheme

_BATCH = 300


@dataclass
class GoldPoem:
    """A poem, and the gold that stands by the unit's id."""

    text: texts.Text
    golds: Mapping[int, StandingGold]

    @cached_property
    def whole(self) -> Unit:
        """Return the whole-poem unit, or an unsaved one if the poem has none yet."""
        text = self.text
        return text.whole or Unit(poem=text.poem, scope=Scope.POEM, lines=texts.whole_lines(text.stanzas))

    @cached_property
    def _numbers(self) -> dict[int, int]:
        return {stanza.pk: number for number, stanza in enumerate(self.text.stanzas, 1)}

    def number(self, unit: Unit) -> int | None:
        """Return a stanza's number, from 1, or None for the whole poem."""
        return self._numbers.get(unit.pk)

    def parts(self, unit: Unit) -> list[GoldPart]:
        return gold_parts.gold_parts(self.text, unit, self.golds)

    def scheme(self, unit: Unit) -> Scheme | None:
        """Return the unit's gold. For a whole poem, that of all its stanzas will do."""
        return gold_parts.joined_scheme(self.parts(unit), len(unit.lines))


def load(poem_ids: Iterable[int]) -> Iterator[GoldPoem]:
    """Yield any number of poems. Those of one batch come in the corpus's order."""
    for ids in chunked(poem_ids, _BATCH):
        with reading.snapshot():
            batch = reading.load(ids)
            golds = standing.of_texts(batch, unread=True)
        yield from (GoldPoem(text, golds) for text in batch)
