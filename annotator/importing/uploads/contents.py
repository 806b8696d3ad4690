"""Keep a staged file's text and its table of contents, so that a page or a correction touches only a part of it.

An upload has one SQLite file in its folder. `sections` holds each file as it was read. `entries` has a row for each
draft, that is, for each poem as corrected and for what stands outside poems. Both are ordered by position.
"""

import hashlib
import json
import sqlite3
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import fields
from functools import cached_property
from operator import attrgetter
from typing import Any, NamedTuple

from annotator.importing.uploads import staging
from annotator.models.uploads import Upload, UploadFile
from corpora import formats, verse
from corpora.formats import jsonl
from corpora.formats.base import Passage
from corpora.formats.outline import doubts, poems
from corpora.formats.outline.drafts import Draft, drafts_of
from corpora.formats.outline.pieces import Corrections, Place
from corpora.formats.outline.sections import Section, sections_of
from corpora.verse.words import fold_text


class Entry(NamedTuple):
    """A draft's row. Its first verse is at `verse_at` and has the `place`; `words` are those that it is found by."""

    position: int
    poet: str
    doubts: int
    stands_alone: bool = False
    verse_at: int | None = None
    place: str = ""
    is_kept: bool = False
    stanzas: int = 0
    schemes: int = 0
    unusable_schemes: int = 0
    repairs: int = 0
    is_noted: bool = False
    language: str = ""
    fingerprint: str = ""
    words: str = ""


# `in_corpus` and `repeats` name the file that has a poem first; `counting` fills them in.
_TABLES = f"""
    PRAGMA page_size = 16384;
    CREATE TABLE IF NOT EXISTS files (file INTEGER PRIMARY KEY, stamp);
    CREATE TABLE IF NOT EXISTS sections (file, position, passages, poem, date, author, PRIMARY KEY (file, position));
    CREATE TABLE IF NOT EXISTS corrected (file, passage, position, PRIMARY KEY (file, passage));
    CREATE TABLE IF NOT EXISTS entries (
        file, {", ".join(Entry._fields)}, in_corpus, repeats, PRIMARY KEY (file, position)
    ) WITHOUT ROWID;
"""
_END = sys.maxsize
_passage_values = attrgetter(*(field.name for field in fields(Passage)))


class TooMuch(Exception):
    """A change reaches further than a request should wait for."""


@contextmanager
def opened(upload: Upload, *, create: bool = False) -> Iterator[sqlite3.Connection]:
    """Open the upload's database. What is written counts only if the block ends without an error."""
    path = staging.folder(upload) / "contents.sqlite3"
    if not (path.parent if create else path).exists():
        raise staging.lost()
    with closing(sqlite3.connect(path, timeout=30)) as database, database:
        if create:
            database.executescript(_TABLES)
        yield database


