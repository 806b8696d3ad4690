"""Read TEI, whoever encoded it."""

from collections import Counter
from collections.abc import Sequence
from functools import cache

from corpora.formats import limits
from corpora.formats.base import Document, ReadError, ReadOptions, SourceFile
from corpora.formats.decoding import as_utf8
from corpora.formats.raw_poems import Block, RawPoem, build_poems
from corpora.formats.tei import breaks, header, own, source_schemes, tree
from corpora.formats.tei.lines import text_of
from corpora.formats.tei.structure import Passage, find_poems, lines_aside
from corpora.formats.tei.tree import XML_ID, XML_LANG, Element, child, kind, tag
from corpora.verse import end_word, source_notation
from corpora.verse.broken import rejoin


def read(file: SourceFile, options: ReadOptions) -> Document:
    data, encoding = as_utf8(file, options.encoding)
    root = tree.parse(file.name, data)
    document = Document(file.name, "tei", [], encoding, licence=header.licence(root))
    if root.xpath(f"boolean({'/*' * (limits.MARKUP_DEPTH + 1)})"):
        raise ReadError(file.name, f"Elements are nested over {limits.MARKUP_DEPTH} deep.")
    if kept := source_schemes.remove_schemes(root):
        document.warnings.append(f"Schemes that the file marks as its source's and not as gold, left out: {kept:,}.")
    if own.is_ours(root):
        return own.read(document, find_poems(root), options)
    breaks.divide_lines(root)
    poems = find_poems(root) or _poems_in_paragraphs(document, root)
    document.notation = declared_notation(root)
    if aside := lines_aside(root):
        document.warnings.append(f"Lines of verse in notes and epigraphs, left out: {aside:,}.")
    return build_poems(document, _raw_poems(poems), options)


def _poems_in_paragraphs(document: Document, root: Element) -> dict[Element, list[Passage]]:
    taken, others = breaks.divide_paragraphs(root)
    if not (poems := find_poems(root)):
        cause = "No verse was found: this XML file has no <l> elements in its text, nor verse divided by <lb/>."
        raise ReadError(document.name, cause)
    document.warnings.append(f"There are no <l> elements. Paragraphs read as verse: {taken:,}; left out: {others:,}.")
    return poems


def declared_notation(root: Element) -> str | None:
    """The notation that a write-back has named before the root element."""
    names = root.xpath("/processing-instruction('abbacus')")
    return next((name for item in names if (name := item.get("notation")) in source_notation.NOTATIONS), None)


def _raw_poems(poems: dict[Element, list[Passage]]) -> list[RawPoem]:
    """One raw_poem a poem, and in it one block a passage."""
    held = Counter(outer for element in poems for outer in (element, *element.iterancestors()))
    read_header = cache(header.read_header)
    result = []
    for element, passages in poems.items():
        around = [element, *element.iterancestors()]
        alone = [item for item in around if held[item] == 1] or [element]
        documents = [item for item in around if tag(item) in ("TEI", "TEI.2", "tei", "teiCorpus")]
        headers = [read_header(item) for item in documents]
        raw_poem = RawPoem([_block(passage) for passage in passages], id=element.get(XML_ID, ""))
        raw_poem.title = _title(alone) or (headers[0].title if documents and documents[0] in alone else None)
        raw_poem.author = header.name_of(_own(alone, "docAuthor", "author")) or _first([h.author for h in headers])
        raw_poem.year = header.year_of(_own(alone, "docDate")) or next((h.year for h in headers if h.year), None)
        # The root's language is often that of the header's prose.
        tagged = [(item in documents, item.get(XML_LANG) or item.get("lang")) for item in around]
        spoken = [code for root, code in tagged if not root] + [h.language for h in headers]
        raw_poem.language = _first(spoken + [code for _, code in tagged])
        _inherit(raw_poem, passages)
        shared = [item for item in _around(passages[0]) if item in _around(passages[-1]) and held[item] <= 1]
        raw_poem.scheme = _first([_poem_scheme(item, raw_poem.blocks) for item in shared if item.get("rhyme")])
        result.append(raw_poem)
    return result


def _around(passage: Passage) -> list[Element]:
    return [passage.holder, *passage.holder.iterancestors()]


def _first(values: Sequence[str | None]) -> str | None:
    return next(filter(None, values), None)


