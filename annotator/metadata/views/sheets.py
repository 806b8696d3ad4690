"""Pages that offer the present values as a spreadsheet, take one, and show how its rows match."""

from typing import Any

from django.http import HttpResponse, StreamingHttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _

from annotator.metadata import filters, previews
from annotator.metadata.sheets import download, staging
from annotator.metadata.sheets.columns import ColumnsForm
from annotator.metadata.sheets.filling import Filling
from annotator.metadata.sheets.finding import Finder
from annotator.metadata.sheets.matching import MOST_SHOWN
from annotator.metadata.views.changes import propose
from annotator.web import downloads
from annotator.web.access import Request, corpus_view
from annotator.web.parameters import whole_number
from corpora.formats import SourceFile, limits
from corpora.models import Corpus
from corpora.verse import InputError


@corpus_view
def upload(request: Request, corpus: Corpus) -> HttpResponse:
    error = ""
    if request.method == "POST":
        try:
            return redirect("match_sheet", corpus.pk, staging.stage(corpus, _received_file(request)))
        except InputError as cause:
            error = str(cause)
    return render(request, "metadata/upload.html", {"corpus": corpus, "error": error})


def _received_file(request: Request) -> SourceFile:
    if not (file := request.FILES.get("file")):
        raise InputError(_("Choose a spreadsheet first."))
    if (file.size or 0) > limits.PARSED_BYTES:
        raise InputError(_("A spreadsheet may have up to %d MB.") % (limits.PARSED_BYTES // limits.MB))
    return SourceFile(file.name or "", file.read())


@corpus_view
def download_sheet(request: Request, corpus: Corpus) -> StreamingHttpResponse:
    if "authors" in request.GET:
        return downloads.table_attachment(request, f"{corpus.name} authors", list(download.author_rows(corpus)))
    return downloads.table_attachment(request, f"{corpus.name} poems", list(download.poem_rows(corpus)))


@corpus_view
def match(request: Request, corpus: Corpus, sheet_key: str) -> HttpResponse:
    data = request.POST if request.method == "POST" else request.GET
    tables = staging.load(corpus, sheet_key)
    number = min(whole_number(data.get("sheet", "")) or 0, len(tables) - 1)
    table, finder = tables[number], Finder(corpus)
    form = ColumnsForm(data, table, finder, filters.fields_of(corpus))
    context: dict[str, Any] = {"corpus": corpus, "tables": tables, "number": number, "table": table, "form": form}
    if form.is_valid():
        given = form.cleaned_data
        filling = Filling(
            corpus, table, finder, by=given["by"], roles=form.roles(), only_gaps=given["only_gaps"], choices=data.dict()
        )
        if request.method == "POST":
            return propose(request, filling.draft, back=reverse("fields", args=[corpus.pk]))
        context |= {"report": filling.report, "totals": previews.totals(filling.draft.steps())}
        context["most_shown"] = MOST_SHOWN
    return render(request, "metadata/match.html", context)
