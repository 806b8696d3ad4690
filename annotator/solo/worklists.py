"""Chooses the poem that a curator annotates next, and counts what is left."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import permutations
from typing import Any, ClassVar, NamedTuple

from django.db.models import Case, Count, Exists, F, FilteredRelation, Min, OuterRef, Q, QuerySet, Sum, When
from django.http import QueryDict
from django.utils.translation import gettext as _

from annotator.library import poem_page, poem_search
from annotator.library.forms import SearchForm
from annotator.models import READ_BASES, Annotation, Basis, Gold
from corpora.models import POEM_ORDER, Corpus, Poem, Scope, Unit
from corpora.verse import InputError


def scope_asked(address: QueryDict) -> str:
    return Scope.POEM if address.get("scope") == Scope.POEM else Scope.STANZA


def search_asked(address: QueryDict) -> QueryDict:
    """Return those of a query string's parameters that choose poems."""
    search = address.copy()
    for name in list(search):
        if name in ("poem", "scope", "page", "order", "by") or not any(search.getlist(name)):
            del search[name]
    return search


def searched(corpus: Corpus, search: QueryDict) -> QuerySet[Poem]:
    """Return the poems that the list's search finds. Duplicates are left out, unless the search asks for them."""
    query = SearchForm(corpus, search).query()
    if query is None:
        raise InputError(_("This search cannot be used. Correct it in the list of poems."))
    poems = poem_search.matching(corpus, query)
    return poems if query.state == "duplicate" else poems.filter(duplicate_of=None)


def search_in_words(corpus: Corpus, search: QueryDict) -> str:
    """Return the conditions of a valid search in words, such as "Author: Opitz"."""
    form = SearchForm(corpus, search)
    query = form.query()
    if query is None:
        return ""
    source = corpus.sources.filter(pk=query.source or 0).first()
    campaign = corpus.campaigns.filter(pk=query.campaign or 0).first()
    values = {
        form.fields["at_end" if query.at_end else "word"].label: query.word,
        **{form.fields[name].label: form.data.get(name) for name in ("author", "first_year", "last_year", "scheme")},
        form.fields["state"].label: poem_search.STATES.get(query.state),
        _("File"): source and source.name,
        _("Campaign"): campaign,
    }
    conditions = [f"{label}: {value}" for label, value in values.items() if value]
    return "; ".join([*conditions, *form.form_filter.descriptions(), *form.field_form.descriptions()])


def without_read_gold(units: QuerySet[Unit]) -> QuerySet[Unit]:
    """Return the units for which no gold stands, or only gold that was accepted unread."""
    is_read_as_a_whole = Exists(_read_as_a_whole().filter(unit__poem=OuterRef("poem")))
    return units.filter(Q(gold__isnull=True) | Q(gold__basis=Basis.UNREAD), ~is_read_as_a_whole)


def to_read(units: QuerySet[Unit]) -> QuerySet[Unit]:
    """Return the units that wait for a reader. Those whose lines a campaign has answered are left to the review."""
    states = (Annotation.State.SUBMITTED, Annotation.State.RETURNED)
    answers = Annotation.objects.filter(campaign__isnull=False, state__in=states, unit__retired=False)
    # A blind tenth's answers make no gold, so they do not stand in for a reading.
    answers = answers.filter(campaign__blind_tenth__isnull=True)
    unsettled = answers.exclude(unit__gold__basis__in=READ_BASES)
    answered = Q(Exists(answers.filter(unit=OuterRef("pk"))))
    # A whole poem and its stanzas cover the same lines.
    for scope, other in permutations(Scope):
        answered |= Q(Exists(unsettled.filter(unit__scope=other, unit__poem=OuterRef("poem"))), scope=scope)
    return without_read_gold(units).filter(Q(gold__basis=Basis.UNREAD) | ~answered)


def _read_as_a_whole() -> QuerySet[Any]:
    return Gold.objects.read().filter(unit__scope=Scope.POEM, unit__retired=False).values("unit__poem")


class Progress(NamedTuple):
    """Numbers of units. What is neither `read` nor `left` waits for the review.

    Of those `left`, some may have `unread` gold, and the model expects to be wrong in `expected_wrong`.
    """

    total: int
    read: int
    left: int
    unread: int = 0
    expected_wrong: float | None = None


@dataclass
class Worklist:
    """Some units of a corpus in an order. When none is left, the page leads to `done_url`."""

    corpus: Corpus
    title: str
    done_url: str
    # The search that chose the poems, in words.
    search: str = field(default="", kw_only=True)
    # A list that browses also stops at poems in which nothing is left to do.
    browses: ClassVar[bool] = False

    def scope_in(self, poem: Poem) -> str:
        """Return whether the poem is annotated by stanza or as a whole."""
        raise NotImplementedError

    def next_poem(self, after: Poem | None, skipped: Collection[int]) -> Poem | None:
        raise NotImplementedError

    def progress(self) -> Progress:
        raise NotImplementedError

    def waiting_in(self, poem: Poem) -> QuerySet[Unit]:
        return to_read(Unit.objects.filter(poem=poem, scope=self.scope_in(poem)))

    def may_change(self, unit: Unit) -> bool:
        return True

    def left_elsewhere(self) -> int:
        """Count the units that wait outside the list's search."""
        return 0


