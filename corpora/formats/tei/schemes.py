"""Find a TEI file's rhyme schemes: on stanzas, on lines, further out, or as links between lines."""

import re
from collections.abc import Iterator, Sequence
from itertools import cycle, islice

from corpora.formats.raw_poems import Block, RawPoem
from corpora.formats.tei.lines import text_of
from corpora.formats.tei.structure import Passage
from corpora.formats.tei.tree import XML_ID, Element, child, kind, tag
from corpora.verse import end_word, source_notation

_RHYME = re.compile(r"(?i)rhym|reim|\brim[aey]?s?\b|rijm|rým")
_UNRHYMED = re.compile(
    r"(?i)\b(?:un|non|not?|without|never)[- ]?(?:end[- ])?rh?[yi]m|rhymeless|blank|orphan|rhymes? with no"
    r"|waise|reimlos|ungereimt|(?:ohne|kein\w*|nicht)[- ](?:end|ge)?reim|(?:sans|pas de|sin|senza|sem|não|ne) rim"
    r"|orphelin|\bblanc|suelt|sciolt|irrelat"
)
_ABOUT, _POINTERS = ("type", "subtype", "ana"), ("corresp", "next", "prev")
_NAMED_SYMBOL = re.compile(r"""["“„'‘«]\s?(\S)\s?["”“'’»]|(?<![\w'’-])([b-zB-HJ-Z0*?])(?![\w'’-])""")


def ends_line(line: Element, mark: Element) -> bool:
    last, marked = end_word(text_of(line)), end_word(text_of(mark))
    return bool(marked) and marked in last


def apply_declarations(root: Element) -> None:
    """Rewrite the labels in each text by the symbols that its header declares."""
    for declaration in root.iter("{*}metDecl"):
        symbols = {ord(symbol): meaning for symbol, meaning in _declared(declaration) if len(symbol) == 1}
        header = next(declaration.iterancestors("{*}teiHeader"), None)
        if not symbols or header is None or (text := header.getparent()) is None:
            continue
        for element in text.iter("{*}*"):
            attribute = "label" if tag(element) == "rhyme" else "rhyme"
            label = element.get(attribute, "")
            is_name = tag(element) in ("l", "rhyme") and len(label.strip()) > 1
            if label and not is_name:
                element.set(attribute, label.translate(symbols))


def _declared(declaration: Element) -> Iterator[tuple[str, str]]:
    """Yield the symbols that mark an unrhymed line or stand for a scheme, each with what to read in its place."""
    if kind(declaration) and "rhyme" not in kind(declaration):
        return
    for symbol in declaration.iterchildren("{*}metSym"):
        meaning = text_of(symbol)
        if symbol.get("terminal") == "false" and source_notation.labels(meaning):
            yield from ((value, meaning) for value in symbol.get("value", "").split())
        elif _UNRHYMED.search(meaning):
            yield from ((value, "-") for value in symbol.get("value", "").split())
    for paragraph in declaration.iterchildren("{*}p", "{*}ab"):
        for clause in re.split(r"[.;,] ", text_of(paragraph)):
            named = {quoted or bare for quoted, bare in _NAMED_SYMBOL.findall(clause)}
            if len(named) == 1 and _UNRHYMED.search(clause):
                yield named.pop(), "-"


def label_linked_lines(root: Element) -> None:
    """Give a number to each group of lines that links join, as if it were their `@rhyme`."""
    links = list(_links(root))
    by_id = {item.get(XML_ID) or item.get("id"): item for item in root.iter("{*}*")} if links else {}
    groups: dict[Element, list[Element]] = {}
    for link in links:
        targets = (by_id.get(target.rpartition("#")[2]) if isinstance(target, str) else target for target in link)
        lines = [line for target in targets if target is not None and (line := _line_ended_by(target)) is not None]
        joined = list(dict.fromkeys(member for line in lines for member in groups.get(line, [line])))
        groups |= dict.fromkeys(joined, joined)
    numbers: dict[Element, int] = {}
    for line in root.iter("{*}l") if groups else ():
        if len(group := groups.get(line, [])) > 1 and not line.get("rhyme"):
            line.set("rhyme", f"r{numbers.setdefault(group[0], len(numbers) + 1)}")


def _links(root: Element) -> Iterator[Sequence[Element | str]]:
    for link in root.iter("{*}link", "{*}join", "{*}span"):
        about = " ".join(item.get(key, "") for item in (link, *islice(link.iterancestors(), 1)) for key in _ABOUT)
        if _RHYME.search(about) and not re.search("(?i)intern|binnen|asson|allit", about):
            pointers = [link, *link.iterchildren("{*}ptr", "{*}ref")]
            yield [target for item in pointers for target in item.get("target", item.get("targets", "")).split()]
    for mark in root.iter("{*}rhyme"):
        if not mark.get("label") and (targets := " ".join(mark.get(key, "") for key in _POINTERS).split()):
            yield [mark, *targets]


