"""A corpus in figures: Table 1 of Haider and Kuhn (2018) and a timeline, from a few counts for each poem."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from statistics import fmean, median
from typing import NamedTuple

from corpora.slots import Period, Slot
from corpora.verse import Poem, Scheme, comparing
from corpora.verse.words import words

_NO_NAME = re.compile(r"\W*(n\W*[an]|anon(ym(e|o?us)?)?|unknown|unbekannt|inconnu|none)?\W*", re.IGNORECASE)
_MOST_EMPTY_SLOTS = 3


class Summary(NamedTuple):
    """One poem. Pairs are counted within the `labelled_stanzas`, those that have a scheme."""

    author: str | None
    year: int | None
    stanzas: int
    lines: int
    words: int
    labelled_stanzas: int = 0
    rhyme_pairs: int = 0
    assonance_pairs: int = 0


@dataclass(frozen=True, slots=True)
class Table:
    """`authors`, the mean and the median cover named authors; the last two are None where there are none."""

    poems: int
    stanzas: int
    lines: int
    words: int
    labelled_stanzas: int
    rhyme_pairs: int
    assonance_pairs: int
    authors: int
    mean_poems_per_author: float | None
    median_poems_per_author: float | None
    poems_without_author: int
    poems_without_year: int


class TimelineRow(NamedTuple):
    slot: Slot
    table: Table


@lru_cache(maxsize=4096)
def author_name(author: str | None) -> str | None:
    """The name that poems are counted under, or None for a blank or a stand-in such as `N.N.`."""
    name = unicodedata.normalize("NFC", " ".join((author or "").split()))
    return None if _NO_NAME.fullmatch(name) else name


def count_pairs(scheme: Scheme, *, broken: Iterable[int] = ()) -> tuple[int, int]:
    """The numbers of rhyme pairs and of assonance pairs, without the lines whose indexes are in `broken`."""
    if left_out := set(broken):
        scheme = scheme.select(line for line in range(len(scheme)) if line not in left_out)
    rhymes = comparing.count_pairs(scheme.groups)
    return rhymes, comparing.count_pairs(scheme.wide_groups) - rhymes


def summarise(poem: Poem) -> Summary:
    lines = poem.lines
    pairs = [count_pairs(stanza.scheme, broken=stanza.broken_lines) for stanza in poem.stanzas if stanza.scheme]
    sizes = len(poem.stanzas), len(lines), len(words(" ".join(lines)))
    return Summary(poem.author, poem.year, *sizes, len(pairs), sum(p[0] for p in pairs), sum(p[1] for p in pairs))


def table(poems: Sequence[Summary]) -> Table:
    authors = Counter(author_name(poem.author) for poem in poems)
    unnamed = authors.pop(None, 0)
    return Table(
        poems=len(poems),
        stanzas=sum(poem.stanzas for poem in poems),
        lines=sum(poem.lines for poem in poems),
        words=sum(poem.words for poem in poems),
        labelled_stanzas=sum(poem.labelled_stanzas for poem in poems),
        rhyme_pairs=sum(poem.rhyme_pairs for poem in poems),
        assonance_pairs=sum(poem.assonance_pairs for poem in poems),
        authors=len(authors),
        mean_poems_per_author=fmean(authors.values()) if authors else None,
        median_poems_per_author=median(authors.values()) if authors else None,
        poems_without_author=unnamed,
        poems_without_year=sum(poem.year is None for poem in poems),
    )


def timeline(poems: Iterable[Summary], *, period: Period | None = None) -> list[TimelineRow]:
    """A table for each slot from the earliest dated poem to the latest, with a long gap as one empty slot."""
    period = period or Period()
    years: dict[int, list[Summary]] = defaultdict(list)
    slots: dict[Slot, list[Summary]] = defaultdict(list)
    for poem in poems:
        if poem.year is not None:
            years[poem.year].append(poem)
    for year, dated in years.items():
        slots[period.slot_of(year)] += dated
    rows: list[TimelineRow] = []
    for slot in sorted(slots):
        gap = range(rows[-1].slot.end + 1, slot.start) if rows else range(0)
        rows += [TimelineRow(empty, table([])) for empty in _empty_slots(gap, period)]
        rows.append(TimelineRow(slot, table(slots[slot])))
    return rows


def _empty_slots(years: range, period: Period) -> list[Slot]:
    # One early poem, or a mistyped year, must not bury the others under empty rows.
    if years.stop - years.start > _MOST_EMPTY_SLOTS * period.slot_years:
        return [Slot(years.start, years.stop - 1)]
    return sorted({period.slot_of(year) for year in years})
