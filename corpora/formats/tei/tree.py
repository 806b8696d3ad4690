"""Parse XML without fetching anything, and find elements whatever their namespace."""

import re
from html.entities import html5
from typing import Any, TypeAlias

from lxml import etree

from corpora.formats import limits
from corpora.formats.base import ReadError

Element: TypeAlias = etree._Element

XML_ID, XML_LANG, XML_SPACE = (f"{{http://www.w3.org/XML/1998/namespace}}{key}" for key in ("id", "lang", "space"))
NOTATION_ID = "abbacus-notation"
_DECLARATION = re.compile(rb"\A\s*<\?xml\s[^>]*\?>")
_FORBIDDEN = re.compile(rb"[\x00-\x08\x0e-\x1f]|\xef\xbf[\xbe\xbf]")


class _NothingOutside(etree.Resolver):
    """Stands in for a DTD, which libxml2 looks for once `collect_ids` is off."""

    def resolve(self, system_url: str | None, public_id: str | None, context: object) -> Any:
        return self.resolve_string(" ", context)


def parse(name: str, data: bytes) -> Element:
    """Return the root of an XML file in UTF-8, whatever encoding it declares."""
    data = _DECLARATION.sub(lambda found: b"\n" * found[0].count(b"\n"), data)
    data = re.sub(rb"[\x0b\x0c]", b" ", _FORBIDDEN.sub(b"", _with_named_characters(data)))
    # Repeated ids are common in files that were pasted together, and do no harm here.
    parser = etree.XMLParser(resolve_entities="internal", no_network=True, collect_ids=False, strip_cdata=False)
    parser.resolvers.add(_NothingOutside())
    try:
        return etree.fromstring(data, parser)
    except etree.XMLSyntaxError as error:
        if error.code == etree.ErrorTypes.ERR_NO_MEMORY:
            raise MemoryError from error
        cause = re.sub(r",? (line \d+, column \d+|use XML_PARSE_HUGE.*|see xmlCtxt.*)", "", error.msg).strip(" .\n")
        if "depth" in cause.lower():
            raise ReadError(name, f"Elements are nested over {limits.MARKUP_DEPTH} deep.", error.lineno) from error
        if re.match("(xmlParse)?EntityRef", cause):
            cause = "an ampersand must be written as &amp;"
        raise ReadError(name, f"The XML is not well-formed: {cause}.", error.lineno) from error


def _with_named_characters(data: bytes) -> bytes:
    """Spell out the standard names, such as `&auml;`, because the DTD that defines them is never fetched."""
    own = {b"amp", b"lt", b"gt", b"quot", b"apos", *re.findall(rb"<!ENTITY\s+(\w+)", data)}

    def spell(found: re.Match[bytes]) -> bytes:
        characters = None if found[1] in own else html5.get(found[1].decode() + ";")
        return b"".join(b"&#%d;" % ord(character) for character in characters) if characters else found[0]

    return re.sub(rb"&(\w+);", spell, data)


def tag(element: Element) -> str:
    """The name without its namespace; "" for a comment or a processing instruction."""
    name = element.tag
    return name.rpartition("}")[2] if isinstance(name, str) else ""


def kind(element: Element) -> str:
    return element.get("type", "").lower()


def credit(holder: Element, path: str) -> Element | None:
    """Return the element at a path such as `bibl/author`, unless it credits a quotation that stands before it."""
    first = child(holder, path.partition("/")[0])
    before = None if first is None else first.getprevious()
    if first is None or (tag(first) == "bibl" and before is not None and tag(before) in ("quote", "q", "epigraph")):
        return None
    return child(holder, *path.split("/"))


def child(element: Element | None, *path: str) -> Element | None:
    return None if element is None else element.find("/".join(f"{{*}}{name}" for name in path))


def is_ours(root: Element) -> bool:
    """Tell whether Abbacus wrote the whole file."""
    return any(item.get(XML_ID) == NOTATION_ID for item in root.iterfind("{*}teiHeader/{*}encodingDesc/{*}metDecl"))
