"""Read and write the Chicago corpus's .pgold: each stanza's end words, scheme, and part of the poem's scheme."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from corpora.formats.base import Document, ReadError, ReadOptions, SourceFile
from corpora.formats.decoding import decode, with_newlines, without_controls
from corpora.formats.raw_poems import Block, RawPoem, build_poems
from corpora.verse import Poem
from corpora.verse.unread import is_unread

# Follows a stanza's POEM number. Other programs take the rows by their position, so it cannot have one of its own.
_UNREAD_MARK = "-unread"


class _Record(NamedTuple):
    """A stanza: its line in the file, its POEM number and end words, and its rows of numbers."""

    at: int
    words: list[str]
    rows: list[str]

    @property
    def has_name(self) -> bool:
        return re.match(r"POEM\d*\b", self.words[0]) is not None


def read(file: SourceFile, options: ReadOptions) -> Document:
    text, encoding = decode(file, options.encoding)
    records, damaged = _records(file.name, text)
    poems: list[tuple[str, RawPoem, list[str]]] = []
    unread = 0
    for number, (name, *words), rows in records:
        if name.endswith(_UNREAD_MARK):
            name, rows, unread = name.removesuffix(_UNREAD_MARK), [], unread + 1
        if not poems or poems[-1][0] != name:
            poems.append((name, RawPoem(), []))
        poems[-1][1].blocks.append(Block(words, _spaced(rows[0]) if rows else None, number))
        poems[-1][2].append(_spaced(rows[1]) if len(rows) > 1 else "")
    for _, raw_poem, across in poems:
        # Where rhymes across stanzas were not marked, the third row only repeats the second.
        if all(across) and across != [block.scheme for block in raw_poem.blocks]:
            raw_poem.scheme = " ".join(across)
    document = Document(file.name, "pgold", [], encoding, "letters")
    if damaged:
        places = ", ".join(f"{number} (“{' '.join(words)[:40]}”)" for number, words, _ in damaged[:10])
        document.warnings.append(
            f"Records that have lost their POEM and perhaps words, left out: {len(damaged):,}. "
            f"They begin in these lines: {places}."
        )
    if unread:
        document.warnings.append(f"Schemes that the file marks as accepted unread, left out: {unread:,}.")
    return build_poems(document, [raw_poem for _, raw_poem, _ in poems], replace(options, repair=False))


def _records(name: str, text: str) -> tuple[list[_Record], list[_Record]]:
    """Return the whole records, and those that have rows of numbers but no POEM. Other text is refused."""
    records: list[_Record] = []
    for number, line in enumerate(map(without_controls, with_newlines(text).split("\n")), 1):
        is_numbers = re.fullmatch(r"\s*\d[\d\s]*", line)
        if is_numbers and records and len(records[-1].rows) < 2:
            records[-1].rows.append(line)
        elif line.strip():
            records.append(_Record(number, line.split(), []))
    damaged = [record for record in records if not record.has_name]
    if stray := next((record for record in damaged if not record.rows), None):
        raise ReadError(name, "A .pgold stanza is a POEM row of words and two rows of numbers.", stray.at)
    return [record for record in records if record.has_name], damaged


def _spaced(row: str) -> str:
    return " ".join(row.split())


def write(poems: Iterable[Poem]) -> Iterator[str]:
    """The format has no way to say "no scheme" or "assonance", so those stanzas and marks are left out."""
    labelled = (poem for poem in poems if poem.has_scheme)
    for number, poem in enumerate(labelled):
        records = []
        for stanza, span in zip(poem.stanzas, poem.spans(), strict=True):
            if scheme := stanza.scheme or (poem.scheme and poem.scheme.select(span)):
                across = poem.scheme.groups[span.start : span.stop] if poem.scheme else scheme.groups
                words = " ".join("_".join(word.lower().split()) or "_" for word in stanza.end_words)
                mark = _UNREAD_MARK if is_unread(stanza) or is_unread(poem) else ""
                records.append(f"POEM{number}{mark} {words}\n{_row(scheme.groups)}\n{_row(across)}\n\n")
        yield "".join(records)


def _row(groups: Sequence[int]) -> str:
    return " ".join(str(group + 1) for group in groups)
