"""Pages that split a stored poem, or join two. Each first shows its result, by trying the edit and rolling it back."""

from typing import Any, NamedTuple

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _

from annotator.editing import changes, descriptions, edits
from annotator.editing.storing import PoemChanged
from annotator.library import poem_page
from annotator.library.forms import SplitForm
from annotator.metadata import details
from annotator.web.access import Request, poem_view
from annotator.web.parameters import form_data, posted_number, whole_number
from corpora import texts
from corpora.models import Poem, StoredLine
from corpora.verse import InputError

_LINES_SHOWN = 12


class Excerpt(NamedTuple):
    """The lines of a poem next to the place where it is split or joined."""

    poem: Poem
    lines: list[StoredLine]

    @property
    def lines_left_out(self) -> int:
        return self.poem.line_count - len(self.lines)


def _excerpts(first: Poem, second: Poem) -> dict[str, Excerpt]:
    """Return the end of the first poem and the start of the second."""
    before, after = (texts.whole_lines(text.stanzas) for text in texts.load([first, second]))
    return {"end": Excerpt(first, before[-_LINES_SHOWN:]), "start": Excerpt(second, after[:_LINES_SHOWN])}


@poem_view
def split(request: Request, poem: Poem) -> HttpResponse:
    """Start a new poem at `?stanza=`. With `?title=line`, that stanza's first line becomes the title."""
    if "stanza" not in request.GET:
        messages.info(request, _("Choose “Start a new poem here” beside a stanza."))
        return redirect(poem)
    stanza_id, line_as_title = whole_number(request.GET["stanza"]) or 0, request.GET.get("title") == "line"
    form = SplitForm(form_data(request))
    try:
        if form.is_valid():
            title, version = form.cleaned_data["title"], posted_number(request, "version")
            second, outcome = edits.split(
                poem, stanza_id, title=title, line_as_title=line_as_title, version=version, by=request.user
            )
            messages.success(request, f"{changes.ACTIONS['split_poem']}. {descriptions.outcome(outcome)}")
            return redirect(second)
        with edits.trial(poem) as (first,):
            second, outcome = edits.split(first, stanza_id, line_as_title=line_as_title, version=poem.version)
            context: dict[str, Any] = {"outcome": outcome, **_excerpts(first, second)}
    except InputError as error:
        messages.error(request, str(error))
        return redirect(poem)
    context |= {"corpus": poem.corpus, "poem": poem, "form": form, "line_as_title": line_as_title}
    return render(request, "library/split.html", context)


@poem_view
def join(request: Request, poem: Poem) -> HttpResponse:
    """Join the poem to the one before it."""
    first = poem_page.neighbours(poem).joinable_before
    try:
        if request.method == "POST":
            return _join(request, first, poem)
        if first is None:
            raise InputError(_("This is the first poem of its file, so there is none before it to join it to."))
        with edits.trial(first, poem) as copies:
            outcome = edits.join(*copies, versions=(first.version, poem.version))
    except InputError as error:
        messages.error(request, str(error))
        return redirect(poem)
    context = {"corpus": poem.corpus, "poem": poem, "first": first, "joined": copies[0], "outcome": outcome}
    return render(request, "library/join.html", context | _excerpts(first, poem) | {"lost": _lost(first, poem)})


def _join(request: Request, first: Poem | None, second: Poem) -> HttpResponse:
    if first is None or str(first.pk) != request.POST.get("first"):
        raise PoemChanged
    versions = posted_number(request, "first_version"), posted_number(request, "version")
    outcome = edits.join(first, second, versions=versions, by=request.user)
    messages.success(request, f"{changes.ACTIONS['join_poems']}. {descriptions.outcome(outcome)}")
    return redirect(first)


def _lost(first: Poem, second: Poem) -> list[tuple[str, str]]:
    """Return the second poem's details that the joined poem will not have, each with its name."""
    kept = details.of(first)
    differing = {key: value for key, value in details.of(second).items() if value not in (None, kept.get(key))}
    return [(details.label(key), details.text(key, value)) for key, value in differing.items()]
