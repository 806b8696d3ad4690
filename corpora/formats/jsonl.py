"""Abbacus's JSONL: one poem a line."""

import json
from collections.abc import Iterable, Iterator
from typing import Any

from corpora.verse import Poem, Scheme, Stanza, notation


def poem_from_json(data: dict[str, Any]) -> Poem:
    stanzas = [
        Stanza(item["lines"], item.get("end_words", []), Scheme.from_json(item) if "groups" in item else None)
        for item in data["stanzas"]
    ]
    scheme = Scheme(data["poem_groups"], data.get("assonance_groups")) if "poem_groups" in data else None
    metadata = {key: data.get(key) for key in ("title", "author", "year", "language")}
    return Poem(stanzas, id=data.get("id", ""), scheme=scheme, **metadata)


def poem_to_json(poem: Poem) -> dict[str, Any]:
    data: dict[str, Any] = {key: getattr(poem, key) for key in ("id", "title", "author", "year", "language")}
    if poem.scheme:
        data["poem_groups"] = list(poem.scheme.groups)
    data["stanzas"] = [
        {"lines": stanza.lines, "end_words": stanza.end_words}
        | (stanza.scheme.to_json() | {"scheme": notation.write(stanza.scheme)} if stanza.scheme else {})
        | stanza.extra
        for stanza in poem.stanzas
    ]
    return data | poem.extra


def write(poems: Iterable[Poem]) -> Iterator[str]:
    for poem in poems:
        yield json.dumps(poem_to_json(poem), ensure_ascii=False) + "\n"
