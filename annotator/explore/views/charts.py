"""The Explore pages of a corpus. With `to=svg` or `to=csv`, a chart's page gives it as a file."""

from collections.abc import Callable
from dataclasses import replace
from functools import wraps
from typing import Any

from django.contrib.humanize.templatetags.humanize import intcomma
from django.http import Http404, HttpResponse, HttpResponseBase
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.http import urlencode
from django.utils.translation import gettext as _
from django_htmx.http import HttpResponseClientRefresh

from annotator.explore import (
    corpus_charts,
    dictionary,
    downloads,
    drawing,
    forms,
    freshness,
    index,
    listing,
    loading,
    own_fields,
    passages,
    svg,
)
from annotator.explore.categories import Source
from annotator.explore.chart import Chart, Layout
from annotator.explore.selection import Selection
from annotator.explore.subset import Subset
from annotator.metadata import breakdown
from annotator.models import Basis
from annotator.web import streams
from annotator.web.access import Request, View, corpus_view
from annotator.web.parameters import next_path, paginate
from corpora.models import Corpus, Job
from corpora.verse import InputError

_ROWS_A_PAGE = 50
_ENTRIES_A_PAGE = 20
_WORDS_A_PAGE = 120

Context = dict[str, Any]
_Page = Callable[[Request, Subset, Context], HttpResponseBase]


def _explore_view(form_class: type[forms.ExploreForm]) -> Callable[[_Page], View]:
    """Decorate a view that needs figures. It gets the subset, and a context with the form's values as `asked`."""

    def decorate(view: _Page) -> View:
        @corpus_view
        @wraps(view)
        def guarded(request: Request, corpus: Corpus) -> HttpResponseBase:
            query = request.GET.copy()
            of_gold = loading.gold_sources(corpus)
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
    shared |= breakdown.parameters(form.field_form.conditions())
    context["shared"] = urlencode({name: value for name, value in shared.items() if value}, doseq=True)
    context |= {"source": source, "field_form": form.field_form}
    context["has_poems"] = corpus.poems.exists()
    if not context["has_poems"] or (source != Source.SUGGESTIONS and not context["has_gold"]):
        return _without_figures(request, context)
    with index.open_index(corpus, source) as found:
        is_stale = found is None or found.about.stamp != freshness.stamp(corpus, source)
        if is_stale:
            context["job"] = freshness.request_job(freshness.INDEX_JOB, corpus, source=source.value)
        form.offer(found.buckets if found else [])
        if found is None or form.errors or form.field_form.errors:
            return _without_figures(request, context)
        selection = form.selection()
        own_fields.join(found, corpus, selection.conditions, selection.field)
        subset = Subset(corpus, source, selection, found, is_stale)
        return view(request, subset, context | {"subset": subset, "asked": form.cleaned_data, "bases": _bases(subset)})


def _without_figures(request: Request, context: Context) -> HttpResponse:
    if "to" in request.GET:
        raise InputError(_("There are no figures to download. Open the chart’s page to see why."))
    return render(request, "explore/empty.html", context)


def _bases(subset: Subset) -> list[tuple[str, int]]:
    counted = subset.index.about.bases
    return [(str(basis.label), counted[basis]) for basis in Basis if basis in counted]


@corpus_view
def counting(request: Request, corpus: Corpus) -> HttpResponse:
    """Tell a waiting page whether its figures are ready. A POST starts a job again that has stopped."""
    if (source := request.GET.get("source")) not in Source.values:
        raise Http404
    if request.method == "POST":
        freshness.request_job(freshness.INDEX_JOB, corpus, again=True, source=source)
        return redirect(next_path(request, reverse("explore", args=[corpus.pk])))
    if corpus.jobs.filter(kind=freshness.INDEX_JOB, arguments__source=source, state__in=Job.OPEN).exists():
        return HttpResponse(status=204)
    # Figures that someone is reading are not swapped under their eyes.
    return render(request, "explore/_ready.html") if "stale" in request.GET else HttpResponseClientRefresh()


