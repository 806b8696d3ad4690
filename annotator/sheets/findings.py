"""What a returned table says: of each unit, and of the rows that cannot be used."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any

from django.utils.translation import gettext

from annotator.sheets.poems import GoldPoem
from annotator.sheets.tables import Row
from corpora.formats.decoding import tidy
from corpora.models import Unit
from corpora.verse import Label, Scheme
from corpora.verse.comparing import Pair

# A sentence in English and the values for its gaps, so that it can be stored and then shown in any language.
Remark = tuple[str, dict[str, Any]]

_LONGEST_QUOTE = 300
_LONGEST_COMMENT = 5_000


class Capitals(StrEnum):
    GUESS = "guess"
    RHYME = "rhyme"
    ASSONANCE = "assonance"


@dataclass(frozen=True, kw_only=True)
class Options:
    """The curator's word on how to read the table. The columns are named by their headings."""

    answer_column: str = ""
    comment_column: str = ""
    capitals: str = Capitals.GUESS
    x_is_a_letter: bool = False
    take_outdated: bool = False
    take_back: bool = False


class Unusable(Exception):
    """A row cannot be used. `remark` says why."""

    def __init__(self, sentence: str, **values: Any) -> None:
        self.remark: Remark = (sentence, values)


@dataclass(kw_only=True)
class Given:
    """What the table says of one unit. Without a scheme, it has only a comment.

    `sent` is the scheme that the co-author was shown, where it is still known. `untouched` means that it came back so.
    `typed` is the cell that the scheme was read from; a table of pairs has none.
    """

    poem: GoldPoem
    unit: Unit
    rows: list[str]
    scheme: Scheme | None
    typed: str = ""
    comment: str = ""
    blind: bool = False
    sent: Scheme | None = None
    untouched: bool = False
    remarks: list[Remark] = field(default_factory=list)
    # From a table of pairs, which may have only some of the unit's.
    labels: Mapping[Pair, Label] | None = None

    @property
    def key(self) -> tuple[int, int | None]:
        """Name the unit, also one that is not stored yet."""
        return self.poem.text.poem.pk, self.poem.number(self.unit)


@dataclass
class Findings:
    """`seen` has the ids of the units whose gold the table showed. `guesses` names the options that bore on a row."""

    given: list[Given] = field(default_factory=list)
    left_out: list[dict[str, Any]] = field(default_factory=list)
    empty_rows: list[str] = field(default_factory=list)
    seen: set[int] = field(default_factory=set)
    guesses: set[str] = field(default_factory=set)
    found_by_text: int = 0
    made_up_pairs: int = 0

    def leave_out(self, row: Row, why: Remark, *, about: str, typed: str, comment: str) -> None:
        quoted = {"about": about, "typed": typed, "comment": comment}
        self.left_out.append({"row": row.name, "why": why} | {k: text[:_LONGEST_QUOTE] for k, text in quoted.items()})


def said(remark: Remark) -> str:
    """Return the remark in the reader's language."""
    sentence, values = remark
    return gettext(sentence) % values


def comment_in(row: Row, heading: str) -> str:
    """Return the comment with its line breaks."""
    return "\n".join(filter(None, map(tidy, row.cells.get(heading, "").splitlines())))[:_LONGEST_COMMENT]


def lost_only_accents(returned: str, ours: str) -> bool:
    """Tell whether the texts are the same but for letters beyond ASCII, which Excel's plain CSV turns into others."""
    pairs = zip(returned.lower(), ours.lower(), strict=False)
    return len(returned) == len(ours) and all(a == b or (a.isascii() and not b.isascii()) for a, b in pairs)
