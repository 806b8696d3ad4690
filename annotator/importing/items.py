"""Describe a file that is to be loaded, and read it as the curator wants it."""

import hashlib
import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from enum import StrEnum
from typing import Any

from annotator.importing import labels
from corpora import formats, verse
from corpora.verse.unread import is_unread, without_unread


class Again(StrEnum):
    """What to do with poems that were loaded before. Only `OVERWRITE` takes back a curator's corrections."""

    KEEP = "keep"
    UPDATE = "update"
    OVERWRITE = "overwrite"
    SEPARATE = "separate"


@dataclass(frozen=True)
class Item:
    """A file, and what the curator said about it.

    `leave_out` maps a poem's index in the file to the indexes of its unticked stanzas, or to None for all.
    `author` and `year` are for the poems that have none.
    """

    file: formats.SourceFile
    options: formats.ReadOptions = field(default_factory=formats.ReadOptions)
    leave_out: Mapping[int, Sequence[int] | None] = field(default_factory=dict)
    annotator: str = labels.SOURCE_NAME
    as_gold: bool = False
    licence: str = ""
    label_origin: str = ""
    author: str = ""
    year: int | None = None
    again: Again = Again.KEEP

    def checksum(self) -> str:
        return hashlib.sha256(self.file.data).hexdigest()

    def read(self) -> formats.Document:
        """Read the file without what is unticked, and with the author and year filled in."""
        document = without_unread_schemes(formats.read(self.file, self.options))
        document.poems = map(self._with_defaults, _ticked_poems(document.poems, self.leave_out))
        return document

    def _with_defaults(self, poem: verse.Poem) -> verse.Poem:
        poem.author = poem.author or self.author or None
        poem.year = self.year if poem.year is None else poem.year
        return poem

    def stored_options(self) -> dict[str, Any]:
        """Return how the file is loaded, as it comes back from a JSON column."""
        chosen = {"leave_out": dict(self.leave_out), "annotator": self.annotator, "as_gold": self.as_gold}
        return dict(json.loads(json.dumps({"read": asdict(self.options), **chosen})))

    def has_options(self, stored: Mapping[str, Any]) -> bool:
        """Tell whether a file was loaded in this way. An earlier release stored fewer ways of reading."""
        all_ways = replace(self, options=formats.ReadOptions()).stored_options()["read"]
        return {**stored, "read": all_ways | stored.get("read", {})} == self.stored_options()


def without_unread_schemes(document: formats.Document) -> formats.Document:
    """Take out the schemes that an export marks as accepted unread, with a warning. They are nobody's labels."""

    def read_only(poems: Iterable[verse.Poem]) -> Iterator[verse.Poem]:
        count = 0
        for poem in poems:
            parts: list[verse.Poem | verse.Stanza] = [poem, *poem.stanzas]
            count += sum(bool(part.scheme) and is_unread(part) for part in parts)
            yield without_unread(poem)
        if count:
            document.warnings.append(f"Schemes that the file marks as accepted unread, left out: {count:,}.")

    document.poems = read_only(document.poems)
    return document


def _ticked_poems(poems: Iterable[verse.Poem], leave_out: Mapping[int, Sequence[int] | None]) -> Iterator[verse.Poem]:
    for index, poem in enumerate(poems):
        unticked = leave_out.get(index, ())
        if unticked is None:
            continue
        if unticked:
            kept = [(n, span) for n, span in enumerate(poem.spans()) if n not in unticked]
            scheme = poem.scheme and poem.scheme.select(line for _, span in kept for line in span)
            poem = replace(poem, stanzas=[poem.stanzas[n] for n, _ in kept], scheme=scheme)
        if poem.stanzas:
            yield poem
