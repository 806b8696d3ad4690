"""Extract a line's text from its markup."""

import re

import regex

from corpora.formats.tei.tree import Element, child, tag
from corpora.verse.broken import GAP, HYPHENS, rejoin

# Neither character can occur in XML.
_BREAK, _GLUE = "\x01", "\x02"
NOT_TEXT = frozenset(
    {"", "note", "fw", "del", "figure", "stage", "speaker", "label", "index", "desc", "rdg", "surplus", "metamark"}
    | {"floatingText", "witDetail", "interp", "certainty", "fs"}
)
_ALTERNATIVES = {"choice": ("corr", "orig", "expan"), "app": ("lem", "rdg"), "subst": ("add",)}
_HYPHENATED = regex.compile(rf"([\p{{L}}\p{{M}}]{{1,2}}[{HYPHENS}]) ?{_BREAK}[\s{_BREAK}]*(\p{{L}}[\p{{L}}\p{{M}}]*)")
_SPACES = re.compile(r"[ \t\n\r]{2,}|[\t\n\r]")
_OPENING = tuple("([{¿¡„‚")


def text_of(element: Element | None) -> str:
    """What a reader of the page sees, on one line."""
    if element is None:
        return ""
    text = _SPACES.sub(" ", _inner(element) if len(element) else element.text or "")
    if _BREAK in text:
        text = _HYPHENATED.sub(lambda found: rejoin(found[1], found[2]), text).replace(_BREAK, " ")
    if _GLUE in text:
        text = re.sub(f" ?{_GLUE}[ {_GLUE}]*", "", text)
    return _SPACES.sub(" ", text).strip(" ")


def printed_lines(element: Element) -> list[str]:
    """The text between the breaks. A word that is hyphenated across one stays whole."""
    text = _HYPHENATED.sub(lambda found: rejoin(found[1], found[2]), _SPACES.sub(" ", _inner(element)))
    return [line.strip() for line in re.sub(f" ?{_GLUE}[ {_GLUE}]*", "", text).split(_BREAK)]


def _inner(element: Element) -> str:
    if (name := tag(element)) in _ALTERNATIVES:
        options = [child(element, wanted) for wanted in _ALTERNATIVES[name]] + [item for item in element if tag(item)]
        return next((_inner(option) for option in options if option is not None), "")
    exact = name == "w" or _spaces_are_marked(element)
    parts = [_between(element.text, exact)]
    for item in element:
        parts += [_outer(item, exact), _between(item.tail, exact)]
    return "".join(parts)


def _spaces_are_marked(element: Element) -> bool:
    """Whether spaces stand in elements, so that those between elements are only indentation."""
    for item in element.iterchildren("{*}c", "{*}seg"):
        last = (item[-1].tail if len(item) else item.text) or ""
        if last.endswith(" ") and "\n" not in last[len(last.rstrip()) :]:
            return True
    return False


def _between(text: str | None, exact: bool) -> str:
    return "" if not text or (exact and text.isspace() and "\n" in text) else text


def _outer(element: Element, exact: bool) -> str:
    name = tag(element)
    if name in NOT_TEXT or _is_note_mark(element):
        return ""
    if name in ("lb", "pb", "cb"):
        return _BREAK if element.get("break") != "no" else _unbroken(element)
    if name == "gap" or (name in ("unclear", "damage") and not len(element) and not element.text):
        return GAP
    if name == "sb":
        return "" if element.tail else _GLUE
    if name in ("space", "caesura"):
        return " " if name == "space" else ""
    text = _inner(element)
    if name in ("w", "pc"):
        return _token(element, text.replace("|", "") if name == "w" else text, exact)
    if name == "c" and not text:
        return " "
    return f" {text} " if name in ("item", "l", "p") else text


def _unbroken(element: Element) -> str:
    before = element.getprevious()
    parent = element.getparent()
    text = before.tail if before is not None else parent.text if parent is not None else ""
    return _BREAK if (text or "").rstrip().endswith(tuple(HYPHENS)) else _GLUE


def _is_note_mark(element: Element) -> bool:
    raised = re.search("sup", element.get("rend", "") + element.get("rendition", ""))
    if not raised and tag(element) not in ("ref", "ptr"):
        return False
    return re.fullmatch(r"[\W\d]*|\W?[a-z][)\]]", "".join(element.itertext())) is not None


def _token(element: Element, text: str, exact: bool) -> str:
    join = element.get("join", "")
    before = element.getprevious()
    touches = before is not None and tag(before) in ("w", "pc") and not before.tail
    if tag(element) == "pc" and not join and not exact:
        join = "right" if text.startswith(_OPENING) else "left" if text.strip() in tuple(".,;:!?)]…") else ""
    parent = element.getparent()
    inside_word = parent is not None and tag(parent) == "w"
    # Tokens written with nothing between them are still separate words, unless spaces are marked.
    apart = touches and tag(element) == "w" and not exact and not inside_word
    left = _GLUE if join in ("left", "both") else " " if apart else ""
    return left + text + (_GLUE if join in ("right", "both") else "")
