"""Write charts as SVG, PDF, CSV and XLSX files that say where their figures come from."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from itertools import zip_longest

from django.contrib.humanize.templatetags.humanize import intcomma
from django.http import Http404, HttpRequest, HttpResponseBase
from django.utils.text import Truncator
from django.utils.translation import gettext as _

from annotator.explore import drawing, svg
from annotator.explore.chart import Chart, Row
from annotator.explore.subset import Subset
from annotator.web.downloads import attachment, csv_attachment, xlsx_attachment

_LONGEST_NAME = 100


def chart_svg(subset: Subset, chart: Chart, extent: str) -> str:
    """Return the chart as an SVG file. `extent` says which of its rows these are."""
    omitted = "; ".join(f"{item.label} ({intcomma(item.number)})" for item in chart.left_out)
    account = " ".join(filter(None, [chart.basis, omitted and _("Left out: %s.") % omitted, *chart.notes, extent]))
    drawn = drawing.draw(chart, drawing.PRINT, linked=False)
    in_full = "; ".join(Truncator(name).chars(_LONGEST_NAME) for name in drawing.shortened_names(chart))
    names = in_full and _("In full: %s.") % in_full
    below = [chart.finding, f"{chart.about} {chart.method}", account, chart.footnote, names]
    return svg.document(drawn, chart.title, subset.caption, below)


def chart_records(subset: Subset, chart: Chart) -> Iterator[dict[str, object]]:
    facts = subset.facts(scored=chart.uses_model)
    if field := subset.selection.field:
        facts["field"] = field.name
    caution = {"caution": chart.caution} if chart.caution else {}
    record: dict[str, object] = {}
    for row in chart.rows:
        # New columns go last, since scripts may read the others by their place.
        new = dict(row.last_facts) | _intervals(chart, row) | caution
        yield (record := _counts(chart, row) | dict(row.facts) | facts | new)
    if chart.last_record:
        yield dict.fromkeys(record) | dict(chart.last_record) | facts | caution


def _counts(chart: Chart, row: Row) -> dict[str, object]:
    found = {column.code: number for column, number in zip(chart.columns, row.counts, strict=True)}
    counts = {chart.count_prefix + code: number for code, number in found.items()}
    shares = {f"share_{code}": number / row.total if row.total else None for code, number in found.items()}
    return {chart.row_code: row.label, f"{chart.counted.code}_counted": row.total, **counts, **shares}


def _intervals(chart: Chart, row: Row) -> dict[str, object]:
    found: dict[str, object] = {}
    for column, interval in zip_longest(chart.columns, row.intervals):
        found[f"low_{column.code}"], found[f"high_{column.code}"] = interval or (None, None)
    authors, poems, largest, _name = row.resampled or (None,) * 4
    return found | {"resampled_authors": authors, "resampled_poems": poems, "largest_part": largest}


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
        rows = _with_fractions(_rows(records), _WithComma if semicolons else _WithPoint)
        return csv_attachment(name, rows, semicolons=semicolons)
    if request.GET["to"] == "xlsx":
        return xlsx_attachment(name, _rows(records))
    raise Http404


def _rows(records: Iterable[Mapping[str, object]]) -> Iterator[list[object]]:
    for number, record in enumerate(records):
        if not number:
            yield list(record)
        yield list(record.values())


class _WithPoint(float):
    """A fraction as CSV has it. It stays a number, since text that begins with a minus would get an apostrophe."""

    def __str__(self) -> str:
        return f"{self:.6f}"


class _WithComma(_WithPoint):
    """For an Excel that splits at semicolons, and takes 0.125 for 125."""

    def __str__(self) -> str:
        return super().__str__().replace(".", ",")


def _with_fractions(rows: Iterable[list[object]], kind: type[float]) -> Iterator[list[object]]:
    for row in rows:
        yield [kind(value) if isinstance(value, float) else value for value in row]
