"""Build responses that a browser saves as a file."""

from collections.abc import Iterable
from pathlib import PurePosixPath

from django.http import HttpRequest, StreamingHttpResponse
from django.utils.http import content_disposition_header

from annotator.web import streams, workbooks

_TYPES = {
    ".csv": "text/csv; charset=utf-8",
    ".xml": "application/tei+xml",
    ".jsonl": "application/jsonl",
    ".pgold": "text/plain; charset=utf-8",
    ".graphml": "application/graphml+xml",
    ".tsv": "text/tab-separated-values; charset=utf-8",
    ".xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
    ".zip": "application/zip",
    ".pdf": "application/pdf",
    ".svg": "image/svg+xml",
}


def attachment(name: str, blocks: Iterable[bytes], *, size: int | None = None) -> StreamingHttpResponse:
    kind = _TYPES.get(PurePosixPath(name).suffix, "application/octet-stream")
    length = {} if size is None else {"Content-Length": str(size)}
    headers = {"Content-Disposition": content_disposition_header(True, name) or "", **length}
    return StreamingHttpResponse(blocks, content_type=kind, headers=headers)


def csv_attachment(name: str, rows: Iterable[Iterable[object]], *, semicolons: bool = False) -> StreamingHttpResponse:
    """Return the rows as the download `name`.csv, in a form that Excel reads right."""
    return attachment(f"{name}.csv", streams.encoded(streams.csv(rows, semicolons=semicolons), for_excel=True))


def table_attachment(
    request: HttpRequest, name: str, rows: Iterable[Iterable[object]], *, semicolons: bool = False
) -> StreamingHttpResponse:
    """Return the rows as an Excel workbook if the query asks for one, and as CSV otherwise."""
    return xlsx_attachment(name, rows) if wants_workbook(request) else csv_attachment(name, rows, semicolons=semicolons)


def wants_workbook(request: HttpRequest) -> bool:
    """Tell whether the query asks for Excel. `to=xlsx` is the form that Explore's released addresses have."""
    return "xlsx" in request.GET or request.GET.get("to") == "xlsx"


def xlsx_attachment(name: str, rows: Iterable[Iterable[object]]) -> StreamingHttpResponse:
    data = workbooks.write(rows)
    return attachment(f"{name}.xlsx", [data], size=len(data))
