"""The stanzas and pairs behind a chart, as rows of the index."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from annotator.explore.categories import COUNTED, SCORED, Band, Kind
from annotator.explore.index import Index, among
from annotator.explore.subset import Scope


@dataclass(frozen=True)
class Listing:
    """Has a length and slices, which is what Django's paginator needs."""

    index: Index
    table: str
    condition: str
    values: Sequence[object] = ()
    order: str = "id"

    def __len__(self) -> int:
        return int(self.index.rows(f"SELECT count(*) FROM {self.table} WHERE {self.condition}", *self.values)[0][0])

    def __getitem__(self, part: slice) -> list[Any]:
        # Only ids are sorted, which an index can often do alone.
        ids = f"SELECT id FROM {self.table} WHERE {self.condition} ORDER BY {self.order} LIMIT ? OFFSET ?"
        query = f"SELECT * FROM {self.table} WHERE id IN ({ids}) ORDER BY {self.order}"
        return self.index.rows(query, *self.values, part.stop - part.start, part.start)


def stanzas(scope: Scope, *, kind: Kind | None = None, scheme: str = "", but: Sequence[str] = ()) -> Listing:
    """Without a kind, all that charts count. `but` leaves out the stanzas of some schemes."""
    conditions = [scope.condition, among("kind", COUNTED if kind is None else [kind])]
    if scheme:
        conditions.append(among("scheme", _scheme_ids(scope.index, [scheme])))
    if but:
        conditions.append("NOT " + among("scheme", _scheme_ids(scope.index, but)))
    return Listing(scope.index, "stanza", " AND ".join(conditions))


def _scheme_ids(index: Index, schemes: Sequence[str]) -> list[int]:
    query = f"SELECT id FROM scheme WHERE letters IN ({','.join('?' * len(schemes))})"
    return [pk for (pk,) in index.rows(query, *schemes)]


def pairs(scope: Scope, band: Band | None = None) -> Listing:
    """Without a band, all that have a score."""
    # The plus keeps SQLite from the index, which for most of the table is slower than reading it in order.
    column = "+band" if band in (None, Band.FROM_99) else "band"
    return Listing(scope.index, "pair", f"{scope.condition} AND {among(column, SCORED if band is None else [band])}")


def pairs_of(scope: Scope, word: int, partner: int | None = None) -> Listing:
    if partner is None:
        return Listing(scope.index, "pair", f"{scope.condition} AND (word1 = ? OR word2 = ?)", [word, word])
    either_way = "(word1 = ? AND word2 = ? OR word1 = ? AND word2 = ?)"
    return Listing(scope.index, "pair", f"{scope.condition} AND {either_way}", [word, partner, partner, word])
