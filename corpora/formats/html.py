"""Read saved web pages, without their menus, essays and licence text."""

import re
import warnings
from collections.abc import Iterator
from dataclasses import dataclass, field

from bs4 import BeautifulSoup
from bs4.element import NavigableString, PageElement, Tag

from corpora.formats import gutenberg, limits
from corpora.formats.base import Document, ReadError, ReadOptions, SourceFile
from corpora.formats.compose import compose
from corpora.formats.decoding import as_utf8, tidy
from corpora.formats.paragraphs import Paragraph, could_be_title, is_prose
from corpora.formats.raw_poems import RawPoem
from corpora.formats.text import paragraphs_of
from corpora.verse import end_word
from corpora.verse.sounds import rhymes

_HEADINGS = {"h1", "h2", "h3", "h4", "h5", "h6"}
_BLOCKS = _HEADINGS | {
    "article", "blockquote", "body", "center", "dd", "div", "dl", "dt", "fieldset", "figure", "form", "header", "hr",
    "li", "main", "ol", "p", "pre", "section", "table", "td", "th", "tr", "ul",
}  # fmt: skip
_NOT_CONTENT = {
    "address", "aside", "audio", "button", "dialog", "figcaption", "footer", "head", "iframe", "label", "menu", "nav",
    "noscript", "object", "rt", "script", "select", "style", "svg", "template", "textarea", "title", "video",
}  # fmt: skip
_NOT_CONTENT_CLASS = re.compile(
    r"(?:^|[\s_-])(?:nav|navbar|navigation|menu|sidebar|footer|breadcrumbs?|toc|comments?|cookies?|share|related|ads?"
    r"|noprint|noexport|pagenum|pageno|linenum(?:ber)?|lineno|lnum|line-number|sidenote|footnotes?|fnanchor|references?"
    r"|page-?number|pagebreak|(?:zeilen|vers|seiten)(?:nummer|zahl)|wst-pline"
    r"|editsection|catlinks|headertemplate|textdaten|hidden|sr-only)(?:$|[\s_-])",
    re.IGNORECASE,
)
_VERSE_CLASS = re.compile(
    r"(?:^|[\s_-])(?:poem|poetry|verse?|stanza|strophe|lyrics?|gedicht|po[eè]m[ea]|lg|linegroup)", re.IGNORECASE
)
_LINE_CLASS = re.compile(r"(?:^|\s)(?:i\d+|line|l|verse-?line|zeile)(?:$|\s)")
_LONGEST_VERSE = 160


@dataclass(slots=True)
class _Leaf:
    """Text that no block interrupts: the element around it, and its lines, blank ones too."""

    block: Tag
    verse: bool
    heading: bool = False
    lines: list[str] = field(default_factory=lambda: [""])
    linked: int = 0
    bold: list[str] = field(default_factory=list)


def read(file: SourceFile, options: ReadOptions) -> Document:
    data, encoding = as_utf8(file, options.encoding)
    with warnings.catch_warnings(action="ignore"):
        page = BeautifulSoup(data, "lxml", from_encoding="utf-8", multi_valued_attributes=None)
    document = Document(file.name, "html", [], encoding, licence=_licence(page))
    facts = RawPoem(author=_meta(page, "author|dc.creator"))
    leaves = _leaves(file.name, page)
    paragraphs = gutenberg.unwrap(document, list(_paragraphs(leaves)), facts)
    facts.title = facts.title or (page.title.get_text() if page.title else None)
    paragraphs = _verse_only(paragraphs, document) if options.repair else paragraphs
    return compose(document, paragraphs, facts, options)


def _meta(page: BeautifulSoup, names: str) -> str | None:
    found = page.find("meta", attrs={"name": re.compile(f"(?i)^({names})$")})
    return str(found.get("content", "")) or None if isinstance(found, Tag) else None


def _licence(page: BeautifulSoup) -> str:
    for link in page.find_all(["a", "link"], href=True):
        if re.search("license|copyright", str(link.get("rel"))) or "creativecommons.org/" in link["href"]:
            return tidy(link.get_text() + " " + re.sub("^//", "https://", str(link["href"])))
    return tidy(_meta(page, "dc.rights|copyright") or "")


def _names(element: Tag) -> str:
    return " ".join(str(element.get(key, "")) for key in ("class", "id", "role")) + (
        " lyrics" if element.has_attr("data-lyrics-container") else ""
    )


