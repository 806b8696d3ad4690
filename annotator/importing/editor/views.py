"""Pages that show one staged file and correct it."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.http import HttpResponse, QueryDict
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST
from django_htmx.http import HttpResponseClientRefresh

from annotator.importing.editor import blocks, forms, history, labels, listing
from annotator.importing.forms import OptionsForm
from annotator.importing.uploads import contents, correcting, steps
from annotator.importing.uploads.contents import Contents
from annotator.importing.views import get_upload
from annotator.models.uploads import UploadFile
from annotator.web.access import Request, View, corpus_view
from annotator.web.parameters import form_data, whole_number, whole_numbers
from corpora import jobs
from corpora.formats.outline.pieces import Action
from corpora.models import Corpus
from corpora.verse import InputError

_PLACES_SHOWN = 300
_POEMS_NAMED = 5


def _file_view(view: Callable[[Request, UploadFile], HttpResponse]) -> View:
    """For curators. The view gets the route's file, once that is read and no job works on its upload."""

    @corpus_view
    @wraps(view)
    def guarded(request: Request, corpus: Corpus, upload_id: int, file_id: int) -> HttpResponse:
        upload = get_upload(corpus, upload_id)
        file = upload.files.filter(pk=file_id).exclude(sha256="").first()
        if file and file.is_read and not upload.is_busy:
            return view(request, file)
        if request.htmx:
            return HttpResponseClientRefresh()
        if request.method == "POST" and upload.is_busy:
            raise InputError(_("The files are being read or saved. Please wait until that is done."))
        if file and upload.job and upload.is_busy:
            return _render(request, file, "busy", no_worker=upload.job.queue in jobs.idle_queues())
        return redirect(upload)

    return guarded


def _render(request: Request, file: UploadFile, template: str, **context: Any) -> HttpResponse:
    wanted = listing.Filter.of(request.GET)
    context |= {"corpus": file.upload.corpus, "upload": file.upload, "file": file, "filter": wanted}
    context["urls"] = {name: _url(file, name) for name in ("block", "alike", "poems", "undo")}
    # The pages pass the filter on to each other.
    context["kept"] = QueryDict(mutable=True)
    context["kept"].update(wanted.query)
    return render(request, f"importing/{template}.html", context)


def _url(file: UploadFile, name: str, **parts: Any) -> str:
    return reverse(f"preview_{name}", args=[file.upload.corpus_id, file.upload_id, file.pk], **parts)


def _address(request: Request, file: UploadFile, position: int | None) -> str:
    """Return the address of the file's page at this position, with the request's filter."""
    query: dict[str, Any] = listing.Filter.of(request.GET).query
    if position is None or "stay" in request.GET:
        return _url(file, "file", query=query)
    return _url(file, "file", query=query | {"at": position}, fragment=f"at-{position}")


@_file_view
def show_file(request: Request, file: UploadFile) -> HttpResponse:
    if "layout" in request.POST:
        _tick_poems(request, file)
        return HttpResponseClientRefresh() if request.htmx else redirect(file.upload)
    form = OptionsForm(form_data(request), file)
    if form.is_valid():
        said = {name: form.cleaned_data[name] for name in ("author", "year", "annotator", "all_files")}
        steps.correct(file, form.options(), by=request.user, **said)
        return redirect(file)
    context: dict[str, Any] = {"form": form, "stamp": contents.stamp(file)}
    context["last"] = file.corrections and history.describe(file.corrections[-1])
    context["next"] = file.undone and history.describe(file.undone[-1])
    if not file.error:
        if (shown := _contents_shown(request, file)) is None:
            correcting.read_again(file, by=request.user)
            return redirect(request.get_full_path())
        context |= shown
    return _render(request, file, "preview_file", **context)


def _contents_shown(request: Request, file: UploadFile) -> dict[str, Any] | None:
    """Return what the page shows of the file's text, or None if that does not follow its corrections."""
    wanted, at = listing.Filter.of(request.GET), whole_number(request.GET.get("at", ""))
    with contents.opened(file.upload) as database:
        book = Contents(database, file)
        if not book.is_current():
            return None
        page, shown = listing.page_of(book, wanted, request.GET.get("page"), at)
        context = {"page": page, "poems": shown, "range_form": forms.RangeForm()}
        offer = history.offer(book, _url(file, "alike"), wanted.query)
        return context | {"doubts": listing.first_doubts(book), "offer": offer}


