"""Make blocks of HTML: a web page, a chapter of an e-book, or what Markdown and wikitext stand for."""

import re
import warnings
from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from bs4 import BeautifulSoup
from bs4.element import NavigableString, PageElement, Tag

from corpora.formats import limits
from corpora.formats.base import ReadError
from corpora.formats.book import names, styles
from corpora.formats.book.blocks import BREAK, LOWEST_LEVEL, Book, Look, Role, blocks_of
from corpora.formats.book.hints import hint_of
from corpora.formats.book.tables import table_lines
from corpora.formats.decoding import tidy
from corpora.verse import end_word

_HEADINGS = {f"h{level}": level for level in range(1, 7)}
_ROLES = {
    **dict.fromkeys(("address", "aside", "dialog", "footer", "menu", "nav"), Role.FRAME),
    **dict.fromkeys(("caption", "figcaption"), Role.NOTE),
}
_BLOCKS = {*_HEADINGS, *_ROLES} | {
    "article", "blockquote", "body", "center", "dd", "div", "dl", "dt", "fieldset", "figure", "form", "header",
    "hgroup", "hr", "li", "main", "ol", "p", "pre", "section", "table", "td", "th", "tr", "ul",
}  # fmt: skip
_NOT_TEXT = {
    "audio", "button", "head", "iframe", "label", "noscript", "object", "rt", "script", "select", "style", "svg",
    "template", "textarea", "title", "video",
}  # fmt: skip
# Numbers of lines and pages, marks of notes, and what is not shown.
_NOT_TEXT_CLASS = re.compile(
    r"(?i)(?:^|[\s_-])(?:pagenum|pageno|linenum(?:ber)?|lineno|lnum|ln|line-number|fnanchor|noteref|page-?number"
    r"|pagebreak|(?:zeilen|vers|seiten)(?:nummer|zahl)|wst-pline|editsection|hidden|sr-only)(?:$|[\s_-])"
)
_ASIDE_CLASS = re.compile(
    r"(?i)(?:^|[\s_:-])(?:(?:foot|side)note|reference|noprint|noexport|stage(?:dir)?)(?:$|[\s_-])"
)
_LINE_CLASS = re.compile(r"(?:^|\s)(?:i\d+|line|l|verse-?line|zeile|[\w-]+-line)(?:$|\s)")
_RHYME_CLASS = re.compile(r"(?i)rhyme|r[ie]+m[ea]?\b|scheme")
_POEM_TYPE = re.compile(r"(?:^|[\s:])(?:poem|song|hymn)(?:$|\s)")
_ALIGN = re.compile(r"(?i)(?:^|[\s_-])(center|right)(?:ed)?(?:$|[\s_-])")
_BOLD = re.compile("bold|[6-9]00")
# In points: the type that is larger than any text's, and the added space that parts paragraphs.
_LARGE, _HALF_A_LINE = 13, 6
_SELF_CLOSED = re.compile(rb"<(a|div|p|script|span|style|title|td|i|b)(\s[^<>]{0,500})?/>")
_QUOTE_INDENT = 8
_LONGEST_LABEL = 200


def parse(data: bytes) -> BeautifulSoup:
    """Parse HTML or XHTML in UTF-8."""
    # HTML's parser takes XHTML's empty elements for open ones.
    data = _SELF_CLOSED.sub(rb"<\1\2></\1>", data)
    with warnings.catch_warnings(action="ignore"):
        return BeautifulSoup(
            data, "lxml", from_encoding="utf-8", multi_valued_attributes=None, preserve_whitespace_tags={"body"}
        )


@dataclass(frozen=True, slots=True)
class _Place:
    """What an element inherits from those around it. Only blocks add depth: old pages leave `font` tags open."""

    look: Look = field(default_factory=Look)
    depth: int = 0
    poem: int = 0
    in_article: bool = False
    preformatted: bool = False
    link: bool = False


@dataclass(slots=True)
class _Line:
    """A line's pieces of text, each with its place."""

    pieces: list[tuple[str, _Place]] = field(default_factory=list)

    @property
    def text(self) -> str:
        return "".join(text for text, _ in self.pieces)

    @property
    def places(self) -> list[_Place]:
        return [place for text, place in self.pieces if re.search(r"\w", text)]


