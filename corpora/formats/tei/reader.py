"""Read TEI, whoever encoded it."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import cache

from corpora.formats import limits
from corpora.formats.base import Document, ReadError, ReadOptions, SourceFile
from corpora.formats.decoding import as_utf8
from corpora.formats.raw_poems import Block, RawPoem, build_poems
from corpora.formats.tei import assonance, breaks, dates, fields, header, own, schemes, source_schemes, tree
from corpora.formats.tei.lines import text_of
from corpora.formats.tei.schemes import ends_line as ends_line
from corpora.formats.tei.structure import Passage, find_poems, is_worded, lines_aside
from corpora.formats.tei.tree import XML_ID, XML_LANG, Element, kind, tag
from corpora.verse import end_word, source_notation
from corpora.verse.broken import rejoin

_NOT_A_TITLE = re.compile("^sub|dedic|widmung|motto|epigraph|author|byline|speaker|tune|^date")


def read(file: SourceFile, options: ReadOptions) -> Document:
    data, encoding = as_utf8(file, options.encoding)
    root = tree.parse(file.name, data)
    document = Document(file.name, "tei", [], encoding, licence=header.licence(root))
    if root.xpath(f"boolean({'/*' * (limits.MARKUP_DEPTH + 1)})"):
        raise ReadError(file.name, f"Elements are nested over {limits.MARKUP_DEPTH} deep.")
    if kept := source_schemes.remove_schemes(root):
        document.warnings.append(f"Schemes that the file marks as its source's and not as gold, left out: {kept:,}.")
    if unread := source_schemes.remove_schemes(root, source_schemes.UNREAD):
        document.warnings.append(f"Schemes that the file marks as accepted unread, left out: {unread:,}.")
    if own.is_ours(root) or declared_notation(root):
        assonance.restore(root)
    if own.is_ours(root):
        return own.read(document, find_poems(root), options)
    breaks.rename_plain_elements(root)
    breaks.divide_lines(root)
    poems = find_poems(root) or _poems_in_paragraphs(document, root)
    document.notation = declared_notation(root)
    # A write-back replaces the source's labels, but leaves its declarations and links standing.
    if not document.notation:
        schemes.apply_declarations(root)
        schemes.label_linked_lines(root)
    if aside := lines_aside(root):
        document.warnings.append(f"Lines of verse in notes, epigraphs and quotations, left out: {aside:,}.")
    return build_poems(document, _raw_poems(document, root, poems), options)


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


def _raw_poems(document: Document, root: Element, poems: dict[Element, list[Passage]]) -> list[RawPoem]:
    """One raw_poem a poem, and in it one block a passage."""
    held = Counter(outer for element in poems for outer in (element, *element.iterancestors()))
    read_header, author_in, people = cache(header.read_header), cache(header.author_in), header.people(root)
    result, unassigned, catalogue = [], 0, fields.Catalogue(root)
    for element, passages in poems.items():
        around = [element, *element.iterancestors()]
        alone = [item for item in around if held[item] == 1] or [element]
        own = [item for item in passages[0].around if item in passages[-1].around and held[item] <= 1]
        body = [item for item in own if tag(item) == "body" and item not in alone]
        documents = [item for item in around if tag(item) in ("TEI", "TEI.2", "tei", "teiCorpus")]
        headers = [read_header(item) for item in documents]
        raw_poem = RawPoem([_block(passage) for passage in passages], id=element.get(XML_ID, ""))
        whole_text = headers[0].title if documents and documents[0] in alone else None
        # A number at the top of the whole text says less than the header's title.
        numbered = not _title([item for item in alone if tag(item) != "body"]) and not is_worded(_title(own) or "")
        raw_poem.title = (numbered and whole_text) or _title([*body, *alone]) or whole_text
        raw_poem.author = _first([author_in(item) or header.pointed_to(item, people) for item in (*body, *around)])
        authors = next((h.authors for h in headers if h.authors), ())
        # An anthology's header lists its poets, and does not say who wrote which poem.
        if not raw_poem.author and len(authors) > 1 and documents[0] not in alone:
            unassigned += 1
        elif authors:
            raw_poem.author = raw_poem.author or authors[0]
        dated = dates.own_year([*body, *alone]) or next((h.dated for h in headers if h.dated), None)
        if dated:
            raw_poem.set_date(*dated)
        catalogue.describe(raw_poem, [*body, *alone], documents)
        # The root's language is often that of the header's prose.
        tagged = [(item in documents, item.get(XML_LANG) or item.get("lang")) for item in around]
        spoken = [code for is_root, code in tagged if not is_root] + [h.language for h in headers]
        raw_poem.language = _first(spoken + [code for _, code in tagged])
        schemes.set_schemes(raw_poem, passages, own)
        result.append(raw_poem)
    if unassigned:
        document.warnings.append(f"The header names several authors. Poems left without one: {unassigned:,}.")
    return result


def _first(values: Sequence[str | None]) -> str | None:
    return next(filter(None, values), None)


def _title(holders: Sequence[Element]) -> str | None:
    """Return the innermost heading. Of several in one place, a title is preferred to a number."""
    for holder in holders:
        heads = [head for head in holder.iterchildren("{*}head", "{*}title") if _leads(head)]
        heads = [part for head in heads for part in _title_parts(head) if not _NOT_A_TITLE.search(kind(part))]
        texts = [text for head in sorted(heads, key=lambda head: kind(head) != "main") if (text := text_of(head))]
        if texts:
            return next(filter(is_worded, texts), texts[0])
    return None


def _title_parts(head: Element) -> list[Element]:
    """Return the `title` elements that a heading consists of, or else the heading."""
    titles = head.findall("{*}title")
    loose = "".join([head.text or "", *(item.tail or "" for item in head)])
    return titles if titles and not end_word(loose) and not _NOT_A_TITLE.search(kind(head)) else [head]


def _leads(head: Element) -> bool:
    return next(head.itersiblings("{*}l", "{*}lg", preceding=True), None) is None


def verse_text(parts: Sequence[Element]) -> str:
    text = text_of(parts[0])
    for part in parts[1:]:
        text = rejoin(text, text_of(part))
    return text


def _block(passage: Passage) -> Block:
    return Block([verse_text(verse) for verse in passage.verses], at=passage.verses[0][0].sourceline)