def _is_furniture(element: Tag, page_length: int) -> bool:
    if element.name in _NOT_CONTENT or re.search(r"display: *none", str(element.get("style"))):
        return True
    if element.name == "sup":
        return re.fullmatch(r"[\W\d]*|\[\w+\]", element.get_text()) is not None
    # A page's wrapper may be called "has-sidebar".
    return bool(_NOT_CONTENT_CLASS.search(_names(element))) and not (
        element.name in ("html", "body", "main", "article")
        or element.find(["main", "article", "h1"])
        or len(element.get_text()) > 0.8 * page_length
    )


@dataclass(frozen=True, slots=True)
class _Place:
    """What an element inherits from those around it. Only blocks add depth: old pages leave `font` tags open."""

    block: Tag
    depth: int = 0
    verse: bool = False
    preformatted: bool = False
    link: bool = False
    heading: bool = False

    def inside(self, element: Tag) -> "_Place":
        is_block = element.name in _BLOCKS
        named = element.name not in ("html", "body") and _VERSE_CLASS.search(_names(element))
        keeps_lines = element.name == "pre" or re.search("white-space: *pre", str(element.get("style")))
        return _Place(
            element if is_block else self.block,
            self.depth + is_block,
            self.verse or bool(named),
            self.preformatted or bool(keeps_lines),
            self.link or (element.name == "a" and element.has_attr("href")),
            self.heading or element.name in _HEADINGS,
        )


def _leaves(name: str, page: BeautifulSoup) -> list[_Leaf]:
    length, leaves = len(page.get_text()), [_Leaf(page, verse=False)]
    stack: list[tuple[PageElement, _Place, bool]] = [(page, _Place(page), False)]
    while stack:
        item, place, closing = stack.pop()
        leaf = leaves[-1]
        if type(item) is NavigableString:
            first, *rest = item.split("\n") if place.preformatted else [item.replace("\n", " ")]
            leaf.lines[-1:] = [leaf.lines[-1] + first, *rest]
            leaf.linked += len(item.strip()) * place.link
            leaf.verse = leaf.verse or (place.verse and bool(item.strip()))
        elif not isinstance(item, Tag) or (not closing and _is_furniture(item, length)):
            continue
        elif item.name == "br":
            if not (place.preformatted and str(item.next_sibling).startswith("\n")):
                leaf.lines.append("")
        elif closing:
            if item.name in _BLOCKS:
                leaves.append(_Leaf(place.block, place.verse, place.heading))
            elif item.name in ("b", "strong") and len(item.contents) == 1 and item.string:
                leaf.bold.append(tidy(item.string))
            elif _LINE_CLASS.search(_names(item)) and leaf.lines[-1].strip() and not _before_break(item):
                leaf.lines.append("")
        else:
            inner = place.inside(item)
            if inner.depth > limits.MARKUP_DEPTH:
                raise ReadError(name, f"Elements are nested over {limits.MARKUP_DEPTH} deep.")
            if item.name in _BLOCKS:
                leaves.append(_Leaf(item, inner.verse, inner.heading))
            stack += [(item, place, True), *((child, inner, False) for child in reversed(item.contents))]
    return leaves


def _before_break(element: Tag) -> bool:
    following = next((item for item in element.next_siblings if isinstance(item, Tag) or str(item).strip()), None)
    return isinstance(following, Tag) and following.name == "br"


def _paragraphs(leaves: list[_Leaf]) -> Iterator[Paragraph]:
    """Blocks of one line each, side by side, are the lines of one stanza."""
    run: Paragraph | None = None
    last: Tag | None = None
    for leaf in leaves:
        lines = [line for line in leaf.lines if tidy(line)]
        if lines and not leaf.heading and not leaf.linked and _opens_in_bold(leaf, lines):
            run = None
            leaf.lines.remove(title := lines.pop(0))
            yield Paragraph([tidy(title)], heading=True)
        if leaf.block.name in ("td", "th") and _is_margin(leaf):
            continue
        if not lines:
            # An empty block parts stanzas; the indentation between blocks does not.
            if len(leaf.lines) > 1 or leaf.block.name == "hr" or not leaf.block.find(_BLOCKS):
                run = None
        elif leaf.heading or _is_title(leaf, lines):
            run = None
            yield Paragraph([tidy(" ".join(lines))], heading=True)
        elif not leaf.verse and leaf.linked > 0.6 * sum(len(line.strip()) for line in lines):
            run = None
        elif len(lines) > 1 or len(tidy(lines[0])) > _LONGEST_VERSE:
            run = None
            for paragraph in paragraphs_of(leaf.lines):
                yield Paragraph(paragraph.lines, None, paragraph.gap, paragraph.heading, leaf.verse)
        elif run and last and _are_neighbours(last, leaf.block):
            run.lines += lines
        else:
            yield (run := Paragraph(lines, gap=0, verse=leaf.verse))
        last = leaf.block if lines else last