def add_page(book: Book, name: str, page: BeautifulSoup, hint: Role | None = None, css: str = "") -> None:
    """Add a page's blocks to the book. `hint` is the whole page's role, if known, and `css` the sheets beside it."""
    sheet = styles.read_sheet("\n".join([css, *(style.get_text() for style in page.find_all("style"))]))
    _Walker(book, name, len(page.get_text()), sheet).walk(page, _Place(Look(hint=hint)))


@dataclass(slots=True)
class _Walker:
    """Goes through a page in order, and ends a block wherever an element that is one begins or ends."""

    book: Book
    name: str
    length: int
    sheet: styles.Sheet
    gap: int = BREAK
    margins: dict[str, float] = field(default_factory=dict)
    lines: list[_Line] = field(default_factory=lambda: [_Line()])

    def walk(self, page: BeautifulSoup, outermost: _Place) -> None:
        stack: list[tuple[PageElement, _Place, bool]] = [(page, outermost, False)]
        while stack:
            item, place, closing = stack.pop()
            if type(item) is NavigableString:
                self._add_text(item, place)
            elif not isinstance(item, Tag):
                continue
            elif closing:
                self._close(item, place)
            elif item.name == "br":
                if not (place.preformatted and str(item.next_sibling).startswith("\n")):
                    self.lines.append(_Line())
            elif not _is_not_text(item, place):
                inner = self._inside(item, place)
                if _is_rhyme_letter(item):
                    self._add_text("\t", place)
                if item.name in _BLOCKS or self._begins_speech(inner, place):
                    self._end_block()
                    self._add_margin(item, "margin-top")
                if item.name != "table" or not self._add_table(item, inner):
                    stack += [(item, inner, True), *((child, inner, False) for child in reversed(item.contents))]
        self._end_block()

    def _add_text(self, text: str, place: _Place) -> None:
        if place.preformatted:
            at_start = len(self.lines) == 1 and not self.lines[0].pieces
            first, *rest = (text.removeprefix("\n") if at_start else text).split("\n")
        else:
            first, rest = re.sub(r"[\r\n][ \t\r\n]*", " ", text), []
        self.lines[-1].pieces.append((first, place))
        self.lines += [_Line([(line, place)]) for line in rest]

    def _close(self, element: Tag, place: _Place) -> None:
        if element.name == "hr":
            self.gap = max(self.gap, 1 if re.search(r"\btb\b", _names(element)) else BREAK)
        elif element.name in _BLOCKS:
            self._end_block()
            self._add_margin(element, "margin-bottom")
            wordless = element.name in ("p", "div", "tr") and not tidy(next(element.stripped_strings, ""))
            if wordless and not element.find(True if element.name == "div" else "br"):
                self.gap += 1
            elif element.name == "pre":
                self.gap = max(self.gap, 2)
            elif element.name not in ("td", "th", "tr", "li", "dd") and _holds_block(element):
                # Only paragraphs that stand side by side can be the lines of one stanza.
                self.gap = max(self.gap, 1)
        elif place.look.hint is Role.PART and self.lines[-1].places and self.lines[-1].places[0].look.hint is Role.PART:
            self._end_block()
        elif _LINE_CLASS.search(_names(element)) and self.lines[-1].text.strip() and not _before_break(element):
            self.lines.append(_Line())

    def _add_margin(self, element: Tag, side: str) -> None:
        """Where each line is a paragraph, a wider margin than the one before has parts the stanzas."""
        margin = styles.points(styles.style_of(element, self.sheet).get(side))
        if margin >= self.margins.get(side, 0) + _HALF_A_LINE:
            self.gap = max(self.gap, 2 if margin >= 4 * _HALF_A_LINE and element.name == "p" else 1)
        self.margins[side] = margin

    def _begins_speech(self, inner: _Place, outer: _Place) -> bool:
        return inner.look.hint is Role.PART is not outer.look.hint and not self.lines[-1].places

    def _end_block(self) -> None:
        lines, self.lines = self.lines, [_Line()]
        if not lines[-1].text.strip():
            lines.pop()
        if any(place.look.level for line in lines for place in line.places):
            lines = [line for line in lines if tidy(line.text)]
        run: list[_Line] = []
        for line in [*lines, None]:
            filled = line is not None and bool(tidy(line.text))
            if run and not (filled and line and not (len(run) == 1 and _is_bold(run[0]) and not _is_bold(line))):
                self._add_block(run)
                run = []
            if filled and line:
                run.append(line)
            elif line:
                self.gap += 1

    def _add_block(self, lines: list[_Line]) -> None:
        places = [place for line in lines for place in line.places] or [lines[0].pieces[-1][1]]
        bold, italic = all(place.look.bold for place in places), all(place.look.italic for place in places)
        hints = {place.look.hint for place in places}
        hint = places[0].look.hint if len(hints) == 1 else Role.VERSE if Role.VERSE in hints else None
        look = replace(
            places[0].look, bold=bold, italic=italic, size=min(place.look.size for place in places), hint=hint
        )
        linked = sum(len(text.strip()) for line in lines for text, place in line.pieces if place.link)
        texts = [line.text for line in lines]
        byline = len(texts) == 1 and names.byline(tidy(texts[0]).lstrip("-"))
        menu = linked > 0.6 * sum(len(text.strip()) for text in texts) and not byline
        if menu and not look.level and hint is not Role.VERSE:
            look = replace(look, hint=Role.FRAME)
        self._add_lines(texts, replace(places[0], look=look))

    def _add_lines(self, lines: list[str], place: _Place) -> None:
        for block in blocks_of(lines, place.look, gap=self.gap):
            block.poem = place.poem
            self.book.blocks.append(block)
            self.gap = 0

    def _add_table(self, table: Tag, place: _Place) -> bool:
        """Add the verse of a table with a row for each line, and tell whether this is one."""
        links = [link for link in table.find_all("a", href=True) if end_word(link.get_text())]
        if table.find(["table", "pre", *_HEADINGS]) or 2 * len(links) >= len(table.find_all("tr")):
            return False
        rows = [[_cell_text(cell, place) for cell in row.find_all(["td", "th"])] for row in table.find_all("tr")]
        lines = table_lines(rows, self.book)
        if lines:
            self.gap = max(self.gap, 1)
            self._add_lines(lines, place)
            self.gap = 1
        return bool(lines)

    def _inside(self, element: Tag, place: _Place) -> _Place:
        tag, look = element.name, place.look
        if tag not in _BLOCKS and not element.attrs and tag not in ("b", "strong", "i", "em", "big"):
            return place
        css = styles.style_of(element, self.sheet)
        if tag in _BLOCKS:
            if place.depth >= limits.MARKUP_DEPTH:
                raise ReadError(self.name, f"Elements are nested over {limits.MARKUP_DEPTH} deep.")
            aligned = _ALIGN.search(f"{tag} {element.get('align', '')} {_names(element)}")
            align = css.get("text-align") or (aligned[1].lower() if aligned else look.align)
            align = align if align in ("center", "right") else ""
            indent = look.indent + _QUOTE_INDENT * (tag == "blockquote")
            style = f"{tag} {element.get('class', '')}".strip()
            look = replace(look, level=_HEADINGS.get(tag, look.level), style=style, align=align, indent=indent)
            place = replace(place, depth=place.depth + 1)
        look = _with_type(look, element, css)
        hint = self._hint(element, look)
        if _is_poem(element) and look.hint in (None, Role.VERSE):
            hint = Role.VERSE
            # The cantos of an `article` may be called poems too.
            if not place.in_article or tag == "article":
                self._end_block()
                place = replace(place, poem=len(self.book.blocks) + 1, in_article=tag == "article")
        look = replace(look, level=look.level or LOWEST_LEVEL) if hint is Role.TITLE else replace(look, hint=hint)
        preformatted = place.preformatted or tag == "pre" or css.get("white-space", "").startswith("pre")
        link = place.link or (tag == "a" and element.has_attr("href"))
        return replace(place, look=look, preformatted=preformatted, link=link)

    def _hint(self, element: Tag, look: Look) -> Role | None:
        """Return the role that the element's names suggest. What is within a note or a menu is part of that."""
        if look.hint not in (None, Role.VERSE):
            return look.hint
        if element.name == "footer" and look.hint:
            return Role.NOTE
        typed = hint_of(str(element.get("epub:type", "")))
        named = None if element.name in ("html", "body") else hint_of(_names(element))
        hint = _ROLES.get(element.name) or typed or named or (Role.PART if _heads_part(element) else None)
        if hint in (None, Role.VERSE):
            return hint or look.hint
        if hint in (Role.TITLE, Role.AUTHOR, Role.PART):
            begins_line = element.name in _BLOCKS or not self.lines[-1].places
            return hint if begins_line and 0 < len(tidy(element.get_text())) < _LONGEST_LABEL else look.hint
        return hint if typed or not self._is_wrapper(element, hint) else look.hint

    def _is_wrapper(self, element: Tag, hint: Role | None) -> bool:
        """What holds a whole page may be called "has-sidebar"."""
        inner = ["main", "article", "h1"] if hint is Role.FRAME else ["main", "article"]
        return element.name in inner or bool(element.find(inner)) or len(element.get_text()) > 0.8 * self.length


