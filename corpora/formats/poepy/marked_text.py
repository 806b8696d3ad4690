"""Read PoePy's text files: `@key: value` lines above each poem, and a label such as `[a]` in each rhyming word."""

import re

import regex

from corpora.formats import own_fields
from corpora.formats.decoding import with_newlines
from corpora.formats.poepy.foreign import Annotated, Line, details_from
from corpora.formats.poepy.rows import Rhymes
from corpora.verse import end_word

_START = re.compile(r"(?i)\s*(?:@[\w ]+:[^\r\n]*[\r\n]+){0,50}@(?:title|author) *:")
_KEY = re.compile(r"@([\w ]+):(.*)")
# After a slash, the label may give the word's sounds.
_LABEL = re.compile(r"\[([^\[\]/\s]{1,20})(?:/[^\[\]]{0,200})?\]")
_CHORD = re.compile(r"/[A-H][^/\s]{0,8}/")
# Each Chinese character is a word. Elsewhere `_` joins words that rhyme as one.
_WORD = regex.compile(r"(?:\[[^\[\]\s]{1,220}\])?\p{Han}|[^\s\p{Han}]+?(?=\s|$|(?:\[[^\[\]\s]{1,220}\])?\p{Han})")
_DETAILS = ("title", "author", "year", "language")


def is_marked(text: str) -> bool:
    return _START.match(text) is not None


def poems(text: str) -> list[Annotated]:
    """Return the poems. A label holds throughout its poem."""
    found: list[tuple[dict[str, str], list[list[Line]]]] = [({}, [[]])]
    ids: dict[str, int] = {}
    for at, line in enumerate(map(str.strip, with_newlines(text).split("\n")), 1):
        if key := _KEY.fullmatch(line):
            if found[-1][1][0]:
                found.append(({}, [[]]))
            found[-1][0][key[1].strip().lower()] = key[2].strip()
        elif not line and found[-1][1][-1]:
            found[-1][1].append([])
        elif line and not re.fullmatch(r"#.*|\[[^\[\]]*\]", line):
            found[-1][1][-1].append(_line(at, line, ids))
    return [_poem(said, [stanza for stanza in stanzas if stanza]) for said, stanzas in found]


def _poem(said: dict[str, str], stanzas: list[list[Line]]) -> Annotated:
    details = details_from(said)
    others = {key: value for key, value in said.items() if key not in _DETAILS and own_fields.is_given(value)}
    details.extra = own_fields.renamed(others)
    return Annotated(details, stanzas)


def _line(at: int, marked: str, ids: dict[str, int]) -> Line:
    marked = _CHORD.sub("", marked)
    words = [word for word in _WORD.findall(marked) if end_word(_plain(word))] or [""]
    labels = map(_LABEL.search, words)
    rhymes = Rhymes.of_words([ids.setdefault(label[1], len(ids) + 1) if label else 0 for label in labels])
    return Line(at, _plain(marked), end_word(_plain(words[-1])), rhymes)


def _plain(marked: str) -> str:
    return _LABEL.sub("", marked).replace("_", " ")
