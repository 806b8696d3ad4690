"""Sort one poem's stanzas by kind, and find its rhyme pairs."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from annotator.counts.categories import REACH, StanzaKind
from corpora.statistics import count_pairs
from corpora.verse import Poem, Scheme, Stanza
from corpora.verse.comparing import links
from corpora.verse.words import words


class RhymePairs(NamedTuple):
    """A poem's rhyme pairs. `near` gives lines by their place in the poem; pairs beyond the reach are only counted."""

    near: list[tuple[int, int]]
    far: int


def stanza_kinds(poem: Poem) -> list[StanzaKind]:
    rhymed = _partnered_lines(poem.scheme.groups if poem.scheme else ())
    assonant = _partnered_lines(poem.scheme.wide_groups if poem.scheme else ())

    def kind(stanza: Stanza, span: range) -> StanzaKind:
        if not stanza.scheme:
            return StanzaKind.WITHOUT_GOLD
        if sum(map(bool, stanza.end_words)) < 2:
            return StanzaKind.ONE_LINE
        if stanza.broken_lines:
            return StanzaKind.BROKEN_LINE
        if _partnered_lines(stanza.scheme.groups):
            return StanzaKind.RHYMED
        if not rhymed.isdisjoint(span):
            return StanzaKind.ONLY_ACROSS
        if stanza.scheme.assonance_groups or not assonant.isdisjoint(span):
            return StanzaKind.ONLY_ASSONANCE
        return StanzaKind.UNRHYMED if poem.scheme or len(poem.stanzas) == 1 else StanzaKind.ACROSS_UNKNOWN

    return list(map(kind, poem.stanzas, poem.spans()))


def _partnered_lines(groups: tuple[int, ...]) -> set[int]:
    """Return the lines that share their group with another."""
    size = Counter(groups)
    return {line for line, group in enumerate(groups) if size[group] > 1}


def rhyme_pairs(poem: Poem) -> RhymePairs:
    """Pair each two lines of a rhyme group in a stanza. Across stanzas only neighbours, or refrains would swamp all."""
    spans = list(poem.spans())
    schemes = (
        poem.scheme.select(span) if poem.scheme else each.scheme for each, span in zip(poem.stanzas, spans, strict=True)
    )
    known = [(span.start, scheme) for span, scheme in zip(spans, schemes, strict=True) if scheme]
    stanza = [number for number, span in enumerate(spans) for _ in span]
    across = [(i, j) for i, j in links(poem.scheme.groups if poem.scheme else ()) if stanza[i] != stanza[j]]
    near = [pair for start, scheme in known for pair in _near_pairs(scheme, start)]
    near = sorted(near + [(i, j) for i, j in across if j - i <= REACH], key=lambda pair: pair[::-1])
    return RhymePairs(near, sum(count_pairs(scheme)[0] for _, scheme in known) + len(across) - len(near))


def _near_pairs(scheme: Scheme, start: int) -> Iterator[tuple[int, int]]:
    earlier: dict[int, list[int]] = defaultdict(list)
    for line, group in enumerate(scheme.groups, start):
        yield from ((above, line) for above in earlier[group][-REACH:] if line - above <= REACH)
        earlier[group].append(line)


def endings(poem: Poem) -> Iterator[str]:
    """Yield what the model is given of each line, or "" where a line is broken or has no word.

    The word before the last comes along, for rhymes such as `know it : poet`.
    """
    for stanza in poem.stanzas:
        broken = stanza.broken_lines
        for number, (line, word) in enumerate(zip(stanza.lines, stanza.end_words, strict=True)):
            yield " ".join([*words(line)[-2:-1], word]) if word and number not in broken else ""
