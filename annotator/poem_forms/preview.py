"""Show how a pattern is read, and which poems it would name, before it is saved."""

import math
from collections import Counter
from dataclasses import dataclass
from typing import NamedTuple

from django.db.models import Q
from more_itertools import chunked

from annotator import verse_forms
from annotator.counts import poem_forms
from annotator.gold import reading
from corpora.models import POEM_ORDER, Corpus, Poem
from corpora.verse import notation
from corpora.verse.forms import Naming, VerseForm, name_form
from corpora.verse.forms.patterns import Pattern

# What a page can try in about a second.
_MOST_POEMS, _MOST_LINES = 1500, 40_000
_BATCH = 300
_SHOWN_POEMS, _SHOWN_PATTERNS = 20, 12


class Reading(NamedTuple):
    """A pattern spelt out. `longer` has two more repeats, if the pattern has any."""

    shortest: str
    lines: int
    longer: str


class Named(NamedTuple):
    """A poem that would get the form, and the name of the form that it has without it."""

    poem: Poem
    naming: Naming
    otherwise: str


@dataclass
class Preview:
    """`tried` of the `candidates`, which are the poems of a fitting length, were held against the pattern.

    `kept` counts the poems that come near the pattern but fit another form better, by that form's name.
    """

    readings: list[Reading]
    further_patterns: int
    candidates: int
    tried: int
    named: list[Named]
    kept: list[tuple[str, int]]

    @property
    def irregular(self) -> int:
        return sum(each.naming.irregular for each in self.named)

    @property
    def examples(self) -> list[Named]:
        return self.named[:_SHOWN_POEMS]


def of(corpus: Corpus, form: VerseForm) -> Preview:
    """Try the form in its place among the corpus's others."""
    forms, names = verse_forms.catalogue(corpus, trying=form), verse_forms.names(corpus)
    others = [other for other in forms if other is not form]
    candidates = _candidates(corpus, form)
    named, kept, tried = [], Counter[str](), 0
    for ids in chunked(_spread(candidates), _BATCH):
        for known in poem_forms.known_rhymes(reading.load(ids)):
            tried += 1
            if not name_form(known.rhymes, [form]) or not (best := name_form(known.rhymes, forms)):
                continue
            if best.form == form.key:
                otherwise = name_form(known.rhymes, others)
                named.append(Named(known.text.poem, best, names[otherwise.form] if otherwise else ""))
            else:
                kept[names[best.form]] += 1
    readings = [_reading(pattern) for pattern in form.patterns[:_SHOWN_PATTERNS]]
    return Preview(readings, len(form.patterns) - len(readings), len(candidates), tried, named, kept.most_common())


def _reading(pattern: Pattern) -> Reading:
    if not pattern.repeated:
        return Reading(_spelt(pattern, 0), pattern.fewest_lines, "")
    return Reading(_spelt(pattern, 1), pattern.fewest_lines, _spelt(pattern, 3))


def _spelt(pattern: Pattern, repeats: int) -> str:
    parts = pattern.rhymes_of(repeats)
    return " ".join("".join(notation.letter(s - 1) if isinstance(s, int) else s for s in part) for part in parts)


def _candidates(corpus: Corpus, form: VerseForm) -> list[tuple[int, int]]:
    """Return the id and the length of each poem in which a pattern has room."""
    has_room = Q(line_count__in={pattern.fewest_lines for pattern in form.patterns})
    if repeating := [pattern.fewest_lines for pattern in form.patterns if pattern.repeated]:
        has_room |= Q(line_count__gte=min(repeating))
    return list(corpus.poems.filter(has_room).order_by(POEM_ORDER).values_list("pk", "line_count"))


def _spread(candidates: list[tuple[int, int]]) -> list[int]:
    """Return the ids of all, or of as many as there is time for, from all over the corpus."""
    lines = sum(length for _, length in candidates)
    step = math.ceil(max(len(candidates) / _MOST_POEMS, lines / _MOST_LINES, 1))
    return [pk for pk, _ in candidates[::step]]
