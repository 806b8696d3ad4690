"""Recognise the poems that a model was trained on, without keeping their text."""

from collections.abc import Iterable

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from corpora.verse import Poem
from corpora.verse.poem import fingerprint_of_letters, folded_letters

Fingerprints = NDArray[np.uint64]

_RUN = 32
_ONE_IN = 64
_FACTORS = np.uint64(0x9E3779B97F4A7C15) ** np.arange(1, _RUN + 1, dtype=np.uint64)
# A shorter stanza, such as "Amen", does not identify a poem.
_DISTINCTIVE = 40
# Five bytes keep the file small and make a false match rarer than one stanza in a million.
_BYTES = 5
_SHIFT = np.uint64(64 - 8 * _BYTES)


def _runs(text: str) -> Fingerprints:
    """Hashes of some runs of letters, chosen by the hash itself, so that an edit spoils only the runs around it."""
    letters = np.frombuffer(text.encode("utf-32-le"), np.uint32)
    if len(letters) < _RUN:
        return np.zeros(0, np.uint64)
    hashes: Fingerprints = (sliding_window_view(letters.astype(np.uint64), _RUN) @ _FACTORS) >> _SHIFT
    return np.unique(hashes[hashes % _ONE_IN == 0])


def _wholes_and_runs(poem: Poem) -> tuple[Fingerprints, Fingerprints]:
    """Return the hashes of the poem and its stanzas, and those of its runs."""
    stanzas = [(folded_letters(stanza.lines), sum(map(len, stanza.lines))) for stanza in poem.stanzas]
    whole = "".join(letters for letters, _ in stanzas)
    texts = [letters for letters, size in stanzas if size >= _DISTINCTIVE] + [whole]
    return np.array([int(fingerprint_of_letters(text), 16) for text in texts], np.uint64) >> _SHIFT, _runs(whole)


def collect(poems: Iterable[Poem], earlier: Fingerprints | None = None) -> Fingerprints:
    fingerprints = [part for poem in poems for part in _wholes_and_runs(poem)]
    return np.unique(np.concatenate([np.zeros(0, np.uint64) if earlier is None else earlier, *fingerprints]))


def recognise(fingerprints: Fingerprints, poem: Poem) -> bool:
    """Whether the poem has a known stanza, or more known runs than a quoted line would explain."""
    if not len(fingerprints):
        return False
    wholes, runs = (
        fingerprints[np.searchsorted(fingerprints, part) % len(fingerprints)] == part for part in _wholes_and_runs(poem)
    )
    return bool(wholes.any() or (runs.any() and runs.sum() >= min(5, len(runs) / 3)))


def pack(fingerprints: Fingerprints) -> NDArray[np.uint8]:
    return np.ascontiguousarray(fingerprints.astype("<u8").view(np.uint8).reshape(-1, 8)[:, :_BYTES])


def unpack(packed: NDArray[np.uint8]) -> Fingerprints:
    return np.pad(packed, ((0, 0), (0, 8 - _BYTES))).view("<u8").ravel()
