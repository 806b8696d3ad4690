"""Bring a counting up to date, a batch of poems at a time. For workers only, since it runs the model."""

from collections.abc import Iterator

from django.utils import timezone
from more_itertools import chunked, constrained_batches

from annotator.counts import freshness, loading, naming, storing
from annotator.counts.categories import FORMS
from annotator.counts.counting import count, rules
from annotator.models.counts import CountedPoem, Counting
from corpora.jobs import busy_class
from corpora.models import Corpus, Poem
from scoring import versions

# Few enough for a transaction that students' answers can wait for.
_BATCH_POEMS, _BATCH_LINES = 300, 6000


def steps(corpus: Corpus, source: str) -> Iterator[tuple[int, int]]:
    """Count what is due. Between batches, yield how many poems are current, and of how many.

    The caller may stop at any step, and a later call goes on from there. Raises `storing.Overtaken`.
    """
    counting = Counting.objects.get_or_create(corpus=corpus, source=source)[0]
    tagger, total = versions.active_tagger(), corpus.poems.count()
    if (counting.rules, counting.model_version) != (rules(), tagger.info.version):
        counted = CountedPoem.objects.filter(counting=counting).values_list("poem", flat=True)
        for ids in chunked(list(counted), 3 * _BATCH_POEMS):
            storing.forget(counting, ids)
            yield 0, total
        storing.begin(counting, rules(), tagger.info.version)
    catalogue = naming.catalogue(corpus)
    due = freshness.due(counting, catalogue)
    left = len(due.recount) + len(due.rename)
    for ids in _batches(due.recount):
        batch = loading.load(ids, source, tagger)
        rows = [storing.poem_row(counting, loaded, catalogue) for loaded in batch]
        counts = [] if source == FORMS else count(batch, tagger)
        storing.replace(counting, ids, rows, counts, [mark for pk in ids for mark in due.marks.get(pk, ())])
        if left := left - len(ids):
            yield max(0, total - left), total
    for ids in _batches(due.rename):
        storing.rename(counting, loading.load(ids, source, tagger), catalogue)
        if left := left - len(ids):
            yield max(0, total - left), total
    storing.update(counting, counted_at=timezone.now())


def _batches(poem_ids: list[int]) -> Iterator[list[int]]:
    for ids in chunked(poem_ids, 10 * _BATCH_POEMS):
        lines = dict(Poem.objects.filter(pk__in=ids).values_list("pk", "line_count"))
        sizes, most = [(pk, lines.get(pk, 0)) for pk in ids], busy_class.batch_size(_BATCH_LINES)
        for batch in constrained_batches(sizes, most, _BATCH_POEMS, get_len=lambda size: size[1], strict=False):
            yield [pk for pk, _ in batch]
