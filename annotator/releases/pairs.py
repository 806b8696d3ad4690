"""Exports word pairs from gold schemes: every pair as the gold has it, or a table for training."""

import hashlib
from collections import Counter, defaultdict, deque
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate, chain, combinations, islice
from random import Random
from typing import NamedTuple

from annotator.gold.reading import BASIS
from annotator.releases import field_columns
from corpora.verse import InputError, Label, Poem, fold

COLUMNS = (
    *("word1", "word2", "language", "label"),
    *("poem", "title", "author", "year", "stanza1", "line1", "stanza2", "line2", "basis"),
)
NEGATIVES = ("stanza", "shuffled")
RATIOS = {"all": None, "1:1": (1, 1), "2:3": (2, 3), "1:4": (1, 4)}
PARTS = ("train", "dev", "test")
SHUFFLED = "shuffled"
# Across stanzas, lines further apart than this give no non-rhyme: an epic would give millions.
REACH = 40
_TRIES = 30

_Key = tuple[str, str, str]


class Pair(NamedTuple):
    """A row of the table. `place` has the cells after the label, and `own` those of the poem's fields.

    Stanzas, and lines within them, count from 1.
    """

    word1: str
    word2: str
    language: str
    label: Label
    place: tuple[object, ...]
    across: bool = False
    own: tuple[object, ...] = ()

    @property
    def key(self) -> _Key:
        """Return a key that is the same for two words in either order, and in any spelling that folds alike."""
        first, second = fold(self.word1), fold(self.word2)
        return (self.language, first, second) if first <= second else (self.language, second, first)


@dataclass(frozen=True, kw_only=True)
class Training:
    """How to draw a training table. `split` is "", one of PARTS, or "all" for a column that names the part."""

    types: bool = False
    negatives: str = "stanza"
    ratio: str = "all"
    split: str = ""
    shares: tuple[int, ...] = (80, 10, 10)
    seed: int = 0

    def __post_init__(self) -> None:
        for value, known in ((self.negatives, NEGATIVES), (self.ratio, RATIOS), (self.split or "all", ("all", *PARTS))):
            if value not in known:
                raise InputError(f"“{value}” is not an option; choose from {', '.join(known)}.")
        if len(self.shares) != len(PARTS) or min(self.shares) < 0 or sum(self.shares) != 100:
            raise InputError("The shares of train, dev and test must be three numbers that add up to 100.")

    def part_of(self, key: _Key) -> str:
        """Return the pair's part of the split. Only words and seed decide, so it is the same in every release."""
        if not self.split:
            return ""
        digest = hashlib.blake2b(f"{self.seed}\n{key[1]}\n{key[2]}".encode(), digest_size=8).digest()
        lot = int.from_bytes(digest) % 100
        return next(part for part, end in zip(PARTS, accumulate(self.shares), strict=True) if lot < end)


class _Line(NamedTuple):
    """A line with an end word. `at` indexes the poem's lines, and `line` the stanza's; `place` is for the table."""

    at: int
    line: int
    word: str
    place: tuple[int, int]


def pairs_of(poem: Poem, field_names: Sequence[str] = ()) -> Iterator[Pair]:
    """Yield the pairs of lines that are unbroken and have an end word. Only whole-poem gold pairs across stanzas."""
    language, about = poem.language or "", (poem.id, poem.title, poem.author, poem.year)
    own = field_columns.cells(poem.extra, field_names)
    stanzas = list(_lines(poem))
    for stanza, lines in zip(poem.stanzas, stanzas, strict=True):
        if scheme := stanza.scheme:
            basis = stanza.extra.get(BASIS)
            for one, other in combinations(lines, 2):
                place = (*about, *one.place, *other.place, basis)
                yield Pair(one.word, other.word, language, scheme.label(one.line, other.line), place, own=own)
    if whole := poem.scheme:
        for one, other in _across(stanzas, whole.wide_groups):
            place = (*about, *one.place, *other.place, poem.extra.get(BASIS))
            yield Pair(one.word, other.word, language, whole.label(one.at, other.at), place, across=True, own=own)


def _lines(poem: Poem) -> Iterator[list[_Line]]:
    for number, (stanza, span) in enumerate(zip(poem.stanzas, poem.spans(), strict=True), 1):
        broken, words = stanza.broken_lines, enumerate(stanza.end_words)
        yield [_Line(span[i], i, word, (number, i + 1)) for i, word in words if word and i not in broken]


def _across(stanzas: Iterable[list[_Line]], groups: Sequence[int]) -> Iterator[tuple[_Line, _Line]]:
    """Yield the pairs of lines from two stanzas that are in one group, or within reach of each other."""
    recent: deque[_Line] = deque(maxlen=REACH)
    members: dict[int, list[_Line]] = defaultdict(list)
    for lines in stanzas:
        for other in lines:
            yield from ((one, other) for one in members[groups[other.at]] if other.at - one.at > REACH)
            yield from ((one, other) for one in recent if other.at - one.at <= REACH)
        recent.extend(lines)
        for line in lines:
            members[groups[line.at]].append(line)


def every_pair(
    poems: Iterable[Poem], *, assonance: bool = True, field_names: Sequence[str] = ()
) -> Iterator[Sequence[object]]:
    """Yield the headings, then each pair as the gold labels it. Without `assonance`, such pairs are left out."""
    yield field_columns.headings(COLUMNS, field_names)
    for poem in poems:
        for pair in pairs_of(poem, field_names):
            if assonance or pair.label is not Label.ASSONANCE:
                yield pair[:4] + pair.place + pair.own


