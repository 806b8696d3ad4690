"""The Gold page, releases, and their downloads."""

from django.http import Http404, HttpResponse, StreamingHttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse

from annotator.models import Basis
from annotator.releases import answers, archive, exports, making, progress, tei_sources
from annotator.releases.forms import NO_SUCH_GOLD, CreditForm, DownloadForm, ReleaseForm, carried_over, download_forms
from annotator.web import streams
from annotator.web.access import Request, corpus_view
from annotator.web.downloads import attachment, table_attachment, xlsx_attachment
from corpora.models import Corpus, Job
from corpora.verse import InputError

_TABLES = ("answers.csv", "disagreements.csv", "changes.csv")


@corpus_view
def gold(request: Request, corpus: Corpus) -> HttpResponse:
    return _gold_page(request, corpus, None)


def _gold_page(request: Request, corpus: Corpus, form: ReleaseForm | None) -> HttpResponse:
    # Asked first, so that a release which is finished meanwhile is either listed or waited for.
    is_being_made = corpus.jobs.filter(kind=making.JOB, state__in=Job.OPEN).exists()
    releases = list(corpus.releases.defer("files").order_by("-number"))
    context = {
        "corpus": corpus,
        "progress": progress.count(corpus),
        "releases": releases,
        "making": is_being_made,
        "has_tei_files": tei_sources.with_gold(corpus, unread=True).exists(),
        "has_campaign": corpus.campaigns.without_tenths().exists(),
        "download_forms": download_forms(has_unread=exports.has_unread(corpus)),
        "release_form": form or ReleaseForm(initial=carried_over(corpus), corpus=corpus),
    }
    return render(request, "releases/gold.html", context)


@corpus_view
def new_release(request: Request, corpus: Corpus) -> HttpResponse:
    if request.method != "POST":  # a switch of language comes back here from a form with errors
        return redirect("gold", corpus.pk)
    form = ReleaseForm(request.POST, corpus=corpus)
    if not form.is_valid():
        return _gold_page(request, corpus, form)
    making.start(corpus, making.Details(**form.cleaned_data), by=request.user)
    return redirect(reverse("gold", args=[corpus.pk]) + "#made")


@corpus_view
def preview_credit(request: Request, corpus: Corpus) -> HttpResponse:
    """Show how the authors, licence and DOI that are being typed will be read. Nothing is stored."""
    return render(request, "releases/_credit.html", {"form": CreditForm(request.POST)})


def _options(request: Request) -> exports.Options:
    form = DownloadForm(request.GET)
    if not form.is_valid():
        field = next(field for field in form if field.errors)
        raise InputError(f"{field.label}: {field.errors[0]}")
    return form.options()


def _require_gold(gold_set: exports.GoldSet, options: exports.Options) -> None:
    if options.bases and not gold_set.has_gold(options.bases):
        raise InputError(str(NO_SUCH_GOLD))


def _export(request: Request, gold_set: exports.GoldSet, name: str) -> StreamingHttpResponse:
    """Send the gold in the format that the query's `to` names; by default, pairs."""
    to, options = request.GET.get("to", "pairs"), _options(request)
    if to not in exports.SUFFIXES:
        raise Http404
    _require_gold(gold_set, options)
    if to != "pairs":
        return attachment(name + exports.SUFFIXES[to], streams.encoded(exports.write(gold_set, to, options)))
    part = f"-training-{options.training.split}".rstrip("-") if options.training else ""
    rows = exports.pair_rows(gold_set, options)
    return table_attachment(request, f"{name}{part}-pairs", rows, semicolons=options.semicolons)


@corpus_view
def download_gold(request: Request, corpus: Corpus) -> StreamingHttpResponse:
    gold_set = exports.current(corpus, _options(request).bases)
    return _export(request, gold_set, f"{streams.safe_name(corpus.name)}-gold")


@corpus_view
def download_sources(request: Request, corpus: Corpus) -> StreamingHttpResponse:
    options = _options(request)
    _require_gold(exports.current(corpus, options.bases), options)
    files = tei_sources.current(corpus, options.bases, keep_source=options.keep_source_schemes)
    return attachment(f"{streams.safe_name(corpus.name)}-sources.zip", streams.zipped(files))


@corpus_view
def download_answers(request: Request, corpus: Corpus) -> StreamingHttpResponse:
    name = f"{streams.safe_name(corpus.name)}-answers"
    poems, field_names = answers.read(corpus), exports.field_names(corpus)
    if request.GET.get("to") == "zip":
        return attachment(f"{name}.zip", streams.zipped(answers.files(poems, field_names)))
    return table_attachment(request, name, answers.rows(poems, field_names), semicolons=_options(request).semicolons)


@corpus_view
def release(request: Request, corpus: Corpus, release_id: int) -> HttpResponse:
    found = get_object_or_404(corpus.releases, pk=release_id)
    # Unread gold is in a release only because it was asked for, so the release's own downloads have it too.
    unread = Basis.UNREAD in found.card["bases"]
    forms = download_forms(has_unread=unread, tick_unread=unread)
    context = {"corpus": corpus, "release": found, "card": found.card, "download_forms": forms}
    context["tables"] = [file["name"] for file in found.files if file["name"] in _TABLES]
    return render(request, "releases/release.html", context)


@corpus_view
def download_release(request: Request, corpus: Corpus, release_id: int) -> StreamingHttpResponse:
    """Send the release's ZIP, its `file`, or an export that is derived from its gold. `xlsx` converts a table."""
    found = get_object_or_404(corpus.releases, pk=release_id)
    name = f"{streams.safe_name(found.card['corpus'])}-release-{found.number}"
    if "to" in request.GET or ("file" not in request.GET and {"training", "xlsx"} & set(request.GET)):
        return _export(request, archive.gold_set(found), name)
    if "file" not in request.GET:
        return attachment(f"{name}.zip", archive.blocks(archive.checked_path(found)), size=found.size)
    file = next((file for file in found.files if file["name"] == request.GET["file"]), None)
    if not file:
        raise Http404
    path, name = archive.checked_path(found), f"{name}-{file['name'].replace('/', '-')}"
    if "xlsx" in request.GET and name.endswith(".csv"):
        return xlsx_attachment(name.removesuffix(".csv"), archive.table_rows(path, file["name"]))
    return attachment(name, archive.blocks(path, file["name"]), size=file["size"])