def _with_type(look: Look, element: Tag, css: Mapping[str, str]) -> Look:
    weight = css.get("font-weight", "bold" if look.bold or element.name in ("b", "strong") else "")
    slant = css.get("font-style", "italic" if look.italic or element.name in ("i", "em") else "")
    big = element.name == "big" or re.fullmatch(r"\+\d|[4-7]", str(element.get("size")))
    size = styles.points(css.get("font-size", "large" if big else ""))
    size = size if size > _LARGE else look.size
    return replace(look, bold=bool(_BOLD.match(weight)), italic=slant == "italic", size=size)


def _holds_block(element: Tag) -> bool:
    """Much quicker than `find`, which prepares a rule for each name at every call."""
    return any(isinstance(inner, Tag) and inner.name in _BLOCKS for inner in element.descendants)


def _is_poem(element: Tag) -> bool:
    """Tell whether the element encloses one poem. A `div` of that class often holds only some of its stanzas."""
    titled = element.name in ("article", "section") and element.find(_HEADINGS)
    kind = f"{element.get('epub:type', '')} {element.get('class', '') if titled else ''}"
    return element.name in ("article", "section", "div") and bool(_POEM_TYPE.search(kind))


def _heads_part(element: Tag) -> bool:
    """Tell whether this is a section's header without a heading, such as holds a speaker's name."""
    in_section = element.name == "header" and element.parent is not None and element.parent.name == "section"
    return in_section and not any(inner.attrs or inner.name in _HEADINGS for inner in element.find_all(True))


