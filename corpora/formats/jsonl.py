"""Read and write Abbacus's JSONL: one poem a line. Lines of verse are taken as they are."""

import io
import json
import math
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import asdict
from functools import partial
from typing import Any

from corpora.formats import limits, own_fields, raw_poems, sizes
from corpora.formats.base import Document, ReadError, ReadOptions, SourceFile
from corpora.formats.columns import are_schemes
from corpora.formats.decoding import as_utf8, without_controls
from corpora.formats.headings import RHYME, likely_role
from corpora.formats.json_shapes import properties
from corpora.formats.own_fields import AUTHOR_FIELDS, DATE_WORDS, POEM_KEYS, YEAR_OF
from corpora.formats.years import date_in, is_timestamp, kind_of_year
from corpora.verse import (
    InputError,
    Poem,
    Problem,
    Repair,
    Scheme,
    SchemeError,
    Stanza,
    YearOf,
    dates,
    fields,
    language,
    notation,
    source_notation,
)
from corpora.verse.broken import broken_lines
from corpora.verse.poem import UNUSABLE_SCHEME

_STANZA_KEYS = {"lines", "end_words", "groups", "assonance_groups", "scheme", "source_scheme", "problems", "repairs"}
_OUR_START = re.compile(r"""\{[^{\[]*(?:"poem_groups"|"stanzas"\s*:\s*\[\s*(?:\{\s*"lines"\s*:\s*)?\[\s*")""")
_YEAR_OF = tuple(YearOf)
_ESCAPED_CONTROL = re.compile(r"\\(?:[bfnr]|u00[01789]|u[dD][89a-fA-F]|u[fF]{3})")
_RAW_CONTROL = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\ufffe\uffff]")


def _finite(number: str) -> float | None:
    """NaN, Infinity and 1e999 count as no value, since the database takes none of them."""
    return value if math.isfinite(value := float(number)) else None


_DECODER = json.JSONDecoder(strict=False, parse_constant=_finite, parse_float=_finite)


def read(file: SourceFile, options: ReadOptions) -> Document:
    records, encoding = read_values(file, options.encoding)
    document = Document(file.name, "jsonl", [], encoding, options.notation or "abbacus")
    document.poems = _poems(document, _poem_records(records), options)
    return document


def read_values(
    file: SourceFile, encoding: str | None, *, keep_breaks: bool = False
) -> tuple[Iterator[tuple[int | None, Any]], str]:
    """Return the file's one JSON value, or those on its lines with their numbers, and its encoding."""
    # A large file stays bytes, and is decoded a line at a time.
    data, encoding = as_utf8(file, encoding)
    if b"\n" not in data or data[:100].lstrip()[:1] in b"`#/":
        data = without_comments(data.decode(errors="replace")).encode()
    return _records(file.name, data, keep_breaks=keep_breaks), encoding


def _poem_records(records: Iterable[tuple[int | None, Any]]) -> Iterator[tuple[int | None, Any]]:
    for at, value in records:
        if at is None and isinstance(value, list):
            yield from ((None, item) for item in value)
        else:
            yield at, value


def is_ours(start: str) -> bool:
    """Tell from the start of a JSON file whether its first poem has our shape, and our keys for what it says."""
    text = without_comments(start).lstrip("[ \t\n")
    try:
        poem = _DECODER.raw_decode(text)[0]
    except (RecursionError, ValueError):
        # The first poem is faulty, or longer than the start.
        return _OUR_START.match(text) is not None
    if not isinstance(poem, dict) or not isinstance(poem.get("stanzas"), list):
        return False
    stanzas = [item if isinstance(item, dict) else {"lines": item} for item in poem["stanzas"]]
    if "poem_groups" in poem or any(stanza.keys() & (_STANZA_KEYS - {"lines", "scheme"}) for stanza in stanzas):
        return True
    lines = [stanza.get("lines") for stanza in stanzas]
    if not all(isinstance(item, list) and all(isinstance(line, str) for line in item) for item in lines):
        return False
    return not _needs_mapping(poem, stanzas)


def _needs_mapping(poem: dict[str, Any], stanzas: list[dict[str, Any]]) -> bool:
    """Tell whether a poem of our shape gives its title, author or schemes only in a way that is not ours."""
    if any(isinstance(poem.get(key), list | dict) for key in ("title", "author")):
        return True
    said = {key: value for part in (*stanzas, poem) for key, value in part.items() if key not in ("stanzas", "lines")}
    has_scheme = any("scheme" in stanza for stanza in stanzas)
    for heading, value in properties(said, ()):
        role = likely_role(heading)[0]
        if role in ("title", "author") and role not in said and isinstance(value, str):
            return True
        if role == "scheme" and not has_scheme and _are_rhymes(heading, value):
            return True
    return False


