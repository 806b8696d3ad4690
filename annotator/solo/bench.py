"""Serves a worklist on the workbench: the page, and the poems that its script asks for at the same address."""

from typing import Any

from django.conf import settings
from django.contrib.humanize.templatetags.humanize import intcomma
from django.http import HttpResponse, JsonResponse
from django.shortcuts import render
from django.utils.translation import gettext as _

from annotator.models.review import Step
from annotator.solo import forms, jobs, payloads
from annotator.solo.worklists import LeastSureFirst, Progress, Worklist
from annotator.web.access import Request
from annotator.web.parameters import whole_numbers
from corpora.models import Scope

# The page tells how many of this many latest suggestions the curator has changed.
_RECENT = 50


def serve(request: Request, worklist: Worklist, **context: Any) -> HttpResponse:
    """Answer a GET with the page and a POST with the next poem. `done_label` names the link to `done_url`."""
    if request.method == "POST":
        return JsonResponse(_next(request, worklist))
    context |= {"corpus": worklist.corpus, "worklist": worklist, "csrf_cookie": settings.CSRF_COOKIE_NAME}
    context["has_open_campaign"] = worklist.corpus.campaigns.without_tenths().filter(closed=False).exists()
    return render(request, "solo/bench.html", context)


def _next(request: Request, worklist: Worklist) -> dict[str, Any]:
    given = forms.NextForm.read(request.POST)
    poems = worklist.corpus.poems
    skipped = set(whole_numbers(given["skipped"].split(",")))
    poem = poems.filter(pk=given["poem"]).first()
    if given["poem"] and not poem and worklist.browses:
        return {"stop": {"code": "done", "message": _("This poem has been removed, or joined to another.")}}
    poem = poem or worklist.next_poem(poems.filter(pk=given["after"]).first(), skipped)
    if poem and worklist.scope_in(poem) == Scope.POEM:
        jobs.prepare_now(poem)
        # The worker can suggest for the following poem while this one is read.
        if worklist.browses and (following := worklist.next_poem(poem, skipped)):
            jobs.prepare_now(following)
    progress = worklist.progress()
    outlook = _outlook(request, worklist, progress)
    reply = {"progress": {"read": progress.read, "total": progress.total, "outlook": outlook}}
    if poem:
        return reply | {"sheet": payloads.poem_json(worklist, poem)}
    return reply | {"stop": _with_the_rest(worklist, _why_nothing(worklist, progress))}


def _with_the_rest(worklist: Worklist, stop: dict[str, str]) -> dict[str, str]:
    """At the end of a search, add how much waits outside it. The page offers that for a code with "elsewhere"."""
    if not (left := worklist.left_elsewhere()):
        return stop
    if isinstance(worklist, LeastSureFirst) and worklist.scope == Scope.POEM:
        rest = _("Poems left to read outside this search: %(count)s.")
    else:
        rest = _("Stanzas left to read outside this search: %(count)s.")
    return {"code": f"{stop['code']}-elsewhere", "message": f"{stop['message']} {rest % {'count': intcomma(left)}}"}


def _why_nothing(worklist: Worklist, progress: Progress) -> dict[str, str]:
    if not progress.total:
        return {"code": "done", "message": _("There are no poems here.")}
    if progress.left and worklist.browses:
        return {"code": "done", "message": _("That was the last poem of the corpus.")}
    if progress.left:
        return {"code": "skipped", "message": _("Only what you have skipped is left.")}
    if progress.read < progress.total:
        return {"code": "review", "message": _("A campaign has answered all that is left.")}
    if worklist.search:
        message = _("All poems of your search (%(search)s) have been read.") % {"search": worklist.search}
        return {"code": "read", "message": message}
    return {"code": "read", "message": _("Everything here has been read.")}


def _outlook(request: Request, worklist: Worklist, progress: Progress) -> str:
    """Return what tells the curator whether reading on is worth it."""
    if not progress.left or progress.expected_wrong is None:
        return ""
    left = {"left": intcomma(progress.left), "wrong": intcomma(round(progress.expected_wrong))}
    said = [_("Left to read: %(left)s. The model expects to be wrong in about %(wrong)s of them.") % left]
    if progress.unread:
        counts = {"unread": intcomma(progress.unread), "bare": intcomma(progress.left - progress.unread)}
        said.append(_("Accepted unread: %(unread)s. Without any gold: %(bare)s.") % counts)
    own = Step.objects.filter(decision__corpus=worklist.corpus, decision__by=request.user, undone=False)
    latest = own.exclude(shown_model="").order_by("-pk").values_list("scheme", "shown_scheme")[:_RECENT]
    if len(latest) == _RECENT:
        recent = {"changed": sum(scheme != shown for scheme, shown in latest), "count": _RECENT}
        said.append(_("You changed %(changed)s of the last %(count)s suggestions.") % recent)
    return " ".join(said)
