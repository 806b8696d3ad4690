"""Read the JSON and JSONL of other projects, as a table with a row for each line and a column for each key."""

import re
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache, partial
from itertools import islice
from typing import Any, TypeVar

from corpora.formats import columns, jsonl, limits, not_verse, own_fields, sizes, table
from corpora.formats.base import Document, ReadError, ReadOptions, SourceFile
from corpora.formats.cells import without_styles
from corpora.formats.decoding import with_newlines
from corpora.formats.headings import AUTHOR, LINE, POEM, STANZA, likely_role, plain
from corpora.formats.json_shapes import KEY, Path, as_lists, heading_of, properties, texts_by_path
from corpora.verse.broken import rejoin

NESTING = "(nesting)"
_POEMS = re.compile(rf"(?:{POEM})(?:e?s|e|er)|poesie")
_WITHIN_POEM = re.compile(rf"(?:{STANZA}|{LINE}|part|section|paragraph|strof|vers)(?:e?s|n|i|y)?")
_OTHER_TEXT = re.compile(
    r"(?i)transl|übersetz|tradu|note|comment|motto|epigraph|descr|summary|bio|licen|token|lemma|draft|variant|phon"
)
_LINE_BREAK = re.compile(r"\n|\\n|<br\s*/?>")
# Lists that have as many items as the poem has lines or stanzas only by chance.
_OF_THE_WHOLE = re.compile(
    rf"(?i)(?:{AUTHOR}|lang(?:uage)?|(?<!pos_)tag|keyword|theme|topic|subject|genre|categor(?:y|ie))s?$"
)
_WRAPPER = re.compile(r"(?i)^(?:meta(?:_?data)?|info|attributes|properties|fields|\(value\))\.")
_MOST_COLUMNS = 200
_Row = TypeVar("_Row")


@dataclass(slots=True, eq=False)
class _Node:
    """An item of a list on the way to the verse, under the keys of that list.

    `values` are those that stand on the item, by their headings, and `cells` the same as text.
    """

    path: Path
    values: dict[str, Any] = field(default_factory=dict)
    cells: dict[str, str] = field(default_factory=dict)
    is_object: bool = False

    @property
    def name(self) -> str:
        return plain(self.path[-1]) if self.path else ""

    def has(self, *roles: str) -> bool:
        return any(likely_role(heading)[0] in roles for heading in self.cells)


Trail = tuple[_Node, ...]


@dataclass(slots=True)
class _Line:
    """`poem` is None where the nesting does not tell the poems apart, so that titles or ids must."""

    text: str
    trail: Trail
    poem: _Node | None
    stanza: int


def read(file: SourceFile, options: ReadOptions) -> Document:
    # All of its records are held at once.
    sizes.check_json(file.name, file.data.decode("latin-1"))
    records, encoding = jsonl.read_values(file, options.encoding, keep_breaks=True)
    values = _at_most(file.name, (value for _, value in records))
    try:
        root = as_lists(values[0], top=True) if len(values) == 1 else as_lists(values)
        texts = texts_by_path(root)
        path, rivals = _verse_path(file.name, texts, options.columns.get("text"))
        found = _at_most(file.name, _walk(root, path, 0, (_Node(()),), {}))
    except RecursionError as error:
        raise ReadError(file.name, "The JSON is nested too deeply.") from error
    whole = sum(bool(_LINE_BREAK.search(text)) for text in texts[path]) > 0.3 * len(texts[path])
    document = Document(file.name, "json", [], encoding)
    if rivals:
        document.warnings.append(f"Other keys that may hold verse, left out: {', '.join(rivals[:10])}.")
    if empty := sum(not text.strip() and trail[-1].is_object for trail, text in found):
        document.warnings.append(f"Records with nothing under “{heading_of(path)}”, left out: {empty:,}.")
    lines = list(_lines(found, whole=whole))
    table.read_tables(document, [_table(file.name, heading_of(path), lines, options.columns)], options)
    # Verse in another branch of the file is no column of this table, but can be chosen in its place.
    document.headings = list(dict.fromkeys([*document.headings, *rivals]))
    return document


