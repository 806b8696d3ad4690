"""The Explore pages of a corpus. With `to=svg`, `pdf`, `csv` or `xlsx`, a chart's page gives it as a file."""

from dataclasses import replace

from django.contrib.humanize.templatetags.humanize import intcomma
from django.http import HttpResponseBase
from django.shortcuts import render
from django.utils.translation import gettext as _

from annotator.counts import measures
from annotator.counts.categories import COUNTED, SCORED, Band
from annotator.counts.listing import Listing
from annotator.counts.words import WordsLike
from annotator.explore import (
    corpus_charts,
    dictionary,
    downloads,
    drawing,
    forms,
    neighbours,
    neighbours_drawing,
    passages,
    svg,
)
from annotator.explore.chart import Chart, Layout
from annotator.explore.selection import Selection
from annotator.explore.subset import Subset
from annotator.explore.views.opening import Context, explore_view, without_figures
from annotator.web import streams
from annotator.web.access import Request
from annotator.web.parameters import paginate

_ROWS_A_PAGE = 50
ENTRIES_A_PAGE = 20
_WORDS_A_PAGE = 120


def chart_response(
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
            return without_figures(request, context)
        name = f"{streams.safe_name(subset.corpus.name)}-{streams.safe_name(chart.title, 'chart')}-{subset.source}"
        return downloads.respond(
            request, name, lambda: downloads.chart_svg(subset, shown, extent), downloads.chart_records(subset, chart)
        )
    widths = {"wide": drawing.WIDE, "narrow": drawing.NARROW} if chart.total else {}
    drawings = [svg.inline(drawing.draw(shown, width), chart.title, kind) for kind, width in widths.items()]
    unfiltered = request.GET.copy()
    for name in (*context["field_form"].fields, "first_year", "last_year", "form"):
        unfiltered.pop(name, None)
    context["unfiltered"] = unfiltered
    more = {"chart": shown, "drawings": drawings, "page": page, "has_table": chart.layout != Layout.RANKING}
    return render(request, template, context | more)


@explore_view(forms.SchemesForm)
def schemes(request: Request, subset: Subset, context: Context) -> HttpResponseBase:
    return chart_response(request, subset, context, corpus_charts.schemes(subset, context["asked"]["scheme"]))


@explore_view(forms.ExploreForm)
def ranking(request: Request, subset: Subset, context: Context) -> HttpResponseBase:
    return chart_response(request, subset, context, corpus_charts.ranking(subset))


@explore_view(forms.ChartForm)
def unrhymed(request: Request, subset: Subset, context: Context) -> HttpResponseBase:
    return chart_response(request, subset, context, corpus_charts.unrhymed(subset))


@explore_view(forms.ChartForm)
def confidence(request: Request, subset: Subset, context: Context) -> HttpResponseBase:
    return chart_response(request, subset, context, corpus_charts.confidence(subset), "explore/confidence.html")


@explore_view(forms.DictionaryForm)
def words(request: Request, subset: Subset, context: Context) -> HttpResponseBase:
    typed = context["asked"]["word"]
    if word := dictionary.look_up(subset, typed):
        chart = dictionary.partner_chart(subset, word)
        examples = dictionary.examples(subset, word, chart, list(paginate(request, chart.rows, ENTRIES_A_PAGE)))
        context |= {"entry": word, "partners": examples}
        if "to" not in request.GET:
            near = neighbours.find(subset, word, chart.rows)
            context |= {"neighbours": near, "neighbour_drawings": neighbours_drawing.drawings(near)}
        return chart_response(request, subset, context, chart, "explore/entry.html", ENTRIES_A_PAGE)
    if "to" in request.GET:
        return without_figures(request, context)
    subset = replace(subset, selection=Selection())  # the list of words is the whole corpus's
    page = paginate(request, WordsLike(subset.figures.counting, typed), _WORDS_A_PAGE)
    context |= {"subset": subset, "notes": dictionary.notes(subset)}
    context |= {"page": page, "words": list(page)}
    return render(request, "explore/words.html", context)


@explore_view(forms.StanzasForm)
def stanzas(request: Request, subset: Subset, context: Context) -> HttpResponseBase:
    """List the stanzas of a kind, or without one all that charts count. `but` leaves out those of some schemes."""
    asked = context["asked"]
    kinds = COUNTED if asked["kind"] is None else [asked["kind"]]

    def is_wanted(value: str) -> bool:
        kind, letters = measures.kind_and_scheme(value)
        return kind in kinds and asked["scheme"] in ("", letters) and letters not in filter(None, asked["but"])

    page = paginate(request, subset.listing(measures.STANZA, is_wanted), ENTRIES_A_PAGE)
    return render(request, "explore/stanzas.html", context | {"page": page, "entries": passages.entries(page)})


@explore_view(forms.PairsForm)
def pairs(request: Request, subset: Subset, context: Context) -> HttpResponseBase:
    """List the pairs of a word, or those of a band, or else all that have a score."""
    asked = context["asked"]
    names = [dictionary.look_up(subset, asked[name]) for name in ("word", "partner") if asked[name]]
    known = [word for word in names if word]
    found: Listing | list[measures.Place]
    if known != names or (not names and asked["band"] is Band.FAR_APART):
        found = []
    elif known:
        found = dictionary.pairs(subset, known[0], *(word.folded for word in known[1:]))
    else:
        bands = SCORED if asked["band"] is None else [asked["band"]]
        found = subset.listing(measures.BAND, lambda band: int(band) in bands)
    page = paginate(request, found, ENTRIES_A_PAGE)
    context |= {"page": page, "entries": passages.entries(page), "names": known}
    return render(request, "explore/pairs.html", context)
