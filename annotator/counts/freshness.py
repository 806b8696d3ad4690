"""Tell which poems are due to be counted, and ask for that.

Most changes show in the poems' own rows, so no writer has to report them. Gold is reported by its one writer.
"""

from collections import defaultdict
from typing import Any, NamedTuple

from django.db.models import Exists, ExpressionWrapper, F, OuterRef, Q, QuerySet
from django.db.models.fields import BooleanField

from annotator.counts import counting as counting_rules
from annotator.counts import naming
from annotator.counts.categories import Source
from annotator.models.counts import CountedPoem, Counting, PoemTally, Uncounted
from corpora import jobs
from corpora.jobs import busy_class
from corpora.models import Corpus, Job, Poem
from scoring import versions

JOB = "explore"


class Due(NamedTuple):
    """The ids of the poems to count, and of those whose form alone is to name again. `marks` are ids by poem."""

    recount: list[int]
    rename: list[int]
    marks: dict[int, list[int]]


def count_again_by_tally(corpus: Corpus, tallies: Q) -> None:
    """Have the poems with such a tally counted again. Call it in the transaction that changes what they rest on."""
    for source in Source.values:
        counting = Counting.objects.get_or_create(corpus=corpus, source=source)[0]
        # A batch that is under way has no tallies to be found by. This makes its worker start it again.
        Counting.objects.filter(pk=counting.pk).update(revision=F("revision") + 1)
        poem_ids = PoemTally.objects.filter(tallies, counting=counting).values_list("poem", flat=True)
        Uncounted.add(list(poem_ids), [source])
    catch_up(corpus)


def complete_counting(corpus: Corpus, source: str) -> Counting | None:
    """Return the counting if it has been through all poems, by the present rules."""
    return corpus.countings.filter(source=source, rules=counting_rules.rules()).exclude(counted_at=None).first()


def is_current(counting: Counting) -> bool:
    if counting.model_version != versions.active_info().version or _marks(counting).exists():
        return False
    catalogue = naming.catalogue(counting.corpus).checksum
    return not _gone(counting).exists() and not _changed(counting, catalogue=catalogue).exists()


def due(counting: Counting, catalogue: naming.Catalogue) -> Due:
    marks = defaultdict(list)
    for pk, poem_id in _marks(counting).values_list("pk", "poem_id"):
        marks[poem_id].append(pk)
    changed = _changed(counting).values_list("pk", flat=True)
    to_count = {*marks, *changed, *_gone(counting).values_list("poem", flat=True)}
    misnamed = CountedPoem.objects.filter(counting=counting).exclude(catalogue=catalogue.checksum)
    return Due(sorted(to_count), sorted(set(misnamed.values_list("poem", flat=True)) - to_count), marks)


def _marks(counting: Counting) -> QuerySet[Uncounted]:
    return Uncounted.objects.filter(corpus=counting.corpus_id, source=counting.source)


def _changed(counting: Counting, **also: int) -> QuerySet[Poem]:
    """Return the poems that are new, or differ from what was counted."""
    poems = Poem.objects.filter(corpus=counting.corpus_id)
    poems = poems.alias(is_duplicate=ExpressionWrapper(Q(duplicate_of__isnull=False), BooleanField()))
    same = {name: OuterRef(name) for name in ("version", "language", "is_duplicate")}
    return poems.filter(~Exists(CountedPoem.objects.filter(counting=counting, poem=OuterRef("pk"), **same, **also)))


def _gone(counting: Counting) -> QuerySet[CountedPoem]:
    hidden = Poem.with_hidden.filter(corpus=counting.corpus_id, visible=False)
    return CountedPoem.objects.filter(counting=counting, poem__in=hidden.values("pk"))


def last_job(kind: str, corpus: Corpus, **arguments: Any) -> Job | None:
    same = {f"arguments__{name}": value for name, value in arguments.items()}
    return corpus.jobs.filter(kind=kind, **same).order_by("pk").last()


def request_job(kind: str, corpus: Corpus, *, again: bool = False, **arguments: Any) -> Job:
    """Return the job for this work, queued if need be. A failed or cancelled one stays so unless asked `again`."""
    last = last_job(kind, corpus, **arguments)
    if last is None or last.state == Job.State.DONE:
        return jobs.enqueue(kind, corpus=corpus, **arguments)
    if again:
        jobs.retry(last)
        last.refresh_from_db()
    return last


def request(corpus: Corpus, source: str, *, again: bool = False) -> Job:
    """Have what is due from this source counted."""
    return request_job(JOB, corpus, again=again, source=str(source))


def catch_up(corpus: Corpus) -> None:
    """Have a change counted at once, for each source that has been counted before. Call it in its transaction."""
    for source in corpus.countings.exclude(counted_at=None).values_list("source", flat=True):
        # A job that is running may have looked already.
        if request(corpus, source, again=True).state == Job.State.RUNNING:
            jobs.enqueue(JOB, corpus=corpus, source=source)


def request_marked() -> None:
    """Have marked poems counted. The sweep calls it, so that a change of gold needs no broker."""
    if busy_class.is_busy():
        return
    marked = Uncounted.objects.filter(corpus=OuterRef("corpus"), source=OuterRef("source"))
    for counting in _in_use().filter(Exists(marked)):
        request(counting.corpus, counting.source)


def request_all() -> None:
    """Have all that has been counted before brought up to date, as after an upgrade."""
    for counting in _in_use():
        request(counting.corpus, counting.source)


def _in_use() -> QuerySet[Counting]:
    return Counting.objects.filter(corpus__deleted_at=None).exclude(counted_at=None).select_related("corpus")
