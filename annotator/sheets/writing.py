"""Writes the workbook for a co-author: a row for each stanza or poem, and a second sheet that says what to do."""

import io
import math
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Any

from django.contrib.humanize.templatetags.humanize import intcomma
from django.utils.translation import gettext as _
from xlsxwriter import Workbook

from annotator.models import Basis
from annotator.sheets import poems, row_ids
from annotator.sheets.poems import GoldPoem
from corpora.models import POEM_ORDER, Corpus, Scope, Unit
from corpora.verse import InputError, Scheme, notation

MOST_ROWS = 20_000
# Each column's heading and width. A blank sheet has no `basis`.
COLUMNS = {
    **{"title": 20, "author": 16, "stanza": 9, "verse": 58, "scheme": 18, "comment": 30},
    **{"basis": 10, "lines": 8, "end words": 30, "poem": 14, "id": 26},
}
LONGEST_CELL = 32_000
_TO_FILL_IN = ("scheme", "comment")
_LINE_POINTS = 15
_HIGHEST_ROW_POINTS = 409


@dataclass(frozen=True, kw_only=True)
class Layout:
    """What a sheet has. With `bases`, it has only the rows with such gold."""

    blank: bool = False
    whole_poems: bool = False
    bases: Collection[str] = ()


def write(corpus: Corpus, layout: Layout, poem_ids: Collection[int] | None = None) -> bytes:
    """Return the XLSX file for the corpus, or for some of its poems."""
    ids = list(corpus.poems.order_by(POEM_ORDER).values_list("pk", flat=True))
    if poem_ids is not None:
        wanted = set(poem_ids)
        ids = [pk for pk in ids if pk in wanted]
    rows = list(islice((row for poem in poems.load(ids) for row in _rows(poem, layout)), MOST_ROWS + 1))
    if not rows:
        raise InputError(_("The sheet would be empty: no poem fits this choice."))
    if len(rows) > MOST_ROWS:
        raise InputError(_("A sheet may have up to %s rows. Choose fewer poems.") % intcomma(MOST_ROWS))
    file = io.BytesIO()
    with Workbook(file, {"constant_memory": True}) as workbook:
        _add_poems(workbook, rows, [name for name in COLUMNS if name != "basis" or not layout.blank])
        _add_instructions(workbook, [corpus.name, *_instructions(layout, rows)])
    return file.getvalue()


def verse_of(unit: Unit) -> str:
    """Return the unit's lines, with an empty one between stanzas."""
    return "\n".join(("\n" if line.get("opens_stanza") else "") + line["text"] for line in unit.lines)


def _rows(poem: GoldPoem, layout: Layout) -> Iterator[dict[str, Any]]:
    about = poem.text.poem
    for unit in [poem.whole] if layout.whole_poems else poem.text.stanzas:
        bases = _bases(poem, unit)
        if layout.bases and not set(layout.bases) & set(bases):
            continue
        sent = None if layout.blank else poem.scheme(unit)
        letters = _letters(poem, unit, sent) if sent else ""
        if len(letters) > LONGEST_CELL:
            sent, letters = None, ""
        yield {
            **{"title": about.title, "author": about.author, "stanza": poem.number(unit) or "all"},
            **{"verse": verse_of(unit), "scheme": letters, "comment": "", "basis": ", ".join(bases) if sent else ""},
            "lines": len(unit.lines),
            "end words": " ".join(line["end_word"] or "_" for line in unit.lines),
            "poem": about.key,
            "id": str(row_ids.of_unit(unit, sent, blank=layout.blank)),
        }


def _bases(poem: GoldPoem, unit: Unit) -> list[str]:
    """Return how the unit's gold was settled, and for a whole poem also that of its stanzas."""
    units = [unit, *poem.text.stanzas] if unit.scope == Scope.POEM else [unit]
    return list(dict.fromkeys(str(poem.golds[each.pk].basis) for each in units if each.pk in poem.golds))


