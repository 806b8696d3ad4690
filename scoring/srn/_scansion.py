"""Find where the beats fall in Russian lines.

Spelling leaves the stress open in за́мок and замо́к, and in names. But in regular verse a word's stress falls on a beat,
and the other words of the line and of its neighbours show where the beats are.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

import torch
from torch import Tensor
from torch.nn import functional

from corpora.verse import Poem
from corpora.verse.words import words
from scoring.srn._endings import ACCENTED_VOWELS, READING, RUSSIAN_VOWELS, WIDTH, Alphabet, printed_stress
from scoring.srn._stress import Stress

# A stress's *place* is the number of syllables after it. Higher places count as the last of these.
PLACES = 6
# Returns the chance of each [word, place].
Guess = Callable[[Sequence[str]], Tensor]


class Metre(NamedTuple):
    """The syllables from one beat to the next, and those before the first beat."""

    period: int
    upbeat: int

    def has_beat(self, syllable: int) -> bool:
        return syllable % self.period == self.upbeat


class Line(NamedTuple):
    """`words` are spelt as the network reads them, and the last is the whole ending."""

    words: list[str]
    metre: Metre


# Here any syllable may be stressed.
FREE = Metre(1, 0)
# Trochee, iamb, dactyl, amphibrach, anapaest and free verse, with their rough shares of all lines.
_METRES = {Metre(2, 0): 0.2, Metre(2, 1): 0.45, Metre(3, 0): 0.06, Metre(3, 1): 0.09, Metre(3, 2): 0.1, FREE: 0.1}
_SHARES = torch.tensor(list(_METRES.values()))
# All metres repeat after this many syllables.
_CYCLE = 6
# The share of stresses that miss the beat, and of lines that leave their neighbours' metre.
_OFF_BEAT, _OWN_METRE = 0.04, 0.1
_NEIGHBOURS = 6
_SURE = 0.8
_WORDS_AT_ONCE = 2048


def _fit(metre: Metre, syllable: int) -> float:
    """Return how much likelier a stress is on this syllable in the metre than in free verse."""
    if metre == FREE:
        return 1
    return metre.period * (1 - _OFF_BEAT if metre.has_beat(syllable) else _OFF_BEAT / (metre.period - 1))


# By the syllable on which a word ends, the metre, and the place of the word's stress.
_FITS = torch.tensor(
    [[[_fit(metre, end - place) for place in range(PLACES)] for metre in _METRES] for end in range(_CYCLE)]
)


@lru_cache(maxsize=1 << 17)
def vowels(word: str) -> tuple[int, ...]:
    """Return the indexes of the word's vowels, the last first."""
    return tuple(n for n in reversed(range(len(word))) if word[n] in RUSSIAN_VOWELS)


@lru_cache(maxsize=1 << 17)
def _spelt(word: str) -> str:
    return READING.line_ending(word, word, "ru", whole=True)


def _words_by_line(poem: Poem) -> Iterator[list[str]]:
    endings = READING.poem_endings(poem, "ru", whole=True)
    for line, ending in zip(poem.lines, endings, strict=True):
        yield [*map(_spelt, words(line)[: -1 - ending.count(" ")]), ending]


def scan(poems: Sequence[Poem], guess: Guess) -> list[Line]:
    """Return the lines of all poems. A metre is `FREE` where none is clear without the line's own last word."""
    lines = [line for poem in poems for line in _words_by_line(poem)]
    if not lines:
        return []
    inside, last = _likelihoods(lines, guess)
    expected = _metre_of_neighbours(inside + last, [len(poem.lines) for poem in poems])
    chances, best = (expected.log() + inside).softmax(1).max(1)
    metres = list(_METRES)
    return [
        Line(line, metres[number] if chance > _SURE and len(line) > 1 else FREE)
        for line, chance, number in zip(lines, chances.tolist(), best.tolist(), strict=True)
    ]


