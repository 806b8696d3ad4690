"""The review desk: one unit, its flags, and the curator's scheme for it."""

from dataclasses import replace

from django.contrib import messages
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django_htmx.http import HttpResponseClientRedirect

from annotator.models.review import Item
from annotator.review import audit, decisions, queue
from annotator.review.desk import Desk, Draft, open_unit
from annotator.review.forms import DraftForm, FilterForm
from annotator.review.views.queue import redirect_to_next
from annotator.web.access import Request, corpus_view, redirect_from_hidden
from corpora.models import Corpus, Unit
from corpora.verse import Label, notation


@corpus_view
def review_unit(request: Request, corpus: Corpus, unit_id: int) -> HttpResponse:
    unit = get_object_or_404(Unit.with_hidden.select_related("poem"), pk=unit_id, poem__corpus=corpus)
    if not unit.poem.visible:
        return redirect_from_hidden(request, unit.poem)
    if (desk := open_unit(unit)) is None:
        messages.warning(request, _("This stanza has been joined to another, so it can no longer be reviewed."))
        return redirect("unit_history", unit.pk)
    if not desk.record.unit.lines:
        raise Http404
    if request.method != "POST":
        return _show(request, corpus, desk, desk.first_draft())
    if request.POST.get("action") == "skip":
        queue.skip(unit.pk, request.user)
        return redirect_to_next(request, corpus)
    try:
        return _act(request, corpus, desk)
    except decisions.Stale as error:
        if request.POST.get("action") == "type":
            # A preview can arrive after the curator's own confirmation, and it saves nothing anyway.
            return HttpResponse(status=204)
        messages.error(request, str(error))
        here = request.get_full_path()
        return HttpResponseClientRedirect(here) if request.htmx else redirect(here)


def _act(request: Request, corpus: Corpus, desk: Desk) -> HttpResponse:
    unit, action, seen = desk.record.unit, request.POST.get("action", ""), request.POST.get("stamp", "")
    decisions.require_unchanged(desk.record, seen)
    if action == "withdraw":
        decisions.withdraw(unit, request.user, seen=seen)
        return redirect(request.get_full_path())
    form = DraftForm(request.POST, size=len(unit.lines), typing=action == "type")
    draft, typed = form.draft(), request.POST.get("scheme", "").strip()
    if not form.error:
        draft = desk.retype(draft, form.cleaned_data["scheme"])
    elif action in ("confirm", "type") or (typed and action not in ("propose", "reset")):
        return _show(request, corpus, desk, draft, error=form.error)
    if action == "type":
        return _show(request, corpus, desk, replace(draft, blank=not typed), untyped=form.untyped)
    if action != "confirm":
        return _show(request, corpus, desk, _changed(desk, draft, action))
    decisions.confirm(unit, draft.scheme, request.user, seen=seen, pairs=[*desk.changed_pairs(draft), *draft.verdicts])
    return redirect_to_next(request, corpus) if desk.is_open else redirect(request.get_full_path())


def _changed(desk: Desk, draft: Draft, action: str) -> Draft:
    if action in list(Label):
        return desk.add_verdict(draft, Label(action))
    if action in ("next", "previous"):
        return desk.move_to_pair(draft, 1 if action == "next" else -1)
    if action == "propose" and desk.proposal:
        return desk.retype(draft, desk.proposal)
    return desk.first_draft() if action == "reset" else draft


def _show(
    request: Request, corpus: Corpus, desk: Desk, draft: Draft, *, error: str = "", untyped: int = 0
) -> HttpResponse:
    letters = "" if draft.blank else notation.write(draft.scheme)
    columns, form = desk.columns(), FilterForm(request.GET)
    gold = desk.record.standing.scheme if desk.record.standing else desk.unread_gold
    schemes = [column.annotation.scheme for column in columns] + ([gold] if gold else [])
    seen = desk.item is not None and desk.item.judge == Item.Judge.SEEN
    context = {
        "corpus": corpus,
        "desk": desk,
        "unit": desk.record.unit,
        "poem": desk.record.poem,
        "draft": draft,
        "typed": request.POST.get("scheme", "") if error else letters,
        "shown": None if draft.blank else draft.scheme,
        "untyped": untyped,
        "doubted": desk.is_doubted(draft.scheme),
        "error": error,
        "changed": not draft.blank and draft.scheme != desk.start,
        "marked": draft.pair or (),
        "questions": desk.questions(draft),
        "columns": columns,
        "authors": [
            column.annotator for column in columns if column.counts and column.annotation.scheme == draft.scheme
        ],
        "comments": [column for column in columns if column.annotation.comment or column.annotation.doubt],
        "letters": desk.side_by_side(schemes),
        "holder": queue.other_holder(desk.item, request.user),
        "left": queue.open_items(corpus, filters=form.filters).count(),
        "query": form.query,
        "audit": audit.status(corpus) if seen else None,
    }
    return render(request, "review/desk.html", context)
