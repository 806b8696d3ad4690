"""Read a corpus's index: an SQLite file of its own, whichever database the site uses."""

import json
import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from typing import Any, NamedTuple

from django.utils.translation import gettext as _

from annotator.explore import files
from annotator.explore.categories import Source
from corpora.models import Corpus
from corpora.verse import InputError

# Raise it when the tables or the rules of counting change, and every index is made again.
FORMAT = 3
TABLES = """
CREATE TABLE about (json);
CREATE TABLE shelf (id INTEGER PRIMARY KEY, author, year, language, poems, counted_poems, rough_poems);
CREATE TABLE poem (id INTEGER PRIMARY KEY, shelf INT, is_counted, is_rough);
CREATE TABLE scheme (id INTEGER PRIMARY KEY, letters);
CREATE TABLE stanza (
    id INTEGER PRIMARY KEY, unit, revision, shelf INT, kind INT, scheme INT, with_assonance INT, poem INT
);
CREATE TABLE word (id INTEGER PRIMARY KEY, folded, spelling, pairs);
CREATE TABLE pair (
    id INTEGER PRIMARY KEY, shelf INT, band INT, score, stanza1, line1, word1 INT, stanza2, line2, word2 INT, poem INT
);
CREATE TABLE poem_stanzas (poem INT, kind INT, scheme INT, stanzas);
CREATE TABLE poem_pairs (poem INT, band INT, pairs, score_sum);
CREATE TABLE stanza_tally (shelf INT, kind INT, scheme INT, stanzas);
CREATE TABLE pair_tally (shelf INT, band INT, pairs, score_sum);
"""


class Bucket(NamedTuple):
    """The poems of one author, year and language: a row of the table `shelf`. Filters select whole buckets.

    `own_fields.join` divides them further, by whether the poems fit a filter and by their `values` of a field.
    """

    id: int
    author: str | None
    year: int | None
    language: str
    poems: int
    counted_poems: int
    rough_poems: int
    fits: bool = True
    values: tuple[str, ...] = ()


@dataclass(frozen=True)
class IndexInfo:
    """How an index was made. `bases` counts gold stanzas by basis."""

    identity: str
    stamp: str
    counted_at: str
    model_version: str
    bases: dict[str, int]

    @property
    def moment(self) -> datetime:
        return datetime.fromisoformat(self.counted_at)


@dataclass
class Index:
    connection: sqlite3.Connection
    about: IndexInfo
    # The values that the buckets have, in order.
    values: Sequence[str] = ()

    def rows(self, query: str, *values: object) -> list[Any]:
        return self.connection.execute(query, values).fetchall()

    @cached_property
    def buckets(self) -> list[Bucket]:
        return [Bucket(*row) for row in self.rows("SELECT * FROM shelf")]


def sql_in(column: str, numbers: Iterable[int]) -> str:
    return f"{column} IN ({','.join(f'{number:d}' for number in numbers)})"


def identity(corpus: Corpus) -> str:
    """Return what ties an index to its corpus and format. After a restore, the same id may belong to another corpus."""
    return f"{FORMAT} {corpus.created_at.timestamp()}"


@contextmanager
def open_index(corpus: Corpus, source: Source) -> Iterator[Index | None]:
    """Yield the index, or None if there is no usable one. An open one stays the same if a job replaces its file."""
    path = files.index_path(corpus.pk, source)
    try:
        connection = sqlite3.connect(f"{path.resolve().as_uri()}?mode=ro&immutable=1", uri=True)
    except sqlite3.DatabaseError:
        yield None
        return
    try:
        with closing(connection):
            about = _read_info(connection)
            yield Index(connection, about) if about and about.identity == identity(corpus) else None
    except sqlite3.DatabaseError as error:
        path.unlink(missing_ok=True)
        raise InputError(_("The stored figures were damaged. Load the page again to have them counted.")) from error


def _read_info(connection: sqlite3.Connection) -> IndexInfo | None:
    try:
        return IndexInfo(**json.loads(connection.execute("SELECT json FROM about").fetchone()[0]))
    except (sqlite3.DatabaseError, TypeError, ValueError):
        return None