def _likelihoods(lines: Sequence[Sequence[str]], guess: Guess) -> tuple[Tensor, Tensor]:
    """Return the log-likelihood of each [line, metre]: for the words inside the line, and for its last."""
    known: dict[str, int] = {}
    rows = torch.tensor([known.setdefault(word, len(known)) for line in lines for word in line])
    syllables = torch.tensor([len(vowels(word)) for word in known])[rows]
    lengths = torch.tensor([len(line) for line in lines])
    line, lasts = torch.repeat_interleave(lengths), lengths.cumsum(0) - 1
    counted = functional.pad(syllables.cumsum(0), (1, 0))
    ends = counted[1:] - counted[lasts - lengths + 1][line] - 1
    chances = functional.normalize(guess(list(known)), p=1, dim=1)[rows]
    fits = (_FITS[ends % _CYCLE] @ chances[..., None])[..., 0]
    by_word = torch.where(fits > 0, fits.log(), 0)
    # A word alone may be an end word without its line.
    last = by_word[lasts] * (lengths > 1)[:, None]
    # Inside a line, a word of one syllable may stand anywhere.
    by_word[syllables < 2] = by_word[lasts] = 0
    return torch.zeros_like(last).index_add_(0, line, by_word), last


def _metre_of_neighbours(by_line: Tensor, lengths: Sequence[int]) -> Tensor:
    """Return the chance of each [line, metre], from the log-likelihoods of the poem's other lines near it."""
    poem = torch.repeat_interleave(torch.tensor(lengths))
    likelihood = by_line.softmax(1)
    votes = likelihood.lerp((likelihood @ _SHARES)[:, None], _OWN_METRE).log()
    total = _SHARES.log().repeat(len(votes), 1)
    for distance in range(1, _NEIGHBOURS + 1):
        together = (poem[distance:] == poem[:-distance])[:, None]
        total[distance:] += votes[:-distance] * together
        total[:-distance] += votes[distance:] * together
    return total.softmax(1).lerp(_SHARES, _OWN_METRE)


def with_beats(line: Line) -> list[str]:
    """Return the line's words with capitals for the vowels on a beat, wherever that says something of the stress."""
    marked, syllables = [], 0
    for word in line.words:
        syllables += len(vowels(word))
        marked.append(_word_with_beats(word, (syllables - 1) % _CYCLE, line.metre))
    return marked


def _ending_with_beats(line: Line) -> str:
    """Mark only the last word, which is all that the network reads."""
    syllables = sum(len(vowels(word)) for word in line.words)
    return _word_with_beats(line.words[-1], (syllables - 1) % _CYCLE, line.metre)[-WIDTH:]


@lru_cache(maxsize=1 << 17)
def _word_with_beats(word: str, end: int, metre: Metre) -> str:
    beats = [index for place, index in enumerate(vowels(word)) if metre.has_beat(end - place)]
    if len(beats) == len(vowels(word)):
        return word
    return "".join(letter.upper() if index in beats else letter for index, letter in enumerate(word))


def with_accent(ending: str, end_word: str) -> str:
    """Return the ending with a stand-in for its stressed vowel, if the edition has put an accent on the word."""
    index = printed_stress(end_word)
    if index is None or -index > len(ending):
        return ending
    letters = list(ending.lower())
    letters[index] = ACCENTED_VOWELS.get(letters[index], letters[index])
    # A beat two syllables after the stress or later can still carry the rhyme: о́тдано, одно́.
    after = [n for n in vowels(ending.lower()) if n > len(ending) + index]
    for n in after[:-1]:
        letters[n] = ending[n]
    return "".join(letters)


def endings_with_beats(poems: Sequence[Poem], stress: Stress, alphabet: Alphabet) -> list[list[str]]:
    """Return each poem's endings, marked as by `with_beats` and `with_accent`."""
    scanned = scan(poems, lambda spelt: _guess(stress, alphabet, spelt))
    endings = map(_ending_with_beats, scanned)
    return [[with_accent(next(endings), word) for word in poem.end_words] for poem in poems]


@torch.no_grad()
def _guess(stress: Stress, alphabet: Alphabet, spelt: Sequence[str]) -> Tensor:
    """Return the chance of each [word, place] by the model of stress."""
    found = []
    for letters in torch.split(torch.from_numpy(alphabet.encode(spelt)), _WORDS_AT_ONCE):
        possible, weights = stress.candidates(letters.to(stress.weights.device))
        chances = stress.chances(possible, weights).sum(2).flip(1).cpu()
        places = (possible.any(2).flip(1).cumsum(1) - 1).clamp(0, PLACES - 1).cpu()
        found.append(torch.zeros(len(letters), PLACES).scatter_add_(1, places, chances))
    return torch.cat(found)
