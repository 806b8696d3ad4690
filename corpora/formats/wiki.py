"""Read wikitext, the source of a page on Wikisource. Templates are known by their shape, as each wiki has its own."""

import re

import mwparserfromhell
from mwparserfromhell.nodes import ExternalLink, Heading, HTMLEntity, Node, Tag, Template, Text, Wikilink
from mwparserfromhell.wikicode import Wikicode

from corpora.formats import limits, sizes
from corpora.formats.base import Document, ReadError, ReadOptions, SourceFile
from corpora.formats.book import markup, read_book
from corpora.formats.book.blocks import Book
from corpora.formats.book.metadata import AUTHORS, TITLES, add_fields
from corpora.formats.decoding import decode, refuse_binary, with_newlines

# Stands for markup without text, so that a line that has nothing else does not part stanzas.
_NOTHING = "\ue000"
_EMPTY_LINE = re.compile(rf"(?m)^[ \t]*{_NOTHING}[ \t{_NOTHING}]*\n")
_NOT_TEXT_TAGS = {"ref", "references", "noinclude", "pages", "section", "gallery", "templatestyles", "pagequality"}
_NOT_TEXT = re.compile(
    r"(?i)#|.*:|.*(?:ref|note|anm|seite|page|pline|line|zeile|sort|lizen[sz]|licen[cs]|pd-|img|image|anchor|forma$)"
)
# Header templates whose parameters have no names.
_HEADERS = {**dict.fromkeys(TITLES, ("title", "author", "year")), "titrepoeme": ("book", "author", "title")}
_POEM = re.compile(r"(?i)p?po[eè]m")
_CENTRED = re.compile(r"(?i)c|cent(?:er|re|ré|rado|rato)|zentriert|t\d|titre.*|.*head(?:ing|line)|überschrift")
_RIGHT = re.compile(r"(?i)right|rechts|d|droite|derecha|a destra|float right")
_BOLD = re.compile(r"(?i)(?:x+-)?larger?|big|b|bold")
_BLANK_LINE = re.compile(r"(?i)dhr|stanza ?break|rule|linie|---+|sep|séparateur|\*\*\*")
# A template's settings, as opposed to its text: a measure, a number, or a language's code.
_SETTING = re.compile(r"[-\d.,\s]*(?:em|px|pt|%)?|[a-z]{2}|left|right|center|[lr]")


def read(file: SourceFile, options: ReadOptions) -> Document:
    refuse_binary(file)
    text, encoding = decode(file, options.encoding)
    # The parser would stop at a null character.
    text, book = with_newlines(text).replace("\0", ""), Book()
    sizes.check_light_markup(file.name, text, ("{{", "[", "<", "|", "&"))
    # The parser searches to the end of the file for each bracket that is never closed.
    if max(text.count("{{") - text.count("}}"), text.count("[[") - text.count("]]")) > limits.MARKUP_DEPTH:
        raise ReadError(file.name, f"Over {limits.MARKUP_DEPTH} templates or links are opened and never closed.")
    try:
        # Quotation marks for italics that are never closed would keep the parser from seeing the tags around them.
        html = _html(mwparserfromhell.parse(text, skip_style_tags=True), book)
    except RecursionError as error:
        raise ReadError(file.name, "Templates and tags are nested too deep.") from error
    html = re.sub(r"(?m)^[:;]+|__[A-Z]+__", "", _EMPTY_LINE.sub("", html + "\n").replace(_NOTHING, ""))
    html = re.sub(
        r"''(.*?)(?:''|$)", r"<i>\1</i>", re.sub(r"(?m)'''(.*?)(?:'''|$)", r"<b>\1</b>", html), flags=re.MULTILINE
    )
    markup.add_page(
        book, file.name, markup.parse(f'<div style="white-space: pre">{html}</div>'.encode(errors="ignore"))
    )
    if not any(not block.look.level for block in book.blocks) and re.search(r"<pages\s", text):
        raise ReadError(file.name, "This page takes its text from other pages; save it from the browser as a web page.")
    return read_book(Document(file.name, "wiki", [], encoding), book, options)


def _html(code: Wikicode | None, book: Book) -> str:
    return "".join(_node(node, book) for node in code.nodes) if code else ""


def _node(node: Node, book: Book) -> str:
    if isinstance(node, Text | HTMLEntity):
        return str(node)
    if isinstance(node, Heading):
        return f"<h{node.level}>{_html(node.title, book)}</h{node.level}>"
    if isinstance(node, Template):
        return _template(node, book)
    if isinstance(node, Tag):
        return _tag(node, book)
    if isinstance(node, Wikilink):
        # Categories, pictures and other languages' pages have a prefix; so do authors, whose link has one text.
        shown = ":" not in node.title or (
            node.text and "|" not in node.text and not re.search(r"(?i)^[kc]at[eé]g|\.\w{3,4}$", str(node.title))
        )
        return f'<a href="">{_html(node.text or node.title, book)}</a>' if shown else _NOTHING
    if isinstance(node, ExternalLink) and node.title:
        return f'<a href="">{_html(node.title, book)}</a>'
    return _NOTHING


def _tag(tag: Tag, book: Book) -> str:
    name = str(tag.tag).lower()
    if name in _NOT_TEXT_TAGS:
        # The header of a page may stand in what other pages do not include.
        _html(tag.contents, book)
        return _NOTHING
    if name in ("br", "hr"):
        return f"<{name}>"
    if tag.self_closing:
        return "* " if name == "li" else ""
    if name == "poem":
        return f'<div class="poem">{_html(tag.contents, book)}</div>'
    return f"<{name}{''.join(map(str, tag.attributes))}>{_html(tag.contents, book)}</{name}>"


def _template(template: Template, book: Book) -> str:
    name = str(template.name).strip()
    named = {
        str(item.name).strip().lower(): item.value for item in template.params if not str(item.name).strip().isdecimal()
    }
    if not named.keys().isdisjoint((*TITLES, *AUTHORS)):
        add_fields(book, {key: _plain(_html(value, book)) for key, value in named.items()})
        return _NOTHING
    if _BLANK_LINE.fullmatch(name):
        return ""
    texts = [_html(item.value, book) for item in template.params if str(item.name).strip().isdecimal()]
    if (keys := _HEADERS.get(name.lower())) and len(texts) > 1:
        add_fields(book, dict(zip(keys, map(_plain, texts), strict=False)))
        return _NOTHING
    if _POEM.match(name) and texts:
        verse = max(texts, key=len)
        title = f"<h2>{texts[0]}</h2>" if texts[0] is not verse else ""
        return f'{title}<div class="poem">{verse}</div>'
    text = next((text for text in texts if not _SETTING.fullmatch(text)), "")
    if _CENTRED.fullmatch(name) and texts:
        return f"<center>{text or texts[-1]}</center>"
    if not text or _NOT_TEXT.match(name):
        return _NOTHING
    if _RIGHT.fullmatch(name):
        return f'<div align="right">{text}</div>'
    return f"<b>{text}</b>" if _BOLD.fullmatch(name) else text


def _plain(html: str) -> str:
    return re.sub(rf"<[^<>]*>|''+|\.\./|{_NOTHING}", "", html.replace("<br>", " "))
