"""Remove poems and files from a corpus, and bring them back.

Nothing is deleted. A removed poem is hidden and its units are retired, so no reader of answers or gold finds it.
"""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

from django.db import transaction
from django.db.models import Count, Min, Q, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _
from more_itertools import chunked

from annotator import signals, suggesting
from annotator.models import Annotation, Basis, Gold, Seat, User
from corpora.models import Corpus, Poem, Removal, Source, Unit
from corpora.verse import InputError

_BATCH = 900


@dataclass
class Work:
    """What hangs on some poems. `labels` are their files' schemes.

    Of the `gold`, people settled `own_gold` here, and `unread_gold` are suggestions that were accepted unread.
    """

    answers: int = 0
    labels: int = 0
    gold: int = 0
    own_gold: int = 0
    unread_gold: int = 0


def work_on(poem_ids: Iterable[int]) -> Work:
    """Count the answers and gold of the poems, whether these are present or removed."""
    work = Work()
    for batch in chunked(poem_ids, _BATCH):
        on_poems = Q(unit__poem__in=batch) & (Q(unit__retired=False) | Q(unit__removed=True))
        answers = Annotation.objects.filter(on_poems, state=Annotation.State.SUBMITTED)
        found = answers.aggregate(all=Count("pk"), in_campaigns=Count("campaign"))
        work.answers += found["in_campaigns"]
        work.labels += found["all"] - found["in_campaigns"]
        bases = Counter(dict(Gold.objects.filter(on_poems).values_list("basis").annotate(Count("pk"))))
        work.gold += bases.total()
        work.own_gold += bases.total() - bases[Basis.IMPORTED] - bases[Basis.UNREAD]
        work.unread_gold += bases[Basis.UNREAD]
    return work


def count_students_at_work(corpus: Corpus, poem_ids: Iterable[int]) -> int:
    """Count the students who hold an unfinished seat in any of the poems."""
    held = Seat.objects.filter(task__campaign__corpus=corpus, done=False, expires_at__gt=timezone.now())
    wanted = set(poem_ids)
    return len({holder for holder, poem in held.values_list("holder", "task__poem") if holder and poem in wanted})


@dataclass(frozen=True)
class Summary:
    """A removal in a list. It is named after its first file, or else its first poem."""

    removal: Removal
    name: str
    poems: int
    files: int

    @property
    def has_others(self) -> bool:
        return (self.files or self.poems) > 1


def summaries(found: Iterable[Removal]) -> list[Summary]:
    found = list(found)
    names: dict[int, str] = {}
    counts: dict[str, dict[int, int]] = {}
    for kind, manager in (("poems", Poem.with_hidden), ("files", Source.with_removed)):
        rows = manager.filter(removal__in=found).values_list("removal").annotate(Min("pk"), Count("pk")).order_by()
        counts[kind] = {removal: count for removal, _first, count in rows}
        firsts = manager.in_bulk([first for _removal, first, _count in rows])
        names |= {removal: str(firsts[first]) for removal, first, _count in rows}
    return [
        Summary(each, names.get(each.pk, ""), counts["poems"].get(each.pk, 0), counts["files"].get(each.pk, 0))
        for each in found
    ]


def poems_of(removal: Removal) -> QuerySet[Poem]:
    return Poem.with_hidden.filter(removal=removal)


def files_of(removal: Removal) -> QuerySet[Source]:
    return Source.with_removed.filter(removal=removal).defer("options")


@transaction.atomic
def remove(
    corpus: Corpus, *, poem_ids: Iterable[int] = (), source_ids: Iterable[int] = (), by: User | None = None
) -> Removal:
    """Remove the poems, and the files with all their poems. Raise InputError if none of them is in the corpus."""
    _lock(corpus)
    removal = Removal.objects.create(corpus=corpus, by=by)
    hidden = {"visible": False, "removal": removal}
    for batch in chunked(poem_ids, _BATCH):
        corpus.poems.filter(pk__in=batch).update(**hidden)
    for batch in chunked(source_ids, _BATCH):
        corpus.sources.filter(pk__in=batch, ready=True).update(removal=removal)
    corpus.poems.filter(source__in=files_of(removal).values("pk")).update(**hidden)
    if _is_empty(removal):
        raise InputError(_("There is nothing to remove. It may have been removed already."))
    Unit.with_hidden.filter(poem__removal=removal, retired=False).update(retired=True, removed=True)
    _replace_originals(removal)
    signals.poems_removed.send(Corpus, corpus=corpus, poems=poems_of(removal))
    return removal


