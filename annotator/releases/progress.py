"""Counts how much of a corpus has gold, and what the rest is waiting for."""

from collections import Counter
from dataclasses import dataclass
from typing import Any

from django.db import models
from django.db.models import Case, Count, Q, QuerySet, Value, When
from django.utils.translation import gettext_lazy as _

from annotator import annotations
from annotator.gold import reading
from annotator.models import Basis, Task, Unchecked
from annotator.review.queue import open_items
from corpora.models import Corpus, Scope, Unit


class Missing(models.TextChoices):
    """Why a stanza has no gold. It counts under the first of these that applies."""

    ONE_LINE = "one_line", _("Has only one line, and needs no scheme")
    UNCHECKED = "unchecked", _("Waits for the model to check its answers")
    FLAGGED = "flagged", _("Has an open flag")
    ANSWERED = "answered", _("Has answers, but too few that agree")
    ASSIGNED = "assigned", _("Is in a campaign, and has no answer yet")
    DUPLICATE = "duplicate", _("Belongs to a poem that repeats another")
    SOURCE = "source", _("Has only the scheme of its source file, which is not gold by itself")
    UNASSIGNED = "unassigned", _("Has no scheme, and is in no open campaign")


@dataclass(frozen=True)
class Progress:
    """Counts of stanzas, without the zeros. `whole_poems` have gold across their stanzas."""

    gold: list[tuple[Basis, int]]
    missing: list[tuple[Missing, int]]
    whole_poems: int

    @property
    def with_gold(self) -> int:
        return sum(stanzas for _basis, stanzas in self.gold)

    @property
    def unread(self) -> int:
        return dict(self.gold).get(Basis.UNREAD, 0)

    @property
    def stanzas(self) -> int:
        return self.with_gold + sum(stanzas for _reason, stanzas in self.missing)


def count(corpus: Corpus) -> Progress:
    units = Unit.objects.filter(poem__corpus=corpus)
    whole = units.filter(scope=Scope.POEM, gold__isnull=False).values("poem")
    plain = units.filter(scope=Scope.STANZA).exclude(poem__in=whole)
    bases = Counter(dict(plain.filter(gold__isnull=False).values_list("gold__basis").annotate(Count("pk"))))
    # Where whole-poem gold outranks a stanza's, only the export knows the basis.
    covered = reading.gold_texts(corpus.poems.filter(pk__in=whole), unread=True)
    bases.update(stanza.extra.get(reading.BASIS) for _text, poem in covered for stanza in poem.stanzas)
    waits = Counter(plain.filter(gold=None).annotate(wait=_why_missing(corpus)).values_list("wait", flat=True))
    return Progress(
        [(basis, bases[basis]) for basis in Basis if bases[basis]],
        [(wait, waits[wait]) for wait in Missing if waits[wait]],
        whole.count(),
    )


def _why_missing(corpus: Corpus) -> Case:
    def has(rows: QuerySet[Any]) -> Q:
        """The stanza has one of the rows, or its whole poem has."""
        ours = rows.filter(unit__poem__corpus=corpus, unit__retired=False)
        return Q(pk__in=ours.values("unit")) | Q(poem__in=ours.filter(unit__scope=Scope.POEM).values("unit__poem"))

    answers = annotations.counting()
    tasks = Task.objects.filter(campaign__corpus=corpus, campaign__closed=False)
    conditions = {
        Missing.ONE_LINE: Q(lines__1__isnull=True),
        Missing.UNCHECKED: has(Unchecked.objects.all()),
        Missing.FLAGGED: has(open_items(corpus).order_by()),
        Missing.ANSWERED: has(answers.exclude(campaign=None)),
        Missing.ASSIGNED: Q(poem__in=tasks.values("poem")),
        Missing.DUPLICATE: Q(poem__duplicate_of__isnull=False),
        Missing.SOURCE: has(answers.filter(campaign=None)),
    }
    cases = [When(condition, then=Value(wait.value)) for wait, condition in conditions.items()]
    return Case(*cases, default=Value(Missing.UNASSIGNED.value))
