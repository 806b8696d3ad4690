"""The review queue, and what a curator does to a whole corpus from it."""

from django.contrib import messages
from django.db.models import Count, Min
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from annotator.models import Basis, Gold
from annotator.models.review import Decision, Item, Step
from annotator.review import audit, checking, decisions, history, occurrences, queue
from annotator.review.checks import CHECKS
from annotator.review.forms import FilterForm
from annotator.web.access import Request, corpus_view, curator_only
from annotator.web.parameters import paginate, whole_number
from corpora.models import Corpus, Unit


@corpus_view
def review(request: Request, corpus: Corpus) -> HttpResponse:
    form = FilterForm(request.GET)
    form.set_choices(queue.facets(corpus))
    items = queue.open_items(corpus, filters=form.filters).select_related("unit__poem")
    page = paginate(request, items, 25)
    context = {
        "corpus": corpus,
        "form": form,
        "page": page,
        "rows": [(item, _end_words(item), CHECKS.get(item.flags[0]["code"])) for item in page],
        "open": queue.open_count(corpus),
        "checked": queue.current(corpus).count(),
        "deaf": queue.current(corpus).filter(deaf=True).count(),
        "waiting": checking.waiting(corpus).filter(retired=False).exclude(gold__basis=Basis.CURATOR).count(),
        "gold": Gold.objects.filter(unit__poem__corpus=corpus, unit__retired=False).count(),
        "acceptable": decisions.acceptable(corpus).count(),
        "audit": audit.status(corpus),
    }
    return render(request, "review/queue.html", context)


def _end_words(item: Item) -> list[str]:
    lines = item.flags[0]["lines"] or range(min(4, len(item.unit.lines)))
    return [item.unit.lines[line]["end_word"] or "…" for line in lines]


@require_POST
@corpus_view
def next_item(request: Request, corpus: Corpus) -> HttpResponse:
    return redirect_to_next(request, corpus)


def redirect_to_next(request: Request, corpus: Corpus) -> HttpResponse:
    """Redirect to the next item within the request's filters, or back to the queue."""
    form = FilterForm(request.GET)
    if unit_id := queue.take_next(corpus, request.user, filters=form.filters):
        return redirect(reverse("review_unit", args=[corpus.pk, unit_id]) + form.query)
    if queue.open_items(corpus, filters=form.filters).exists():
        messages.info(request, _("Other curators are working on the items that are left."))
    return redirect(reverse("review", args=[corpus.pk]) + form.query)


@require_POST
@corpus_view
def accept_labels(request: Request, corpus: Corpus) -> HttpResponse:
    decision = decisions.accept_source_labels(corpus, request.user)
    messages.success(request, _("Source labels that are now gold: %(count)s.") % {"count": decision.steps.count()})
    return redirect("review", corpus.pk)


@require_POST
@corpus_view
def start_audit(request: Request, corpus: Corpus) -> HttpResponse:
    audit.start(corpus, request.user)
    messages.success(request, _("The audit has begun. You can go on reviewing meanwhile."))
    return redirect("review", corpus.pk)


@corpus_view
def decision_list(request: Request, corpus: Corpus) -> HttpResponse:
    found = corpus.decisions.select_related("by").annotate(size=Count("steps"))
    page = paginate(request, found.order_by("-pk"), 50)
    first = Step.objects.filter(decision__in=list(page)).values("decision").annotate(first=Min("pk")).values("first")
    units = {step.decision_id: step.unit for step in Step.objects.filter(pk__in=first).select_related("unit")}
    rows = [(decision, units.get(decision.pk)) for decision in page]
    return render(request, "review/decisions.html", {"corpus": corpus, "page": page, "rows": rows})


@require_POST
@corpus_view
def undo(request: Request, corpus: Corpus, decision_id: int) -> HttpResponse:
    decision = get_object_or_404(corpus.decisions, pk=decision_id)
    if left := decisions.undo(decision, request.user):
        messages.warning(request, _("Undone, except where the gold has changed since: %(count)s.") % {"count": left})
    else:
        messages.success(request, _("Undone."))
    query = FilterForm(request.GET).query
    if decision.kind in (Decision.Kind.CONFIRM, Decision.Kind.WITHDRAW):
        return redirect(reverse("review_unit", args=[corpus.pk, decision.steps.earliest("pk").unit_id]) + query)
    return redirect(reverse("review", args=[corpus.pk]) + query)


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


@curator_only
def unit_history(request: Request, unit_id: int) -> HttpResponse:
    units = Unit.with_hidden.filter(poem__visible=True, poem__corpus__deleted_at=None).select_related("poem__corpus")
    unit = get_object_or_404(units, pk=unit_id)
    context = {"corpus": unit.poem.corpus, "unit": unit, "history": history.load(unit)}
    return render(request, "review/history.html", context)
