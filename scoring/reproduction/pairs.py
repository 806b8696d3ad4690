"""Word pairs for training and for testing. No test pair occurs in training, with either label."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from random import Random

from corpora.verse import InputError, Label, Poem, Stanza, fold
from scoring.reproduction.sources import HIPHOP, WITH_ASSONANCE, Sources
from scoring.srn._pairtable import LabelledPair
from scoring.srn.paper import Example

Words = tuple[str, str]

# The paper's stanzas have at most 24 lines; some in the Chicago corpus have hundreds.
_REACH = 23


def word_pair(first: str, second: str) -> Words:
    first, second = sorted([fold(first), fold(second)])
    return first, second


def line_pairs(stanza: Stanza) -> Iterator[tuple[int, int]]:
    """Those whose end words are whole, and differ."""
    broken, words = stanza.broken_lines, [fold(word) for word in stanza.end_words]
    lines = [line for line, word in enumerate(words) if word and line not in broken]
    for n, j in enumerate(lines):
        yield from ((i, j) for i in lines[max(0, n - _REACH) : n] if words[i] != words[j])


def of_poems(poems: Iterable[Poem]) -> Iterator[tuple[Words, Label]]:
    for stanza in (stanza for poem in poems for stanza in poem.stanzas):
        if stanza.scheme:
            for i, j in line_pairs(stanza):
                yield word_pair(stanza.end_words[i], stanza.end_words[j]), stanza.scheme.label(i, j)


def _of_table(rows: Iterable[LabelledPair]) -> list[tuple[Words, Label]]:
    return [(word_pair(first, second), label) for first, second, _, label in rows if fold(first) != fold(second)]


class Pairs:
    """`rhymes` has each corpus's training rhymes with their repeats, and `tests` its test pairs at 1:1.

    `unrhymed` has the pairs that share a training stanza and are nowhere linked, each once.
    """

    def __init__(self, sources: Sources, seed: int) -> None:
        train = {name: list(of_poems(poems)) for name, poems in sources.train.items()}
        test = {name: list(of_poems(poems)) for name, poems in sources.test.items()}
        if sources.hiphop_train:
            train[HIPHOP], test[HIPHOP] = _of_table(sources.hiphop_train), _of_table(sources.hiphop_test)
        seen = {words for part in train.values() for words, _ in part}
        fresh = {name: [(words, label) for words, label in part if words not in seen] for name, part in test.items()}
        self.tests = {name: _balanced(name, part, {Label.RHYME}, Random(seed)) for name, part in fresh.items()}
        if HIPHOP in fresh:
            self.tests[WITH_ASSONANCE] = _balanced(HIPHOP, fresh[HIPHOP], {Label.RHYME, Label.ASSONANCE}, Random(seed))
        sonnets = {words for words, _ in of_poems(sources.sonnets)}
        self.rhymes = {
            name: [words for words, label in part if label is Label.RHYME and words not in sonnets]
            for name, part in train.items()
        }
        linked = {words for part in train.values() for words, label in part if label is not Label.NONE}
        self.unrhymed = {
            name: list(dict.fromkeys(words for words, _ in part if words not in linked and words not in sonnets))
            for name, part in train.items()
        }
        self._taken = linked | sonnets | {words for part in fresh.values() for words, _ in part}

    def with_non_rhymes(self, rhymes: Sequence[Words], ratio: float, random: Random) -> list[Example]:
        """Non-rhymes are the same words, shuffled: never a known rhyme, a test pair or a repeat."""
        words, wanted = [word for pair in rhymes for word in pair], round(len(rhymes) * ratio)
        found: dict[Words, None] = {}
        # A tiny corpus may not have enough pairs to give.
        for _ in range(20 * wanted):
            pair = word_pair(*random.choices(words, k=2))
            if pair[0] != pair[1] and pair not in self._taken:
                found[pair] = None
                if len(found) == wanted:
                    break
        return [(*pair, True) for pair in rhymes] + [(*pair, False) for pair in found]


def _balanced(
    name: str, pairs: Sequence[tuple[Words, Label]], positive: Collection[Label], random: Random
) -> list[Example]:
    """Each pair once, under its commonest label."""
    labels: dict[Words, Label] = {}
    for (words, label), _ in Counter(pairs).most_common():
        labels.setdefault(words, label)
    rhymes = [(*words, True) for words, label in labels.items() if label in positive]
    others = [(*words, False) for words, label in labels.items() if label is Label.NONE]
    if not (size := min(len(rhymes), len(others))):
        raise InputError(f"{name} has too few labelled poems that the shipped model has not seen: none to test on.")
    return random.sample(rhymes, size) + random.sample(others, size)
