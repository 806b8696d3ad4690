"""Tags that show verse and rhyme schemes. Every template has them."""

from collections.abc import Collection, Sequence
from typing import Any

from django import template
from django.utils.html import format_html

from annotator.web import reader_messages
from corpora.models import StoredLine
from corpora.verse import Scheme, notation

register = template.Library()
register.filter("translated", reader_messages.translated)

_LANES = 5


@register.inclusion_tag("web/_verse.html")
def verse(
    lines: Sequence[StoredLine],
    scheme: Scheme | None = None,
    *,
    marked: Collection[int] = (),
    language: str = "",
    part: range | None = None,
    rhyming: Sequence[tuple[int, int] | None] = (),
) -> dict[str, Any]:
    """Show a unit's lines, each group with its letter, colour and arcs.

    `marked` indexes the lines to highlight. `part` keeps to some of the lines, which then have no arcs.
    `rhyming` says where each line's rhyming part starts and stops. Pages for answering and blind reading give none.
    """
    fitting = scheme if isinstance(scheme, Scheme) and len(scheme) == len(lines) else None
    tokens, joins = notation.letters(fitting) if fitting else ([""] * len(lines), [])
    colours = notation.colours(fitting) if fitting else [None] * len(lines)
    spans = rhyming or [None] * len(lines)
    rows = [
        {"line": line, "parts": _parts(line, span), "letter": token, "colour": colour, "marked": index in marked}
        for index, (line, token, colour, span) in enumerate(zip(lines, tokens, colours, spans, strict=True))
        if part is None or index in part
    ]
    arcs = _arcs(fitting, colours) if fitting and len(rows) == len(lines) else []
    return {"rows": rows, "arcs": arcs, "joins": ["~".join(join) for join in joins], "language": language}


def _parts(line: StoredLine, rhyming: tuple[int, int] | None) -> Sequence[str]:
    """Return what stands before the end word, the word and the rest, with the rhyming part marked in them."""
    parts = _around_end_word(line)
    if not rhyming:
        return parts
    found, offset = [], 0
    for text in parts:
        start, stop = (max(0, end - offset) for end in rhyming)
        inside = text[start:stop]
        found.append(format_html("{}<mark>{}</mark>{}", text[:start], inside, text[stop:]) if inside else text)
        offset += len(text)
    return found


def _around_end_word(line: StoredLine) -> tuple[str, str, str]:
    """Split a line into what stands before its end word, the word, and the rest. A corrected word may be absent."""
    if line["end_word"] and line["end_word"] in line["text"]:
        return line["text"].rpartition(line["end_word"])
    return line["text"], "", ""


def _arcs(scheme: Scheme, colours: Sequence[int | None]) -> list[dict[str, Any]]:
    """Return an arc from each line up to its last rhyme, or else assonance, outside the arcs that it passes."""
    last_rhyme: dict[int, int] = {}
    last_vowel: dict[int, int] = {}
    lane_ends, arcs = [0] * _LANES, []
    for index, (group, wide) in enumerate(zip(scheme.groups, scheme.wide_groups, strict=True)):
        if (start := last_rhyme.get(group, last_vowel.get(wide))) is not None:
            lane = next((n for n, end in enumerate(lane_ends) if end <= start), _LANES - 1)
            lane_ends[lane] = index
            arc = {"top": start + 2, "bottom": index + 2, "lane": lane, "colour": colours[index]}
            arcs.append(arc | {"assonance": group not in last_rhyme})
        last_rhyme[group] = last_vowel[wide] = index
    return arcs


@register.filter
def letters(scheme: Scheme | None) -> str:
    return notation.write(scheme) if scheme else ""