def _title(holders: Sequence[Element]) -> str | None:
    heads = [head for holder in holders for head in holder.iterchildren("{*}head", "{*}title") if _leads(head)]
    return _first([text_of(head) for head in heads if kind(head) != "sub"])


def _leads(head: Element) -> bool:
    return next(head.itersiblings("{*}l", "{*}lg", preceding=True), None) is None


def _own(holders: Sequence[Element], *names: str) -> Element | None:
    """A poem's own author or date, as anthologies give them."""
    places = [place for holder in holders for place in (holder, child(holder, "byline"), child(holder, "bibl"))]
    return next((found for place in places for name in names if (found := child(place, name)) is not None), None)


def verse_text(parts: Sequence[Element]) -> str:
    text = text_of(parts[0])
    for part in parts[1:]:
        text = rejoin(text, text_of(part))
    return text


def _block(passage: Passage) -> Block:
    block = Block([verse_text(verse) for verse in passage.verses], at=passage.verses[0][0].sourceline)
    holder = passage.holder
    if tag(holder) == "lg" and child(holder, "lg") is None:
        block.scheme = holder.get("rhyme", "").strip() or None
    labels = [_label(verse) for verse, line in zip(passage.verses, block.lines, strict=True) if end_word(line)]
    if any(labels) and not (block.scheme and source_notation.labels(block.scheme)):
        block.scheme = _spelled(labels)
    return block


def _label(verse: Sequence[Element]) -> str:
    for line in reversed(verse):
        if label := line.get("rhyme", "").strip():
            return label
        marks = [mark for mark in line.iter("{*}rhyme") if mark.get("label") and kind(mark) != "internal"]
        if marks and ends_line(line, marks[-1]):
            return marks[-1].get("label", "").strip()
    return ""


def ends_line(line: Element, mark: Element) -> bool:
    last, marked = end_word(text_of(line)), end_word(text_of(mark))
    return bool(marked) and marked in last


def _spelled(labels: Sequence[str]) -> str:
    """Labels of lines as a scheme. Those that are not letters or numbers, such as `-ight`, are numbered."""
    if all(len(label) < 2 or label.isdigit() or label[1:].isdigit() for label in labels):
        return " ".join(label or "-" for label in labels)
    numbers = {label: str(number) for number, label in enumerate(dict.fromkeys(labels), 1)}
    return " ".join(numbers[label] if label not in ("", "-", "x", "X") else "-" for label in labels)


def _poem_scheme(element: Element, blocks: Sequence[Block]) -> str | None:
    """The poem's own `@rhyme`, if it is too long to be a pattern for each stanza."""
    scheme = element.get("rhyme", "")
    longest = max(sum(bool(end_word(line)) for line in block.lines) for block in blocks)
    # Printed lines may outnumber the verses, so the stanzas' own schemes are a measure too.
    letters, spelled = (
        len(source_notation.labels(scheme)),
        [len(source_notation.labels(block.scheme or "")) for block in blocks],
    )
    return scheme if len(blocks) > 1 and (letters > longest or (all(spelled) and letters == sum(spelled))) else None


def _inherit(raw_poem: RawPoem, passages: Sequence[Passage]) -> None:
    """A scheme further out spells out all the lines under it, or else is a pattern for each stanza."""
    heirs: dict[Element, list[Block]] = {}
    for passage, block in zip(passages, raw_poem.blocks, strict=True):
        own_scheme = tag(passage.holder) == "lg" and child(passage.holder, "lg") is None
        giver = next((item for item in _around(passage)[own_scheme:] if item.get("rhyme", "").strip()), None)
        if giver is not None:
            heirs.setdefault(giver, []).append(block)
    holders = {passage.holder for passage in passages}
    for giver, blocks in heirs.items():
        scheme = giver.get("rhyme", "")
        labels = source_notation.labels(scheme)
        counts = [sum(bool(end_word(line)) for line in block.lines) for block in blocks]
        whole = len(blocks) > 1 and len(labels) == sum(counts)
        start = 0
        for block, count in zip(blocks, counts, strict=True):
            if not block.scheme:
                block.scheme = " ".join(labels[start : start + count]) if whole else scheme
                block.pattern = not whole and (len(blocks) > 1 or tag(giver) != "lg" or giver not in holders)
            start += count
