"""The review queue, and what a curator does to a whole corpus from it."""

from django.contrib import messages
from django.contrib.humanize.templatetags.humanize import intcomma
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from annotator.models import Basis, Gold
from annotator.models.review import Decision, Item
from annotator.review import audit, checking, decisions, history, queue, reasons, records, redoing, summaries
from annotator.review.forms import FilterForm
from annotator.web.access import Request, corpus_view, curator_only, redirect_from_hidden
from annotator.web.parameters import paginate
from corpora.models import Corpus, Unit


@corpus_view
def review(request: Request, corpus: Corpus) -> HttpResponse:
    form = FilterForm(request.GET)
    form.set_choices(queue.facets(corpus))
    items = queue.open_items(corpus, filters=form.filters).select_related("unit__poem")
    page = paginate(request, items, 25)
    gold = Gold.objects.filter(unit__poem__corpus=corpus, unit__retired=False)
    context = {
        "corpus": corpus,
        "form": form,
        "page": page,
        "rows": _rows(list(page)),
        "open": queue.open_count(corpus),
        "checked": queue.current(corpus).count(),
        "deaf": queue.current(corpus).filter(deaf=True).count(),
        "waiting": checking.waiting(corpus).filter(retired=False).exclude(gold__basis=Basis.CURATOR).count(),
        "gold": gold.read().count(),
        "unread_gold": gold.unread().count(),
        "acceptable": decisions.acceptable(corpus).count(),
        "unheard_labels": decisions.acceptable(corpus).filter(deaf=True).count(),
        "unchecked_labels": decisions.awaiting_check(corpus).count(),
        "undone_acceptance": _undone_acceptance(corpus),
        "audit": audit.status(corpus),
    }
    return render(request, "review/queue.html", context)


def _rows(items: list[Item]) -> list[tuple[Item, list[str], reasons.Reason | None]]:
    """Return each item with its end words and its chief reason."""
    found, people = records.of_units(item.pk for item in items), reasons.people_in(items)
    explained = {item.pk: reasons.explain(found[item.pk], item, people) for item in items if item.pk in found}
    return [(item, _end_words(item), next(iter(explained.get(item.pk, [])), None)) for item in items]


def _undone_acceptance(corpus: Corpus) -> Decision | None:
    """Return an undone acceptance of source labels that only a redo can bring back, since a campaign has begun."""
    if not corpus.campaigns.without_tenths().exists():
        return None
    last = corpus.decisions.filter(kind=Decision.Kind.ACCEPT).order_by("pk").last()
    return last if last and any(redoing.redoable(last)) else None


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
    messages.success(request, f"{summaries.of(decision)}.")
    if unheard := Item.objects.filter(deaf=True, unit__review_steps__decision=decision).count():
        text = _("Nothing was checked by sound in %(count)s of them, since the model only guesses at their language.")
        messages.warning(request, text % {"count": intcomma(unheard)})
    if skipped := decisions.awaiting_check(corpus).count():
        text = _("Skipped, because they are still being checked: %(count)s. You can accept them afterwards.")
        messages.warning(request, text % {"count": intcomma(skipped)})
    return redirect("review", corpus.pk)


@require_POST
@corpus_view
def start_audit(request: Request, corpus: Corpus) -> HttpResponse:
    audit.start(corpus, request.user)
    messages.success(request, _("The audit has begun. You can go on reviewing meanwhile."))
    return redirect("review", corpus.pk)


@curator_only
def unit_history(request: Request, unit_id: int) -> HttpResponse:
    units = Unit.with_hidden.filter(poem__corpus__deleted_at=None).select_related("poem__corpus")
    unit = get_object_or_404(units, pk=unit_id)
    if not unit.poem.visible:
        return redirect_from_hidden(request, unit.poem)
    context = {"corpus": unit.poem.corpus, "unit": unit, "history": history.load(unit)}
    return render(request, "review/history.html", context)
