"""Search and filter a corpus's poems."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from django.db.models import F, Q, QuerySet
from django.utils.translation import gettext_lazy as _

from annotator.gold import reading
from annotator.metadata import filters
from annotator.metadata.form_filter import NO_CONDITION, FormCondition
from annotator.models import Annotation, Gold, Task
from corpora import search, texts
from corpora.models import POEM_ORDER, Corpus, EndWordIndex, Field, Poem, Scope, Unit, WordIndex
from corpora.statistics import author_name
from corpora.verse import Scheme, dates, fields
from corpora.verse.words import fold_text, words
from scoring.models import Suggestion

STATES = {
    "gold": _("With gold"),
    "no_gold": _("Without gold"),
    "unread": _("Accepted unread"),
    "annotated": _("Annotated"),
    "unannotated": _("Not annotated"),
    "returned": _("Sent back for another look"),
    "unusable": _("With a source scheme that cannot be used"),
    "broken": _("With a broken line"),
    "problem": _("With another problem"),
    "repaired": _("With repaired lines"),
    "edited": _("Edited by a curator"),
    "duplicate": _("Duplicates"),
    "no_year": _("Without a year"),
    "rough_date": _("Dated only roughly"),
    "no_author": _("Without an author"),
    "no_language": _("Without a language"),
}
ORDERS = {"": _("As imported"), "year": _("Year"), "author": _("Author"), "title": _("Title")}
_ORDER_BY: dict[str, list[Any]] = {
    "year": [F("year").asc(nulls_last=True)],
    "author": ["author", "year"],
    "title": ["title"],
}
_LONGEST_VALUE = 80
_PLAIN_STATES = {
    "unusable": Q(has_unusable_scheme=True),
    "broken": Q(has_broken_line=True),
    "problem": Q(has_other_problem=True),
    "repaired": Q(has_repair=True),
    "edited": Q(version__gt=0),
    "duplicate": Q(duplicate_of__isnull=False),
    "no_year": Q(year=None),
    "no_language": Q(language=""),
}


@dataclass(frozen=True, kw_only=True)
class Query:
    """Conditions that a poem must all meet. A scheme may be the gold, an annotation or the suggestion of any unit."""

    word: str = ""
    at_end: bool = False
    author: str = ""
    first_year: int | None = None
    last_year: int | None = None
    scheme: Scheme | None = None
    state: str = ""
    source: int | None = None
    campaign: int | None = None
    conditions: tuple[filters.Condition, ...] = ()
    by_form: FormCondition = NO_CONDITION
    order: str = ""


def matching(corpus: Corpus, query: Query) -> QuerySet[Poem]:
    return corpus.poems.filter(*_conditions(corpus, query))


def poem_ids(corpus: Corpus, query: Query) -> Sequence[int] | QuerySet[Any, int]:
    """Return the matching ids in order. A costly search is run once, since the page needs its length and a slice."""
    poems = matching(corpus, query)
    ids = poems.order_by(*_ORDER_BY.get(query.order, []), POEM_ORDER).values_list("pk", flat=True)
    return list(ids) if query.word or query.scheme else ids


def _conditions(corpus: Corpus, query: Query) -> Iterator[Q]:
    yield filters.matching(query.conditions)
    yield query.by_form.matching(corpus)
    if query.word:
        index = (EndWordIndex if query.at_end else WordIndex).objects.filter(corpus=corpus)
        wanted = [Q(text__contains=needle) for needle in search.needles(query.word)]
        yield Q(pk__in=index.filter(*wanted).values("poem") if wanted else [])
    if query.author:
        yield Q(author__in=_matching_authors(corpus, query.author))
    if query.first_year is not None:
        yield Q(year__gte=query.first_year)
    if query.last_year is not None:
        yield Q(year__lte=query.last_year)
    if query.source is not None:
        yield Q(source=query.source)
    if query.campaign is not None:
        yield Q(pk__in=Task.objects.filter(campaign=query.campaign).values("poem"))
    if query.scheme:
        yield _has_scheme(query.scheme) | _has_gold(corpus, query.scheme)
    if query.state:
        yield state_filter(corpus, query.state)


def _author_names(corpus: Corpus) -> list[str]:
    return list(corpus.poems.values_list("author", flat=True).distinct())


def _matching_authors(corpus: Corpus, wanted: str) -> list[str]:
    """Return the names that hold each word asked for, in any order and case."""
    parts = fold_text(wanted).replace(",", " ").split()
    return [name for name in _author_names(corpus) if all(part in fold_text(name) for part in parts)]


def _poems_of(rows: QuerySet[Any]) -> Q:
    """Select the poems of these rows' units. A join would go through all units to find the few that have a row."""
    return Q(pk__in=Unit.with_hidden.filter(pk__in=rows.values("unit"), retired=False).values("poem"))