def _at_most(name: str, rows: Iterable[_Row]) -> list[_Row]:
    """Return records or lines as a list, unless they are more than a table may have."""
    taken = list(islice(rows, limits.TABLE_ROWS + 1))
    if len(taken) > limits.TABLE_ROWS:
        raise ReadError(name, f"The file has more than the limit of {limits.TABLE_ROWS:,} lines; split it.")
    return taken


def _verse_path(name: str, texts: Mapping[Path, list[str]], chosen: str | None) -> tuple[Path, list[str]]:
    """Return the keys that lead to the verse, and the headings of others that might have."""
    headings = [heading_of(path) for path in texts]
    if chosen:
        return list(texts)[columns.find(name, headings, chosen)], []
    credited = {"title", "author"} <= {likely_role(heading)[0] for heading in headings}
    weights = {path: weight for path, cells in texts.items() if (weight := _weight(path, cells, credited=credited))}
    if not weights:
        prose = [heading_of(path) for path, cells in texts.items() if not_verse.is_prose(cells)]
        cause = f"“{prose[0]}” holds prose, and no other key" if prose else "No key"
        among = ", ".join(heading[:40] for heading in headings[:30])
        advice = f" among {among}; if one does, choose it as the column of verse" if among else ""
        raise ReadError(name, f"{cause} of this JSON holds verse, as far as can be told{advice}.")
    best = max(weights, key=weights.__getitem__)
    return best, [heading_of(path) for path in weights if path != best and weights[path] > weights[best] / 20]


def _weight(path: Path, cells: Sequence[str], *, credited: bool) -> float:
    """Return how much speaks for these strings as the verse: their amount, their key, and how they read.

    `credited` says that the file has titles and authors.
    """
    heading, words = heading_of(path), columns.words_in(cells)
    role = likely_role(heading)[0]
    if role in ("title", "author", "scheme", "year") or path[-1:] == (KEY,) or words < 1.5 or not_verse.is_prose(cells):
        return 0
    named = any(_WITHIN_POEM.fullmatch(key) or re.match(f"{POEM}|lyrics|{LINE}", key) for key in map(plain, path))
    is_text = role in ("text", "line?", "stanza?", "poem?") or bool(path and _WITHIN_POEM.fullmatch(plain(path[-1])))
    reads = not_verse.reads_as_verse(cells)
    if not reads and not (is_text and (named or (credited and not not_verse.are_sentences(cells)))):
        return 0
    return words * len(cells) * (4 if is_text else 1) * (2 if reads else 1) / (10 if _OTHER_TEXT.search(heading) else 1)


def _walk(value: Any, path: Path, depth: int, trail: Trail, beside: dict[str, Any]) -> Iterator[tuple[Trail, str]]:
    """Yield each text under the path. `beside` are other keys' values, of which lists may run in step with its own."""
    node = trail[-1]
    if isinstance(value, dict):
        if depth < len(path):
            rest = {key: item for key, item in value.items() if key != path[depth]}
            node.is_object = True
            beside = beside | dict(properties(rest, path[:depth]))
            yield from _walk(value.get(path[depth]), path, depth + 1, trail, beside)
        return
    in_step = _in_step(beside, len(value)) if isinstance(value, list) else {}
    values = {heading: item for heading, item in beside.items() if heading not in in_step}
    node.values |= values
    node.cells |= {heading: _shown(item) for heading, item in values.items()}
    if isinstance(value, list):
        for index, item in enumerate(value):
            own = {heading: items[index] for heading, items in in_step.items()}
            yield from _walk(item, path, depth, (*trail, _Node(path[:depth])), own)
    else:
        # Some files mix bare lines with lines that are objects.
        yield trail, value if isinstance(value, str) and (depth == len(path) or not node.is_object) else ""


