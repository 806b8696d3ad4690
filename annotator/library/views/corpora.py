"""Pages that create, show, rename, delete and purge a corpus, and list its source files."""

from pathlib import PurePosixPath

from django.contrib import messages
from django.db.models import Count, QuerySet
from django.http import FileResponse, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from annotator import annotations
from annotator.importing.forms import TermsForm
from annotator.library import corpus_statistics, deletion, poem_search, purging, sample_form
from annotator.library.forms import CorpusForm
from annotator.web import confirming
from annotator.web.access import Request, corpus_view, curator_only
from annotator.web.parameters import form_data, paginate
from corpora import store
from corpora.models import Corpus, Job, Source
from corpora.verse import InputError


@curator_only
def new_corpus(request: Request) -> HttpResponse:
    form = CorpusForm(form_data(request))
    if form.is_valid():
        corpus, _is_new = Corpus.objects.get_or_create(name=form.cleaned_data["name"], defaults=form.cleaned_data)
        return redirect("upload", corpus.pk)
    return render(request, "library/new.html", {"form": form})


def _sources(corpus: Corpus) -> QuerySet[Source]:
    return corpus.sources.filter(ready=True).defer("options").order_by("pk")


@corpus_view
def overview(request: Request, corpus: Corpus) -> HttpResponse:
    found = corpus_statistics.compute(corpus)
    page = paginate(request, _sources(corpus), 25)
    counts = dict(corpus.poems.filter(source__in=list(page)).values_list("source").annotate(n=Count("*")).order_by())
    context = {
        "corpus": corpus,
        "figures": found,
        "noted": [(state, poem_search.STATES[state], poems) for state, poems in found.noted.items() if poems],
        "page": page,
        "sources": [(source, counts.get(source.pk, 0)) for source in page],
        "uploads": corpus.uploads.filter(reports__isnull=True).select_related("job").order_by("pk"),
        "reports": corpus.uploads.filter(reports__isnull=False).only("touched_at", "corpus").order_by("-pk")[:5],
        "samples": corpus.samples.order_by("pk"),
        "sample_query": sample_form.query_of(corpus.sample_rules),
        "has_campaign": corpus.campaigns.without_tenths().exists(),
        "has_answers": bool(found.table.labelled_stanzas)
        or corpus.campaigns.filter(annotations__isnull=False).exists(),
        "is_filling": corpus.jobs.filter(kind="copy_sample", state__in=Job.OPEN).exists(),
    }
    return render(request, "library/overview.html", context)


@corpus_view
def rename(request: Request, corpus: Corpus) -> HttpResponse:
    form = CorpusForm(form_data(request), corpus=corpus)
    if form.is_valid():
        Corpus.objects.filter(pk=corpus.pk).update(**form.cleaned_data)
        return redirect(corpus)
    return render(request, "library/rename.html", {"corpus": corpus, "form": form})


@corpus_view
def delete(request: Request, corpus: Corpus) -> HttpResponse:
    if request.method == "POST":
        deletion.delete_corpus(corpus)
        messages.success(request, _("“%s” is deleted. You can bring it back here.") % corpus.name)
        return redirect("deleted_corpora")
    return render(request, "library/delete.html", {"corpus": corpus, **_counts(corpus)})


def _counts(corpus: Corpus) -> dict[str, int]:
    answers = annotations.counting().filter(campaign__corpus=corpus).count()
    return {"poems": corpus.poems.count(), "campaigns": corpus.campaigns.count(), "answers": answers}


@curator_only
def deleted(request: Request) -> HttpResponse:
    found = Corpus.with_deleted.exclude(deleted_at=None).order_by("-deleted_at")
    purges = {job.corpus_id: job for job in purging.purge_jobs()}
    rows = [(corpus, purges.get(corpus.pk)) for corpus in found]
    is_purging = any(job.is_open for job in purges.values())
    return render(request, "library/deleted.html", {"rows": rows, "is_purging": is_purging})


@curator_only
def purge(request: Request, corpus_id: int) -> HttpResponse:
    corpus = get_object_or_404(Corpus.with_deleted.exclude(deleted_at=None), pk=corpus_id)
    form = confirming.TypedNameForm(form_data(request), corpus.name)
    if form.is_valid():
        purging.start(corpus, by=request.user)
        messages.success(request, _("“%s” is being purged. It leaves this list once nothing is left.") % corpus.name)
        return redirect("deleted_corpora")
    context = {
        "deleted": corpus,
        "form": form,
        "releases": corpus.releases.count(),
        "samples": Corpus.with_deleted.filter(sample_of=corpus).order_by("name"),
        "backups": confirming.automatic_backups(),
    }
    return render(request, "library/purge.html", context | _counts(corpus))


@require_POST
@curator_only
def restore(request: Request, corpus_id: int) -> HttpResponse:
    corpus = get_object_or_404(Corpus.with_deleted, pk=corpus_id)
    deletion.restore_corpus(corpus)
    messages.success(request, _("“%s” is back.") % corpus.name)
    return redirect(corpus)


@corpus_view
def source(request: Request, corpus: Corpus, source_id: int) -> HttpResponse:
    found = get_object_or_404(_sources(corpus), pk=source_id)
    form = TermsForm(form_data(request), initial=vars(found))
    if form.is_valid():
        Source.objects.filter(pk=found.pk).update(**form.cleaned_data)
        return redirect(corpus)
    context = {"source": found, "files_in_import": _sources(corpus).filter(import_mark=found.import_mark).count()}
    return render(request, "library/source.html", {"corpus": corpus, "form": form, **context})


@corpus_view
def download_source(request: Request, corpus: Corpus, source_id: int) -> FileResponse:
    found = get_object_or_404(_sources(corpus), pk=source_id)
    if not (path := store.path(found.sha256)).is_file():
        raise InputError(_("The stored copy of %s is missing. Restore it from a backup.") % found.name)
    name = PurePosixPath(found.name).name
    return FileResponse(path.open("rb"), as_attachment=True, filename=name, content_type="application/octet-stream")
