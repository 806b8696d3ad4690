"""The id in each row of a sheet, such as `s412-9c1e07ab-b`. It is all that is remembered of a download.

It names a stanza (`s`) or a whole poem (`p`), and has a hash of the end words, so that a row which no longer fits is
noticed. It ends in a hash of the scheme that was filled in, in `n` for none, or in `b` throughout a blank sheet.
"""

import hashlib
from typing import NamedTuple

from corpora.formats.answer_tables import ROW_ID
from corpora.models import Scope, Unit
from corpora.verse import Scheme, fold, notation

_BLANK, _NO_GOLD = "b", "n"


class RowId(NamedTuple):
    """`number` is a stanza's id or, for a whole poem, the poem's: it may have no unit of its own yet."""

    is_whole: bool
    number: int
    words: str
    sent: str

    def __str__(self) -> str:
        return f"{'p' if self.is_whole else 's'}{self.number}-{self.words}-{self.sent}"

    @property
    def is_blank(self) -> bool:
        return self.sent == _BLANK

    @property
    def came_filled_in(self) -> bool:
        return self.sent not in (_BLANK, _NO_GOLD)

    def was_sent(self, scheme: Scheme | None) -> bool:
        """Tell whether the row went out with this scheme."""
        return scheme is not None and self.sent == _scheme_hash(scheme)


def of_unit(unit: Unit, sent: Scheme | None, *, blank: bool) -> RowId:
    is_whole = unit.scope == Scope.POEM
    mark = _BLANK if blank else _scheme_hash(sent) if sent else _NO_GOLD
    return RowId(is_whole, unit.poem_id if is_whole else unit.pk, words_hash(unit), mark)


def parse(cell: str) -> RowId | None:
    found = ROW_ID.fullmatch(cell.strip().lower())
    return RowId(found[1] == "p", int(found[2]), found[3], found[4]) if found else None


def words_hash(unit: Unit) -> str:
    """Return a hash that changes with the unit's end words, and not with the rest of its lines."""
    return _hash("\n".join(fold(line["end_word"]) for line in unit.lines), 4)


def _scheme_hash(scheme: Scheme) -> str:
    return _hash(notation.write(scheme), 3)


def _hash(text: str, size: int) -> str:
    return hashlib.blake2b(text.encode(), digest_size=size).hexdigest()
