"""The list of decisions, undoing and redoing them, and applying one to other occurrences."""

from django.contrib import messages
from django.contrib.humanize.templatetags.humanize import intcomma
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from more_itertools import ilen

from annotator.review import decisions, occurrences, redoing, summaries
from annotator.review.forms import FilterForm
from annotator.review.summaries import Summary
from annotator.review.views.queue import redirect_to_next
from annotator.web.access import Request, corpus_view
from annotator.web.parameters import paginate, whole_number
from corpora.models import Corpus


@corpus_view
def decision_list(request: Request, corpus: Corpus) -> HttpResponse:
    page = paginate(request, corpus.decisions.select_related("by").order_by("-pk"), 50)
    context = {"corpus": corpus, "page": page, "rows": summaries.of_many(list(page))}
    return render(request, "review/decisions.html", context)


@corpus_view
def undo(request: Request, corpus: Corpus, decision_id: int) -> HttpResponse:
    decision = get_object_or_404(corpus.decisions, pk=decision_id)
    summary, back = summaries.of(decision), _list_url(request, corpus)
    if _must_ask(request, summary.standing):
        return _ask(request, corpus, "review/undo.html", summary)
    left = decisions.undo(decision, request.user)
    # The desk and the queue name the curator's own undone decision themselves, beside its Redo.
    if back or summaries.to_redo(corpus, request.user) != decision:
        messages.success(request, _("Undone: %(decision)s.") % {"decision": summary})
    _report_left(request, left)
    return redirect(back or _result_url(request, summary))


@corpus_view
def redo(request: Request, corpus: Corpus, decision_id: int) -> HttpResponse:
    decision = get_object_or_404(corpus.decisions, pk=decision_id)
    summary = summaries.of(decision)
    if _must_ask(request, summary.undone):
        return _ask(request, corpus, "review/redo.html", summary)
    left = redoing.redo(decision, request.user)
    messages.success(request, _("Redone: %(decision)s.") % {"decision": summary})
    _report_left(request, left)
    return redirect(_list_url(request, corpus) or _result_url(request, summary))


def _report_left(request: Request, count: int) -> None:
    if count:
        text = _("Schemes left as they are, because they have changed since: %(count)s.")
        messages.warning(request, text % {"count": intcomma(count)})


def _must_ask(request: Request, count: int) -> bool:
    """Return whether to ask first. A change of several schemes must bring their number, as the question's form does."""
    return request.method != "POST" or (count > 1 and request.POST.get("count") != str(count))


def _ask(request: Request, corpus: Corpus, template: str, summary: Summary) -> HttpResponse:
    if request.method == "POST":
        return redirect(request.get_full_path())
    possible = ilen(redoing.redoable(summary.decision))
    context = {
        "corpus": corpus,
        "summary": summary,
        "redoable": possible,
        "changed_since": summary.undone - possible,
        "back": _list_url(request, corpus) or reverse("review", args=[corpus.pk]) + FilterForm(request.GET).query,
    }
    return render(request, template, context)


def _list_url(request: Request, corpus: Corpus) -> str:
    """Return the page of the list of decisions that the request came from, or "" if it came from elsewhere."""
    page = whole_number(request.GET.get("page", ""))
    return f"{reverse('decisions', args=[corpus.pk])}?page={page}" if page else ""


def _result_url(request: Request, summary: Summary) -> str:
    """Return the desk of the decision's unit, or the queue if it has many."""
    corpus_id, query = summary.decision.corpus_id, FilterForm(request.GET).query
    if summary.first and summary.is_about_one_unit:
        return reverse("review_unit", args=[corpus_id, summary.first.unit_id]) + query
    return reverse("review", args=[corpus_id]) + query


@corpus_view
def other_occurrences(request: Request, corpus: Corpus, decision_id: int) -> HttpResponse:
    decision = get_object_or_404(corpus.decisions, pk=decision_id)
    if request.method == "POST":
        ticked = (value.partition(":") for value in request.POST.getlist("unit"))
        chosen = {int(pk): stamp for pk, _colon, stamp in ticked if whole_number(pk) is not None}
        occurrences.apply(decision, chosen, request.user)
        return redirect_to_next(request, corpus)
    context = {"corpus": corpus, "occurrences": occurrences.find(decision), "query": FilterForm(request.GET).query}
    return render(request, "review/occurrences.html", context)
