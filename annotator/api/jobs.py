"""The API's routes for jobs."""

from datetime import datetime
from typing import Any

from django.shortcuts import get_object_or_404
from ninja import Query, Router, Schema

from annotator.api.common import Id, Page, Paging, page
from annotator.web.access import Request, require_curator
from corpora import jobs
from corpora.models import Job

router = Router(tags=["jobs"])


class JobOut(Schema):
    id: int
    kind: str
    corpus_id: int | None
    state: Job.State
    done: int
    total: int
    attempts: int
    error: str
    result: dict[str, Any]
    created_at: datetime
    finished_at: datetime | None


@router.get("/jobs", response=Page[JobOut])
def list_jobs(request: Request, paging: Query[Paging], corpus_id: Id | None = None, open_only: bool = False) -> Any:
    """Newest first."""
    require_curator(request.user)
    found = Job.objects.filter(state__in=Job.OPEN) if open_only else Job.objects.all()
    return page((found.filter(corpus=corpus_id) if corpus_id else found).order_by("-pk"), paging)


@router.get("/jobs/{int:job_id}", response=JobOut)
def get_job(request: Request, job_id: Id) -> Job:
    require_curator(request.user)
    return get_object_or_404(Job, pk=job_id)


@router.post("/jobs/{int:job_id}/cancel", response=JobOut)
def cancel_job(request: Request, job_id: Id) -> Job:
    jobs.cancel(get_job(request, job_id))
    return get_job(request, job_id)


@router.post("/jobs/{int:job_id}/retry", response=JobOut)
def retry_job(request: Request, job_id: Id) -> Job:
    jobs.retry(get_job(request, job_id))
    return get_job(request, job_id)
