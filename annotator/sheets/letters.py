"""Reads a scheme as a co-author types it, and as a spreadsheet then keeps it. Each guess comes with a remark."""

import re
from contextlib import suppress
from typing import NamedTuple

from django.utils.translation import gettext_noop

from annotator.sheets.findings import Capitals, Options, Unusable
from corpora.verse import Scheme, SchemeError, notation

CAPITALS_AS_RHYME = gettext_noop("Capitals were read as rhymes.")
CAPITALS_AS_ASSONANCE = gettext_noop("Capitals were read as assonances.")
X_AS_UNRHYMED = gettext_noop("x was read as an unrhymed line.")

_TOKEN = re.compile(rf"{notation.LETTER}|-")
_DASHES = str.maketrans(dict.fromkeys("‐‑‒–—−_", "-") | dict.fromkeys(",;/|", " "))
_SPREADSHEET_ERROR = re.compile(r"#[\w/¿¡]+[?!]?|(?:Err|Fehler):\d+")
# Each would pass for the scheme of a stanza with as many lines.
_WORDS = frozenset(
    {"ok", "okay", "yes", "no", "same", "good", "fine", "right", "wrong", "correct", "agree", "agreed", "unsure"}
    | {"none", "free", "blank", "skip", "todo", "tbd", "true", "false", "na", "n/a", "nan", "null", "idem", "ditto"}
    | {"ja", "nein", "gut", "passt", "stimmt", "richtig", "falsch", "wahr", "frei", "keins", "dito", "oui", "non"}
)


class Typed(NamedTuple):
    """The scheme, and the remarks on what was guessed."""

    scheme: Scheme
    guesses: list[str]


def literal(cell: str) -> Scheme | None:
    """Return the scheme that the cell spells in Abbacus's own letters, if it does."""
    with suppress(SchemeError):
        return notation.parse(cell)
    return None


def read(cell: str, lines: int, options: Options, *, sent_assonance: bool = False) -> Typed:
    """Read the cell, or raise Unusable. `sent_assonance` says that the row went out with capitals of ours."""
    letters, guesses = _letters(cell, lines), []
    if letters != letters.lower():
        as_rhyme = options.capitals == Capitals.RHYME
        if options.capitals == Capitals.GUESS and not sent_assonance:
            # A phone makes the first letter of a cell a capital.
            as_rhyme = letters.isupper() or letters[1:] == letters[1:].lower()
        guesses.append(CAPITALS_AS_RHYME if as_rhyme else CAPITALS_AS_ASSONANCE)
        letters = letters.lower() if as_rhyme else letters
    if not options.x_is_a_letter and _x_means_unrhymed(letters):
        guesses.append(X_AS_UNRHYMED)
        letters = re.sub("[xX]", "-", letters)
    try:
        scheme = notation.parse(letters)
    except SchemeError:
        raise _no_scheme() from None
    if len(scheme) != lines:
        sentence = gettext_noop("The scheme has %(letters)s letters for %(lines)s lines.")
        raise Unusable(sentence, letters=len(scheme), lines=lines)
    return Typed(scheme, guesses)


def _letters(cell: str, lines: int) -> str:
    """Take off what a spreadsheet adds, and what people put between the letters."""
    if len(cell) > notation.MOST_CHARACTERS:
        raise Unusable(gettext_noop("The scheme is too long: it may have 500,000 characters."))
    if _SPREADSHEET_ERROR.fullmatch(cell):
        raise Unusable(
            gettext_noop("The spreadsheet took the scheme for a formula, and lost it. Type ' before a dash.")
        )
    if cell.lower().rstrip(".!") in _WORDS:
        raise _no_scheme()
    letters = cell.strip("'‘’\"“”„").translate(_DASHES).strip()
    if letters.startswith("="):
        # With a digit it would be a true formula, which names a cell.
        if re.search(r"\d", letters):
            raise _no_scheme()
        letters = letters[1:].replace("@", "").strip("'\"")
    tokens = _TOKEN.findall(letters)
    if lines > 1 and len(tokens) == 2 * lines - 1 and set(tokens[1::2]) == {"-"} and "-" not in tokens[::2]:
        return letters.replace("-", "")
    return letters


def _x_means_unrhymed(letters: str) -> bool:
    """Tell whether x stands alone, as in `xaxa`, and not in its turn after w or before y. One x rhymes with nothing."""
    small = letters.lower()
    return small.count("x") > 1 and "w" not in small and "y" not in small


def _no_scheme() -> Unusable:
    return Unusable(gettext_noop("This is no scheme. It needs a letter from a to z for each line, or - for no rhyme."))
