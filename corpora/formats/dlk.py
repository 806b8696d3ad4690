"""Read the JSON of the Deutsches Lyrik Korpus: poems by id, with numbered stanzas and lines."""

import re
from typing import Any

from corpora.formats import jsonl
from corpora.formats.base import Document, ReadError, ReadOptions, SourceFile
from corpora.formats.decoding import decode
from corpora.formats.raw_poems import Block, RawPoem, build_poems, year_in


def read(file: SourceFile, options: ReadOptions) -> Document:
    text, encoding = decode(file, options.encoding)
    text = jsonl.without_comments(text)
    if re.search(r"\}\s*\n\{", text):
        values = [jsonl.load(file.name, line, n) for n, line in enumerate(text.split("\n"), 1) if line.strip()]
    else:
        values = value if isinstance(value := jsonl.load(file.name, text), list) else [value]
    try:
        found = [({"": value} if "poem" in value else value) for value in values]
        raw_poems = [_raw_poem(key, poem) for poems in found for key, poem in poems.items()]
    except (AttributeError, KeyError, TypeError) as error:
        cause = "This is not DLK's JSON, in which each “poem” has numbered stanzas and lines with a “text”."
        raise ReadError(file.name, cause) from error
    return build_poems(Document(file.name, "dlk", [], encoding), raw_poems, options)


def _known(value: Any) -> str | None:
    return None if value in (None, "N.A.", "") else str(value)


def _in_order(numbered: dict[str, Any]) -> list[Any]:
    """Return the values by their keys' numbers, since tools that sort keys put `line.10` before `line.2`."""
    keys = [key for key in numbered if re.search(r"\d$", key)]
    return [numbered[key] for key in sorted(keys, key=lambda key: int(re.findall(r"\d+", key)[-1][:9]))]


def _raw_poem(key: str, poem: dict[str, Any]) -> RawPoem:
    facts = poem.get("metadata") or {}
    author, spoken = facts.get("author"), facts.get("language")
    spoken = _known(spoken[0] if isinstance(spoken, list) and spoken else spoken)
    stanzas = [_in_order(stanza) for stanza in _in_order(poem["poem"])]
    return RawPoem(
        [Block([str((line["text"] or "") if isinstance(line, dict) else line) for line in lines]) for lines in stanzas],
        id=key,
        title=_known(facts.get("title")),
        author=_known(author.get("name") if isinstance(author, dict) else author),
        year=year_in(_known(facts.get("pub_year"))),
        language=spoken and spoken.partition(":")[0],
    )
