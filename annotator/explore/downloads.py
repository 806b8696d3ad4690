"""Write charts as SVG, PDF, CSV and XLSX files that say where their figures come from."""

from collections.abc import Callable, Iterable, Iterator, Mapping

from django.contrib.humanize.templatetags.humanize import intcomma
from django.http import Http404, HttpRequest, HttpResponseBase
from django.utils.translation import gettext as _

from annotator.explore import drawing, svg
from annotator.explore.chart import Chart, Layout
from annotator.explore.subset import Subset
from annotator.web.downloads import attachment, csv_attachment, xlsx_attachment


def chart_svg(subset: Subset, chart: Chart, extent: str) -> str:
    """Return the chart as an SVG file. `extent` says which of its rows these are."""
    omitted = "; ".join(f"{item.label} ({intcomma(item.number)})" for item in chart.left_out)
    account = " ".join(filter(None, [chart.basis, omitted and _("Left out: %s.") % omitted, *chart.notes, extent]))
    drawn = drawing.draw(chart, linked=False)
    return svg.document(drawn, chart.title, subset.caption, [chart.about, account, chart.footnote])


def chart_records(subset: Subset, chart: Chart) -> Iterator[dict[str, object]]:
    facts = subset.facts(scored=chart.in_pairs and chart.layout != Layout.RANKING)
    if field := subset.selection.field:
        facts["field"] = field.name
    total = "pairs_counted" if chart.in_pairs else "stanzas_counted"
    codes = [column.code for column in chart.columns]
    for row in chart.rows:
        counts = dict(zip(codes, row.counts, strict=True))
        shares = {f"share_{code}": n / row.total if row.total else None for code, n in counts.items()}
        yield {chart.row_code: row.label, total: row.total, **counts, **shares, **row.facts, **facts}


def respond(
    request: HttpRequest, name: str, picture: Callable[[], str], records: Iterable[Mapping[str, object]]
) -> HttpResponseBase:
    """Return the picture for `?to=svg` or `pdf`, or the records for `?to=csv` or `xlsx`, as a download."""
    if request.GET["to"] == "svg":
        return attachment(f"{name}.svg", [picture().encode()])
    if request.GET["to"] == "pdf":
        from annotator.explore import pdf

        return attachment(f"{name}.pdf", [pdf.from_svg(picture())])
    if request.GET["to"] == "csv":
        semicolons = "semicolons" in request.GET
        return csv_attachment(
            name, _with_decimal_mark(_rows(records), "," if semicolons else "."), semicolons=semicolons
        )
    if request.GET["to"] == "xlsx":
        return xlsx_attachment(name, _rows(records))
    raise Http404


def _rows(records: Iterable[Mapping[str, object]]) -> Iterator[list[object]]:
    for number, record in enumerate(records):
        if not number:
            yield list(record)
        yield list(record.values())


def _with_decimal_mark(rows: Iterable[list[object]], mark: str) -> Iterator[list[object]]:
    """Write fractions with this mark: an Excel that splits at semicolons takes 0.125 for 125."""
    for row in rows:
        yield [f"{value:.6f}".replace(".", mark) if isinstance(value, float) else value for value in row]