def _chart_response(
    request: Request,
    subset: Subset,
    context: Context,
    chart: Chart,
    template: str = "explore/chart.html",
    rows_a_page: int = _ROWS_A_PAGE,
) -> HttpResponseBase:
    """Show or download a chart. The drawing has one page of its rows, and the CSV has them all."""
    page = paginate(request, chart.rows, rows_a_page)
    shown = replace(chart, rows=list(page))
    rows = {"first": page.start_index(), "last": page.end_index(), "all": intcomma(len(chart.rows))}
    extent = _("Rows %(first)d to %(last)d of %(all)s.") % rows if page.has_other_pages() else ""
    if "to" in request.GET:
        if not chart.total:
            return _without_figures(request, context)
        name = f"{streams.safe_name(subset.corpus.name)}-{streams.safe_name(chart.title, 'chart')}-{subset.source}"
        return downloads.respond(
            request, name, lambda: downloads.chart_svg(subset, shown, extent), downloads.chart_records(subset, chart)
        )
    widths = {"wide": drawing.WIDE, "narrow": drawing.NARROW} if chart.total else {}
    drawings = [svg.inline(drawing.draw(shown, width), chart.title, kind) for kind, width in widths.items()]
    unfiltered = request.GET.copy()
    for name in context["field_form"].fields:
        unfiltered.pop(name, None)
    context["unfiltered"] = unfiltered
    more = {"chart": shown, "drawings": drawings, "page": page, "has_table": chart.layout != Layout.RANKING}
    return render(request, template, context | more)


@_explore_view(forms.SchemesForm)
def schemes(request: Request, subset: Subset, context: Context) -> HttpResponseBase:
    return _chart_response(request, subset, context, corpus_charts.schemes(subset, context["asked"]["scheme"]))


@_explore_view(forms.ExploreForm)
def ranking(request: Request, subset: Subset, context: Context) -> HttpResponseBase:
    return _chart_response(request, subset, context, corpus_charts.ranking(subset))


@_explore_view(forms.ChartForm)
def unrhymed(request: Request, subset: Subset, context: Context) -> HttpResponseBase:
    return _chart_response(request, subset, context, corpus_charts.unrhymed(subset))


@_explore_view(forms.ChartForm)
def purity(request: Request, subset: Subset, context: Context) -> HttpResponseBase:
    return _chart_response(request, subset, context, corpus_charts.purity(subset), "explore/purity.html")


@_explore_view(forms.DictionaryForm)
def words(request: Request, subset: Subset, context: Context) -> HttpResponseBase:
    typed = context["asked"]["word"]
    if word := dictionary.look_up(subset.index, typed):
        chart = dictionary.partner_chart(subset, word)
        examples = dictionary.examples(subset, word, chart, paginate(request, chart.rows, _ENTRIES_A_PAGE))
        context |= {"entry": word, "partners": examples}
        return _chart_response(request, subset, context, chart, "explore/entry.html", _ENTRIES_A_PAGE)
    if "to" in request.GET:
        return _without_figures(request, context)
    subset = replace(subset, selection=Selection())  # the list of words is the whole corpus's
    page = paginate(request, dictionary.words_like(subset.index, typed), _WORDS_A_PAGE)
    context |= {"subset": subset, "notes": dictionary.notes(subset)}
    context |= {"page": page, "words": [dictionary.Word(*row) for row in page]}
    return render(request, "explore/words.html", context)


@_explore_view(forms.StanzasForm)
def stanzas(request: Request, subset: Subset, context: Context) -> HttpResponseBase:
    asked = {name: context["asked"][name] for name in ("kind", "scheme", "but")}
    page = paginate(request, listing.stanzas(subset, **asked), _ENTRIES_A_PAGE)
    context |= {"page": page, "entries": passages.stanza_entries(subset.index, page)}
    return render(request, "explore/stanzas.html", context)


@_explore_view(forms.PairsForm)
def pairs(request: Request, subset: Subset, context: Context) -> HttpResponseBase:
    asked = context["asked"]
    names = [dictionary.look_up(subset.index, asked[name]) for name in ("word", "partner") if asked[name]]
    known = [word for word in names if word]
    ids = [word.id for word in known]
    found = listing.pairs_with_word(subset, *ids) if ids else listing.pairs(subset, asked["band"])
    page = paginate(request, found if known == names else [], _ENTRIES_A_PAGE)
    context |= {"page": page, "entries": passages.pair_entries(subset.index, page), "names": known}
    return render(request, "explore/pairs.html", context)
