"""List the stanzas and pairs behind a chart, as rows of the index."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from annotator.explore.categories import COUNTED, SCORED, PurityBand, StanzaKind
from annotator.explore.index import Index, sql_in
from annotator.explore.subset import Subset


@dataclass(frozen=True)
class Listing:
    """A query on the index with a length and slices, which is what Django's paginator needs."""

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


def stanzas(subset: Subset, *, kind: StanzaKind | None = None, scheme: str = "", but: Sequence[str] = ()) -> Listing:
    """List the stanzas of a kind, or without one all that charts count. `but` leaves out those of some schemes."""
    conditions = [subset.condition, sql_in("kind", COUNTED if kind is None else [kind])]
    if scheme:
        conditions.append(sql_in("scheme", _scheme_ids(subset.index, [scheme])))
    if but:
        conditions.append("NOT " + sql_in("scheme", _scheme_ids(subset.index, but)))
    return Listing(subset.index, "stanza", " AND ".join(conditions))


def _scheme_ids(index: Index, schemes: Sequence[str]) -> list[int]:
    query = f"SELECT id FROM scheme WHERE letters IN ({','.join('?' * len(schemes))})"
    return [pk for (pk,) in index.rows(query, *schemes)]


def pairs(subset: Subset, band: PurityBand | None = None) -> Listing:
    """List the pairs of a band, or without one all that have a score."""
    # The plus keeps SQLite from the index, which for most of the table is slower than reading it in order.
    column = "+band" if band in (None, PurityBand.FROM_99) else "band"
    return Listing(subset.index, "pair", f"{subset.condition} AND {sql_in(column, SCORED if band is None else [band])}")


def pairs_with_word(subset: Subset, word: int, partner: int | None = None) -> Listing:
    if partner is None:
        return Listing(subset.index, "pair", f"{subset.condition} AND (word1 = ? OR word2 = ?)", [word, word])
    either_way = "(word1 = ? AND word2 = ? OR word1 = ? AND word2 = ?)"
    return Listing(subset.index, "pair", f"{subset.condition} AND {either_way}", [word, partner, partner, word])
