"""Lists what differs between two releases, unit by unit."""

import hashlib
import json
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from annotator.gold.reading import BASIS
from annotator.releases.answers import letters
from corpora.texts import Text
from corpora.verse import Poem, Stanza

KINDS = ("added", "removed", "scheme", "text", "basis")

Entry = dict[str, Any]


class Change(NamedTuple):
    """How one unit differs. `change` is the first of KINDS that applies."""

    change: str
    poem: str
    stanza: int | str
    first_line: str
    old_scheme: str | None
    new_scheme: str | None
    old_basis: str | None
    new_basis: str | None


def entries(text: Text, poem: Poem) -> Iterator[Entry]:
    """Yield an entry for each gold scheme, under its unit's id, which outlasts changes to its text and its place."""
    about: tuple[object, ...] = poem.title, poem.author, poem.year, poem.language
    # Only where there are any, so that other poems keep the digests of earlier releases.
    if poem.date or poem.fields:
        about += (poem.date, json.dumps(poem.fields, sort_keys=True))
    parts: list[tuple[int, int | str, Stanza | Poem]] = [
        (unit.pk, number, stanza)
        for number, (unit, stanza) in enumerate(zip(text.stanzas, poem.stanzas, strict=True), 1)
    ]
    for unit, place, part in [*parts, (text.whole.pk, "all", poem)] if text.whole else parts:
        if part.scheme:
            broken = sorted(part.broken_lines) if isinstance(part, Stanza) else []
            digest = hashlib.sha256(ascii((about, part.lines, part.end_words, broken)).encode()).hexdigest()[:16]
            found = {"unit": unit, "poem": poem.id, "stanza": place, "first_line": part.lines[0], "text": digest}
            yield found | {"scheme": letters(part.scheme), "basis": part.extra[BASIS]}


def between(old: Iterable[Entry], new: Iterable[Entry]) -> list[Change]:
    """Return the changes, changed schemes first: they matter most to those who used the older release."""
    before = {entry["unit"]: entry for entry in old}
    found = [_change(before.pop(entry["unit"], {}), entry) for entry in new]
    found += [_change(entry, {}) for entry in before.values()]
    order = ("scheme", "removed", "text", "basis", "added")
    return sorted(filter(None, found), key=lambda change: order.index(change.change))


def _change(old: Entry, new: Entry) -> Change | None:
    if old and new:
        kind = next((key for key in ("scheme", "text", "basis") if old[key] != new[key]), None)
    else:
        kind = "added" if new else "removed"
    if not kind:
        return None
    place = new or old
    values = old.get("scheme"), new.get("scheme"), old.get("basis"), new.get("basis")
    return Change(kind, place["poem"], place["stanza"], place["first_line"], *values)
