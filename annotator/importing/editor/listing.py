"""Choose which of a file's poems and doubtful places its page shows."""

from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple, Self

from django.core.paginator import Page, Paginator
from django.http import QueryDict

from annotator.importing.editor import blocks
from annotator.importing.editor.blocks import Block, ShownDoubt, ShownPoem
from annotator.importing.uploads import contents
from annotator.importing.uploads.contents import Contents
from annotator.models.uploads import UploadFile
from corpora.formats.decoding import tidy
from corpora.formats.outline.doubts import doubt_in
from corpora.formats.outline.drafts import Draft
from corpora.verse.words import fold_text

_POEMS_A_PAGE = 20
_FIRST_DOUBTS = 3


@dataclass(frozen=True)
class Filter:
    """`noted` keeps to poems with a problem, a repair or a duplicate; `find` looks in title, author and first line."""

    doubtful: bool = False
    noted: bool = False
    find: str = ""

    @classmethod
    def of(cls, query: QueryDict) -> Self:
        return cls("doubtful" in query, "noted" in query, tidy(query.get("find", "")[:200]))

    @property
    def query(self) -> dict[str, str]:
        return {name: value if name == "find" else "1" for name, value in vars(self).items() if value}


class Listed(NamedTuple):
    """An entry. `number` counts the file's poems from 1, and is 0 for what is no poem."""

    position: int
    number: int
    repeats: str | None


def listed(book: Contents, wanted: Filter, at: int | None = None) -> list[Listed]:
    """Return the entries that pass the filter. The one at the position `at` stays, so that a correction is seen."""
    sql = """SELECT position, verse_at NOT NULL, iif(is_kept, repeats, NULL),
            (doubts OR NOT :doubtful) AND (is_noted OR repeats NOT NULL OR NOT :noted) AND instr(words, :find)
            OR position = (SELECT max(position) FROM entries WHERE file = :file AND position <= :at)
        FROM entries WHERE file = :file ORDER BY position"""
    rows = book.query(sql, doubtful=wanted.doubtful, noted=wanted.noted, find=fold_text(wanted.find), at=at)
    found, number = [], 0
    for position, is_poem, repeats, passes in rows:
        number += is_poem
        if passes:
            found.append(Listed(position, number * is_poem, repeats))
    return found


def page_of(book: Contents, wanted: Filter, number: str | None, at: int | None) -> tuple[Page[Listed], list[ShownPoem]]:
    """Return the page with this number, or else the one that has the position `at`."""
    entries = listed(book, wanted, at)
    around = max(bisect_right(entries, at or 0, key=lambda entry: entry.position) - 1, 0)
    page = Paginator(entries, _POEMS_A_PAGE).get_page(number or around // _POEMS_A_PAGE + 1)
    at = None if number else at
    return page, shown(book, list(page), at=at, at_doubts=wanted.doubtful)


def shown(
    book: Contents, entries: Sequence[Listed], *, at: int | None = None, at_doubts: bool = False
) -> list[ShownPoem]:
    """Lay the entries out. With `at_doubts`, a long poem is shown at its first doubt unless `at` lies in it."""
    found = []
    for entry, draft in zip(entries, book.drafts_at(entry.position for entry in entries), strict=True):
        own_at = at if at is not None and draft.has(at) else _first_doubt(draft) if at_doubts else None
        found.append(poem := blocks.lay_out(book, draft, entry.number, at=own_at))
        poem.duplicate_in = entry.repeats or ""
    return found


def _first_doubt(draft: Draft) -> int | None:
    return next((piece.position for piece in draft.pieces if doubt_in(piece)), None)


def first_poems(file: UploadFile, count: int) -> list[ShownPoem]:
    """Return the first poems that would be saved."""
    with contents.opened(file.upload) as database:
        book = Contents(database, file)
        sql = "SELECT position FROM entries WHERE file = :file AND is_kept ORDER BY position LIMIT :count"
        return shown(book, [Listed(position, 0, None) for (position,) in book.query(sql, count=count)])


def first_doubts(book: Contents) -> list[ShownDoubt]:
    sql = "SELECT position FROM entries WHERE file = :file AND doubts ORDER BY position LIMIT :count"
    drafts = book.drafts_at([position for (position,) in book.query(sql, count=_FIRST_DOUBTS)])
    doubts = (Block(piece).doubt for draft in drafts for piece in draft.pieces)
    return list(islice(filter(None, doubts), _FIRST_DOUBTS))


def draft_around(book: Contents, position: int) -> Draft | None:
    sql = "SELECT position FROM entries WHERE file = :file AND position <= :at ORDER BY position DESC LIMIT 1"
    return next(book.drafts_at([start for (start,) in book.query(sql, at=position)]), None)
