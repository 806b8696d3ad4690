"""Make poems of files that were annotated for PoePy, where any word may rhyme. Only the ends of lines count here."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

import regex

from corpora.formats import own_fields
from corpora.formats.base import Document, ReadOptions
from corpora.formats.decoding import tidy
from corpora.formats.poepy import rows
from corpora.formats.poepy.rows import Rhymes, Row, Stanzas
from corpora.formats.poepy.writer import POEPY_COLUMNS
from corpora.formats.raw_poems import Block, RawPoem, build_poems
from corpora.formats.years import date_in
from corpora.verse import Problem, Scheme, end_word, fold, notation
from corpora.verse.poem import UNUSABLE_SCHEME

_DETAILS = ("title", "author", "year", "language")
_NO_FIELDS = {*POEPY_COLUMNS, *_DETAILS, "rhyme", "rhyme_word", "refrain", "chords"}
_BETWEEN_CHINESE = regex.compile(r"(?<=\p{Han}) (?=\p{Han})")
_LETTER = regex.compile(r"\p{L}")


@dataclass(slots=True)
class Line:
    """A line of verse. `last_word` is as the file divides it, and `rhymes` is None where they cannot be read."""

    at: int
    text: str
    last_word: str
    rhymes: Rhymes | None


@dataclass(slots=True)
class Annotated:
    """A poem's details, still without blocks, and its stanzas."""

    details: RawPoem
    stanzas: list[list[Line]]


def details_from(said: dict[str, str]) -> RawPoem:
    details = RawPoem(title=said.get("title"), author=said.get("author"), language=said.get("language"))
    details.set_date(date_in(said.get("year")), None)
    return details


def read(document: Document, poems: Sequence[Stanzas], options: ReadOptions) -> Document:
    """Give the document the poems of a table. Columns that PoePy does not define become fields."""
    by_poem = [[row for stanza in stanzas for row in stanza] for stanzas in poems]
    found = [
        Annotated(_details(own), [[_line(row) for row in stanza] for stanza in stanzas])
        for own, stanzas in zip(by_poem, poems, strict=True)
    ]
    values = [[_field_values(row) for row in own] for own in by_poem]
    document.warnings += own_fields.set_from_rows([poem.details for poem in found], values)
    if marked := sum(_has_marks(row) for own in by_poem for row in own):
        document.warnings.append(f"Lines taken from LINE, since LINE_IN_SOURCE has more than their words: {marked:,}.")
    # A poem without ids is unrhymed only in a table that has some.
    return build(document, found, options, is_labelled=any(map(_has_rhymes, found)))


def _details(own: Sequence[Row]) -> RawPoem:
    said = {heading: next((row[heading] for row in own if row[heading]), "") for heading in _DETAILS}
    return details_from(said | {"title": said["title"] or own[0]["poem"]})


def _field_values(row: Row) -> dict[str, str]:
    return {name: cell for name, cell in row.cells.items() if name not in _NO_FIELDS and own_fields.is_given(cell)}


def _has_marks(row: Row) -> bool:
    """Tell whether the source's line holds its editor's rhyme letters, readings or notes."""
    return bool(row["line"]) and len(_LETTER.findall(row["line_in_source"])) > len(_LETTER.findall(row["line"]))


def _line(row: Row) -> Line:
    # Within a word, spaces part syllables or sounds, and `_` joins what rhymes as one.
    words = [word.replace(" ", "").replace("_", " ") for word in row.words]
    text = row["line_in_source"]
    if not text or _has_marks(row):
        text = _BETWEEN_CHINESE.sub("", " ".join(words))
    return Line(row.at, text, end_word(" ".join(words)), rows.rhymes(row))


def _has_rhymes(poem: Annotated) -> bool:
    return any(line.rhymes != Rhymes() for stanza in poem.stanzas for line in stanza)


def build(
    document: Document, poems: Sequence[Annotated], options: ReadOptions, *, is_labelled: bool = False
) -> Document:
    """Give the document these poems. Unless the file `is_labelled`, a poem without any rhyme gets no scheme."""
    for poem in poems:
        _join_repeated_ends([line for stanza in poem.stanzas for line in stanza])
        has_schemes = is_labelled or _has_rhymes(poem)
        poem.details.blocks = [_block(stanza, has_schemes=has_schemes) for stanza in poem.stanzas]
        whole = whole_scheme([[line.rhymes for line in stanza] for stanza in poem.stanzas])
        poem.details.scheme = notation.write(whole) if whole else None
    lines = (line for poem in poems for stanza in poem.stanzas for line in stanza)
    warn_of_internal_rhymes(document, [line.at for line in lines if line.rhymes and line.rhymes.inside])
    raw_poems = [poem.details for poem in poems]
    own_fields.mark_author_fields(raw_poems)
    return build_poems(document, raw_poems, replace(options, repair=False, notation=None))


def _join_repeated_ends(lines: Sequence[Line]) -> None:
    """Take a rhyme on the last word but one for the line's own where its partner ends alike: `know it : show it`."""
    last_ids = [(line, line.rhymes.at_end or _before_last(line.rhymes)) for line in lines if line.rhymes]
    ends = Counter((rhyme, fold(line.last_word)) for line, rhyme in last_ids)
    for line, rhyme in last_ids:
        if line.rhymes and rhyme and not line.rhymes.at_end and ends[rhyme, fold(line.last_word)] > 1:
            line.rhymes = Rhymes.of_words(line.rhymes.inside)


def _before_last(rhymes: Rhymes) -> int:
    return rhymes.inside[-1] if rhymes.inside else 0


def _block(lines: Sequence[Line], *, has_schemes: bool) -> Block:
    # In Chinese, only the file says where the last word begins.
    ends = [line.last_word if end_word(line.text).endswith(line.last_word) else "" for line in lines]
    block = Block([line.text for line in lines], at=lines[0].at, end_words=[tidy(word) for word in ends])
    if faulty := next((line for line in lines if line.rhymes is None), None):
        block.problems.append(misfit(faulty.at))
    elif has_schemes:
        block.scheme = notation.write(scheme_of([line.rhymes for line in lines]))
    return block


def misfit(at: int) -> Problem:
    return Problem(UNUSABLE_SCHEME, f"The rhyme ids in line {at} of the file are not one number for each word.")


def scheme_of(lines: Sequence[Rhymes | None]) -> Scheme:
    return Scheme(rhymes.at_end if rhymes and rhymes.at_end else -1 - i for i, rhymes in enumerate(lines))


def whole_scheme(stanzas: Sequence[Sequence[Rhymes | None]]) -> Scheme | None:
    """Return the poem's scheme if an id joins two stanzas. Otherwise nobody may have looked across them."""
    lines = [rhymes for stanza in stanzas for rhymes in stanza]
    ids = [{rhymes.at_end for rhymes in stanza if rhymes} - {0} for stanza in stanzas]
    is_shared = sum(map(len, ids)) > len(set().union(*ids))
    return scheme_of(lines) if is_shared and None not in lines else None


def warn_of_internal_rhymes(document: Document, places: Sequence[int]) -> None:
    if places:
        document.warnings.append(
            f"Lines with a rhyme before their last word, which a scheme cannot hold and leaves out: {len(places):,}; "
            f"the first is line {min(places)} of the file."
        )