def _in_step(beside: Mapping[str, Any], length: int) -> dict[str, list[Any]]:
    """Return the lists that have an item for each item of the verse's list, such as a letter for each line."""
    lists = {heading: items for heading, items in beside.items() if isinstance(items, list) and len(items) == length}
    if any(likely_role(heading)[0] == "title" for heading in lists):
        return lists
    return {heading: items for heading, items in lists.items() if not _OF_THE_WHOLE.search(heading)}


def _shown(value: Any) -> str:
    if isinstance(value, list):
        return " ".join(_shown(item) or "-" for item in value)
    return "" if value is None or isinstance(value, dict) else str(value).strip()


def _lines(found: Sequence[tuple[Trail, str]], *, whole: bool) -> Iterator[_Line]:
    """Yield the lines, with a running number for their stanzas. `whole` says that a text is a stanza or a poem."""
    stanza, holder = 0, None
    for trail, text in found:
        texts = _split(text)
        # Among single lines, one with a break in it is a verse that was too long for the page.
        texts = [rejoin(*texts)] if len(texts) == 2 and not whole else texts
        poem = _poem_node(trail, whole=whole, has_stanzas="" in texts[1:])
        above, holder = holder, trail[-1] if whole else trail[-2:][0]
        stanza += holder is not above
        for line in texts:
            if line:
                yield _Line(line, trail, poem, stanza)
            else:
                stanza += 1


def _split(text: str) -> list[str]:
    text = re.sub(r"<br\s*/?>\n", "\n", with_newlines(without_styles(text)))
    text = re.sub(r"\s*</?p(?: [^<>]*)?>\s*", "\n\n", text).strip()
    lines = [line.strip() for line in _LINE_BREAK.split(text)]
    # An empty line after every line is only spacing.
    return lines[::2] if len(lines) > 3 and not any(lines[1::2]) else lines


def _poem_node(trail: Trail, *, whole: bool, has_stanzas: bool) -> _Node | None:
    """Return the item that is the poem: by its list's key, or by its title, or else by its depth."""
    if not whole and trail[-1].has("title", "poem"):
        return None
    lists = [node.name for node in trail if _POEMS.fullmatch(node.name)]
    named = [node for node in trail if node.name in lists[-1:]][:1]
    # A book has parts and sections too, so they are a poem's only if nothing under them has a title.
    last_title = max((i for i, node in enumerate(trail) if node.has("title") and not _is_within(node)), default=0)
    within = (i for i, node in enumerate(trail) if i > last_title and _is_within(node))
    outer = trail[: next(within, None if whole else -1)] or trail[:1]
    titled = [node for node in outer if node.has("title", "author", "poem") or any(KEY in key for key in node.cells)]
    objects = [node for node in outer if node.is_object]
    if has_stanzas and outer[-1].is_object:
        titled.append(outer[-1])
    poem = (named or titled or objects or [trail[-1] if whole else trail[-3:][0]])[-1]
    numbers = [cell for heading, cell in poem.cells.items() if likely_role(heading)[0] in ("stanza", "stanza?")]
    return None if any(map(str.isdigit, numbers)) and not has_stanzas else poem


def _is_within(node: _Node) -> bool:
    return _WITHIN_POEM.fullmatch(node.name) is not None


def _table(name: str, verse: str, lines: Sequence[_Line], chosen: Mapping[str, str]) -> table.Table:
    nodes = dict.fromkeys(node for line in lines for node in line.trail)
    keys = list(dict.fromkeys(heading for node in nodes for heading in node.cells if heading != verse))
    # Keys with a role come first, in case there are too many.
    keys = sorted(keys, key=lambda heading: not likely_role(heading)[0])[:_MOST_COLUMNS]
    if len(keys) * len(lines) > limits.TABLE_CELLS:
        raise ReadError(name, f"The file has more than the limit of {limits.TABLE_CELLS:,} values; split it.")
    rows = []
    for line in lines:
        cells = {heading: cell for node in line.trail for heading, cell in node.cells.items()}
        rows.append([line.text, str(line.stanza), *(cells.get(heading, "") for heading in keys)])
    headings = [verse, NESTING, *keys]
    settled = _roles_by_nesting(lines, keys) | dict(chosen) | {"text": verse}
    layout = columns.assign_roles(name, headings, rows, settled)
    used = {*(headings[index] for index in layout.roles.values()), *layout.unread_schemes}
    owners = [] if "poem" in chosen else [line.poem for line in lines]
    fields_on = lru_cache(maxsize=1)(partial(_fields, used=used))
    values = [fields_on(line.trail[: line.trail.index(line.poem) + 1] if line.poem else line.trail) for line in lines]
    return table.Table(layout, [(0, row) for row in rows], values, owners=owners)