def _opens_in_bold(leaf: _Leaf, lines: list[str]) -> bool:
    first = tidy(lines[0])
    return (
        leaf.bold == [first]
        and could_be_title(first)
        and not first.endswith(":")
        and not _LINE_CLASS.search(_names(leaf.block))
    )


def _is_margin(leaf: _Leaf) -> bool:
    """A cell for line numbers beside a cell of verse."""
    beside = [leaf.block.find_next_sibling("td"), leaf.block.find_previous_sibling("td")]
    return not end_word("".join(leaf.lines)) and any(cell and end_word(cell.get_text()) for cell in beside)


def _is_title(leaf: _Leaf, lines: list[str]) -> bool:
    named = re.search(r"(?i)(^|[\s_-])(title|titel|heading)\b", _names(leaf.block))
    return len(lines) == 1 and len(lines[0].strip()) < 120 and named is not None


def _are_neighbours(first: Tag, second: Tag) -> bool:
    if first.name in ("td", "th") and first.parent and second.parent:
        return second.name == first.name and first.parent.parent is second.parent.parent
    return first is not second and first.parent is second.parent and first.name == second.name


def _verse_only(paragraphs: list[Paragraph], document: Document) -> list[Paragraph]:
    """The surest kind of verse that the page has: named so by a class, or broken into lines, or in short blocks.

    A gap of 0 marks a paragraph that was put together from blocks of one line.
    """
    bodies = [item for item in paragraphs if not item.heading and len(item.lines) > 1 and not is_prose(item.lines)]
    bodies = [item for item in bodies if item.gap or item.verse or not _are_sentences(item.lines)]
    named = [item for item in bodies if item.verse]
    pool = named if _size(named) * 4 >= _size([item for item in bodies if item.gap]) and named else bodies
    broken = [item for item in pool if item.gap]
    pool = broken if pool is not named and _size(broken) * 2 >= _size(pool) else pool
    chosen = {id(item) for item in pool} - _quotations(paragraphs)
    places = [i for i, item in enumerate(paragraphs) if id(item) in chosen]
    headless = bool(places) and not named and not any(item.heading for item in paragraphs[places[0] : places[-1]])
    kept = []
    for i, item in enumerate(paragraphs):
        # A line on its own counts where verse is around it; before the verse it may be a title or a byline.
        single = len(item.lines) == 1 and len(item.lines[0].strip()) <= 100 and bool(places)
        among = single and (item.verse or (pool is not named and places[0] < i < places[-1] and not named and item.gap))
        credit = single and i < places[0] and re.match(r"(?i)\s*(by|von|par) ", item.lines[0])
        leads = single and headless and not item.gap and not item.verse and i < places[-1]
        if leads and id(paragraphs[i + 1]) in chosen and _is_plain_title(paragraphs, i):
            kept.append(Paragraph([tidy(item.lines[0])], heading=True))
        elif item.heading or id(item) in chosen or among or credit:
            kept.append(Paragraph(item.lines, None, max(item.gap, 1), item.heading, item.verse))
    if dropped := [item for item in bodies if id(item) not in chosen]:
        first = tidy(dropped[0].lines[0])[:40]
        document.warnings.append(
            f"Blocks of short lines outside the verse, left out: {len(dropped):,}, such as “{first}”."
        )
    return kept


def _quotations(paragraphs: list[Paragraph]) -> set[int]:
    """Verse after prose that only repeats lines from further up, as an essay on the poem does."""
    seen: set[str] = set()
    quoted = set()
    for before, item in zip([None, *paragraphs], paragraphs, strict=False):
        lines = {tidy(line).strip("\"“”„'‘’.,;:!? ") for line in item.lines}
        if before and lines <= seen and is_prose(before.lines):
            quoted.add(id(item))
        seen |= lines
    return quoted


def _is_plain_title(paragraphs: list[Paragraph], i: int) -> bool:
    """Tell whether this is a title in capitals, as pages that were made from plain text have them."""
    line = tidy(paragraphs[i].lines[0])
    return (
        line.isupper() and could_be_title(line) and not line.startswith("BY ") and not (i and paragraphs[i - 1].heading)
    )


def _are_sentences(lines: list[str]) -> bool:
    """Short paragraphs of prose in a row: each ends with a stop, and none rhymes."""
    ends = [end_word(line) for line in lines]
    rhyming = any(rhymes(word, other) for i, word in enumerate(ends) for other in ends[i + 1 : i + 3])
    return not rhyming and all(line.strip().rstrip('"”’)').endswith((".", "!", "?", ":")) for line in lines)


def _size(paragraphs: list[Paragraph]) -> int:
    return sum(len(paragraph.lines) for paragraph in paragraphs)
