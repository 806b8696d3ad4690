"""Set what was heard in a poem beside its verse: rhyming parts, their sounds and cadences, and the pairs' kinds."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import regex
from django.urls import reverse
from django.utils.http import urlencode

from annotator.counts.records import as_list
from annotator.sounds import measures
from annotator.sounds.hearing import Heard
from corpora.models import Poem, StoredLine

Span = tuple[int, int]
_WORD_SO_FAR = regex.compile(r"(?r)[\p{L}\p{M}'’\[\]]*$")
# A long run of one rhyme has many times more pairs than lines.
_MOST_PAIRS, _MOST_PAIRS_A_LINE = 100, 2
_FEW_PAIRS = 6


class LineEnd(NamedTuple):
    """`links` has the key and the page of each word whose sounds count. Without sounds, `cadence` says why."""

    printed: str
    sounds: str
    cadence: str
    links: list[tuple[str, str]]


class ShownPair(NamedTuple):
    first: LineEnd
    second: LineEnd
    kind: str
    correspondences: list[str]
    is_eye_rhyme: bool

    @property
    def cadence(self) -> str:
        """Name the lines' cadence, or both if they differ."""
        return " : ".join(dict.fromkeys(end.cadence for end in (self.first, self.second) if end.sounds))

    @property
    def verdict(self) -> str:
        """Return the kind in words: `imperfect (STRUT : GOOSE, eye rhyme)`."""
        details = [*self.correspondences, *[str(measures.NAMES[measures.EYE_RHYME])] * self.is_eye_rhyme]
        return f"{self.kind} ({', '.join(details)})" if details else self.kind


class Marks(NamedTuple):
    """For some lines on a page: each one's rhyming part, and their pairs, some folded away. `is_cut` means more."""

    spans: list[Span | None]
    pairs: list[ShownPair]
    folded: list[ShownPair]
    is_cut: bool


@dataclass(frozen=True)
class HeardVerse:
    """`lines` are those of the poem that a page has at hand, by their place in `heard`."""

    poem: Poem
    heard: Heard
    lines: Mapping[int, StoredLine]

    def spans(self, lines: Iterable[int]) -> list[Span | None]:
        return [(part[0], part[1]) if (part := self.heard.parts[line]) else None for line in lines]

    def marks(self, lines: range) -> Marks:
        """Mark the lines, and list the pairs that end in them."""
        pairs = enumerate(self.heard.pairs)
        numbers = [number for number, (first, second) in pairs if second in lines and first in self.lines]
        listed = [self.pair(number) for number in numbers[: max(_MOST_PAIRS, _MOST_PAIRS_A_LINE * len(lines))]]
        # As many as have room beside the verse.
        room = max(_FEW_PAIRS, 2 * len(lines) // 3)
        return Marks(self.spans(lines), listed[:room], listed[room:], len(listed) < len(numbers))

    def pair(self, number: int) -> ShownPair:
        heard, stored = self.heard, str(self.heard.kinds[number])
        first, second = map(self.end, heard.pairs[number])
        sounds = [*as_list(heard.vowels[number]), *as_list(heard.consonants[number])]
        kind = str(measures.NAMES[measures.kind_of(stored)])
        return ShownPair(first, second, kind, list(map(measures.sound_name, sounds)), stored == measures.EYE_RHYME)

    def end(self, number: int) -> LineEnd:
        line, stored = self.lines[number], str(self.heard.cadences[number])
        cadence = str(measures.NAMES[stored])
        if not (part := self.heard.parts[number]):
            words = [line["end_word"]] if stored == measures.Unheard.WORD else []
            return LineEnd(line["end_word"], "", cadence, self._links(words))
        start, stop, sounds, *words = part
        before = _WORD_SO_FAR.search(line["text"], 0, start)
        printed = line["text"][before.start() : stop] if before and len(words) > 1 else line["end_word"]
        return LineEnd(printed, sounds, cadence, self._links(words))

    @cached_property
    def _address(self) -> str:
        return reverse("word_sounds", args=[self.poem.corpus_id])

    def _links(self, words: Iterable[str]) -> list[tuple[str, str]]:
        own = {"language": self.poem.language, "poem": str(self.poem.pk)}
        return [(word, f"{self._address}?{urlencode({'word': word, **own})}") for word in words]
