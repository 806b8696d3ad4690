"""Write schemes into the TEI file that the poems came from, and keep all its other markup."""

from bisect import bisect_left
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import accumulate

import regex
from lxml import etree

from corpora.formats.base import ReadError, ReadOptions, SourceFile
from corpora.formats.decoding import as_utf8, tidy
from corpora.formats.tei import assonance, own, reader, source_schemes, tree
from corpora.formats.tei.source_schemes import label_attribute
from corpora.formats.tei.structure import Passage, find_poems, verse_lines
from corpora.formats.tei.tree import Element, kind, tag
from corpora.formats.tei.writer import MODEL, NOTATION
from corpora.verse import Poem, Scheme, end_word, notation
from corpora.verse.repair import repair
from corpora.verse.unread import is_unread
from corpora.verse.words import fold_text


@dataclass(frozen=True, slots=True)
class LeftOut:
    """A scheme that could not be written. `stanza` indexes the given poem's; None is the whole poem's scheme."""

    poem: str
    stanza: int | None
    reason: str


@dataclass(slots=True)
class WrittenBack:
    """The new file, how many of its stanzas got a scheme, and what was left out."""

    data: bytes = b""
    written: int = 0
    left_out: list[LeftOut] = field(default_factory=list)


NOT_IN_FILE = "The file has no poem with this id."
OTHER_LINES = "The file divides this text into other lines or stanzas."
_NO_PLACE = "The file has no element that can hold this scheme."


def write_back(
    file: SourceFile, poems: Mapping[str, Poem], *, options: ReadOptions | None = None, keep_source: bool = False
) -> bytes:
    """The file with the schemes of these poems, which are keyed by the ids that the reader gave.

    The file's other schemes are removed, or with `keep_source` marked by `@resp`.
    """
    return write_back_with_report(file, poems, options=options, keep_source=keep_source).data


def write_back_with_report(
    file: SourceFile, poems: Mapping[str, Poem], *, options: ReadOptions | None = None, keep_source: bool = False
) -> WrittenBack:
    """`write_back`, and what became of the schemes."""
    options = options or ReadOptions()
    _xml(file, options)
    ids = [poem.id for poem in reader.read(file, options).poems]
    in_order = [replace(poems.get(name) or Poem([]), id=name) for name in ids]
    result = write_in_order(file, in_order, options=options, keep_source=keep_source)
    result.left_out += [LeftOut(name, None, NOT_IN_FILE) for name in sorted(poems.keys() - set(ids))]
    return result


def _xml(file: SourceFile, options: ReadOptions) -> bytes:
    data, _ = as_utf8(file, options.encoding)
    if not data.lstrip().startswith(b"<"):
        raise ReadError(file.name, "Schemes can be written back into TEI files only.")
    return data


def write_in_order(file: SourceFile, poems: Sequence[Poem], *, options: ReadOptions, keep_source: bool) -> WrittenBack:
    """Write back one poem for each that the reader finds in the file. A poem without stanzas writes nothing."""
    root = tree.parse(file.name, _xml(file, options))
    ours = own.is_ours(root)
    found = [(element, passages) for element, passages in find_poems(root).items() if ours or _has_words(passages)]
    suggested = set(root.iterfind(f".//*[@resp='{MODEL}']"))
    # Unread schemes of an earlier write-back are no labels of the source, and must not be kept as such.
    source_schemes.remove_schemes(root, source_schemes.UNREAD)
    source_schemes.remove_marks(root, source_schemes.UNREAD)
    source_schemes.remove_marks(root)
    old, result = _take_labels(root), WrittenBack()
    if not found:
        # The verse stands in paragraphs, which have no `@rhyme`.
        stanzas = [(poem.id, n, item) for poem in poems for n, item in enumerate(poem.stanzas)]
        result.left_out += [LeftOut(name, n, _NO_PLACE) for name, n, item in stanzas if item.scheme]
    unread: list[Element] = []
    for poem, (element, passages) in zip(poems if found else [], found, strict=True):
        if poem.stanzas:
            unread += _write_poem(poem, element, passages, old, result, mend=options.repair and not ours)
    if unread:
        source_schemes.mark(root, unread, source_schemes.UNREAD)
    if keep_source:
        _keep_labels(root, old, suggested)
    assonance.remove_stale(root)
    _declare(root, old)
    result.data = (
        b'<?xml version="1.0" encoding="UTF-8"?>\n' + etree.tostring(root.getroottree(), encoding="utf-8") + b"\n"
    )
    return result


