"""Pages for a co-author's spreadsheet: its download, its upload, its preview, and its undo."""

from typing import Any

from django.contrib import messages
from django.contrib.humanize.templatetags.humanize import intcomma
from django.http import HttpResponse, StreamingHttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from annotator.models.sheets import AnswerSheet
from annotator.models.uploads import UploadFile
from annotator.review import checking, queue
from annotator.sheets import drafts, previews, saving, writing
from annotator.sheets.forms import LayoutForm, ReadingForm
from annotator.web import chosen_poems, downloads, sent_forms, streams
from annotator.web.access import Request, corpus_view
from annotator.web.parameters import form_data, paginate
from corpora.formats import SourceFile, limits
from corpora.models import Corpus
from corpora.verse import InputError


@corpus_view
def overview(request: Request, corpus: Corpus) -> HttpResponse:
    return sent_forms.once(request, lambda _request: _overview(request, corpus))


def _overview(request: Request, corpus: Corpus) -> HttpResponse:
    context: dict[str, Any] = {"corpus": corpus, "form": LayoutForm(), "chosen": _chosen(request, corpus)}
    if request.method == "POST":
        try:
            return redirect(drafts.receive(corpus, _received_file(request), by=request.user))
        except InputError as error:
            context["error"] = error
    sheets = corpus.answer_sheets.select_related("annotator").defer("report", "steps", "answered", "seen")
    context |= {"page": paginate(request, sheets.order_by("-pk"), 25), "poems": corpus.poems.count()}
    return render(request, "sheets/overview.html", context)


def _chosen(request: Request, corpus: Corpus) -> chosen_poems.Chosen | None:
    return chosen_poems.read(request, corpus) if {"chosen", "poem"} & set(request.GET) else None


def _received_file(request: Request) -> SourceFile:
    if not (file := request.FILES.get("file")):
        raise InputError(_("Choose a spreadsheet first."))
    # One byte too many is enough for the reader to refuse it.
    return SourceFile(file.name or "", file.read(limits.PARSED_BYTES + 1))


@corpus_view
def download(request: Request, corpus: Corpus) -> StreamingHttpResponse:
    form, chosen = LayoutForm(request.GET), _chosen(request, corpus)
    if not form.is_valid():
        field = next(field for field in form if field.errors)
        raise InputError(f"{field.label}: {field.errors[0]}")
    layout = form.layout()
    data = writing.write(corpus, layout, chosen.ids if chosen else None)
    name = f"{streams.safe_name(corpus.name)}-{'blank-' if layout.blank else ''}sheet.xlsx"
    return downloads.attachment(name, [data], size=len(data))


@require_POST
@corpus_view
def take_over(request: Request, corpus: Corpus, file_id: int) -> HttpResponse:
    """Go on with a file that was uploaded as poems."""
    file = get_object_or_404(UploadFile.objects.select_related("upload__corpus"), upload__corpus=corpus, pk=file_id)
    return redirect(drafts.take_over(file, by=request.user))


@corpus_view
def show(request: Request, corpus: Corpus, answer_sheet_id: int) -> HttpResponse:
    """Show a draft's preview, and take the curator's word on it; or show what a saved sheet did."""
    sheet = get_object_or_404(corpus.answer_sheets.select_related("annotator"), pk=answer_sheet_id)
    context: dict[str, Any] = {"corpus": corpus, "sheet": sheet, "report": sheet.report}
    if sheet.state == AnswerSheet.State.DRAFT:
        context["form"] = form = ReadingForm(form_data(request), sheet, saving="save" in request.POST)
        if form.is_valid():
            _carry_out(request, sheet, form)
            return redirect(sheet)
    elif request.method == "POST":
        messages.info(request, _("This sheet has been saved already."))
        return redirect(sheet)
    elif sheet.state == AnswerSheet.State.SAVED:
        theirs = queue.open_items(corpus, filters=queue.Filters(annotator=sheet.annotator_id))
        context |= {"open": theirs.count(), "is_checking": checking.waiting(corpus).exists()}
    only = request.GET.get("part", "")
    context["sections"] = previews.sections(sheet.report, only=only, page=request.GET.get("page"))
    return render(request, "sheets/sheet.html", context | {"is_part": only in previews.SECTIONS})


def _carry_out(request: Request, sheet: AnswerSheet, form: ReadingForm) -> None:
    person = form.cleaned_data["person"]
    if not form.saving:
        drafts.preview(sheet, form.options(), person)
        return
    try:
        drafts.save(sheet, form.options(), person, seen=request.POST.get("stamp", ""), by=request.user)
    except drafts.Changed as error:
        messages.warning(request, str(error))


@require_POST
@corpus_view
def change(request: Request, corpus: Corpus, answer_sheet_id: int) -> HttpResponse:
    sheet, action = get_object_or_404(corpus.answer_sheets, pk=answer_sheet_id), request.POST.get("action")
    if action == "discard" and sheet.state == AnswerSheet.State.DRAFT:
        drafts.discard(sheet)
        messages.success(request, _("The upload is discarded; nothing of it was saved."))
        return redirect("answer_sheets", corpus.pk)
    if action in ("undo", "redo") and (lost := (saving.undo if action == "undo" else saving.redo)(sheet, request.user)):
        text = _("Answers that could not be brought back, since their lines have changed: %(count)s.")
        messages.warning(request, text % {"count": intcomma(lost)})
    return redirect(sheet)
