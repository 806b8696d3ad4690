"""Write PoePy's table: a row for each line, with a rhyme id for each word."""

import json
import re
from collections import Counter
from collections.abc import Hashable, Iterable, Iterator, Sequence
from itertools import count

from corpora.formats import own_csv
from corpora.verse import Poem, fold
from corpora.verse.words import words

POEPY_COLUMNS = (
    *("id", "poem", "poem_number", "stanza", "line_order"),
    *("line_in_source", "line", "rhymeids", "alignment"),
)
# What PoePy has no place for, named and filled as in our CSV. PoePy carries further columns along.
OUR_COLUMNS = (
    *("poem_id", "title", "author", "year", "language", "end_word"),
    *("scheme", "basis", "stanza_data", "poem_scheme", "poem_data"),
)
# The cells of a row that the format has changed, as they were.
EXACT = "exact_cells"
_BREAK = re.compile("[\t-\r\x1c-\x1e\x85\u2028\u2029]")
_NOT_PLAIN_IN_A_SPREADSHEET = tuple("\"'=+-@＝＋－＠")


def write(poems: Iterable[Poem]) -> Iterator[str]:
    """Yield the table. PoePy needs the names of poems and the ids of rows, stanzas and rhymes to be unique in it."""
    yield _row([heading.upper() for heading in (*POEPY_COLUMNS, *OUR_COLUMNS, EXACT)])
    row_ids, names, rhymes_so_far = count(1), set[str](), 0
    for number, poem in enumerate(poems, 1):
        name, rhymes, table = _free_name(poem, number, names), rhyme_numbers(poem), []
        for row, rhyme in zip(own_csv.named_rows(poem), rhymes, strict=True):
            place = [str(next(row_ids)), name, str(number), f"{number}.{row['stanza']}", row["line"]]
            verse = _word_cells(row["text"], row["end_word"], rhymes_so_far + rhyme if rhyme else 0)
            table.append(_row([*place, row["text"], *verse, *(row[key] for key in OUR_COLUMNS), _exact_cells(row)]))
        rhymes_so_far += max(rhymes, default=0)
        yield "".join(table)


def rhyme_numbers(poem: Poem) -> list[int]:
    """Return the number of each line's rhyme, from 1. It is 0 for a line that is broken, wordless or unrhymed."""
    groups: list[Hashable] = []
    for number, (stanza, span) in enumerate(zip(poem.stanzas, poem.spans(), strict=True)):
        broken = stanza.broken_lines
        for line, word in enumerate(stanza.end_words):
            if not word or line in broken:
                groups.append(None)
            elif poem.scheme:
                groups.append(poem.scheme.groups[span[line]])
            else:
                groups.append((number, stanza.scheme.groups[line]) if stanza.scheme else None)
    return numbered(groups)


def numbered(groups: Sequence[Hashable]) -> list[int]:
    """Number the groups by first appearance, from 1. None, and a group of one line, become 0."""
    shared = [group for group, size in Counter(groups).items() if size > 1 and group is not None]
    numbers = {group: number for number, group in enumerate(shared, 1)}
    return [numbers.get(group, 0) for group in groups]


def as_cell(text: str) -> str:
    """Return the text as PoePy reads it from a cell. The format has no quoting, and so no tabs or line breaks."""
    return _BREAK.sub(" ", text).strip()


def _row(cells: Iterable[str]) -> str:
    # PoePy drops a leading space. It keeps spreadsheets from running the cell, or from reading on to a closing quote.
    plain = map(as_cell, cells)
    return "\t".join(f" {cell}" if cell.startswith(_NOT_PLAIN_IN_A_SPREADSHEET) else cell for cell in plain) + "\n"


def _exact_cells(row: dict[str, str]) -> str:
    changed = {key: row[key] for key in ("text", *OUR_COLUMNS) if as_cell(row[key]) != row[key]}
    return json.dumps(changed) if changed else ""


def _free_name(poem: Poem, number: int, taken: set[str]) -> str:
    name = as_cell(poem.title or "") or as_cell(poem.id) or f"Poem {number}"
    while name in taken:
        name += f" ({number})"
    taken.add(name)
    return name


def _word_cells(line: str, end_word: str, rhyme: int) -> list[str]:
    """Return LINE, RHYMEIDS and ALIGNMENT. PoePy's network is made from the last, so its words are folded."""
    before = words(line.rpartition(end_word)[0]) if end_word and end_word in line else words(line)[:-1]
    found = [*before, end_word]
    ids = [*["0"] * len(before), str(rhyme)]
    return [" + ".join(map(_one_word, found)), " ".join(ids), " + ".join(_one_word(fold(word)) for word in found)]


def _one_word(text: str) -> str:
    """Join what PoePy would take for several words or syllables. A line without words gets a stand-in."""
    return "_".join(text.replace("+", " ").split()) or "_"