def _has_words(passages: Sequence[Passage]) -> bool:
    return any(end_word(reader.verse_text(verse)) for passage in passages for verse in passage.verses)


def _take_labels(root: Element) -> dict[Element, str]:
    """Remove the source's own labels, which would otherwise pass for gold."""
    old = {}
    for element in root.iter("{*}*"):
        if kind(element) != "internal" and (label := element.get(label_attribute(element))) is not None:
            old[element] = label
            del element.attrib[label_attribute(element)]
            if tag(element) == "rhyme" and kind(element) == assonance.TYPE and own.is_ours(root):
                del element.attrib["type"]
            if element.get("resp") == MODEL:
                del element.attrib["resp"]
    if own.is_ours(root):
        for note in root.findall(".//{*}note[@type='basis']"):
            note.set("type", "formerBasis")
    return old


def _keep_labels(root: Element, old: Mapping[Element, str], suggested: set[Element]) -> None:
    """Put back and mark the source's labels on verse that got no gold. A model's suggestions stay out."""
    written = {element for element in root.iter("{*}*") if element.get("rhyme")}

    def is_settled(element: Element) -> bool:
        return any(item in written or item in suggested for item in (element, *element.iterancestors()))

    kept = [element for element in old if not all(map(is_settled, list(verse_lines(element)) or [element]))]
    for element in kept:
        element.set(label_attribute(element), old[element])
    if kept:
        source_schemes.mark(root, kept)


def _declare(root: Element, old: Mapping[Element, str]) -> None:
    """Outside the root, since strict schemas have no place for a notation, nor for the labels that were replaced."""
    if not reader.declared_notation(root):
        mark = etree.ProcessingInstruction("abbacus", 'notation="abbacus"')
        root.addprevious(mark)
        about = f"The gold schemes in this file were written by Abbacus. {NOTATION} {assonance.ABOUT_INSTRUCTIONS}"
        root.addprevious(etree.Comment(f" {about} "))
    changed = [
        f"  line {element.sourceline}, {tag(element)}: {label}"
        for element, label in old.items()
        if element.get(label_attribute(element)) != label
    ]
    if changed:
        text = "\n".join(["Labels in the source file that were replaced, or removed for lack of gold:", *changed])
        root.addnext(etree.Comment(" " + regex.sub("-(?=-)", "- ", text) + "\n"))


def _key(line: str) -> str:
    return regex.sub(r"\P{L}+", "", fold_text(line))


def _write_poem(
    poem: Poem,
    element: Element,
    passages: list[Passage],
    old: Mapping[Element, str],
    result: WrittenBack,
    *,
    mend: bool,
) -> list[Element]:
    """Write the poem's schemes, and return the elements that got one which was accepted unread."""
    printed = [[tidy(reader.verse_text(verse)) for verse in passage.verses] for passage in passages]
    keys = [_key(line) for line in poem.lines]
    owners = [number for number, stanza in enumerate(poem.stanzas) for _ in stanza.lines]
    written: list[int] = []
    reasons: dict[int, str] = {}
    unread: list[Element] = []
    for passage, lines, places in zip(passages, printed, _align(poem, printed, mend=mend), strict=True):
        scheme = _scheme_of(poem, places, owners)
        # The scheme fits if reading the file back gives just these lines.
        if scheme and [_key(line) for line in (repair(lines, scheme)[0] if mend else lines)] == [
            keys[i] for i in places
        ]:
            if _write_stanza(passage, lines, scheme, old):
                written += places
                result.written += 1
                if _rests_on_unread(poem, {owners[i] for i in places}):
                    unread += _labelled(passage)
            else:
                reasons |= dict.fromkeys((owners[i] for i in places), _NO_PLACE)
    done = set(written)
    for number, (stanza, span) in enumerate(zip(poem.stanzas, poem.spans(), strict=True)):
        if stanza.scheme and not done.issuperset(span):
            result.left_out.append(LeftOut(poem.id, number, reasons.get(number, OTHER_LINES)))
    # A poem of one stanza may have got its scheme already.
    if poem.scheme and not element.get("rhyme"):
        worded = sum(any(map(end_word, lines)) for lines in printed)
        whole = (
            written == list(range(len(keys)))
            and sum(bool(passage.holder.get("rhyme")) for passage in passages) == worded
        )
        inner = sum(len(verse) for passage in passages for verse in passage.verses) == len(list(verse_lines(element)))
        if whole and inner and regex.fullmatch(r"lg|div\d?", tag(element)):
            assonance.set_scheme(element, poem.scheme)
            unread += [element] if is_unread(poem) else []
        elif len(poem.stanzas) > 1:
            result.left_out.append(LeftOut(poem.id, None, _NO_PLACE if whole else OTHER_LINES))
    return unread