def _are_rhymes(heading: str, value: Any) -> bool:
    """Tell a scheme from another value under a key with many uses, such as `group` or `label`."""
    if isinstance(value, list) and RHYME.search(heading):
        return True
    text = "".join(fields.items(value))
    return len(text) > 1 and are_schemes([text])


def without_comments(text: str) -> str:
    """Blank the comment lines and Markdown fences that JSON picks up when it is passed around."""
    return re.sub(r"(?m)^[ \t]*(?:```|#|//).*", "", re.sub("\r\r?\n?", "\n", text))


def load(name: str, text: str, first_line: int = 1, *, keep_breaks: bool = False) -> Any:
    """One JSON value. It has no control characters, unless line breaks are to be kept and the caller tidies it."""
    sizes.check_json(name, text)
    try:
        value = _DECODER.decode(text)
        if text.count("{") + text.count("[") > limits.MARKUP_DEPTH and _is_too_deep(value):
            raise RecursionError
        if keep_breaks:
            return value
        return cleaned(value) if _ESCAPED_CONTROL.search(text) or _RAW_CONTROL.search(text) else value
    except json.JSONDecodeError as error:
        cause = f"This is not valid JSON ({error.msg.removesuffix(' at')}, column {error.colno})."
        raise ReadError(name, cause, first_line + error.lineno - 1) from error
    except (RecursionError, ValueError) as error:
        raise ReadError(name, "The JSON is nested too deeply or has too long a number.", first_line) from error


def _is_too_deep(value: Any) -> bool:
    """Tell whether a value that could be parsed is still too deep to be copied, stored and shown."""
    level = [value]
    for _ in range(limits.MARKUP_DEPTH):
        members = (item.values() if isinstance(item, dict) else item for item in level if isinstance(item, list | dict))
        level = [member for group in members for member in group if isinstance(member, (list, dict))]
    return bool(level)


def cleaned(value: Any) -> Any:
    """Return a JSON value without control characters."""
    if isinstance(value, dict):
        return {without_controls(key): cleaned(item) for key, item in value.items()}
    if isinstance(value, list):
        return [cleaned(item) for item in value]
    return without_controls(value) if isinstance(value, str) else value


def _records(name: str, data: bytes, *, keep_breaks: bool) -> Iterator[tuple[int | None, Any]]:
    if re.match(rb"\s*(\[|\{[^\n]*[^}\s][ \t\r]*\n|\{\s*\n)", data[:2000]) and not re.search(
        rb"\}\s*\n\{|\]\s*\n\[", data
    ):
        # One JSON value over many lines, such as a poem or a list of poems.
        yield None, load(name, data.decode(errors="replace"), keep_breaks=keep_breaks)
        return
    for number, line in enumerate(io.BytesIO(data), 1):
        if text := line.decode(errors="replace").strip("\ufeff \t\r\n\x1a"):
            yield number, load(name, text, number, keep_breaks=keep_breaks)


def _poems(document: Document, records: Iterable[tuple[int | None, Any]], options: ReadOptions) -> Iterator[Poem]:
    faults: Counter[str] = Counter()
    for count, (at, data) in enumerate(records, 1):
        poem = exact_poem(document, options, count, at, partial(poem_from_json, data))
        if not all(stanza.lines for stanza in poem.stanzas) or not poem.stanzas:
            document.warnings.append(f"Poem {count} has a stanza without lines, or none; what is empty was left out.")
            poem.stanzas = [stanza for stanza in poem.stanzas if stanza.lines]
        if "year" not in data and poem.year is None:
            _date_from_fields(poem)
        if not poem.language and "language" not in data:
            poem.language = language.guess(poem.lines)
        for stanza in poem.stanzas:
            if not stanza.problems:
                stanza.problems = broken_lines(stanza.lines, poem.language)
            for problem in stanza.problems:
                faults[problem.code] += 1
        if poem.stanzas:
            yield poem
    document.warnings += raw_poems.summary(faults)


def _date_from_fields(poem: Poem) -> None:
    """Date the poem by a key such as `date` or `year_written`, which stays among its fields."""
    said = [(key, str(value)) for key, value in properties(poem.fields, ()) if likely_role(key)[0] == "year"]
    for key, text in sorted(said, key=lambda item: likely_role(item[0])[1]):
        if (date := date_in(text)) and not is_timestamp(text):
            poem.year, poem.date, poem.year_of = date.year, date.words or None, kind_of_year(key)
            return