def _line_ended_by(target: Element) -> Element | None:
    if tag(target) == "l":
        return target
    line = next(target.iterancestors("{*}l"), None)
    if line is None:
        return None
    is_final_anchor = not text_of(target) and target is line[-1] and not end_word(target.tail or "")
    return line if is_final_anchor or ends_line(line, target) else None


def set_schemes(raw_poem: RawPoem, passages: Sequence[Passage], own: Sequence[Element]) -> None:
    """Give the poem and its blocks their schemes. `own` are the elements that hold all of this poem and no other."""
    for passage, block in zip(passages, raw_poem.blocks, strict=True):
        if _is_stanza(passage.holder):
            block.scheme = passage.holder.get("rhyme", "").strip() or None
            block.may_repeat = bool(block.scheme)
        labels = [_label(verse) for verse, line in zip(passage.verses, block.lines, strict=True) if end_word(line)]
        if any(labels) and not (block.scheme and source_notation.labels(block.scheme)):
            block.scheme, block.may_repeat = _spelled(labels), False
    _inherit(raw_poem, passages)
    given = (_poem_scheme(item, raw_poem.blocks) for item in own if item.get("rhyme"))
    raw_poem.scheme = next(filter(None, given), None)


def _is_stanza(holder: Element) -> bool:
    return tag(holder) == "lg" and child(holder, "lg") is None


def _label(verse: Sequence[Element]) -> str:
    for line in reversed(verse):
        if label := line.get("rhyme", "").strip():
            return label
        marks = [mark for mark in line.iter("{*}rhyme") if mark.get("label") and kind(mark) != "internal"]
        if marks and ends_line(line, marks[-1]):
            return marks[-1].get("label", "").strip()
    return ""


def _spelled(labels: Sequence[str]) -> str:
    """Labels of lines as a scheme. Those that are not letters or numbers, such as `-ight`, are numbered."""
    if all(len(label) < 2 or label.isdigit() or label[1:].isdigit() for label in labels):
        return " ".join(label or "-" for label in labels)
    numbers = {label: str(number) for number, label in enumerate(dict.fromkeys(labels), 1)}
    return " ".join(numbers[label] if label not in ("", "-", "x", "X") else "-" for label in labels)


def _poem_scheme(element: Element, blocks: Sequence[Block]) -> str | None:
    """The poem's own `@rhyme`, if it is too long to be a pattern for each stanza."""
    scheme = element.get("rhyme", "")
    longest = max(sum(bool(end_word(line)) for line in block.lines) for block in blocks)
    # Printed lines may outnumber the verses, so the stanzas' own schemes are a measure too.
    letters, spelled = (
        len(source_notation.labels(scheme)),
        [len(source_notation.labels(block.scheme or "")) for block in blocks],
    )
    lines = sum(bool(end_word(line)) for block in blocks for line in block.lines)
    if longest < letters < lines and lines % letters == 0 and letters != sum(spelled):
        return None
    return scheme if len(blocks) > 1 and (letters > longest or (all(spelled) and letters == sum(spelled))) else None


def _inherit(raw_poem: RawPoem, passages: Sequence[Passage]) -> None:
    """A scheme further out spans several stanzas, once or repeatedly, or else is a pattern for each."""
    heirs: dict[Element, list[Block]] = {}
    for passage, block in zip(passages, raw_poem.blocks, strict=True):
        giver = next(
            (item for item in passage.around[_is_stanza(passage.holder) :] if item.get("rhyme", "").strip()), None
        )
        if giver is not None:
            heirs.setdefault(giver, []).append(block)
    holders = {passage.holder for passage in passages}
    for giver, blocks in heirs.items():
        scheme = giver.get("rhyme", "")
        labels = source_notation.labels(scheme)
        counts = [sum(bool(end_word(line)) for line in block.lines) for block in blocks]
        whole = len(blocks) > 1 and len(labels) > max(counts) and sum(counts) % len(labels) == 0
        letters = cycle(labels)
        for block, count in zip(blocks, counts, strict=True):
            share = " ".join(islice(letters, count))
            if not block.scheme:
                block.scheme = share if whole else scheme
                block.pattern = not whole and (len(blocks) > 1 or tag(giver) != "lg" or giver not in holders)