def _letters(poem: GoldPoem, unit: Unit, scheme: Scheme) -> str:
    """Write the scheme, with a space between a whole poem's stanzas."""
    if unit.scope == Scope.STANZA:
        return notation.write(scheme)
    tokens, joins = notation.letters(scheme)
    stanzas = ["".join(tokens[span.start : span.stop]) for _stanza, span in poem.text.spans()]
    return " ".join([*stanzas, *("~".join(join) for join in joins)])


def _add_poems(workbook: Any, rows: Sequence[dict[str, Any]], headings: Sequence[str]) -> None:
    sheet = workbook.add_worksheet(_("Poems"))
    plain = {"valign": "top", "text_wrap": True, "bottom": 1, "border_color": "#D9D9D9"}
    # As text, a scheme that begins with a dash is not taken for a formula.
    to_fill_in = workbook.add_format({**plain, "num_format": "@", "bg_color": "#FFF8DC", "left": 1})
    usual, bold = workbook.add_format({**plain, "align": "left"}), workbook.add_format({"bold": True, "bottom": 1})
    styles = [to_fill_in if heading in _TO_FILL_IN else usual for heading in headings]
    for column, heading in enumerate(headings):
        sheet.set_column(column, column, COLUMNS[heading])
        sheet.write_string(0, column, heading, bold)
    for number, row in enumerate(rows, 1):
        sheet.set_row(number, _height(row["verse"]))
        for column, heading in enumerate(headings):
            _write_cell(sheet, number, column, row[heading], styles[column])
    sheet.freeze_panes(1, 0)
    sheet.autofilter(0, 0, len(rows), len(headings) - 1)
    column = headings.index("scheme")
    hint = _("One letter a line, the same for lines that rhyme, and - for an unrhymed line.")
    sheet.data_validation(1, column, len(rows), column, {"validate": "any", "input_message": hint})


def _write_cell(sheet: Any, row: int, column: int, value: str | int, style: Any) -> None:
    if isinstance(value, int):
        sheet.write_number(row, column, value, style)
    elif value:
        # The general `write` would take some texts for formulas or links.
        sheet.write_string(row, column, value if len(value) <= LONGEST_CELL else f"{value[:LONGEST_CELL]}…", style)
    else:
        sheet.write_blank(row, column, None, style)


def _height(verse: str) -> int:
    lines = sum(max(1, math.ceil(len(line) / COLUMNS["verse"])) for line in verse.split("\n"))
    return min(_HIGHEST_ROW_POINTS, lines * _LINE_POINTS + 6)


def _instructions(layout: Layout, rows: Sequence[dict[str, Any]]) -> Iterator[str]:
    if layout.blank:
        yield _("Type each row's rhyme scheme into the column “scheme”. Leave it empty to skip the row.")
    else:
        yield _("Correct the column “scheme” where you disagree, and fill it in where it is empty.")
        yield _("The column “basis” says how each scheme was settled.")
    if any(Basis.UNREAD in row["basis"] for row in rows):
        yield _("Schemes marked “unread” are suggestions of a model, which nobody has read.")
    yield _("One letter a line, the same for lines that rhyme, and - for an unrhymed line.")
    yield _("Use small letters. A capital among them marks a line that shares only its vowels with that letter.")
    if layout.whole_poems:
        yield _("The letters run through the whole poem: use one again in a later stanza only for the same rhyme.")
    yield _("Write doubts, and mistakes in the text, into the column “comment”. Leave the verse as it is.")
    yield _("You may sort, filter and delete whole rows, and add columns. Keep the column “id” as it is.")
    yield _("Send the file back as XLSX, ODS or CSV.")


def _add_instructions(workbook: Any, paragraphs: Sequence[str]) -> None:
    sheet = workbook.add_worksheet(_("What to do"))
    sheet.set_column(0, 0, 120)
    for number, paragraph in enumerate(paragraphs):
        sheet.write_string(number, 0, paragraph, workbook.add_format({"text_wrap": True, "bold": not number}))
