"""Parse XML without fetching anything, and find elements whatever their namespace."""

import re
from html.entities import html5
from typing import Any, TypeAlias

from lxml import etree

from corpora.formats import limits
from corpora.formats.base import ReadError

Element: TypeAlias = etree._Element

XML_ID, XML_LANG, XML_SPACE = (f"{{http://www.w3.org/XML/1998/namespace}}{key}" for key in ("id", "lang", "space"))
_DECLARATION = re.compile(r"\A(\s*)<\?xml\s[^>]*\?>")
_FORBIDDEN = re.compile("[\x00-\x08\x0e-\x1f\ufffe\uffff]")


class _NothingOutside(etree.Resolver):
    """Stands in for a DTD, which libxml2 looks for once `collect_ids` is off."""

    def resolve(self, system_url: str | None, public_id: str | None, context: object) -> Any:
        return self.resolve_string(" ", context)


def parse(name: str, text: str) -> Element:
    text = _DECLARATION.sub(lambda found: "\n" * found[0].count("\n"), text)
    text = re.sub("[\x0b\x0c]", " ", _FORBIDDEN.sub("", _with_named_characters(text)))
    # Repeated ids are common in files that were pasted together, and do no harm here.
    parser = etree.XMLParser(resolve_entities="internal", no_network=True, collect_ids=False, strip_cdata=False)
    parser.resolvers.add(_NothingOutside())
    try:
        return etree.fromstring(text.encode(errors="ignore"), parser)
    except etree.XMLSyntaxError as error:
        cause = re.sub(r",? (line \d+, column \d+|use XML_PARSE_HUGE.*|see xmlCtxt.*)", "", error.msg).strip(" .\n")
        if "depth" in cause.lower():
            raise ReadError(name, f"Elements are nested over {limits.MARKUP_DEPTH} deep.", error.lineno) from error
        if re.match("(xmlParse)?EntityRef", cause):
            cause = "an ampersand must be written as &amp;"
        raise ReadError(name, f"The XML is not well-formed: {cause}.", error.lineno) from error


def _with_named_characters(text: str) -> str:
    """A DTD is never fetched, so supply the standard names, such as `&auml;`, that it would define."""
    own = {"amp", "lt", "gt", "quot", "apos", *re.findall(r"<!ENTITY\s+(\w+)", text)}

    def spell(found: re.Match[str]) -> str:
        characters = None if found[1] in own else html5.get(found[1] + ";")
        return "".join(f"&#{ord(character)};" for character in characters) if characters else found[0]

    return re.sub(r"&(\w+);", spell, text)


def tag(element: Element) -> str:
    """The name without its namespace; "" for a comment or a processing instruction."""
    name = element.tag
    return name.rpartition("}")[2] if isinstance(name, str) else ""


def kind(element: Element) -> str:
    return element.get("type", "").lower()


def child(element: Element | None, *path: str) -> Element | None:
    return None if element is None else element.find("/".join(f"{{*}}{name}" for name in path))
