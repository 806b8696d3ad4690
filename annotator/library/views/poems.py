"""Pages that show and edit poems."""

from dataclasses import replace
from typing import Any

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from annotator.editing import changes, descriptions, duplicates, edits
from annotator.library import poem_page, source_schemes
from annotator.sounds import poems as heard_poems
from annotator.web import reader_messages
from annotator.web.access import Request, poem_view
from annotator.web.parameters import posted_number
from corpora import texts
from corpora.models import Poem
from corpora.verse import InputError


def _poem_context(text: texts.Text) -> dict[str, Any]:
    return {"corpus": text.poem.corpus, "poem": text.poem, "offers": source_schemes.offers(text)}


@poem_view
def poem(request: Request, poem: Poem) -> HttpResponse:
    text = texts.load([poem])[0]
    page = poem_page.page_of(text, request.GET.get("page"), unit_id=request.GET.get("unit"))
    related: dict[str, Any] = {"neighbours": poem_page.neighbours(poem), "copies": poem.duplicates.all()[:9]}
    related["recent"] = edits.recent_split_or_join(poem)
    related["annotate_url"] = reverse("annotate", args=[poem.corpus_id], query={"poem": poem.pk})
    form = poem_page.form_of(text)
    units = poem_page.shown_units(text, page[0], form)
    schemes = {shown.unit.pk: shown.leading[1] for shown in units}
    are_suggested = all(shown.leading[0] == "suggestion" for shown in units)
    heard = heard_poems.marks(text, page[0], schemes, are_suggested=are_suggested)
    units = [replace(shown, marks=heard.by_unit.get(shown.unit.pk)) for shown in units]
    related |= {"page": page, "verse_form": form, "units": units, "heard": heard}
    return render(request, "library/poem.html", _poem_context(text) | related)


@poem_view
def edit(request: Request, poem: Poem) -> HttpResponse:
    text = texts.load([poem])[0]
    if request.method == "POST":
        return _edit_and_return(request, text)
    history = poem.edits.select_related("by").defer("before", "after").order_by("-pk")
    context = {
        "stanzas": text.stanzas,
        "whole": text.whole,
        "chosen": request.GET.get("line", ""),
        "edits": history[:30],
        "last_edit": edits.last_edit(poem),
        "next_redo": edits.next_redo(poem),
    }
    return render(request, "library/edit.html", _poem_context(text) | context)


def _edit_and_return(request: Request, before: texts.Text) -> HttpResponse:
    """Make the edit, and redirect to its line, or to the nearest if that line is gone."""
    poem, line = before.poem, posted_number(request, "line")
    ids = [pk for unit in before.stanzas for pk in unit.line_ids]
    try:
        said = _edit(request, poem)
    except InputError as error:
        said = ""
        messages.error(request, reader_messages.translated(error))
    after = texts.load([poem])[0]
    if said:
        offer = _("A source’s scheme fits now; confirm it below its stanza.") if source_schemes.offers(after) else ""
        messages.success(request, f"{said} {offer}")
    now = [pk for unit in after.stanzas for pk in unit.line_ids]
    near = now[min(ids.index(line), len(now) - 1)] if line in ids and line not in now else line
    return redirect(reverse("edit_poem", args=[poem.pk]) + (f"#line-{near}" if "line" in request.POST else ""))


def _edit(request: Request, poem: Poem) -> str:
    post, version = request.POST, posted_number(request, "version")
    if post.get("action") == "undo":
        outcome = edits.undo(poem, version=version, by=request.user)
        return " ".join([_("The edit is undone."), descriptions.outcome(outcome)])
    if post.get("action") == "redo":
        outcome = edits.redo(poem, version=version, by=request.user)
        return " ".join([_("The edit is made again."), descriptions.outcome(outcome)])
    line, at = posted_number(request, "line"), posted_number(request, "at")
    change = changes.Change(post.get("action", ""), line, post.get("text", ""), post.get("end_word", ""), at)
    done = edits.edit(poem, change, version=version, by=request.user)
    return f"{changes.ACTIONS[done.action]}. {descriptions.outcome(done.outcome)}"


@require_POST
@poem_view
def take_scheme(request: Request, poem: Poem) -> HttpResponse:
    unit_id, name = posted_number(request, "unit"), request.POST.get("annotator", "")
    source_schemes.accept_offer(poem, unit_id, name, version=posted_number(request, "version"), by=request.user)
    messages.success(request, _("The scheme now counts as the source’s annotation."))
    page = reverse("edit_poem" if request.POST.get("editing") else "poem", args=[poem.pk])
    return redirect(f"{page}#unit-{unit_id}")


@require_POST
@poem_view
def keep_duplicate(request: Request, poem: Poem) -> HttpResponse:
    duplicates.keep_duplicate(poem, version=posted_number(request, "version"))
    return redirect(poem)