def _has_gold(corpus: Corpus, scheme: Scheme) -> Q:
    """Select the poems in which this scheme is the gold that stands for a stanza or for the whole."""
    own = _poems_of(Gold.objects.filter(scheme=scheme)) & ~reading.has_whole_gold()
    covered = reading.gold_texts(corpus.poems.filter(reading.has_whole_gold()))
    ids = [text.poem.pk for text, poem in covered if scheme in (poem.scheme, *(each.scheme for each in poem.stanzas))]
    return own | Q(pk__in=ids)


def _has_scheme(scheme: Scheme) -> Q:
    """Select the poems in which this scheme is an answer or a suggestion."""
    submitted = Annotation.objects.filter(state=Annotation.State.SUBMITTED)
    suggested = Suggestion.objects.filter(text_revision=F("unit__revision"))
    first, *others = (
        found.filter(scheme=scheme, unit__retired=False).values("unit__poem") for found in (submitted, suggested)
    )
    return Q(pk__in=first.union(*others, all=True))


def state_filter(corpus: Corpus, state: str) -> Q:
    if state in _PLAIN_STATES:
        return _PLAIN_STATES[state]
    if state == "rough_date":
        written = corpus.poems.exclude(date="").values_list("date", flat=True).distinct()
        return Q(date__in=[words for words in written if dates.is_rough(words)])
    if state == "no_author":
        return Q(author__in=[name for name in _author_names(corpus) if author_name(name) is None])
    if state == "unread":
        return _poems_of(Gold.objects.unread())
    if state in ("gold", "no_gold"):
        found = _poems_of(Gold.objects.read())
    else:
        wanted = Annotation.State.RETURNED if state == "returned" else Annotation.State.SUBMITTED
        found = _poems_of(Annotation.objects.filter(state=wanted))
    return ~found if state in ("no_gold", "unannotated") else found


@dataclass(frozen=True)
class Hit:
    """A search result. `line` is the first that has a word asked for, or else the poem's first."""

    poem: Poem
    gold_stanzas: int
    line: str
    unit_id: int | None
    values: str


def hits(ids: Sequence[int], query: Query, shown: Sequence[Field] = ()) -> list[Hit]:
    """Return the poems for a page of the list, each with its values of the fields that are `shown`."""
    poems = Poem.objects.in_bulk(ids)
    found = {text.poem.pk: _line_with(text, query) for text in texts.load(poems.values())} if query.word else {}
    gold = reading.standing_gold(Poem.objects.filter(pk__in=ids))
    stanzas = Unit.objects.filter(poem__in=ids, scope=Scope.STANZA).values_list("pk", "poem")
    gold_stanzas = Counter(poem for unit, poem in stanzas if unit in gold)
    lines: dict[int, tuple[str, int | None]]
    lines = {pk: found.get(pk) or (poem.first_line, None) for pk, poem in poems.items()}
    return [Hit(poems[pk], gold_stanzas[pk], *lines[pk], _values(poems[pk], shown)) for pk in ids if pk in poems]


def _values(poem: Poem, shown: Sequence[Field]) -> str:
    found = (f"{field.name}: {text}" for field in shown if (text := fields.as_text(poem.fields.get(field.name))))
    return " · ".join(text if len(text) <= _LONGEST_VALUE else f"{text[:_LONGEST_VALUE]}…" for text in found)


def _line_with(text: texts.Text, query: Query) -> tuple[str, int] | None:
    wanted = search.needles(query.word)
    for unit in text.stanzas:
        for line in unit.lines:
            if search.matches(wanted, [line["end_word"], *([] if query.at_end else words(line["text"]))]):
                return line["text"], unit.pk
    return None