def exact_poem(
    document: Document, options: ReadOptions, number: int, at: int | None, build: Callable[..., Poem]
) -> Poem:
    """A poem of one of Abbacus's own formats. `build` takes the notation as `letters`."""
    try:
        poem = build(letters=document.notation or "abbacus")
    except InputError as error:
        cause = error.cause if isinstance(error, ReadError) else str(error)
        raise ReadError(document.name, cause if at else f"Poem {number}: {cause}", at) from error
    for stanza in poem.stanzas:
        raw_poems.check_size(document.name, stanza.lines, at)
    poem.id = poem.id or f"{document.name}#{number}"
    poem.language = options.language or poem.language
    return poem


def poem_from_json(data: dict[str, Any], *, letters: str = "abbacus") -> Poem:
    """`letters` is the notation of a `scheme` that comes without `groups`."""
    if not isinstance(data, dict) or not isinstance(data.get("stanzas"), list):
        raise InputError("A poem must be a JSON object with a list of “stanzas”.")
    poem = Poem(
        [stanza_from_json(item, letters=letters) for item in data["stanzas"]],
        id=_text(data, "id") or "",
        title=_text(data, "title"),
        author=_text(data, "author"),
        language=language.normalise(_text(data, "language")),
        problems=_problems(data, 0),
        extra={key: value for key, value in data.items() if key not in POEM_KEYS},
    )
    poem.year, poem.date = _year_and_words(data.get("year"))
    _take_optional_keys(poem)
    if data.get("poem_groups") is not None:
        raw_poems.set_poem_scheme(poem, scheme := _scheme(data, "poem_groups"), notation.write(scheme))
    return poem


def _take_optional_keys(poem: Poem) -> None:
    """Take our optional keys out of the extra ones. With a value that we would not write, they are the scholar's."""
    words, names = poem.extra.get(DATE_WORDS), poem.extra.get(AUTHOR_FIELDS)
    if isinstance(words, str) and (date := dates.find(words)) and poem.year in (None, date.year):
        poem.year, poem.date = date.year, poem.extra.pop(DATE_WORDS)
    if poem.year is not None and poem.extra.get(YEAR_OF) in _YEAR_OF:
        poem.year_of = YearOf(poem.extra.pop(YEAR_OF))
    if isinstance(names, list) and all(isinstance(name, str) for name in names):
        poem.author_fields = frozenset(poem.extra.pop(AUTHOR_FIELDS)).intersection(poem.extra)


def stanza_from_json(data: Any, *, letters: str = "abbacus") -> Stanza:
    if isinstance(data, list):
        data = {"lines": data}
    if not isinstance(data, dict):
        raise InputError("A stanza must be a JSON object with a list of “lines”.")
    lines = _texts(data.get("lines"), "lines")
    if len(data) == 1:
        return Stanza(lines)
    ends = _texts(data.get("end_words") or [], "end_words")
    if ends and len(ends) != len(lines):
        raise InputError(f"A stanza has {len(ends)} “end_words” for {len(lines)} lines.")
    extra = {key: value for key, value in data.items() if key not in _STANZA_KEYS}
    stanza = Stanza(lines, ends, None, _text(data, "source_scheme"), _problems(data, len(lines)), _repairs(data), extra)
    if data.get("groups") is not None:
        scheme = _scheme(data, "groups")
        _fit(stanza, scheme, None)
    elif text := _text(data, "scheme"):
        set_scheme(stanza, text, letters)
    return stanza


def set_scheme(stanza: Stanza, text: str, letters: str = "abbacus") -> None:
    """Give the stanza the scheme that these letters spell, or else a problem."""
    try:
        _fit(stanza, source_notation.parse(text, letters), text)
    except SchemeError as error:
        stanza.source_scheme = text
        stanza.problems.append(Problem(UNUSABLE_SCHEME, str(error)))


def _fit(stanza: Stanza, scheme: Scheme, text: str | None) -> None:
    if len(scheme) == len(stanza.lines):
        stanza.scheme = scheme
    else:
        stanza.source_scheme = text or notation.write(scheme)
        stanza.problems.append(raw_poems.misfit(stanza.source_scheme, len(scheme), len(stanza.lines)))


def _texts(value: Any, key: str) -> list[str]:
    if not isinstance(value, list) or not set(map(type, value)) <= {str}:
        raise InputError(f"A stanza's “{key}” must be a list of strings.")
    return value


