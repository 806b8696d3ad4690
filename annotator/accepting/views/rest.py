"""Accept the rest: choosing a confidence, checking the sample, and its result with accept, undo and redo."""

from typing import Any

from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from annotator import suggesting
from annotator.accepting import candidates, forms, sampling, taking
from annotator.metadata.form_filter import FormFilterForm
from annotator.models.accepting import Acceptance
from annotator.solo import bench, jobs, worklists
from annotator.web.access import Request, corpus_view
from corpora.models import Corpus, Job
from scoring import versions

_ACTIONS = {"accept": taking.accept, "undo": taking.undo, "redo": taking.redo, "resume": taking.resume}
# From this share of wrong schemes on, the page advises against accepting.
_MANY_WRONG = 0.1


@corpus_view
def choose(request: Request, corpus: Corpus) -> HttpResponse:
    search, scope = forms.search_in(corpus, request.GET), worklists.scope_asked(request.GET)
    form = forms.DrawForm(request.POST if request.method == "POST" else None)
    if form.is_valid():
        FormFilterForm(corpus, request.GET).condition().require_current(corpus)
        threshold, size = form.cleaned_data["percent"] / 100, form.cleaned_data["size"]
        drawn = sampling.draw(corpus, request.user, search, scope=scope, threshold=threshold, size=size)
        return redirect("check_sample", corpus.pk, drawn.pk)
    earlier = list(corpus.acceptances.select_related("by").order_by("-pk"))
    # The ordinary job for suggestions gives no poem its whole-poem unit.
    helping = ["whole_poems"] if candidates.without_unit(search.poems, scope).exists() else ["whole_poems", "suggest"]
    context = {
        "corpus": corpus,
        "form": form,
        "search": search,
        "scope": scope,
        "overview": candidates.overview(search.poems, scope, versions.active_info().version),
        "is_suggesting": corpus.jobs.filter(kind__in=helping, state__in=Job.OPEN).exists(),
        "open": next((each for each in earlier if each.state == Acceptance.State.OPEN), None),
        "samples": [(each, sampling.figures(each)) for each in earlier],
    }
    return render(request, "accepting/choose.html", context)


@require_POST
@corpus_view
def prepare(request: Request, corpus: Corpus) -> HttpResponse:
    """Have the missing suggestions made."""
    search = forms.search_in(corpus, request.GET)
    jobs.prepare_later(corpus, candidates.without_unit(search.poems, worklists.scope_asked(request.GET)))
    suggesting.request_suggestions(corpus)
    return redirect(reverse("accept_rest", args=[corpus.pk], query=request.GET))


@corpus_view
def check_sample(request: Request, corpus: Corpus, acceptance_id: int) -> HttpResponse:
    acceptance = get_object_or_404(corpus.acceptances, pk=acceptance_id)
    if request.method != "POST" and acceptance.state != Acceptance.State.OPEN:
        return redirect(acceptance)
    sample = acceptance.sample.select_related("unit").order_by("pk")
    unit_ids = [each.unit_id for each in sample if each.unit.line_ids == each.line_ids]
    worklist = worklists.Listed(corpus, _("Check the sample"), acceptance.get_absolute_url(), unit_ids)
    return bench.serve(request, worklist, done_label=_("See the result"))


@corpus_view
def result(request: Request, corpus: Corpus, acceptance_id: int) -> HttpResponse:
    acceptance = get_object_or_404(corpus.acceptances, pk=acceptance_id)
    figures = sampling.figures(acceptance)
    context: dict[str, Any] = {
        "corpus": corpus,
        "acceptance": acceptance,
        "figures": figures,
        "left_out": figures["drawn"] - figures["read"] - figures["waiting"],
        "has_many_wrong": figures["wrong"] >= _MANY_WRONG * figures["read"],
        "corrected": [each for each in sampling.checked(acceptance) if each.is_wrong],
        "samples": [(each, sampling.figures(each)) for each in sampling.unused_before(acceptance).select_related("by")],
    }
    count = 0
    if acceptance.state == Acceptance.State.OPEN:
        context["obstacle"] = taking.obstacle(acceptance, figures)
        count = 0 if context["obstacle"] else taking.count_rest(acceptance)
    elif acceptance.finished:
        context["taken"] = acceptance.suggestions.count()
        count = taking.standing(acceptance).count()
    context["count"] = count
    if count and (error := figures["unit_error"]):
        context["expected"] = {
            "about": round(count * error["rate"]),
            "low": round(count * error["low"]),
            "high": round(count * error["high"]),
        }
    return render(request, "accepting/result.html", context)


@require_POST
@corpus_view
def change(request: Request, corpus: Corpus, acceptance_id: int) -> HttpResponse:
    acceptance = get_object_or_404(corpus.acceptances, pk=acceptance_id)
    if not (action := _ACTIONS.get(request.POST.get("action", ""))):
        raise Http404
    action(acceptance, request.user)
    return redirect(acceptance)
