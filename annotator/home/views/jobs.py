"""The jobs page, and the progress bar that other pages carry."""

from datetime import UTC, datetime

from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone
from django.views.decorators.http import require_POST

from annotator.web.access import Request, corpus_view, curator_only
from annotator.web.parameters import paginate
from corpora import jobs
from corpora.models import Corpus, Job


@curator_only
def job_list(request: Request) -> HttpResponse:
    found = jobs.noteworthy().select_related("corpus").order_by("-pk")
    page = paginate(request, found, 50)
    return render(request, "home/jobs.html", {"page": page, "idle_queues": jobs.idle_queues()})


@corpus_view
def corpus_progress(request: Request, corpus: Corpus) -> HttpResponse:
    """Render the polled progress bar. It sends a `jobs-done` event once work has ended after the time `since`."""
    now, since = timezone.now(), _parse_timestamp(request.GET.get("since", ""))
    summary = jobs.summarise(corpus)
    ended = not summary.running and corpus.jobs.filter(finished_at__gt=since).exists()
    context = {"corpus": corpus, "summary": summary, "since": str((now if ended else since).timestamp())}
    response = render(request, "home/_progress.html", context)
    if ended:
        response["HX-Trigger"] = "jobs-done"
    return response


def _parse_timestamp(seconds: str) -> datetime:
    try:
        return datetime.fromtimestamp(float(seconds), UTC)
    except (ValueError, OverflowError, OSError):
        return timezone.now()


@require_POST
@curator_only
def cancel_job(request: Request, job_id: int) -> HttpResponse:
    jobs.cancel(get_object_or_404(Job, pk=job_id))
    return redirect("jobs")


@require_POST
@curator_only
def retry_job(request: Request, job_id: int) -> HttpResponse:
    jobs.retry(get_object_or_404(Job, pk=job_id))
    return redirect("jobs")