class Contents:
    """One file's part of the database. Make it anew after the file's corrections have changed."""

    def __init__(self, database: sqlite3.Connection, file: UploadFile, *, most_lines: int | None = None) -> None:
        """Past `most_lines` lines of text, loading raises TooMuch."""
        self.database, self.file, self._lines_left = database, file, most_lines

    @cached_property
    def corrections(self) -> Corrections:
        return Corrections(self.file.corrections)

    def query(self, sql: str, **values: Any) -> sqlite3.Cursor:
        """Run SQL in which `:file` is this file."""
        return self.database.execute(sql, {"file": self.file.number, **values})

    def write(self, document: formats.Document, progress: Callable[[int], None]) -> None:
        """Store the document, read without corrections, and its entries. `progress` gets the characters so far."""
        for table in ("sections", "corrected", "entries"):
            self.query(f"DELETE FROM {table} WHERE file = :file")
        self._add(map(self._entry, drafts_of(self._stored(sections_of(document), progress), self.corrections)))
        self.note_positions(self.corrections.found)
        self._stamp()

    def _stored(self, sections: Iterable[Section], progress: Callable[[int], None]) -> Iterator[Section]:
        characters = 0
        for section in sections:
            passages = json.dumps(list(map(_passage_values, section.passages)))
            poem = json.dumps(jsonl.poem_to_json(section.poem))
            row = self.file.number, section.passages[0].position, passages, poem, section.poem.date, section.author
            self.database.execute("INSERT INTO sections VALUES (?, ?, ?, ?, ?, ?)", row)
            progress(characters := characters + len(passages))
            yield section

    def note_positions(self, positions: dict[str, int]) -> None:
        """Remember where the passages with these ids stand, for the corrections that name them."""
        rows = ((self.file.number, *item) for item in positions.items())
        self.database.executemany("INSERT OR REPLACE INTO corrected VALUES (?, ?, ?)", rows)

    def position_of(self, passage_id: str) -> int | None:
        row = self.query("SELECT position FROM corrected WHERE file = :file AND passage = :id", id=passage_id)
        return next((position for (position,) in row), None)

    def refresh(self, positions: Iterable[int] | None) -> None:
        """Make the entries follow corrections to the passages at these positions, or to all."""
        if positions is None:
            self._refresh_around(0, last=_END)
        done = 0
        for position in sorted(positions or ()):
            if position >= done:
                done = self._refresh_around(position, last=position)
        self._stamp()

    def _refresh_around(self, first: int, last: int) -> int:
        """Replace entries until they agree with the old ones again after `last`, and return that position."""
        start, poet = self._start(first, verse_before=first)
        entries, end = [], _END
        for draft in self._drafts_from(start, poet):
            may_end = draft.position > last and draft.stands_alone
            if may_end and self._start(draft.position) == (draft.position, draft.poet):
                end = draft.position
                break
            entries.append(self._entry(draft))
        sql = "DELETE FROM entries WHERE file = :file AND position >= :start AND position < :end"
        self.query(sql, start=start, end=end)
        self._add(entries)
        return end

    def _start(self, at: int, verse_before: int = _END) -> tuple[int, str]:
        """Return the position and poet of the last entry up to `at` from which drafts can be worked out."""
        sql = """SELECT position, poet FROM entries WHERE file = :file AND position <= :at
            AND stands_alone AND verse_at < :verse_before ORDER BY position DESC LIMIT 1"""
        return self.query(sql, at=at, verse_before=verse_before).fetchone() or (0, "")

    def _add(self, entries: Iterable[Entry]) -> None:
        sql = f"INSERT INTO entries VALUES (?, {'?, ' * len(Entry._fields)} NULL, NULL)"
        for entry in entries:
            self.database.execute(sql, (self.file.number, *entry))

    def _entry(self, draft: Draft) -> Entry:
        doubtful = sum(doubts.doubt_in(piece) is not None for piece in draft.pieces)
        if not draft.verse:
            return Entry(draft.position, draft.poet, doubtful)
        poem = self.build(draft).poem
        repairs = sum(len(stanza.repairs) for stanza in poem.stanzas)
        return Entry(
            draft.position,
            draft.poet,
            doubtful if draft.is_kept else 0,
            stands_alone=draft.stands_alone,
            verse_at=draft.verse[0].position,
            place=json.dumps(draft.verse[0].place),
            is_kept=draft.is_kept,
            stanzas=len(poem.stanzas),
            schemes=(poem.scheme is not None) + sum(stanza.scheme is not None for stanza in poem.stanzas),
            unusable_schemes=poem.unusable_schemes,
            repairs=repairs,
            is_noted=bool(repairs or poem.problems or any(stanza.problems for stanza in poem.stanzas)),
            language=poem.language or "",
            fingerprint=verse.fingerprint(poem.lines),
            words=fold_text(f"{poem.title or ''} {poem.author or ''} {poem.stanzas[0].lines[0]}"),
        )

    def build(self, draft: Draft) -> poems.Built:
        return poems.build(draft, self.file.name, self.file.found.get("notation") or None)

    def drafts_at(self, positions: Iterable[int]) -> Iterator[Draft]:
        """Yield the drafts of the entries at these positions, which ascend."""
        drafts: Iterator[Draft] = iter(())
        reached = -1
        for position in positions:
            start, poet = self._start(position)
            if start > reached:
                drafts = self._drafts_from(start, poet)
            yield next(draft for draft in drafts if draft.position == position)
            reached = position

    def _drafts_from(self, start: int, poet: str) -> Iterator[Draft]:
        return drafts_of(self.sections_from(start), self.corrections, start, poet)

    def sections_from(self, position: int) -> Iterator[Section]:
        """Yield the section in which the position lies, and those after it."""
        sql = """SELECT passages, poem, date, author FROM sections WHERE file = :file AND position >= (
            SELECT max(position) FROM sections WHERE file = :file AND position <= :at) ORDER BY position"""
        for passages, poem, date, author in self.query(sql, at=position):
            section = Section(jsonl.poem_from_json(json.loads(poem)), _passages(passages), author)
            section.poem.date = date
            if self._lines_left is not None:
                self._lines_left -= sum(len(passage.lines) for passage in section.passages)
                if self._lines_left < 0:
                    raise TooMuch
            yield section

    def all_passages(self) -> Iterator[list[Passage]]:
        """Yield each section's passages."""
        for (passages,) in self.query("SELECT passages FROM sections WHERE file = :file ORDER BY position"):
            yield _passages(passages)

    def poem_places(self, numbers: Sequence[int]) -> list[tuple[int, Place]]:
        """Return the position and the place of the first verse of these poems, which are numbered from 1."""
        sql = "SELECT verse_at, place FROM entries WHERE file = :file AND verse_at NOT NULL ORDER BY position"
        rows = self.query(sql).fetchall()
        return [(rows[n - 1][0], tuple(json.loads(rows[n - 1][1]))) for n in numbers if 1 <= n <= len(rows)]

    def is_current(self) -> bool:
        """Tell whether the entries follow the file's corrections. A crash between the two databases can part them."""
        return bool(self.query("SELECT 1 FROM files WHERE file = :file AND stamp = :s", s=stamp(self.file)).fetchone())

    def _stamp(self) -> None:
        self.query("INSERT OR REPLACE INTO files VALUES (:file, :stamp)", stamp=stamp(self.file))


def stamp(file: UploadFile) -> str:
    """Return a hash of the file's corrections."""
    return hashlib.blake2b(json.dumps(file.corrections, sort_keys=True).encode(), digest_size=8).hexdigest()


def _passages(text: str) -> list[Passage]:
    return [Passage(*values) for values in json.loads(text)]
