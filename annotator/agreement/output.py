"""Write a report as rows for a spreadsheet, as JSON and as text."""

from collections.abc import Callable, Iterator
from typing import Any

from annotator.agreement.answers import Key
from annotator.agreement.figure import MEASURES, Figure
from annotator.agreement.report import Agreement, Report

_SIZES = ("poems", "stanzas", "line_pairs", "disputed")


def _sizes(agreement: Agreement) -> dict[str, int]:
    return {size: getattr(agreement, size) for size in _SIZES}


def rows(report: Report, *, name: Callable[[Key], str] = str) -> Iterator[list[str | int | float]]:
    """Yield a header, then a row for each figure, pooled ones first. An undefined number is "", with its reason."""
    yield ["scope", "annotator1", "annotator2", *_SIZES, "measure", "value", "low", "high", "reason", "note"]
    for agreement in (report.pooled, *report.pairs):
        who = ["pooled", "", ""] if agreement is report.pooled else ["pair", *map(name, agreement.annotators)]
        for measure, figure in agreement.figures.items():
            numbers = ("" if number is None else number for number in (figure.value, figure.low, figure.high))
            reason = str(figure.reason or figure.interval_reason or "")
            yield [*who, *_sizes(agreement).values(), measure, *numbers, reason, figure.note]


def to_json(report: Report, *, name: Callable[[Key], str] = str) -> dict[str, Any]:
    """Return the report as JSON data. An undefined figure is None, and `reasons` says why."""
    return {"pairs": [_json(pair, name) for pair in report.pairs], "pooled": _json(report.pooled, name)}


def _json(agreement: Agreement, name: Callable[[Key], str]) -> dict[str, Any]:
    figures = agreement.figures.items()
    return {
        "annotators": [name(annotator) for annotator in agreement.annotators],
        **_sizes(agreement),
        **{measure: figure.value for measure, figure in figures},
        "intervals": {measure: None if f.low is None else [f.low, f.high] for measure, f in figures},
        "reasons": {
            measure: {"code": str(f.reason or f.interval_reason), "message": f.note} for measure, f in figures if f.note
        },
    }


def text(report: Report) -> Iterator[str]:
    """Yield a table for each two annotators, after the pooled one if there are more than two."""
    blocks = [(" and ".join(map(str, pair.annotators)), pair) for pair in report.pairs]
    if len(report.annotators) > 2:
        blocks.insert(0, (f"All {len(report.annotators)} annotators, pooled", report.pooled))
    for number, (heading, agreement) in enumerate(blocks):
        sizes = ", ".join(f"{size.replace('_', ' ')}: {count:,}" for size, count in _sizes(agreement).items())
        yield ("\n" if number else "") + f"{heading}\n  {sizes.capitalize()}\n"
        if agreement["exact"].value is None:
            yield f"  {agreement['exact'].note}\n"
            continue
        yield f"  {'':<32} {'Value':>6}  95% interval\n"
        for measure, figure in agreement.figures.items():
            yield f"  {MEASURES[measure]:<32} {_text(figure)}".rstrip() + "\n"


def _text(figure: Figure) -> str:
    value = "n/a" if figure.value is None else f"{figure.value:.3f}"
    return f"{value:>6}  " + (figure.note if figure.low is None else f"{figure.low:.3f} to {figure.high:.3f}")
