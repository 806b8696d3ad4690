"""What is known of a poem's rhymes, as naming its form needs it."""

import re
import unicodedata
from collections import Counter
from collections.abc import Hashable, Sequence
from functools import cached_property, lru_cache
from itertools import accumulate, takewhile
from typing import Self

from corpora.verse.poem import Poem
from corpora.verse.scheme import Scheme

_VOWEL = re.compile("[aeiouyæøœαεηιουωаеиоуыэюяіє]")
# Backwards: -as, -os, -an, -am and -ing.
_INFLECTIONS = ("sa", "so", "na", "ma", "gni")


class Rhymes:
    """Each line's rhyme group, with the stanzas' lengths and, if they are at hand, the end words.

    `across_stanzas` is false where only each stanza's own scheme is known. No group then reaches into another stanza.
    `sounds` has each line's sounds from its last stressed vowel on, or "", and tells a rhyme better than the spelling.
    """

    def __init__(
        self,
        groups: Sequence[Hashable],
        stanza_lengths: Sequence[int],
        end_words: Sequence[str] = (),
        *,
        across_stanzas: bool = True,
        sounds: Sequence[str] = (),
    ) -> None:
        self.groups = tuple(groups)
        self.stanza_lengths = tuple(stanza_lengths)
        self.words = [word.casefold() for word in end_words] or [""] * len(groups)
        self.sounds = sounds
        self.across_stanzas = across_stanzas or len(stanza_lengths) < 2

    @classmethod
    def of(cls, poem: Poem, scheme: Scheme | None = None, sounds: Sequence[str] = ()) -> Self | None:
        """Take the given scheme of the whole poem, or else its own, or else its stanzas'. None if a stanza has none."""
        lengths = [len(stanza.lines) for stanza in poem.stanzas]
        if whole := scheme or poem.scheme:
            return cls(whole.groups, lengths, poem.end_words, sounds=sounds)
        return cls.of_stanzas([stanza.scheme for stanza in poem.stanzas], poem.end_words, sounds)

    @classmethod
    def of_stanzas(
        cls, schemes: Sequence[Scheme | None], end_words: Sequence[str] = (), sounds: Sequence[str] = ()
    ) -> Self | None:
        """Take each stanza's own scheme. None if a stanza has none."""
        known = [scheme for scheme in schemes if scheme is not None]
        if len(known) < len(schemes):
            return None
        groups = [(number, group) for number, scheme in enumerate(known) for group in scheme.groups]
        return cls(groups, [len(scheme) for scheme in known], end_words, across_stanzas=False, sounds=sounds)

    def __len__(self) -> int:
        return len(self.groups)

    @cached_property
    def stanza_of(self) -> list[int]:
        """The number of each line's stanza."""
        return [number for number, length in enumerate(self.stanza_lengths) for _ in range(length)]

    @cached_property
    def breaks(self) -> frozenset[int]:
        """The lines that begin a stanza, but for the first. A poem with a gap after every line has none."""
        if max(self.stanza_lengths, default=1) == 1:
            return frozenset()
        return frozenset(accumulate(self.stanza_lengths[:-1]))

    @cached_property
    def lone_lines(self) -> frozenset[int]:
        """The lines that share neither their group nor their end word with another."""
        groups, words = Counter(self.groups), Counter(filter(None, self.words))
        return frozenset(n for n, group in enumerate(self.groups) if groups[group] == 1 and words[self.words[n]] < 2)

    def rhyme(self, first: int, second: int) -> bool:
        """Tell whether two lines rhyme. A word rhymes with itself, though many schemes leave a refrain unmarked."""
        return self.groups[first] == self.groups[second] or self.words[first] == self.words[second] != ""

    def end_alike(self, first: int, second: int) -> bool:
        """Tell whether two lines seem to rhyme, whatever the scheme says, by their sounds or else their spelling."""
        if self.rhyme(first, second) or (self.sounds and self.sounds[first] == self.sounds[second] != ""):
            return True
        return _spelt_alike(_backwards(self.words[first]), _backwards(self.words[second]))


def _spelt_alike(first: str, second: str) -> bool:
    """Tell whether two reversed words share what looks like a rhyme: `-ado`, `-eben` or `-ight`, but not `-ten`."""
    pairs = takewhile(lambda pair: pair[0] == pair[1], zip(first, second, strict=False))
    shared = "".join(letter for letter, _ in pairs)
    vowels = _VOWEL.findall(shared)
    if len(vowels) != 1:
        return bool(vowels)
    # A lone e, a last vowel and an inflection are mostly unstressed, except in words that have no other.
    is_weak = vowels == ["e"] or shared[0] == vowels[0] or shared.startswith(_INFLECTIONS)
    return not is_weak or _VOWEL.findall(first) == _VOWEL.findall(second) == vowels


@lru_cache(maxsize=4096)
def _backwards(word: str) -> str:
    """Return the word's letters from last to first, without their accents."""
    return "".join(filter(str.isalpha, reversed(unicodedata.normalize("NFD", word))))