def _tick_poems(request: Request, file: UploadFile) -> None:
    """Take the first release's form, which names each poem and stanza that it showed, whether ticked or not."""
    post = request.POST
    ticked = set(whole_numbers(post.getlist("poem")))
    unticked = {}
    for index in whole_numbers(post.getlist("shown")):
        shown, kept = (whole_numbers(post.getlist(f"{name}-{index}")) for name in ("shown", "stanza"))
        unticked[index] = set(shown) - set(kept) if index in ticked else None
    correcting.tick_poems(file, unticked, layout=post["layout"], by=request.user)


@_file_view
def block(request: Request, file: UploadFile) -> HttpResponse:
    """Send a block's form to the file's page, and carry it out."""
    with contents.opened(file.upload) as database:
        book = Contents(database, file)
        if request.method != "POST":
            return _block_form(request, book)
        action, spot = forms.BlockForm(request.POST).chosen(book)
    if "alike" in request.POST:
        return redirect(_url(file, "alike", query=request.GET.dict() | forms.query_for(action, spot)))
    correcting.mark(file, action, [spot], by=request.user)
    return redirect(_address(request, file, spot.position))


def _block_form(request: Request, book: Contents) -> HttpResponse:
    at = whole_number(request.GET.get("at", ""))
    if not request.htmx or at is None:
        return redirect(_address(request, book.file, at))
    draft = listing.draft_around(book, at)
    for piece in draft.pieces if draft else ():
        if draft and (piece.position, piece.passage.id) == (at, request.GET.get("passage")):
            lines = list(enumerate(piece.lines, piece.start))
            actions = blocks.actions_for(draft, piece)
            return _render(request, book.file, "editor/_block_form", piece=piece, lines=lines, **actions)
    return HttpResponseClientRefresh()


@_file_view
def alike(request: Request, file: UploadFile) -> HttpResponse:
    """List the places that are like a block, and correct those that stay ticked."""
    with contents.opened(file.upload) as database:
        book = Contents(database, file)
        action, model = forms.BlockForm(request.GET).chosen(book)
        spots = correcting.spots_like(book, model, action)
    otherwise = history.corrected_otherwise(file, action, model)
    ticks = {spot.position: spot.place not in otherwise for spot in spots}
    if request.method == "POST":
        ticked = set(whole_numbers(request.POST.getlist("place")))
        ticks |= {position: position in ticked for position in whole_numbers(request.POST.getlist("shown"))}
        correcting.mark(file, action, [spot for spot in spots if ticks[spot.position]], by=request.user)
        return redirect(_address(request, file, model.position))
    context: dict[str, Any] = {"spots": [(spot, ticks[spot.position]) for spot in spots[:_PLACES_SHOWN]]}
    context |= {"count": len(spots), "more": sum(ticks[spot.position] for spot in spots[_PLACES_SHOWN:])}
    context |= {"action": labels.ACTIONS[action], "back": _address(request, file, model.position)}
    return _render(request, file, "editor/alike", **context)


@_file_view
def poems(request: Request, file: UploadFile) -> HttpResponse:
    """Change the details of one poem or of several, or leave them out."""
    layout = request.GET.get("layout", "")
    if request.htmx and layout != file.found.get("layout"):
        return HttpResponseClientRefresh()
    correcting.check_layout(file, layout)
    with contents.opened(file.upload) as database:
        book = Contents(database, file)
        chosen = forms.chosen_poems(book, request.GET)
        first = listing.shown(book, chosen[:_POEMS_NAMED])
    form = forms.details_form(form_data(request), first[0].poem if len(chosen) == 1 else None)
    back = _address(request, file, chosen[0].position if chosen else None)
    action = request.POST.get("action")
    is_all = len(chosen) > 1 and len(chosen) == file.found["poems"] + file.found["left_out"]
    numbers = None if is_all else [entry.number for entry in chosen]
    if action in (Action.LEAVE_OUT, Action.KEEP):
        correcting.change_poems(file, Action(action), numbers, layout=layout, by=request.user)
        return redirect(back)
    if form.is_valid():
        if typed := forms.typed_details(form):
            correcting.change_poems(file, Action.DETAILS, numbers, layout=layout, details=typed, by=request.user)
        return redirect(back)
    template = "editor/_details_form" if request.htmx else "editor/poems"
    if request.htmx and chosen:
        form.auto_id = f"poem-{chosen[0].number}-%s"
    return _render(request, file, template, form=form, first=first, count=len(chosen), back=back)


@require_POST
@_file_view
def undo(request: Request, file: UploadFile) -> HttpResponse:
    position = correcting.undo(file, seen=request.POST.get("stamp", ""), redo="redo" in request.POST, by=request.user)
    return redirect(_address(request, file, position))
