"""Unlabelled poems as arrays: their lines' endings, which lines are neighbours, and strangers to compare them with."""

from collections.abc import Iterable, Iterator, Sequence
from random import Random
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from corpora.verse import Poem, fold
from scoring.srn._endings import stanza_endings
from scoring.srn._links import Layout

Indexes = NDArray[np.int64]

# Most rhymes are at most this many lines apart.
NEAR = 4
_PASSAGE_LINES = 16
_PIECE_LINES = 48
# Strangers come from the poems just before and after, which are mostly by the same poet.
_STRANGER_REACH = 400


class End(NamedTuple):
    """What the network reads of a line, and its whole last word."""

    ending: str
    word: str


class Piece(NamedTuple):
    """A poem, or a run of a long poem's stanzas. Pieces are held out whole."""

    author: str
    place: int
    stanzas: list[tuple[End, ...]]

    @property
    def lines(self) -> int:
        return sum(map(len, self.stanzas))


def _passages(poem: Poem, language: str) -> Iterator[tuple[End, ...]]:
    """Yield the stanzas' whole lines. Long stanzas are cut, and distichs joined, as they may rhyme with each other."""
    waiting: list[End] = []
    for stanza in poem.stanzas:
        broken = stanza.broken_lines
        ends = map(End, stanza_endings(stanza, language), map(fold, stanza.end_words))
        waiting += [end for line, end in enumerate(ends) if end.ending and line not in broken]
        if len(waiting) > 2:
            yield from (tuple(waiting[n : n + _PASSAGE_LINES]) for n in range(0, len(waiting), _PASSAGE_LINES))
            waiting = []
    yield tuple(waiting)


def cut(poems: Iterable[Poem], language: str) -> list[Piece]:
    """Return the poems as pieces. A stanza that is repeated counts once, so it cannot be both learnt and held out."""
    pieces: list[Piece] = []
    seen = set()
    for poem in poems:
        pieces.append(Piece(poem.author or "", len(pieces), []))
        for passage in _passages(poem, language):
            if len(passage) < 2 or passage in seen:
                continue
            seen.add(passage)
            if pieces[-1].lines >= _PIECE_LINES:
                pieces.append(Piece(poem.author or "", len(pieces), []))
            pieces[-1].stanzas.append(passage)
    return [piece for piece in pieces if piece.stanzas]


def divide(pieces: Sequence[Piece], held_lines: int, most_lines: int, random: Random) -> tuple["Verse", "Verse"]:
    """Draw pieces to learn from, up to about `most_lines`, and others to hold out."""
    learnt: list[Piece] = []
    held: list[Piece] = []
    lines = 0
    for piece in random.sample(pieces, len(pieces)):
        if lines < held_lines + most_lines:
            (held if lines < held_lines else learnt).append(piece)
        lines += piece.lines
    return Verse(learnt), Verse(held)


class Verse:
    """Line `n` ends in `endings[rows[n]]`. Neighbour pair `k` is the lines `above[k]` and `below[k]`."""

    def __init__(self, pieces: Iterable[Piece]) -> None:
        self.pieces = sorted(pieces)
        ends = [end for piece in self.pieces for stanza in piece.stanzas for end in stanza]
        words = dict(ends)
        self.endings, self.words = list(words), list(words.values())
        numbers = {ending: number for number, ending in enumerate(self.endings)}
        self.rows: Indexes = np.array([numbers[end.ending] for end in ends])
        self.lengths = [len(stanza) for piece in self.pieces for stanza in piece.stanzas]
        self.layout = Layout.of([[len(stanza) for stanza in piece.stanzas] for piece in self.pieces])
        self.piece: Indexes = self.layout.poem.numpy()
        below, column = self.layout.inside[:, :NEAR].numpy().nonzero()
        above = below - column - 1
        # A repeated word is a refrain more often than a rhyme, and shows nothing about sounds.
        differ = self.rows[above] != self.rows[below]
        self.above: Indexes = above[differ]
        self.below: Indexes = below[differ]

    def stranger_of(self, lines: Indexes, random: np.random.Generator) -> Indexes:
        """Return for each line one of another piece nearby."""
        sizes = np.bincount(self.piece)
        ends = sizes.cumsum()[self.piece[lines]]
        own = sizes[self.piece[lines]]
        reach = np.clip(len(self.rows) - own, 1, _STRANGER_REACH)
        steps = random.integers(reach)
        strangers: Indexes = np.where(random.random(len(lines)) < 0.5, ends + steps, ends - own - 1 - steps)
        return strangers % len(self.rows)

    def strangers(self) -> tuple[Indexes, Indexes]:
        """Return the neighbour pairs twice over, each with one of its lines swapped for a stranger."""
        kept = np.concatenate([self.above, self.below])
        other = self.stranger_of(kept, np.random.default_rng(0))
        differ = self.rows[kept] != self.rows[other]
        return kept[differ], other[differ]
