"""Find the elements of a TEI file that are its poems, stanzas and verses."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import cache

from corpora.formats.tei.lines import text_of
from corpora.formats.tei.tree import Element, child, kind, tag

_WHOLE = {"poem", "gedicht", "poème", "poeme", "poema", "poesia", "limerick", "haiku", "epigram"} | {
    "sonnet", "sonett", "soneto", "sonetto",
}  # fmt: skip
# These name a poem, unless they stand within one or on a single stanza.
_GENRES = {"ode", "elegy", "elegie", "song", "hymn", "ballad", "ballade", "eclogue", "idyll", "psalm", "lied"} | {
    "chanson", "canzone", "romance", "fable", "epistle", "satire", "cantata", "lyric", "carmen", "poemtext",
}  # fmt: skip
_JUST_A_POEM = {"poem", "gedicht", "poème", "poeme", "poema", "poesia", "poemtext"}
_STANZAS = {"stanza", "strophe", "estrofa", "strofa"}
_PIECES = {"part", "teil", "partie", "parte", "fit", "speech", "refrain", "chorus", "antistrophe", "epode", "envoi"}
_PARTS = {"group", "section", "octave", "octet", "sestet", "quatrains", "tercets", "canto"} | _STANZAS | _PIECES
_COLLECTIONS = {"book", "collection", "cycle", "sequence", "anthology", "volume", "poems", "sonnets", "edition"}
_DRAMA = re.compile(r"(?i)\b(?:act[eo]?|atto|akt|aufzug|scene|scène|szene|e?scena|auftritt|episode)\b")
_PART_HEAD = re.compile(
    r"(?i)(?:(?:the|der|la) )?(?:\w+(?:st|nd|rd|th|ter|ière|ième|ra|da|ma)\.? )?(?:part|teil|theil|partie|parte|fytte)"
    r"(?: the \w+| [\dIVX]+| one| two| three| four| five)?\W*"
    r"|(?:chorus|chor|chœur|coro|refrain|(?:anti|gegen)?strophe|epode|(?:l.)?envo[iy]|he|she|er|sie|lui|elle)[\W\dIVX]*"
)
# Headings that many poems of a book may share, as a speaker's name is shared by the parts of a dialogue.
_STOCK_HEAD = re.compile(r"(?i)another|same|ander|dasselbe|autre|otro|untitled|ohne titel|fragment|epitaph|madrigal")
_ASIDE = {"teiHeader", "note", "epigraph", "figure", "del", "rdg", "sic", "fw", "standOff", "egXML"}
_DIVIDERS = {"head", "milestone", "space", "p", "label", "trailer"}


@dataclass(slots=True)
class Passage:
    """A stanza: its `lg`, or whatever else holds its lines. A verse that speakers share has several elements."""

    holder: Element
    verses: list[list[Element]] = field(default_factory=list)

    @property
    def around(self) -> list[Element]:
        return [self.holder, *self.holder.iterancestors()]


def find_poems(root: Element) -> dict[Element, list[Passage]]:
    poems: dict[Element, list[Passage]] = {}
    places: dict[Element, tuple[Element, Element]] = {}
    unfinished: list[Element] | None = None
    quoted, speakers = _quoted_lines(root), cache(_speakers)
    for line in verse_lines(root):
        if line in quoted:
            continue
        parent = next(line.iterancestors("{*}lg", "{*}sp"), None)
        parent = _parent(line) if parent is None else parent
        if parent not in places:
            places[parent] = _poem_of(parent, speakers), _stanza_of(parent)
        poem, holder = places[parent]
        part = line.get("part", "N").upper()
        if unfinished and part in ("M", "F") and poem in poems:
            unfinished.append(line)
            unfinished = unfinished if part == "M" else None
            continue
        passages = poems.setdefault(poem, [])
        if not passages or passages[-1].holder is not holder or _starts_stanza(line, holder):
            passages.append(Passage(holder))
        passages[-1].verses.append(verse := [line])
        unfinished = verse if part == "I" else None
    return poems


def lines_aside(root: Element) -> int:
    """How many lines stand in notes, in epigraphs, and in quotations within prose."""
    noted = sum(next(line.iterancestors("{*}note", "{*}epigraph"), None) is not None for line in root.iter("{*}l"))
    return noted + len(_quoted_lines(root))


def _quoted_lines(root: Element) -> set[Element]:
    """Return the lines of mottoes and of verse that prose quotes, unless the file has no other verse."""
    mottoes = [item for item in root.iter("{*}lg", "{*}div") if kind(item) in ("epigraph", "motto")]
    quotations = [item for item in root.iter("{*}quote", "{*}cit", "{*}q") if _is_quoted(item)]
    essays = [
        item for part in root.iter("{*}front", "{*}back") for item in part.iter("{*}div", "{*}div1") if _is_essay(item)
    ]
    quotations += [item for essay in essays for item in essay if tag(item) in ("lg", "l") and _is_unnamed(item)]
    quoted = {line for item in mottoes + quotations for line in item.iter("{*}l")}
    lines = set(verse_lines(root)) if quoted else set()
    return quoted & lines if lines - quoted else set()


def _is_essay(division: Element) -> bool:
    prose = sum(len(text_of(item)) for item in division.iterchildren("{*}p"))
    return not _kinds(division) & _WHOLE and prose > 2 * sum(len(text_of(line)) for line in division.iter("{*}l"))


def _is_unnamed(group: Element) -> bool:
    return not _heading(group) and not _kinds(group) & _WHOLE and not group.get("rhyme")


def _is_quoted(quotation: Element) -> bool:
    """Tell verse that is cited from a speech within a poem, and from a whole poem within a story."""
    if next(quotation.iterancestors("{*}lg", "{*}sp", "{*}l"), None) is not None:
        return False
    if any(_kinds(item) & _WHOLE for item in quotation.iterdescendants("{*}lg", "{*}div")):
        return False
    beside = {tag(item) for item in _parent(quotation)}
    in_prose = tag(_parent(quotation)) == "p" or ("p" in beside and not beside & {"l", "lg"})
    return in_prose or child(quotation, "bibl") is not None


def _parent(element: Element) -> Element:
    wrappers = ("hi", "q", "quote", "said", "app", "lem", "choice", "corr", "add", "supplied", "seg")
    return next((item for item in element.iterancestors() if tag(item) not in wrappers), element)


def verse_lines(root: Element) -> Iterator[Element]:
    stack = [root]
    while stack:
        element = stack.pop()
        name = tag(element)
        if name == "l":
            yield element
        elif name and name not in _ASIDE:
            stack.extend(reversed(element))


def _starts_stanza(line: Element, holder: Element) -> bool:
    if tag(holder) == "sp" or (tag(holder) == "lg" and (kind(holder) not in _WHOLE or holder.get("rhyme"))):
        return False
    for before in line.itersiblings(preceding=True):
        if tag(before) == "l":
            return False
        if tag(before) in _DIVIDERS and before.get("unit") not in ("page", "line", "column"):
            return True
    return False


def _stanza_of(element: Element) -> Element:
    """The innermost group, unless it is an unlabelled piece of something that is called a stanza."""
    outer = element.getparent()
    if outer is None or tag(outer) != "lg" or kind(outer) not in _STANZAS or not outer.get("rhyme"):
        return element
    pieces = outer.iterdescendants("{*}lg")
    return element if any(piece.get("rhyme") or kind(piece) in _STANZAS for piece in pieces) else outer


def _kinds(element: Element) -> set[str]:
    """Return what an element is said to be, by any of the attributes that projects use for it."""
    return {element.get(key, "").lower().lstrip("#") for key in ("type", "subtype", "ana")}


def is_structural(name: str) -> bool:
    """Tell a type that only says how the file is built, such as `poem` or `section`, from a genre or a form."""
    return name.lower() in _JUST_A_POEM | _PARTS | _COLLECTIONS | {"textpart", "text", "verse", "chapter", "div"}


def _heading(element: Element) -> str:
    return text_of(child(element, "head"))


def is_worded(heading: str) -> bool:
    """Tell whether a heading is more than a number."""
    return re.search(r"[^\W\dIVXLC]", heading) is not None


def _poem_of(element: Element, speakers: Callable[[Element], set[str]]) -> Element:
    chain = [element, *element.iterancestors()]
    end = next((i for i, item in enumerate(chain) if tag(item) in ("text", "floatingText")), len(chain) - 1)
    text, chain = chain[end], chain[: end + 1]
    for item in chain:
        if _kinds(item) & _WHOLE or tag(item) == "poem":
            return item
    divisions = [item for item in chain[:-1] if tag(item).startswith("div")]
    groups = [item for item in chain if tag(item) == "lg"]
    if any(tag(item) == "sp" for item in chain):
        acted = any(_DRAMA.search(" ".join([*_kinds(item), _heading(item)])) for item in divisions)
        if acted or _has_cast(text):
            return text
    elif groups and _stands_alone(groups[-1]) and not _is_part(groups[-1], speakers):
        named = (item for item in divisions[:1] if _kinds(item) & _GENRES)
        return next(named, groups[-1])
    for item in divisions[:2]:
        if _kinds(item) & _GENRES:
            return item
    return next((item for item in divisions if not _is_part(item, speakers)), text)


def _has_cast(text: Element) -> bool:
    return text.find("{*}front//{*}castList") is not None


def _stands_alone(group: Element) -> bool:
    return not _kinds(group) & _PARTS and (child(group, "lg") is not None or is_worded(_heading(group)))


def _is_part(element: Element, speakers: Callable[[Element], set[str]]) -> bool:
    """Tell whether a division or group is a part of the poem around it, by its type or its heading."""
    outer, kinds, heading = element.getparent(), _kinds(element), _heading(element)
    if kinds & _STANZAS or _PART_HEAD.fullmatch(heading) or element.find("{*}head[@type='speaker']") is not None:
        return True
    if outer is None or _kinds(outer) & _COLLECTIONS:
        return False
    titled = tag(outer) != "body" and is_worded(_heading(outer))
    if kinds & _PIECES:
        return titled or not is_worded(heading)
    if "section" in kinds and titled and not is_worded(heading):
        return True
    return heading in speakers(outer)


def _speakers(outer: Element) -> set[str]:
    """Return the headings under an element if they take turns, as the names in a dialogue do."""
    headings = Counter(filter(is_worded, map(_heading, outer.iterchildren("{*}lg", "{*}div", "{*}div2", "{*}div3"))))
    stock = any(_STOCK_HEAD.search(h) or set(re.findall(r"\w+", h.lower())) & (_WHOLE | _GENRES) for h in headings)
    repeated = sum(count for count in headings.values() if count > 1)
    short = all(len(heading.split()) <= 3 for heading in headings)
    return set(headings) if len(headings) > 1 and repeated > headings.total() / 2 and short and not stock else set()
