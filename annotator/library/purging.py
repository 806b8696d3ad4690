"""Purge a deleted corpus: remove its rows and files for good.

Nothing here lists tables. Rows follow the corpus by their foreign keys, and a stored file goes with the last row that
has its `sha256`. A feature that keeps other files removes them on `signals.corpus_purged`.
"""

from contextlib import suppress

from django.apps import apps
from django.db import transaction
from django.db.models import ProtectedError, Q, QuerySet
from django.utils.translation import gettext as _
from more_itertools import chunked

from annotator import signals
from annotator.library import samples
from annotator.models import Annotation, Membership, User
from corpora import compacting, jobs, open_files, store
from corpora.models import Corpus, Job, Poem
from corpora.verse import InputError

JOB = "purge"
# Few enough for a transaction that students' answers can wait for.
_BATCH_POEMS = 100


def purge_jobs() -> QuerySet[Job]:
    """Return the purges that have begun and not ended. Their corpora may be half gone, and cannot come back."""
    return Job.objects.filter(kind=JOB, corpus__isnull=False)


@transaction.atomic
def start(corpus: Corpus, *, by: User | None = None) -> Job:
    """Have a worker purge the corpus, or go on with a purge that was stopped."""
    if not Corpus.with_deleted.select_for_update().filter(pk=corpus.pk).exclude(deleted_at=None).first():
        raise InputError(_("Only a deleted corpus can be purged."))
    if Job.objects.filter(kind="copy_sample", corpus__sample_of=corpus, state__in=Job.OPEN).exists():
        raise InputError(_("A sample is still being copied from this corpus. Purge it once that has ended."))
    if earlier := purge_jobs().filter(corpus=corpus).first():
        jobs.retry(earlier)
        return earlier
    return jobs.enqueue(JOB, corpus=corpus, by=by, annotators=_annotators_without_login(corpus))


def _annotators_without_login(corpus: Corpus) -> list[int]:
    """Return the ids of those who stand for its files' schemes, for a co-author or for the demo's class."""
    answered = Annotation.objects.filter(unit__poem__corpus=corpus).values("annotator")
    members = Membership.objects.filter(campaign__corpus=corpus).values("user")
    found = User.objects.filter(Q(pk__in=answered) | Q(pk__in=members)).exclude(kind=User.Kind.PERSON)
    # Any import may be about to use the nameless annotator.
    return list(found.exclude(username=User.SOURCE_NAME).values_list("pk", flat=True))


def purge(corpus: Corpus, annotator_ids: list[int], run: jobs.Run) -> None:
    """Delete the poems in batches, then all the rest at once. After a crash it goes on where it stopped."""
    _part_from_samples(corpus)
    poem_ids = list(Poem.with_hidden.filter(corpus=corpus).order_by("-pk").values_list("pk", flat=True))
    for number, batch in enumerate(chunked(poem_ids, _BATCH_POEMS)):
        run.progress(number * _BATCH_POEMS, len(poem_ids))
        Poem.with_hidden.filter(pk__in=batch).delete()
    with transaction.atomic():
        run.confirm()
        signals.corpus_purged.send(Corpus, corpus=corpus)
        files_before = _files_in_use()
        # This job's row stays, to show that the purge is done.
        Job.objects.filter(pk=run.job.pk).update(corpus=None, arguments={"annotators": []})
        Corpus.with_deleted.filter(pk=corpus.pk).delete()
        _delete_unless_needed(annotator_ids)
        # Before the commit: if this fails, the rows still say which files are left.
        for sha256 in files_before - _files_in_use():
            open_files.remove(store.path(sha256))
        compacting.request()


@transaction.atomic
def _part_from_samples(corpus: Corpus) -> None:
    """Give rows of their own to the samples whose poems still point to this corpus's files."""
    borrowing = Poem.with_hidden.filter(source__corpus=corpus).exclude(corpus=corpus)
    for sample in Corpus.with_deleted.filter(pk__in=borrowing.values("corpus")):
        samples.copy_sources(sample)


def _delete_unless_needed(user_ids: list[int]) -> None:
    for user in User.objects.filter(pk__in=user_ids):
        with suppress(ProtectedError):  # they have answers in another corpus
            user.delete()


def _files_in_use() -> set[str]:
    keepers = [model for model in apps.get_models() if any(field.name == "sha256" for field in model._meta.fields)]
    return {sha256 for model in keepers for sha256 in model._base_manager.values_list("sha256", flat=True) if sha256}
