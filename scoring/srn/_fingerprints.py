"""Recognise the poems that a model was trained on, without keeping their text."""

from collections.abc import Iterable

import numpy as np
import regex
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from corpora.verse import Poem, fingerprint
from corpora.verse.words import fold_text

Fingerprints = NDArray[np.uint64]

_NOT_LETTERS = regex.compile(r"\P{L}+")
_RUN = 32
_ONE_IN = 64
_FACTORS = np.uint64(0x9E3779B97F4A7C15) ** np.arange(1, _RUN + 1, dtype=np.uint64)
# A shorter stanza, such as "Amen", does not identify a poem.
_DISTINCTIVE = 40
# Five bytes keep the file small and make a false match rarer than one stanza in a million.
_BYTES = 5
_SHIFT = np.uint64(64 - 8 * _BYTES)


def _runs(lines: Iterable[str]) -> Fingerprints:
    """Hashes of some runs of letters, chosen by the hash itself, so that an edit spoils only the runs around it."""
    letters = np.frombuffer(_NOT_LETTERS.sub("", fold_text(" ".join(lines))).encode("utf-32-le"), np.uint32)
    if len(letters) < _RUN:
        return np.zeros(0, np.uint64)
    hashes: Fingerprints = (sliding_window_view(letters.astype(np.uint64), _RUN) @ _FACTORS) >> _SHIFT
    return np.unique(hashes[hashes % _ONE_IN == 0])


def _wholes(poem: Poem) -> Fingerprints:
    texts = [stanza.lines for stanza in poem.stanzas if sum(map(len, stanza.lines)) >= _DISTINCTIVE] + [poem.lines]
    return np.array([int(fingerprint(lines), 16) for lines in texts], np.uint64) >> _SHIFT


def collect(poems: Iterable[Poem], earlier: Fingerprints | None = None) -> Fingerprints:
    fingerprints = [part for poem in poems for part in (_wholes(poem), _runs(poem.lines))]
    return np.unique(np.concatenate([np.zeros(0, np.uint64) if earlier is None else earlier, *fingerprints]))


def recognise(fingerprints: Fingerprints, poem: Poem) -> bool:
    """Whether the poem has a known stanza, or more known runs than a quoted line would explain."""
    if not len(fingerprints):
        return False
    wholes, runs = (
        fingerprints[np.searchsorted(fingerprints, part) % len(fingerprints)] == part
        for part in (_wholes(poem), _runs(poem.lines))
    )
    return bool(wholes.any() or (runs.any() and runs.sum() >= min(5, len(runs) / 3)))


def pack(fingerprints: Fingerprints) -> NDArray[np.uint8]:
    return np.ascontiguousarray(fingerprints.astype("<u8").view(np.uint8).reshape(-1, 8)[:, :_BYTES])


def unpack(packed: NDArray[np.uint8]) -> Fingerprints:
    return np.pad(packed, ((0, 0), (0, 8 - _BYTES))).view("<u8").ravel()