class _Left(NamedTuple):
    """What waits in one poem. The confidences are those of its `judged` units, and None without any."""

    poem_id: int
    units: int
    unread: int
    judged: int
    least_sure: float | None
    sum_of_confidences: float | None


@dataclass
class LeastSureFirst(Worklist):
    """The poems of a search, beginning with the one that has the least sure suggestion."""

    poems: QuerySet[Poem]
    scope: str = Scope.STANZA

    def scope_in(self, poem: Poem) -> str:
        return self.scope

    def next_poem(self, after: Poem | None, skipped: Collection[int]) -> Poem | None:
        # Where the model has no confidence to give, it is least sure.
        wanted = (each for each in self._left if each.poem_id not in skipped)
        first = min(wanted, key=lambda each: (each.least_sure or 0, each.poem_id), default=None)
        return Poem.objects.filter(pk=first.poem_id).first() if first else None

    def progress(self) -> Progress:
        total, read = self._total_and_read()
        left, judged = sum(each.units for each in self._left), sum(each.judged for each in self._left)
        expected_right = sum(each.sum_of_confidences or 0 for each in self._left)
        unread = sum(each.unread for each in self._left)
        return Progress(total, read, left, unread, left - expected_right if judged == left else None)

    def left_elsewhere(self) -> int:
        if not self.search:
            return 0
        whole_corpus = replace(self, poems=searched(self.corpus, QueryDict()))
        own = set(self.poems.values_list("pk", flat=True))
        return sum(each.units for each in whole_corpus._left if each.poem_id not in own)

    def _total_and_read(self) -> tuple[int, int]:
        is_read = Q(gold__basis__in=READ_BASES) | Q(poem__in=_read_as_a_whole())
        counts = self._units.aggregate(units=Count("pk"), read=Count("pk", filter=is_read))
        return counts["units"] + self._without_unit.count(), counts["read"]

    @property
    def _units(self) -> QuerySet[Unit]:
        return Unit.objects.filter(poem__in=self.poems, scope=self.scope)

    @property
    def _without_unit(self) -> QuerySet[Poem]:
        """Return the poems that are to be annotated as a whole, but have no whole-poem unit yet."""
        if self.scope != Scope.POEM:
            return self.poems.none()
        return self.poems.filter(~Exists(Unit.with_hidden.filter(poem=OuterRef("pk"), scope=Scope.POEM)))

    @cached_property
    def _left(self) -> list[_Left]:
        # A suggestion with a warning is a guess, and its confidence means nothing.
        usable = Q(suggestions__assonance=False, suggestions__text_revision=F("revision"), suggestions__warning="")
        units = to_read(self._units).annotate(found=FilteredRelation("suggestions", condition=usable))
        confidence = "found__confidence"
        # A file's scheme that the check has flagged is doubtful, however sure the model is of its own.
        least_sure = Min(Case(When(review_item__open=True, then=0.0), default=confidence))
        counts = Count("pk"), Count("gold"), Count(confidence)
        rows = units.values_list("poem").annotate(*counts, least=least_sure, sum=Sum(confidence))
        lacking = [_Left(pk, 1, 0, 0, None, None) for pk in self._without_unit.values_list("pk", flat=True)]
        return [*(_Left(*row) for row in rows), *lacking]


@dataclass
class PoemByPoem(LeastSureFirst):
    """A corpus's poems in their own order, from any of them on."""

    browses = True

    def next_poem(self, after: Poem | None, skipped: Collection[int]) -> Poem | None:
        return poem_page.neighbours(after).after if after else self.poems.order_by(POEM_ORDER).first()

    def progress(self) -> Progress:
        """Leave out what the model expects, which takes long in a large corpus and does not guide this order."""
        total, read = self._total_and_read()
        return Progress(total, read, total - read)


@dataclass
class Listed(Worklist):
    """Just these stanzas or whole poems, in this order, such as a sample. The rest of a poem is only shown."""

    unit_ids: Sequence[int]

    def scope_in(self, poem: Poem) -> str:
        scopes = set(self._waiting.filter(poem=poem).values_list("scope", flat=True))
        scopes = scopes or set(self._units.filter(poem=poem).values_list("scope", flat=True))
        return Scope.POEM if Scope.POEM in scopes else Scope.STANZA

    def next_poem(self, after: Poem | None, skipped: Collection[int]) -> Poem | None:
        poem_of = dict(self._waiting.values_list("pk", "poem"))
        wanted = (poem_of[pk] for pk in self.unit_ids if pk in poem_of and poem_of[pk] not in skipped)
        return Poem.objects.filter(pk=next(wanted, 0)).first()

    def progress(self) -> Progress:
        total, left = self._units.count(), self._waiting.count()
        return Progress(total, total - left, left)

    def waiting_in(self, poem: Poem) -> QuerySet[Unit]:
        return self._waiting.filter(poem=poem)

    def may_change(self, unit: Unit) -> bool:
        return unit.pk in self.unit_ids

    @property
    def _units(self) -> QuerySet[Unit]:
        return Unit.objects.filter(pk__in=self.unit_ids, poem__corpus=self.corpus)

    @property
    def _waiting(self) -> QuerySet[Unit]:
        return without_read_gold(self._units)
