"""Pages that show a change before it is saved, undo it, and list the changes so far."""

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.html import format_html
from django.utils.translation import gettext as _
from django_htmx.http import HttpResponseClientRefresh

from annotator.metadata import changes, previews
from annotator.metadata.drafts import Draft
from annotator.models.metadata import DetailsChange
from annotator.web.access import Request, corpus_view
from annotator.web.parameters import paginate
from corpora import jobs
from corpora.models import Corpus


def propose(request: Request, draft: Draft, *, back: str, at_once: bool = False) -> HttpResponse:
    """Lead to the page that shows the change. With `at_once`, save it instead unless it reaches several poems."""
    found = draft.store(by=request.user, back=back)
    if found.is_empty:
        found.delete()
        messages.info(request, _("Nothing was changed."))
        return redirect(back)
    if not at_once or found.poem_count > 1:
        return redirect(found)
    changes.save(found, by=request.user)
    return _after_saving(request, found)


def _after_saving(request: Request, found: DetailsChange) -> HttpResponse:
    if found.state != DetailsChange.State.SAVED or found.skipped or not found.back:
        return redirect(found)
    link = format_html('{} <a href="{}">{}</a>', _("Saved."), found.get_absolute_url(), _("See or undo the change"))
    messages.success(request, link)
    return redirect(found.back)


@corpus_view
def change(request: Request, corpus: Corpus, change_id: int) -> HttpResponse:
    found = get_object_or_404(corpus.details_changes.select_related("job").defer("steps"), pk=change_id)
    is_draft = found.state == DetailsChange.State.DRAFT
    if request.method == "POST":
        if request.POST.get("action") == "save":
            changes.save(found, by=request.user)
        elif request.POST.get("action") == "undo":
            changes.undo(found, by=request.user)
        return _after_saving(request, found) if is_draft else redirect(found)
    if found.is_busy:
        context = {"corpus": corpus, "change": found, "no_worker": jobs.DEFAULT_QUEUE in jobs.idle_queues()}
        return render(request, "metadata/busy.html", context)
    if request.htmx:
        return HttpResponseClientRefresh()
    page = paginate(request, previews.losses_first(found.steps), 50)
    return render(
        request,
        "metadata/change.html",
        {
            "corpus": corpus,
            "change": found,
            "definitions": previews.definitions(found),
            "totals": previews.totals(found.steps),
            "page": page,
            "rows": previews.rows(list(page)),
            "misfits": [(name, list(texts.items())) for name, texts in previews.misfits(found).items()]
            if is_draft
            else [],
            "look_alikes": previews.look_alikes(found) if is_draft else [],
            "conflicts": list(previews.conflicts(found).items()) if is_draft else [],
        },
    )


@corpus_view
def history(request: Request, corpus: Corpus) -> HttpResponse:
    found = corpus.details_changes.exclude(state=DetailsChange.State.DRAFT).select_related("by", "job").defer("steps")
    page = paginate(request, found.order_by("-created_at"), 25)
    return render(request, "metadata/history.html", {"corpus": corpus, "page": page})
