"""Serves the student's pages, and the requests that the workbench makes."""

from collections.abc import Callable
from dataclasses import asdict
from functools import wraps
from typing import Any

from django.conf import settings
from django.core.paginator import Paginator
from django.http import HttpResponse, HttpResponseBase, JsonResponse
from django.shortcuts import render
from django.views.decorators.http import require_POST, require_safe

from annotator.models import Annotation, Membership
from annotator.web.access import Request, View, member_view
from annotator.work import answers, assignments, forms, guidelines, member_status, payloads, practice_round, sql
from annotator.work.member_status import Stop
from corpora.jobs import busy_class
from corpora.verse import notation

_FILTERS: dict[str, dict[str, Any]] = {
    "doubt": {"doubt": True},
    "skipped": {"state": Annotation.State.SKIPPED},
    "returned": {"state": Annotation.State.RETURNED},
}


def same_user(view: View) -> View:
    """Guard a workbench request. It names its user, since another may have logged in while the page stayed open."""

    @wraps(view)
    def guarded(request: Request, *args: Any) -> HttpResponseBase:
        if request.POST.get("user", str(request.user.pk)) != str(request.user.pk):
            return JsonResponse({"code": "login"}, status=401)
        return view(request, *args)

    return guarded


def _script_view(view: Callable[[Request, Membership], HttpResponse]) -> View:
    return member_view(require_POST(same_user(view)))


@member_view
@require_safe
def workbench(request: Request, member: Membership) -> HttpResponse:
    context = {
        "campaign": member.campaign,
        "guidelines": guidelines.render(member.campaign.guidelines),
        "answered": sql.count_answers(member).get(Annotation.State.SUBMITTED, 0),
        "csrf_cookie": settings.CSRF_COOKIE_NAME,
    }
    return render(request, "work/bench.html", context)


@_script_view
def next_poem(request: Request, member: Membership) -> HttpResponse:
    given = forms.NextForm.read(request.POST)
    if given["again"]:
        practice_round.restart(member)
    return JsonResponse(_next(member, unit_id=given["unit"]))


def _next(member: Membership, *, unit_id: int | None = None) -> dict[str, Any]:
    """Return the student's next poem, practice stanzas or reason to stop, as JSON."""
    counts = sql.count_answers(member)
    answered = counts.get(Annotation.State.SUBMITTED, 0)
    work = assignments.assignment_to_revise(member, unit_id) if unit_id else assignments.next_assignment(member, counts)
    if not isinstance(work, Stop):
        return {"sheet": payloads.assignment_json(member, work), "answered": answered}
    if work.code == "practice":
        if sheet := practice_round.remaining_json(member):
            return {"sheet": sheet}
        result = practice_round.conclude(member)
        work = Stop("practice_passed" if member.practice_passed else "practice_failed", result)
    return {"stop": asdict(work), "answered": answered}


@_script_view
def submit(request: Request, member: Membership) -> HttpResponse:
    busy_class.note_answer()
    try:
        receipt = answers.submit(member, forms.submission(request.POST))
    except answers.Conflict as conflict:
        return JsonResponse({"code": "conflict", "answer": payloads.answer_json(conflict.annotation)}, status=409)
    reply = {"state": receipt.state, "message": receipt.message, "answer": payloads.answer_json(receipt.annotation)}
    # A poem's last answer fetches the next poem too, which saves the student a round trip.
    return JsonResponse(reply | {"next": _next(member)} if request.POST.get("next") == "true" else reply)


@_script_view
def practise(request: Request, member: Membership) -> HttpResponse:
    given = forms.PracticeForm.read(request.POST)
    return JsonResponse(practice_round.check(member, given["stanza"], notation.parse(given["scheme"])))


@member_view
@require_safe
def earlier_answers(request: Request, member: Membership) -> HttpResponse:
    show = request.GET.get("show", "")
    own = member_status.own_annotations(member).filter(**_FILTERS.get(show, {}))
    pages = Paginator(own.select_related("unit__poem").order_by("-saved_at", "-pk"), 24)
    context = {
        "campaign": member.campaign,
        "page": pages.get_page(request.GET.get("page")),
        "show": show if show in _FILTERS else "",
        "bar": member_status.why_barred(member),
    }
    return render(request, "work/answers.html", context)
