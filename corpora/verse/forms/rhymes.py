"""What is known of a poem's rhymes, as naming its form needs it."""

import unicodedata
from collections import Counter
from collections.abc import Hashable, Sequence
from functools import cached_property
from itertools import accumulate, takewhile
from typing import Self

from corpora.verse.poem import Poem
from corpora.verse.scheme import Scheme

_VOWELS = frozenset("aeiouyæøœαεηιουωаеиоуыэюяіє")


class Rhymes:
    """Each line's rhyme group, with the stanzas' lengths and, if they are at hand, the end words.

    `across_stanzas` is false where only each stanza's own scheme is known. No group then reaches into another stanza.
    """

    def __init__(
        self,
        groups: Sequence[Hashable],
        stanza_lengths: Sequence[int],
        end_words: Sequence[str] = (),
        *,
        across_stanzas: bool = True,
    ) -> None:
        self.groups = tuple(groups)
        self.stanza_lengths = tuple(stanza_lengths)
        self.words = [word.casefold() for word in end_words] or [""] * len(groups)
        self.across_stanzas = across_stanzas or len(stanza_lengths) < 2

    @classmethod
    def of(cls, poem: Poem, scheme: Scheme | None = None) -> Self | None:
        """Take the given scheme of the whole poem, or else its own, or else its stanzas'. None if a stanza has none."""
        lengths = [len(stanza.lines) for stanza in poem.stanzas]
        if whole := scheme or poem.scheme:
            return cls(whole.groups, lengths, poem.end_words)
        return cls.of_stanzas([stanza.scheme for stanza in poem.stanzas], poem.end_words)

    @classmethod
    def of_stanzas(cls, schemes: Sequence[Scheme | None], end_words: Sequence[str] = ()) -> Self | None:
        """Take each stanza's own scheme. None if a stanza has none."""
        known = [scheme for scheme in schemes if scheme is not None]
        if len(known) < len(schemes):
            return None
        groups = [(number, group) for number, scheme in enumerate(known) for group in scheme.groups]
        return cls(groups, [len(scheme) for scheme in known], end_words, across_stanzas=False)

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
        """Tell whether two end words are spelt as rhymes mostly are: `-ado`, `-eben` or `-ight`, but not `-ten`."""
        if self.rhyme(first, second):
            return True
        letters = zip(_backwards(self.words[first]), _backwards(self.words[second]), strict=False)
        shared = [letter for letter, _ in takewhile(lambda pair: pair[0] == pair[1], letters)]
        vowels = [letter for letter in shared if letter in _VOWELS]
        return len(vowels) > 1 or (len(vowels) == 1 and vowels[0] != "e" and shared[0] not in _VOWELS)


def _backwards(word: str) -> str:
    """Return the word's letters from last to first, without their accents."""
    return "".join(filter(str.isalpha, reversed(unicodedata.normalize("NFD", word))))