@transaction.atomic
def restore(removal: Removal, *, poem_ids: Iterable[int] | None = None, by: User | None = None) -> int:
    """Bring back all that was removed, or only some of the poems. Return how many poems came back."""
    corpus = removal.corpus
    _lock(corpus)
    if poem_ids is None:
        count = poems_of(removal).update(visible=True)
        files_of(removal).update(removal=None)
    else:
        count = sum(poems_of(removal).filter(pk__in=batch).update(visible=True) for batch in chunked(poem_ids, _BATCH))
    back = Poem.objects.filter(removal=removal)
    # A poem needs its file, which may have been removed after it.
    Source.with_removed.filter(pk__in=back.values("source")).update(removal=None)
    Unit.with_hidden.filter(poem__removal=removal, poem__visible=True, removed=True).update(
        retired=False, removed=False
    )
    _mark_duplicates(removal, back)
    signals.poems_restored.send(Corpus, corpus=corpus, poems=back, by=by)
    back.update(removal=None)
    signals.poems_added.send(Corpus, corpus=corpus)
    suggesting.request_suggestions(corpus)
    for each in corpus.removals.all():
        if _is_empty(each):
            each.delete()
    return count


def _lock(corpus: Corpus) -> None:
    """Take turns with other removals, and with the last step of imports."""
    Corpus.with_deleted.select_for_update(no_key=True).get(pk=corpus.pk)


def _is_empty(removal: Removal) -> bool:
    return not (poems_of(removal).exists() or files_of(removal).exists())


def _replace_originals(removal: Removal) -> None:
    """Let the first duplicate of each removed poem count in its place."""
    duplicates = list(Poem.objects.filter(duplicate_of__removal=removal).order_by("pk").only("duplicate_of"))
    removal.duplicates = [poem.pk for poem in duplicates]
    removal.save(update_fields=["duplicates"])
    heirs: dict[int | None, int] = {}
    for poem in duplicates:
        heir = heirs.setdefault(poem.duplicate_of_id, poem.pk)
        poem.duplicate_of_id = None if heir == poem.pk else heir
    Poem.with_hidden.bulk_update(duplicates, ["duplicate_of"], batch_size=200)


def _mark_duplicates(removal: Removal, back: QuerySet[Poem]) -> None:
    """Set the duplicate marks that the poems with the same text as a returning one would have without the removal."""
    fingerprints = {text for pair in back.values_list("fingerprint", "first_fingerprint") for text in pair if text}
    returning, unmarked = set(back.values_list("pk", flat=True)), set(removal.duplicates)
    present = set(removal.corpus.poems.values_list("pk", flat=True))
    columns = "pk", "fingerprint", "first_fingerprint", "duplicate_of", "source__created_at"
    originals: dict[str, int] = {}
    changed = []
    for pk, now, first, mark, loaded_at in removal.corpus.poems.order_by("pk").values_list(*columns):
        if not fingerprints & {now, first}:
            continue
        original = originals.get(now) or originals.get(first)
        is_newer = pk not in returning and loaded_at is not None and loaded_at > removal.created_at
        new_mark = mark
        if mark and mark not in present:
            new_mark = original
        elif pk in unmarked or is_newer:
            new_mark = original or mark
        if new_mark != mark:
            changed.append(Poem(pk=pk, duplicate_of_id=new_mark))
        if not new_mark:
            originals.setdefault(now, pk)
            originals.setdefault(first or now, pk)
    Poem.with_hidden.bulk_update(changed, ["duplicate_of"], batch_size=200)