def _roles_by_nesting(lines: Sequence[_Line], keys: Sequence[str]) -> dict[str, str]:
    """Return the roles that the nesting decides: a poem's id and title stand on the poem, and not above or below."""
    poems = list(dict.fromkeys(line.poem for line in lines if line.poem))
    stanzas = len({line.stanza for line in lines})
    numbered = any(likely_role(heading)[0] in ("stanza", "stanza?") for heading in keys)
    roles = {"stanza": NESTING} if stanzas > max(len(poems), 1) and (poems or not numbered) else {}
    if not poems:
        return roles
    own = {key: [poem.cells.get(key, "") for poem in poems] for key in keys if any(key in p.cells for p in poems)}
    ranked = sorted(own, key=lambda key: likely_role(key)[1])
    unique = [key for key in ranked if all(own[key]) and len(set(own[key])) == len(poems)]
    worded = [key for key in own if not any(re.search(r"\d|_", cell) and " " not in cell for cell in own[key])]
    names = [key for key in worded if key.rpartition(".")[2].lower() in (KEY, "name", "heading", "head", "poem")]
    titles = [key for key in ranked if likely_role(key)[0] == "title"] + [k for k in names if not _is_about(k, own)]
    ids = [key for key in unique if likely_role(key)[0] in ("poem", "id?") and not _is_about(key, own)]
    ids += [key for key in unique if key.endswith(KEY) and key not in titles]
    roles |= {"title": next(iter(titles), ""), "poem": next(iter(ids), "")}
    if not any(likely_role(key)[0] == "author" for key in keys):
        roles["author"] = _filed_under(lines, [key for key in keys if key not in own])
    return roles


def _filed_under(lines: Sequence[_Line], keys: Sequence[str]) -> str:
    """Return the heading of the poet's name where poems are filed under it, as a key or beside the poet's dates."""
    is_person = any(re.search("(?i)born|birth|died|death|bio", key) for key in keys)
    for key in reversed(keys):
        if key.endswith(KEY) or (is_person and key.endswith("name")):
            cells = {node.cells[key] for line in lines for node in line.trail if key in node.cells}
            if all(re.fullmatch(r"[^\W\da-z]\D* [^\W\da-z][^\d\s]*", cell) for cell in cells):
                return key
    return ""


def _is_about(heading: str, own: Mapping[str, Any]) -> bool:
    """Tell whether a name or id is that of something else in the poem's object, such as its author or book."""
    depth = min(key.count(".") for key in own)
    return heading.count(".") > depth and likely_role(heading)[0] != "poem" and not re.search(r"(?i)meta|info", heading)


def _fields(trail: Trail, used: Collection[str]) -> dict[str, Any]:
    """Return the values without a role on a poem and on what holds it, each under its key within the poem."""
    found = {}
    prefix = heading_of(trail[-1].path) + "."
    for node in trail:
        for heading, value in node.values.items():
            name = "group" if heading.endswith(KEY) else _WRAPPER.sub("", heading.removeprefix(prefix))
            if node is not trail[-1] and name in own_fields.OUR_KEYS:
                name = f"collection_{name}"
            if heading not in used and own_fields.is_given(value):
                found[name] = jsonl.cleaned(value)
    return found
