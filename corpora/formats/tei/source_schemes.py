"""Marks the source's own schemes that a write-back keeps beside the gold, and finds them again."""

from collections.abc import Iterable

from lxml import etree

from corpora.formats.tei.tree import XML_ID, Element, child, tag

RESP_ID = "source-schemes"
RESP = f"#{RESP_ID}"
_MEANING = "Rhyme schemes that point here are not gold. They are the source file's own, in its notation."


def label_attribute(element: Element) -> str:
    return "label" if tag(element) == "rhyme" else "rhyme"


def mark(root: Element, elements: Iterable[Element]) -> None:
    """Say by `@resp` that these elements' schemes are the source's, and declare that in the header."""
    in_note = _is_dta_base_format(root)
    for element in elements:
        if in_note and tag(element) == "lg":
            element.insert(0, _new(element, "note", type="editorial", resp=RESP))
        elif not (in_note and _has_note(_group_of(element))):
            element.set("resp", " ".join([*element.get("resp", "").split(), RESP]))
    titles = root.find("{*}teiHeader/{*}fileDesc/{*}titleStmt")
    if titles is not None:
        statement, resp, name = _new(titles, "respStmt"), _new(titles, "resp"), _new(titles, "orgName")
        statement.set(XML_ID, RESP_ID)
        resp.append(note := _new(titles, "note", type="remarkResponsibility"))
        note.text, name.text = _MEANING, "The source file"
        statement.extend([name, resp])
        titles.append(statement)


def remove_schemes(root: Element) -> int:
    """Take the marked schemes off, so that nobody takes them for gold. Return how many there were."""
    if not root.xpath("boolean(//@resp[contains(., $resp)])", resp=RESP):
        return 0
    marked = [element for element in root.iter("{*}*") if _is_marked(element)]
    labelled = [element for element in marked if element.attrib.pop(label_attribute(element), None) is not None]
    return len({_group_of(element) for element in labelled})


def remove_marks(root: Element) -> None:
    """Undo `mark`, for a file that is written into a second time."""
    for element in root.xpath("//*[contains(@resp, $resp) or @xml:id = $id]", resp=RESP, id=RESP_ID):
        if tag(element) in ("note", "respStmt"):
            element.getparent().remove(element)
        elif others := [pointer for pointer in element.get("resp").split() if pointer != RESP]:
            element.set("resp", " ".join(others))
        else:
            del element.attrib["resp"]


def _is_dta_base_format(root: Element) -> bool:
    """Whether the file names the schema of the Deutsches Textarchiv, which allows `@resp` on notes but not on verse."""
    return any("basisformat" in (item.text or "") for item in root.xpath("/processing-instruction('xml-model')"))


def _is_marked(element: Element) -> bool:
    return RESP in element.get("resp", "").split() or _has_note(_group_of(element))


def _group_of(element: Element) -> Element:
    """The stanza of a line or of a rhyme word; any other element stands for itself."""
    return next(element.iterancestors("{*}lg"), element) if tag(element) in ("l", "rhyme") else element


def _has_note(group: Element) -> bool:
    note = child(group, "note")
    return note is not None and note.get("resp") == RESP


def _new(beside: Element, name: str, **attributes: str) -> Element:
    return beside.makeelement(etree.QName(etree.QName(beside).namespace, name), attributes)