def _rests_on_unread(poem: Poem, stanzas: set[int]) -> bool:
    """Whether a passage's scheme is unread. One that covers several of the poem's stanzas comes from the poem's."""
    return any(is_unread(poem.stanzas[n]) for n in stanzas) or (len(stanzas) > 1 and is_unread(poem))


def _labelled(passage: Passage) -> list[Element]:
    """The passage's stanza, and those of its lines and words that carry letters."""
    found = passage.holder.iter("{*}lg", "{*}l", "{*}rhyme")
    return [element for element in found if kind(element) != "internal" and element.get(label_attribute(element))]


def _align(poem: Poem, printed: Sequence[Sequence[str]], *, mend: bool) -> list[list[int]]:
    """For each stanza of the file, the indexes of the poem's lines that stand in it."""
    half = len(printed) // 2
    if half and printed[:half] == printed[half:] and len(poem.stanzas) <= half:
        return 2 * _align(poem, printed[:half], mend=mend)
    raw = ["".join(map(_key, lines)) for lines in printed]
    given = "".join(map(_key, poem.lines))
    # A repair may have moved letters or dropped them, and may since have been undone.
    texts = [
        text if not mend or text in given else "".join(map(_key, repair(lines)[0]))
        for text, lines in zip(raw, printed, strict=True)
    ]
    ends, whole = list(accumulate(map(len, texts))), "".join(texts)
    starts = {end - len(text) for end, text in zip(ends, texts, strict=True)}
    places: list[list[int]] = [[] for _ in printed]
    cursor = 0
    for stanza, span in zip(poem.stanzas, poem.spans(), strict=True):
        keys = [_key(line) for line in stanza.lines]
        cursor = max(cursor, _find(whole, "".join(keys), cursor, starts, set(ends)))
        for i, key in zip(span, keys, strict=True):
            if (at := whole.find(key, cursor)) >= 0:
                cursor = at + len(key)
                first = at + (1 if key or i == span.start else 0)
                places[min(bisect_left(ends, first), len(ends) - 1)].append(i)
    return places


def _find(whole: str, text: str, cursor: int, starts: set[int], ends: set[int]) -> int:
    """Where the text stands as a stanza of its own, or else where it first occurs."""
    first = at = whole.find(text, cursor)
    while text and at >= 0 and at != cursor and not (at in starts and at + len(text) in ends):
        at = whole.find(text, at + 1)
    return at if at >= 0 else first


def _scheme_of(poem: Poem, places: Sequence[int], owners: Sequence[int]) -> Scheme | None:
    if not places:
        return None
    number = owners[places[0]]
    if owners[places[-1]] == number and (scheme := poem.stanzas[number].scheme):
        start = bisect_left(owners, number)
        return scheme.select(i - start for i in places)
    return poem.scheme.select(places) if poem.scheme else None


def _write_stanza(passage: Passage, lines: Sequence[str], scheme: Scheme, old: Mapping[Element, str]) -> bool:
    if (group := _group(passage)) is None:
        return False
    passage.holder = group
    assonance.set_scheme(group, scheme)
    labels = notation.letters(scheme.without_assonance())[0]
    ends = [verse[-1] for verse, line in zip(passage.verses, lines, strict=True) if end_word(line)]
    # Where the source labelled its lines, it gets the new letters there too.
    for line, label in zip(ends, labels, strict=True) if len(ends) == len(labels) else ():
        if line in old:
            line.set("rhyme", label)
        for mark in line.findall(".//{*}rhyme")[-1:]:
            if mark in old and reader.ends_line(line, mark):
                mark.set("label", label)
    return True


def _group(passage: Passage) -> Element | None:
    """The `lg` that holds just this stanza. Lines that have none get one: not every schema has `@rhyme` on `l`."""
    holder, first, last = passage.holder, passage.verses[0][0], passage.verses[-1][0]
    ours = {line for verse in passage.verses for line in verse}
    if tag(holder) == "lg" and all(line in ours or line.get("part", "N") in "MF" for line in verse_lines(holder)):
        return holder
    parent = first.getparent()
    if parent is None or last.getparent() is not parent:
        return None
    members = parent[parent.index(first) : parent.index(last) + 1]
    group = parent.makeelement(str(first.tag).removesuffix("l") + "lg", {"type": "stanza"})
    first.addprevious(group)
    group.tail, last.tail = last.tail, None
    group.extend(members)
    return group
