"""Count a corpus's rhyme pairs in each of the ways that the paper may have."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import combinations

from corpora.verse import Poem, Stanza, comparing, fold
from scoring.reproduction.pairs import Words, word_pair

ALL = "All pairs of lines that share a letter in a usable scheme"
NEIGHBOURS = "Only neighbours in a group, so that `aaa` has two"
DIFFERENT_WORDS = "Without the pairs of a word with itself"
ORDERED = "Each pair of words once, with *a : b* apart from *b : a*"
UNORDERED = "Each pair of words once, in either order"
WITHOUT_COPIES = "Each stanza once, however often it is published"
AS_PUBLISHED = "Only stanzas whose scheme fits without repair"
WITH_FAULTY = "The letters of every scheme, whether it fits or not"


def count(poems: Sequence[Poem]) -> dict[str, int]:
    """Return the number of rhyme pairs by each way of counting. Each other way changes one thing in the first."""
    stanzas = [stanza for poem in poems for stanza in poem.stanzas]
    usable = [stanza for stanza in stanzas if stanza.scheme]
    pairs = [pair for stanza in usable for pair in _rhymes(stanza)]
    return {
        ALL: len(pairs),
        NEIGHBOURS: sum(len(group) - 1 for stanza in usable for group in _groups(stanza)),
        DIFFERENT_WORDS: sum(first != second for first, second in pairs),
        ORDERED: len(set(pairs)),
        UNORDERED: len({word_pair(*pair) for pair in pairs}),
        WITHOUT_COPIES: _total({tuple(stanza.lines): stanza for stanza in usable}.values()),
        AS_PUBLISHED: _total(stanza for stanza in usable if not _lines_changed(stanza)),
        WITH_FAULTY: sum(comparing.count_pairs(stanza.source_scheme or "") for stanza in stanzas),
    }


def _groups(stanza: Stanza) -> list[list[str]]:
    """Return the folded end words of each rhyme group. A broken line is in none."""
    groups, broken = defaultdict(list), stanza.broken_lines
    for line, group in enumerate(stanza.scheme.groups if stanza.scheme else ()):
        if line not in broken:
            groups[group].append(fold(stanza.end_words[line]))
    return list(groups.values())


def _rhymes(stanza: Stanza) -> list[Words]:
    return [pair for group in _groups(stanza) for pair in combinations(group, 2)]


def _total(stanzas: Iterable[Stanza]) -> int:
    return sum(len(_rhymes(stanza)) for stanza in stanzas)


def _lines_changed(stanza: Stanza) -> bool:
    """Tell whether repairs changed the number of lines, so that the scheme did not fit before."""
    return sum(len(repair.before) - len(repair.after) for repair in stanza.repairs) != 0
