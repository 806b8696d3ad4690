"""Marks the schemes in a write-back that are the source's own or were accepted unread, and finds them again."""

from collections.abc import Iterable
from dataclasses import dataclass

from lxml import etree

from corpora.formats.tei.tree import XML_ID, Element, child, tag


@dataclass(frozen=True)
class Origin:
    """A `respStmt` in the header, to which schemes point."""

    id: str
    name: str
    meaning: str

    @property
    def pointer(self) -> str:
        return f"#{self.id}"


SOURCE = Origin(
    "source-schemes",
    "The source file",
    "Rhyme schemes that point here are not gold. They are the source file's own, in its notation.",
)
UNREAD = Origin(
    "unread-schemes", "Abbacus", "Rhyme schemes that point here are a model's suggestions, accepted as gold unread."
)


def label_attribute(element: Element) -> str:
    return "label" if tag(element) == "rhyme" else "rhyme"


def mark(root: Element, elements: Iterable[Element], origin: Origin = SOURCE) -> None:
    """Say by `@resp` where these elements' schemes come from, and declare that in the header."""
    in_note = _is_dta_base_format(root)
    for element in elements:
        if in_note and tag(element) == "lg":
            element.insert(0, _new(element, "note", type="editorial", resp=origin.pointer))
        elif not (in_note and _has_note(_group_of(element), origin)):
            element.set("resp", " ".join([*element.get("resp", "").split(), origin.pointer]))
    titles = root.find("{*}teiHeader/{*}fileDesc/{*}titleStmt")
    if titles is not None:
        statement, resp, name = _new(titles, "respStmt"), _new(titles, "resp"), _new(titles, "orgName")
        statement.set(XML_ID, origin.id)
        resp.append(note := _new(titles, "note", type="remarkResponsibility"))
        note.text, name.text = origin.meaning, origin.name
        statement.extend([name, resp])
        titles.append(statement)


def remove_schemes(root: Element, origin: Origin = SOURCE) -> int:
    """Take the marked schemes off, so that nobody takes them for a person's gold. Return how many there were."""
    if not root.xpath("boolean(//@resp[contains(., $resp)])", resp=origin.pointer):
        return 0
    marked = [element for element in root.iter("{*}*") if _is_marked(element, origin)]
    labelled = [element for element in marked if element.attrib.pop(label_attribute(element), None) is not None]
    return len({_group_of(element) for element in labelled})


def remove_marks(root: Element, origin: Origin = SOURCE) -> None:
    """Undo `mark`, for a file that is written into a second time."""
    for element in root.xpath("//*[contains(@resp, $resp) or @xml:id = $id]", resp=origin.pointer, id=origin.id):
        if tag(element) in ("note", "respStmt"):
            element.getparent().remove(element)
        elif others := [pointer for pointer in element.get("resp").split() if pointer != origin.pointer]:
            element.set("resp", " ".join(others))
        else:
            del element.attrib["resp"]


def _is_dta_base_format(root: Element) -> bool:
    """Whether the file names the schema of the Deutsches Textarchiv, which allows `@resp` on notes but not on verse."""
    return any("basisformat" in (item.text or "") for item in root.xpath("/processing-instruction('xml-model')"))


def _is_marked(element: Element, origin: Origin) -> bool:
    return origin.pointer in element.get("resp", "").split() or _has_note(_group_of(element), origin)


def _group_of(element: Element) -> Element:
    """The stanza of a line or of a rhyme word; any other element stands for itself."""
    return next(element.iterancestors("{*}lg"), element) if tag(element) in ("l", "rhyme") else element


def _has_note(group: Element, origin: Origin) -> bool:
    note = child(group, "note")
    return note is not None and note.get("resp") == origin.pointer


def _new(beside: Element, name: str, **attributes: str) -> Element:
    return beside.makeelement(etree.QName(etree.QName(beside).namespace, name), attributes)
