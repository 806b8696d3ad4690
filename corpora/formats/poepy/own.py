"""Read the PoePy table that Abbacus wrote. Its own columns give the rest exactly, unless the rhyme ids were edited."""

from collections.abc import Sequence
from functools import partial

from corpora.formats import jsonl, own_csv
from corpora.formats.base import Document, ReadOptions
from corpora.formats.poepy import foreign, rows, writer
from corpora.formats.poepy.rows import Rhymes, Row, Stanzas
from corpora.verse import Poem, Stanza
from corpora.verse.unread import is_unread


def is_ours(row: Row) -> bool:
    return {"line_in_source", "poem_id", "scheme", "poem_scheme"} <= row.cells.keys()


def read(document: Document, poems: Sequence[Stanzas], options: ReadOptions) -> Document:
    document.poems, edited, inside = [], 0, []
    for number, stanzas in enumerate(poems, 1):
        poem = jsonl.exact_poem(document, options, number, stanzas[0][0].at, partial(_poem, stanzas))
        rhymes = [[rows.rhymes(row) for row in stanza] for stanza in stanzas]
        edited += _follow_ids(poem, stanzas, rhymes)
        for stanza, found in zip(stanzas, rhymes, strict=True):
            inside += [row.at for row, each in zip(stanza, found, strict=True) if each and each.inside]
        document.poems.append(poem)
    if edited:
        document.warnings.append(f"Poems whose RHYMEIDS were edited, and count in place of SCHEME: {edited:,}.")
    foreign.warn_of_internal_rhymes(document, inside)
    return document


def _poem(stanzas: Stanzas, letters: str) -> Poem:
    return own_csv.poem_from_rows([[_as_in_csv(row) for row in stanza] for stanza in stanzas], letters)


def _as_in_csv(row: Row) -> dict[str, str]:
    """Return the row as our CSV has it, with the columns that someone has added."""
    kept = {key: cell for key, cell in row.cells.items() if key not in (*writer.POEPY_COLUMNS, writer.EXACT)}
    cells = dict.fromkeys(writer.OUR_COLUMNS, "") | kept | {"text": row["line_in_source"], "rhyme": ""}
    for key, exact in own_csv.json_cell(row[writer.EXACT]).items():
        # A cell that was edited since stays as it is now.
        if isinstance(exact, str) and writer.as_cell(exact) == cells.get(key):
            cells[key] = exact
    return cells


def _follow_ids(poem: Poem, stanzas: Stanzas, rhymes: Sequence[Sequence[Rhymes | None]]) -> bool:
    """Change the schemes that the rhyme ids contradict, and return whether there were any."""
    lines = [each for stanza in rhymes for each in stanza]
    written, found = writer.rhyme_numbers(poem), [each.at_end if each else 0 for each in lines]
    if None not in lines and writer.numbered([each or None for each in found]) == written:
        return False
    for stanza, own, span in zip(poem.stanzas, stanzas, poem.spans(), strict=True):
        if faulty := next((row for row, i in zip(own, span, strict=True) if lines[i] is None), None):
            _unsettle(stanza)
            stanza.problems.append(foreign.misfit(faulty.at))
        elif _within(found, span) != _within(written, span):
            _unsettle(stanza)
            stanza.scheme = foreign.scheme_of([lines[i] for i in span])
    # A stanza without a scheme would pass for unrhymed in the poem's, and unread rhymes across stanzas for read.
    is_known = all(stanza.scheme for stanza in poem.stanzas) and not is_unread(poem)
    _unsettle(poem)
    poem.scheme = foreign.whole_scheme(rhymes) if is_known else None
    return True


def _within(ids: Sequence[int], lines: range) -> list[int]:
    return writer.numbered([ids[i] or None for i in lines])


def _unsettle(unit: Poem | Stanza) -> None:
    """Take away a scheme, with the record of how it became gold."""
    unit.scheme = None
    unit.extra.pop("basis", None)
    unit.extra.pop("corrected_stanzas", None)
