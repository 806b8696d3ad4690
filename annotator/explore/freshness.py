"""Tell whether figures still describe their corpus, and ask for new ones."""

import hashlib
from typing import Any

from django.db.models import Count, Max, Sum

from annotator.explore.categories import Source
from annotator.models import GoldChange
from annotator.models.uploads import TextEdit
from corpora import jobs
from corpora.models import Corpus, Job
from scoring import versions

INDEX_JOB, HEAT_MAP_JOB = "explore", "heat_map"


def stamp(corpus: Corpus, source: Source) -> str:
    """Return a hash of all that the figures rest on. It is read from the data, so no writer has to update it.

    Own fields are no part of it, since they are joined at each request. Times are part of it because a restored site
    counts its ids and versions up a second time.
    """
    columns = "author", "year", "date", "language"
    details = corpus.poems.values_list(*columns)
    edited = corpus.poems.filter(version__gt=0).order_by("pk")
    parts: list[object] = [
        versions.active_info().version,
        list(details.annotate(Count("pk"), Sum("pk"), Count("duplicate_of")).order_by(*columns)),
        corpus.sources.aggregate(Max("created_at")),
        list(edited.values_list("pk", "version")),
        TextEdit.objects.filter(poem__corpus=corpus).aggregate(Max("created_at")),
    ]
    if source != Source.SUGGESTIONS:
        changes = GoldChange.objects.filter(unit__poem__corpus=corpus).aggregate(count=Count("pk"), last=Max("pk"))
        parts += [changes, list(GoldChange.objects.filter(pk=changes["last"]).values_list("saved_at"))]
    return hashlib.sha256(repr(parts).encode()).hexdigest()


def request_job(kind: str, corpus: Corpus, *, again: bool = False, **arguments: Any) -> Job:
    """Return the job for this work, queued if need be. A failed or cancelled one stays so unless asked `again`."""
    same = {f"arguments__{name}": value for name, value in arguments.items()}
    last = corpus.jobs.filter(kind=kind, **same).order_by("pk").last()
    if last is None or last.state == Job.State.DONE:
        return jobs.enqueue(kind, corpus=corpus, **arguments)
    if again:
        jobs.retry(last)
        last.refresh_from_db()
    return last