def _is_rhyme_letter(element: Tag) -> bool:
    return bool(_RHYME_CLASS.search(str(element.get("class", "")))) and len(element.get_text().strip()) == 1


def _names(element: Tag) -> str:
    """Return what the element is called. The id of a section or a heading is often made of its title."""
    keys = ("class", "role", "id") if element.name in ("div", "ul", "ol", "table", "span") else ("class", "role")
    return " ".join(str(element.get(key, "")) for key in keys) + " lyrics" * element.has_attr("data-lyrics-container")


def _is_not_text(element: Tag, place: _Place) -> bool:
    if element.name in _NOT_TEXT:
        return True
    if element.name == "sup" or (element.name == "a" and "#" in str(element.get("href", ""))):
        mark = r"[\W\d]*|\W*\[\w+\]\W*" if element.name == "sup" or not place.look.level else r"\W*\[\w+\]\W*"
        if re.fullmatch(mark, element.get_text()) and not _holds_block(element):
            return True
    if not element.attrs or element.name in ("html", "body"):
        return False
    called = f"{_names(element)} {element.get('epub:type', '')}"
    aside = element.name not in _BLOCKS and _ASIDE_CLASS.search(called)
    hidden = element.has_attr("hidden") or re.search(r"display: *none", str(element.get("style")))
    return bool(hidden or aside or (_NOT_TEXT_CLASS.search(called) and len(element.get_text()) < _LONGEST_LABEL))


def _is_bold(line: _Line) -> bool:
    return bool(line.places) and all(place.look.bold for place in line.places)


def _before_break(element: Tag) -> bool:
    following = next((item for item in element.next_siblings if isinstance(item, Tag) or str(item).strip()), None)
    return isinstance(following, Tag) and following.name == "br"


def _cell_text(cell: Tag, place: _Place) -> str:
    """Return a cell's text, with a line break wherever the cell has one."""
    pieces = []
    stack: list[PageElement] = [cell]
    while stack:
        item = stack.pop()
        if type(item) is NavigableString:
            pieces.append(item.replace("\n", " "))
        elif isinstance(item, Tag) and not _is_not_text(item, place):
            pieces.append("\n" * (item.name == "br" or item.name in _BLOCKS))
            stack += reversed(item.contents)
    return "".join(pieces).strip()
