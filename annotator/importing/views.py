"""Pages for adding poems: the upload form, the preview of what was found, and the import's report."""

import json
from contextlib import suppress
from typing import Any, cast

from django.conf import settings
from django.contrib import messages
from django.core.exceptions import RequestDataTooBig, TooManyFilesSent
from django.db.models import Q
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.csrf import csrf_exempt, csrf_protect
from django.views.decorators.http import require_POST
from django_htmx.http import HttpResponseClientRefresh

from annotator.importing.editor import listing
from annotator.importing.forms import AgainForm, SaveForm
from annotator.importing.uploads import differences, preview, receiving, staging, steps
from annotator.models.uploads import Upload
from annotator.web import sent_forms
from annotator.web.access import Request, corpus_view
from annotator.web.parameters import form_data, paginate, whole_numbers
from corpora import fetch, jobs
from corpora.formats import limits
from corpora.models import Corpus
from corpora.verse import InputError
from scoring import versions

_FILES_A_PAGE = 100


@csrf_exempt  # only until the upload handler is set: `_upload` checks the token
@corpus_view
def upload(request: Request, corpus: Corpus) -> HttpResponse:
    if request.content_type != "multipart/form-data":
        return _upload(request, corpus)
    request.upload_handlers = [receiving.SharedFileHandler(request)]
    try:
        request.POST  # noqa: B018  (reads the body)
    except TooManyFilesSent:
        message = _("These are more than %d files. Pack them as a ZIP file.") % receiving.max_files()
    except RequestDataTooBig:
        message = _("This is too much text to paste. Save it as a file, and upload that.")
    else:
        return sent_forms.once(request, lambda _request: _upload(request, corpus))
    messages.error(request, message)
    return redirect("upload", corpus.pk)


@csrf_protect
def _upload(request: Request, corpus: Corpus) -> HttpResponse:
    context: dict[str, Any] = {"corpus": corpus, "public": fetch.CORPORA.values(), "text": request.POST.get("text", "")}
    if request.method == "POST":
        try:
            return redirect(_receive(request, corpus))
        except InputError as error:
            context["error"] = error
    sizes = {"file": limits.FILE_BYTES, "all": limits.UNPACKED_BYTES, "parsed": limits.PARSED_BYTES}
    context["limits"] = {name: size // limits.MB for name, size in sizes.items()} | {"files": receiving.max_files()}
    context["limits"]["text"] = settings.DATA_UPLOAD_MAX_MEMORY_SIZE
    return render(request, "importing/upload.html", context)


def _receive(request: Request, corpus: Corpus) -> Upload:
    if name := request.POST.get("public"):
        return steps.fetch(corpus, name, by=request.user)
    files, folder = (cast(list[receiving.Part], request.FILES.getlist(field)) for field in ("files", "folder"))
    if (text := request.POST.get("text", "")).strip():
        files.append(receiving.Part.from_bytes(_("Pasted text"), text.encode(errors="replace")))
    if not files and not folder:
        raise InputError(_("Choose files or a folder, or paste a poem."))
    for part, path in zip(folder, _folder_paths(request.POST.get("paths", "")), strict=False):
        part.name = path if path.endswith(part.name) else part.name
    return steps.receive(corpus, files, folder=folder, by=request.user)


def _folder_paths(text: str) -> list[str]:
    """Parse the paths that the page sends beside a folder, since Django keeps only the last part of a file's name."""
    try:
        paths = json.loads(text)
    except (ValueError, RecursionError):
        return []
    return [str(path) for path in paths] if isinstance(paths, list) else []


def get_upload(corpus: Corpus, upload_id: int) -> Upload:
    return get_object_or_404(corpus.uploads.select_related("job"), pk=upload_id)


@corpus_view
def show(request: Request, corpus: Corpus, upload_id: int) -> HttpResponse:
    """Show the upload's present stage: progress, preview or report."""
    found = get_upload(corpus, upload_id)
    context: dict[str, Any] = {"corpus": corpus, "upload": found, "public": fetch.CORPORA.get(found.public_name)}
    if found.is_busy and found.job:
        context["no_worker"] = found.job.queue in jobs.idle_queues()
        return render(request, "importing/busy.html", context)
    if request.htmx:
        return HttpResponseClientRefresh()
    if found.reports is not None:
        reports, totals = preview.reports(found)
        page = paginate(request, reports, _FILES_A_PAGE)
        return render(request, "importing/report.html", context | {"page": page, "totals": totals})
    context["is_lost"] = found.files.exists() and not staging.folder(found).is_dir()
    if context["is_lost"] or not found.files.exists() or found.files.filter(is_read=False).exists():
        return render(request, "importing/unread.html", context)
    return _preview(request, found, context)


def _preview(request: Request, found: Upload, context: dict[str, Any]) -> HttpResponse:
    form = SaveForm(form_data(request), initial=vars(found))
    if form.is_valid():
        _save_choices(request, found, form)
        steps.save(found, by=request.user)
        return redirect(found)
    files = found.files.alias(readable=Q(error="")).order_by("readable", "number")
    page = paginate(request, files, _FILES_A_PAGE)
    context |= {"form": form, "page": page, "totals": preview.totals(found)}
    counts, again = differences.totals(found), AgainForm(initial=vars(found))["again"]
    context |= {"differences": counts, "kinds": differences.labelled(counts), "again": again}
    with suppress(InputError):  # a damaged model must not stop an upload
        context["known_languages"] = versions.active_info().languages
    if page.paginator.count == 1 and not page[0].error:
        context["glimpse"] = listing.first_poems(page[0], 2)
    return render(request, "importing/preview.html", context)


def _save_choices(request: Request, found: Upload, form: SaveForm) -> None:
    ticked = set(whole_numbers(request.POST.getlist("file")))
    shown = whole_numbers(request.POST.getlist("shown")[:_FILES_A_PAGE])
    again = AgainForm(request.POST)
    choice = again.cleaned_data["again"] if again.is_valid() else ""
    steps.save_choices(found, {pk: pk in ticked for pk in shown}, again=choice, **form.cleaned_data)


@require_POST
@corpus_view
def change_upload(request: Request, corpus: Corpus, upload_id: int) -> HttpResponse:
    found, action = get_upload(corpus, upload_id), request.POST.get("action")
    if action == "discard" and found.reports is None:
        staging.discard(found)
        messages.success(request, _("The upload is discarded; nothing of it was saved."))
        return redirect("upload", corpus.pk)
    if action == "cancel" and found.job:
        jobs.cancel(found.job)
    elif action == "read":
        steps.read(found, by=request.user)
    elif request.htmx:
        # Sent at each change, so that nothing is lost on the way to a file or the next page.
        form = SaveForm(request.POST)
        form.is_valid()  # keeps the fields that are valid
        with suppress(InputError):  # the click that saves it all may have overtaken this
            _save_choices(request, found, form)
        return render(request, "importing/_upload_totals.html", {"totals": preview.totals(found)})
    return redirect(found)