def _text(data: dict[str, Any], key: str) -> str | None:
    value = data.get(key)
    if isinstance(value, list | dict):
        raise InputError(f"“{key}” must be a string.")
    return None if value is None else str(value)


def _year_and_words(value: Any) -> tuple[int | None, str | None]:
    if value is None:
        return None, None
    if isinstance(value, str):
        if re.fullmatch(r"-?[0-9]{1,4}", value):
            return int(value), None
        date = dates.find(value)
        return (date.year, date.words or None) if date else (raw_poems.year_in(value), None)
    if type(value) not in (int, float) or not abs(value) <= 9999 or value != int(value):
        raise InputError("“year” must be a whole number of four digits at most.")
    return int(value), None


def _scheme(data: dict[str, Any], key: str) -> Scheme:
    for name in (key, "assonance_groups"):
        value = data.get(name)
        kinds = set(map(type, value)) if isinstance(value, list) else {type(value)}
        if value is not None and not (isinstance(value, list) and (kinds <= {int, float} or kinds == {str})):
            raise InputError(f"“{name}” must be a list of whole numbers.")
    return Scheme(data[key], data.get("assonance_groups"))


def _items(data: dict[str, Any], key: str) -> list[dict[str, Any]]:
    items = data.get(key) or []
    if not isinstance(items, list) or not all(isinstance(i, dict) and isinstance(i.get("code"), str) for i in items):
        raise InputError(f"“{key}” must be a list of objects, each with a “code”.")
    return items


def _problems(data: dict[str, Any], lines: int) -> list[Problem]:
    problems = [Problem(i["code"], _text(i, "message") or "", i.get("line")) for i in _items(data, "problems")]
    if any(p.line is not None and (type(p.line) is not int or (lines and not 0 <= p.line < lines)) for p in problems):
        raise InputError("A problem's “line” must be the index of one of the stanza's lines.")
    return problems


def _repairs(data: dict[str, Any]) -> list[Repair]:
    items = _items(data, "repairs")
    if any(type(item.get("line")) is not int for item in items):
        raise InputError("A repair's “line” must be a whole number.")
    return [
        Repair(i["code"], i["line"], tuple(_texts(i.get("before"), "before")), tuple(_texts(i.get("after"), "after")))
        for i in items
    ]


def poem_to_json(poem: Poem) -> dict[str, Any]:
    data: dict[str, Any] = {key: getattr(poem, key) for key in ("id", "title", "author", "year", "language")}
    if poem.scheme:
        data["poem_groups"] = list(poem.scheme.groups)
        if poem.scheme.assonance_groups:
            data["assonance_groups"] = list(poem.scheme.assonance_groups)
    data["stanzas"] = [_stanza_to_json(stanza) for stanza in poem.stanzas]
    return data | poem_extras(poem)


def _stanza_to_json(stanza: Stanza) -> dict[str, Any]:
    data: dict[str, Any] = {"lines": stanza.lines, "end_words": stanza.end_words}
    if stanza.scheme:
        data |= stanza.scheme.to_json() | {"scheme": notation.write(stanza.scheme)}
    return data | stanza_extras(stanza)


def poem_extras(poem: Poem) -> dict[str, Any]:
    """The keys that other formats have no place of their own for."""
    data: dict[str, Any] = {YEAR_OF: poem.year_of.value} if poem.year_of else {}
    if poem.date:
        data[DATE_WORDS] = poem.date
    if poem.problems:
        data["problems"] = [asdict(problem) for problem in poem.problems]
    keys = own_fields.free_names(poem.extra, {*POEM_KEYS, *data, *([AUTHOR_FIELDS] if poem.author_fields else [])})
    if on_author := [key for name, key in keys.items() if name in poem.author_fields]:
        data[AUTHOR_FIELDS] = sorted(on_author)
    return data | {keys[name]: value for name, value in poem.extra.items()}


def stanza_extras(stanza: Stanza) -> dict[str, Any]:
    data: dict[str, Any] = {} if stanza.source_scheme is None else {"source_scheme": stanza.source_scheme}
    if stanza.problems:
        data["problems"] = [asdict(problem) for problem in stanza.problems]
    if stanza.repairs:
        data["repairs"] = [
            {"code": r.code, "line": r.line, "before": list(r.before), "after": list(r.after)} for r in stanza.repairs
        ]
    return data | stanza.extra


def write(poems: Iterable[Poem]) -> Iterator[str]:
    for poem in poems:
        # Some tools end a line at these characters.
        text = json.dumps(poem_to_json(poem), ensure_ascii=False)
        yield text.replace("\u2028", "\\u2028").replace("\u2029", "\\u2029") + "\n"
