"""Delete and restore a corpus. Deleting only hides it, so that nobody's work is lost by a wrong click."""

from itertools import count

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from annotator.library import purging
from corpora import jobs
from corpora.models import Corpus, Job
from corpora.verse import InputError

# Work that a corpus is incomplete without. Uploads and training wait for the curator to start them again.
_RESUMED = ("suggest", "plan", "copy_sample")


@transaction.atomic
def delete_corpus(corpus: Corpus) -> None:
    Corpus.objects.filter(pk=corpus.pk).update(deleted_at=timezone.now())
    for job in corpus.jobs.filter(state__in=Job.OPEN):
        jobs.cancel(job)


@transaction.atomic
def restore_corpus(corpus: Corpus) -> None:
    """Bring a deleted corpus back. If another corpus has taken its name, it gets a number."""
    if not corpus.deleted_at:
        return
    # Locked, so that no purge begins meanwhile.
    exists = Corpus.with_deleted.select_for_update().filter(pk=corpus.pk).first()
    if not exists or purging.purge_jobs().filter(corpus=corpus).exists():
        raise InputError(_("“%s” is being purged, and cannot be brought back.") % corpus.name)
    for job in corpus.jobs.filter(kind__in=_RESUMED, state=Job.State.CANCELLED, finished_at__gte=corpus.deleted_at):
        jobs.retry(job)
    corpus.name, corpus.deleted_at = unused_name(corpus.name), None
    corpus.save(update_fields=["name", "deleted_at"])


def unused_name(name: str) -> str:
    names = (f"{name[:190]} ({number})" if number > 1 else name[:200] for number in count(1))
    return next(name for name in names if not Corpus.objects.filter(name=name).exists())
