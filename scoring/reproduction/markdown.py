"""Figures and tables as Markdown."""

import re
from collections.abc import Iterable, Sequence

from scoring.srn.metrics import Estimate


def table(headings: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    lines = [headings, ["---"] * len(headings), *rows]
    return "\n".join(f"| {' | '.join(cells)} |" for cells in lines)


def share(value: float | None, digits: int = 3) -> str:
    return "" if value is None else f"{value:.{digits}f}".removeprefix("0")


def interval(figure: Estimate) -> str:
    return f"{share(figure.value)} ({share(figure.low)}–{share(figure.high)})"


def count(value: float | None) -> str:
    return "" if value is None else f"{round(value, 1):,g}" if value < 100_000 else f"{value:,}"


def points(difference: float) -> str:
    return f"{100 * difference:+.1f}".replace("-", "−")


def text(words: str) -> str:
    """Escape a corpus's words, so that Markdown shows them as they are."""
    return re.sub(r"([\\`*_|<>\[\]&~])", r"\\\1", " ".join(words.split()))
