"""Describe a poem's rhymes, given its scheme and its words' sounds."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import regex

from corpora.verse import Poem, Scheme, SchemeError
from scoring.kinds.choosing import choose
from scoring.kinds.comparing import Kind, compare
from scoring.kinds.endings import Cadence, Ending, endings
from scoring.kinds.versions import version
from scoring.kinds.words import LineEnd, language_of, line_ends
from scoring.srn._endings import spell

# A line is paired with this many of its group above it: a villanelle's all, yet a long monorhyme stays linear.
REACH = 12
_LETTER = regex.compile(r"\X")


class LineRhyme(NamedTuple):
    """How a line's end is heard."""

    text: str
    end: LineEnd
    ending: Ending

    @property
    def cadence(self) -> Cadence:
        return self.ending.cadence

    @property
    def sounds(self) -> str:
        """Return the IPA from the rhyming vowel on."""
        return self.ending.ipa

    @property
    def words(self) -> tuple[str, ...]:
        """Return the keys of the one or two words that the rhyme covers."""
        return self.ending.words

    @property
    def span(self) -> tuple[int, int]:
        """Return where the rhyming part starts and stops in the line as printed, in code points."""
        word = self.end.last
        start = self.text.rfind(word.printed)
        stop = start + len(word.printed)
        if self.end.before and len(self.words) > 1:
            word = self.end.before
            start = self.text.rfind(word.printed, 0, start)
        return start + _printed_place(word.printed, self.ending.first_letter), stop

    def to_json(self) -> dict[str, Any]:
        start, stop = self.span
        return {"text": self.text[start:stop], "span": [start, stop], "sounds": self.sounds}


def _printed_place(printed: str, place: int) -> int:
    """Return where the letter that has this place in the word's key stands in the printed word."""
    if printed.isalpha() and len(spell(printed)) == len(printed):
        return place
    for letter in _LETTER.finditer(printed):
        place -= len(spell(letter[0]))
        if place < 0:
            return letter.start()
    return 0


class Pair(NamedTuple):
    """Two lines that rhyme, counted from 0 through the poem. `kind` is None if either has no known sounds."""

    first: int
    second: int
    kind: Kind | None = None
    vowels: tuple[str, ...] = ()
    consonants: tuple[str, ...] = ()
    is_eye_rhyme: bool = False

    def __str__(self) -> str:
        """Return the kind in words: `imperfect (ü : i)`."""
        details = ", ".join([*self.vowels, *self.consonants, *["eye rhyme"] * self.is_eye_rhyme])
        return f"{self.kind} ({details})" if details else self.kind or ""

    def to_json(self, first_line: int = 0) -> dict[str, Any]:
        data: dict[str, Any] = {"lines": [self.first - first_line, self.second - first_line], "kind": self.kind}
        if self.kind is Kind.IMPERFECT:
            data |= {"vowels": list(self.vowels), "consonants": list(self.consonants), "eye_rhyme": self.is_eye_rhyme}
        return data


class PoemKinds(NamedTuple):
    """`lines` has an entry for every line, rhymed or not: None where its sounds are unknown."""

    lines: list[LineRhyme | None]
    pairs: list[Pair]

    @property
    def cadences(self) -> list[Cadence | None]:
        return [line.cadence if line else None for line in self.lines]

    def to_json(self, stanzas: Sequence[range]) -> tuple[dict[str, Any], list[dict[str, Any]]]:
        """Return the keys for the poem, and those for each of its stanzas, which are given by `Poem.spans`."""
        rhymed = {line for pair in self.pairs for line in pair[:2]}
        parts = [line.to_json() if line and n in rhymed else None for n, line in enumerate(self.lines)]
        cadences = self.cadences
        inside: list[dict[str, Any]] = [
            {"cadences": cadences[span.start : span.stop], "rhyming_parts": parts[span.start : span.stop], "pairs": []}
            for span in stanzas
        ]
        homes = [number for number, span in enumerate(stanzas) for _ in span]
        across = []
        for pair in self.pairs:
            if (home := homes[pair.first]) == homes[pair.second]:
                inside[home]["pairs"].append(pair.to_json(stanzas[home].start))
            else:
                across.append(pair.to_json())
        return {"pairs_across_stanzas": across, "kinds_version": version()}, inside


def describe(poem: Poem, sounds: Mapping[str, str], scheme: Scheme | None = None) -> PoemKinds:
    """Return the poem's lines and rhyme pairs. `sounds` has stored text for the keys of `words_to_pronounce`.

    `scheme` covers the whole poem. Without it, the poem's own is taken, or else its stanzas'. Assonances are no pairs.
    """
    groups = _groups(poem, scheme or poem.scheme)
    lines = _lines(poem, sounds, groups)
    return PoemKinds(lines, sorted(_pairs(lines, groups)))


def describe_lines(poem: Poem, sounds: Mapping[str, str]) -> list[LineRhyme | None]:
    """Return only the `lines` of `describe`, for a caller that pairs them in its own way."""
    return _lines(poem, sounds, _groups(poem, poem.scheme))


def _lines(poem: Poem, sounds: Mapping[str, str], groups: list[list[int]]) -> list[LineRhyme | None]:
    texts, language = poem.lines, language_of(poem)
    if not language:
        return [None] * len(texts)
    ends = list(line_ends(poem, language))
    options = [_options(end, sounds, language) if end else () for end in ends]
    heard = zip(texts, ends, choose(texts, options, groups), strict=True)
    return [LineRhyme(text, end, ending) if end and ending else None for text, end, ending in heard]


def _options(end: LineEnd, sounds: Mapping[str, str], language: str) -> tuple[Ending, ...]:
    return endings(end, sounds.get(end.last.key, ""), sounds.get(end.before.key, "") if end.before else "", language)


def _groups(poem: Poem, scheme: Scheme | None) -> list[list[int]]:
    """Return the lines of each rhyme group."""
    labels: list[object] = list(scheme.groups) if scheme else []
    for number, stanza in enumerate(() if scheme else poem.stanzas):
        labels += [(number, group) for group in (stanza.scheme.groups if stanza.scheme else range(len(stanza.lines)))]
    if len(labels) != (size := len(poem.lines)):
        raise SchemeError(f"The scheme has {len(labels)} letters for {size} lines.")
    groups = defaultdict(list)
    for line, label in enumerate(labels):
        groups[label].append(line)
    return list(groups.values())


def _pairs(lines: list[LineRhyme | None], groups: list[list[int]]) -> Iterator[Pair]:
    for group in groups:
        for place in range(1, len(group)):
            second = group[place]
            for first in group[max(place - REACH, 0) : place]:
                one, other = lines[first], lines[second]
                yield Pair(first, second, *compare(one.ending, other.ending)) if one and other else Pair(first, second)
