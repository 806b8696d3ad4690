"""Open a corpus's figures for a page, or show why there are none."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.http import Http404, HttpResponse, HttpResponseBase
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.http import urlencode
from django.utils.translation import gettext as _
from django_htmx.http import HttpResponseClientRefresh

from annotator.counts import freshness, measures, reading
from annotator.counts.categories import Source
from annotator.explore import forms
from annotator.explore.selection import NO_GROUPS
from annotator.explore.subset import Subset
from annotator.metadata import breakdown
from annotator.models import Basis
from annotator.web.access import Request, View, corpus_view
from annotator.web.parameters import next_path
from corpora.models import Corpus, Job
from corpora.verse import InputError

Context = dict[str, Any]
_Page = Callable[[Request, Subset, Context], HttpResponseBase]


def explore_view(form_class: type[forms.ExploreForm]) -> Callable[[_Page], View]:
    """Decorate a view that needs figures. It gets the subset, and a context with the form's values as `asked`.

    The view sees the database at one moment, and must not write to it.
    """

    def decorate(view: _Page) -> View:
        @corpus_view
        @wraps(view)
        def guarded(request: Request, corpus: Corpus) -> HttpResponseBase:
            query = request.GET.copy()
            of_gold = reading.gold_sources(corpus)
            query["source"] = query.get("source") or (Source.GOLD if Source.GOLD in of_gold else Source.SUGGESTIONS)
            form = form_class(corpus, query)
            has_unread = Source.WITH_UNREAD in of_gold
            if not has_unread and query["source"] != Source.WITH_UNREAD:
                form.drop_source(Source.WITH_UNREAD)
            has_gold = Source.GOLD in of_gold or (has_unread and query["source"] == Source.WITH_UNREAD)
            context = {"corpus": corpus, "form": form, "has_gold": has_gold, "has_unread": has_unread}
            return _call_with_figures(request, corpus, context, view)

        return guarded

    return decorate


def _call_with_figures(request: Request, corpus: Corpus, context: Context, view: _Page) -> HttpResponseBase:
    form = context["form"]
    form.is_valid()
    if "source" in form.errors:
        raise Http404
    source = Source(form.cleaned_data["source"])
    shared = {name: form.cleaned_data.get(name) for name in ("source", "author", "language", "by", "years")}
    if shared["by"] in ("language", NO_GROUPS):
        del shared["by"]  # Only Compare has these.
    shared |= breakdown.parameters(form.field_form.conditions())
    context["shared"] = urlencode({name: value for name, value in shared.items() if value}, doseq=True)
    context |= {"source": source, "field_form": form.field_form}
    context["has_poems"] = corpus.poems.exists()
    if not context["has_poems"] or (source != Source.SUGGESTIONS and not context["has_gold"]):
        return without_figures(request, context)
    with reading.opened(corpus, source) as figures:
        if not figures or not figures.is_current:
            context |= {"is_counting": True, "stopped": _stopped_job(corpus, source)}
        form.offer(figures and figures.poems)
        if not figures or form.errors or form.field_form.errors:
            return without_figures(request, context)
        subset = Subset(corpus, source, form.selection(), figures)
        # The template calls it if it shows them.
        context["bases"] = lambda: _bases(subset)
        return view(request, subset, context | {"subset": subset, "asked": form.cleaned_data})


def without_figures(request: Request, context: Context) -> HttpResponse:
    if "to" in request.GET:
        raise InputError(_("There are no figures to download. Open the chart’s page to see why."))
    return render(request, "explore/empty.html", context)


def _stopped_job(corpus: Corpus, source: Source) -> Job | None:
    last = freshness.last_job(freshness.JOB, corpus, source=source.value)
    return last if last and last.state in (Job.State.FAILED, Job.State.CANCELLED) else None


def _bases(subset: Subset) -> list[tuple[str, int]]:
    counted = subset.figures.totals(measures.BASIS)
    return [(str(basis.label), counted[basis]) for basis in Basis if basis in counted]


@corpus_view
def counting(request: Request, corpus: Corpus) -> HttpResponse:
    """Tell a waiting page whether its figures are ready. A POST starts a job again that has stopped."""
    if (source := request.GET.get("source")) not in Source.values:
        raise Http404
    if request.method == "POST":
        freshness.request(corpus, source, again=True)
        return redirect(next_path(request, reverse("explore", args=[corpus.pk])))
    if corpus.jobs.filter(kind=freshness.JOB, arguments__source=source, state__in=Job.OPEN).exists():
        return HttpResponse(status=204)
    # Figures that someone is reading are not swapped under their eyes.
    return render(request, "explore/_ready.html") if "stale" in request.GET else HttpResponseClientRefresh()
