"""Show a poem's heat map: as a part of the poem's page, as a page of its own, and as a file."""

from typing import Any

from django.http import HttpResponseBase
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _

from annotator.counts import freshness
from annotator.explore import downloads, heat_map, pair_scores, svg
from annotator.web import streams
from annotator.web.access import Request, poem_view
from corpora import texts
from corpora.models import Poem
from corpora.verse import InputError


@poem_view
def show(request: Request, poem: Poem) -> HttpResponseBase:
    """Show or download the heat map. A POST starts a job again that has stopped."""
    context: dict[str, Any] = {"corpus": poem.corpus, "poem": poem}
    try:
        context |= _heat_map_or_job(request, poem)
    except InputError as error:
        context["fault"] = error
    if request.method == "POST":
        return redirect("heat_map", poem.pk)
    if "to" in request.GET:
        return _download(request, context.get("heat"))
    return render(request, "explore/_heat_map.html" if request.htmx else "explore/heat_map.html", context)


def _heat_map_or_job(request: Request, poem: Poem) -> dict[str, Any]:
    if poem.line_count < 2:
        return {}
    if heat := heat_map.load(texts.load([poem])[0], request.GET.get("part"), unit_id=request.GET.get("unit")):
        return {"heat": heat}
    again = request.method == "POST"
    return {"job": freshness.request_job(pair_scores.JOB, poem.corpus, again=again, poem=poem.pk)}


def _download(request: Request, heat: heat_map.HeatMap | None) -> HttpResponseBase:
    if not heat:
        raise InputError(_("There are no figures to download. Open the chart’s page to see why."))
    lines = f"{heat.lines[0].number}-{heat.lines[-1].number}"
    name = f"{streams.safe_name(str(heat.poem), 'poem')}-model-scores-{lines}"
    return downloads.respond(
        request, name, lambda: svg.document(heat.draw(linked=False), heat.title, heat.caption, heat.notes), heat.table()
    )