class _KnownRhymes:
    """For each word, those that the gold links it to anywhere, by rhyme or by assonance."""

    def __init__(self, pairs: Iterable[Pair]) -> None:
        self._partners: dict[tuple[str, str], set[str]] = defaultdict(set)
        for language, first, second in (pair.key for pair in pairs if pair.label is not Label.NONE):
            self._partners[language, first].add(second)
            self._partners[language, second].add(first)

    def known(self, key: _Key) -> bool:
        language, first, second = key
        return first == second or second in self._partners[language, first]

    def likely(self, key: _Key) -> bool:
        """Return whether the words rhyme, or rhyme with the same third: nobody has read a shuffled pair."""
        language, first, second = key
        return self.known(key) or not self._partners[language, first].isdisjoint(self._partners[language, second])


def training_table(
    poems: Iterable[Poem],
    options: Training,
    *,
    other_gold: Iterable[Poem] = (),
    assonance: bool = True,
    field_names: Sequence[str] = (),
) -> Iterator[Sequence[object]]:
    """Yield the headings, then pairs in a seeded order. No pair linked here or in `other_gold` is a non-rhyme."""
    ours = (*COLUMNS, *(["count"] if options.types else []), *(["split"] if options.split else []))
    yield field_columns.headings(ours, field_names)
    every = (pair for poem in poems for pair in pairs_of(poem, field_names))
    found = [pair for pair in every if pair.label is not Label.NONE or not pair.across]
    rhymes = _KnownRhymes(chain(found, *map(pairs_of, other_gold)))
    found = [pair for pair in found if pair.label is not Label.NONE or not rhymes.known(pair.key)]
    counts = Counter((pair.key, pair.label) for pair in found) if options.types else Counter()
    groups: dict[tuple[str, str], list[Pair]] = defaultdict(list)
    for pair in _types(found, counts) if options.types else found:
        groups[options.part_of(pair.key), pair.language].append(pair)
    words = _words(found) if options.negatives == SHUFFLED else {}
    for part in [options.split] if options.split != "all" else PARTS:
        random, drawn = Random(f"{options.seed} {part}"), []
        for language in sorted({language for _part, language in groups}):
            shuffled = _shuffled(words.get(language, ()), language, part, options, rhymes, random)
            drawn += _balanced(groups[part, language], options, shuffled, random)
        random.shuffle(drawn)
        for pair in drawn:
            if assonance or pair.label is not Label.ASSONANCE:
                count = [counts[pair.key, pair.label]] if options.types else []
                own = pair.own or [None] * len(field_names)
                yield (*pair[:4], *pair.place, *count, *([part] if part else []), *own)


def _types(pairs: Iterable[Pair], counts: Counter[tuple[_Key, Label]]) -> Iterable[Pair]:
    """Return each word pair's first occurrence under its commoner label. Rhyme wins a tie with assonance."""
    firsts: dict[_Key, Pair] = {}
    for pair in pairs:
        if (key := pair.key) not in firsts:
            loser = Label.ASSONANCE if counts[key, Label.RHYME] >= counts[key, Label.ASSONANCE] else Label.RHYME
            if pair.label is not loser:
                firsts[key] = pair
    return firsts.values()


def _words(pairs: Iterable[Pair]) -> dict[str, list[str]]:
    """Return the end word of each line that has a pair, by language."""
    lines: dict[str, dict[object, str]] = defaultdict(dict)
    for pair in pairs:
        poem = pair.place[0]
        lines[pair.language][poem, pair.place[4:6], pair.word1] = pair.word1
        lines[pair.language][poem, pair.place[6:8], pair.word2] = pair.word2
    return {language: list(found.values()) for language, found in lines.items()}


def _shuffled(
    words: Sequence[str], language: str, part: str, options: Training, rhymes: _KnownRhymes, random: Random
) -> Iterator[Pair]:
    """Yield random non-rhymes for one part, each once, until they become hard to find."""
    place, seen, misses = (*[None] * 8, SHUFFLED), set(), 0
    share = options.shares[PARTS.index(part)] if part else 100
    while share and misses < _TRIES * 100 / share:
        pair = Pair(random.choice(words), random.choice(words), language, Label.NONE, place)
        key = pair.key
        if key in seen or options.part_of(key) != part or rhymes.likely(key):
            misses += 1
        else:
            seen.add(key)
            misses = 0
            yield pair


def _balanced(pairs: Sequence[Pair], options: Training, shuffled: Iterator[Pair], random: Random) -> list[Pair]:
    """Return the pairs, with rhymes or non-rhymes thinned out to the ratio."""
    rhymes, assonances, negatives = ([pair for pair in pairs if pair.label is label] for label in Label)
    ratio = RATIOS[options.ratio]
    if options.negatives == SHUFFLED:
        wanted = len(rhymes) * ratio[1] // ratio[0] if ratio else len(negatives)
        negatives = list(islice(shuffled, wanted))
    if ratio:
        times = min(len(rhymes) // ratio[0], len(negatives) // ratio[1])
        rhymes, negatives = random.sample(rhymes, times * ratio[0]), random.sample(negatives, times * ratio[1])
    return rhymes + assonances + negatives
