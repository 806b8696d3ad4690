"""Write poems as TEI P5, a poem at a time."""

import json
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from typing import Any

from corpora.formats import jsonl
from corpora.formats.base import suggested
from corpora.formats.tei import assonance
from corpora.formats.tei.tree import NOTATION_ID as NOTATION_ID
from corpora.verse import Poem, Scheme, Stanza, dates, end_word, notation

MODEL = "#model"
NOTATION = (
    "Abbacus notation: one letter a line, and lines with the same small letter rhyme. A letter used once, or a "
    "hyphen, is unrhymed; x is an ordinary letter. A capital marks assonance: the line shares only its vowels with "
    "the others of its letter. Rhyme groups that share their vowels are joined after the letters (aabb a~b). "
    "Groups past z take a number (a2)."
)
_SPECIAL = re.compile('[&<>"\x00-\x1f\ud800-\udfff\ufffe\uffff]')
_ESCAPES = {"&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;", "\t": "&#9;", "\n": "&#10;", "\r": "&#13;"}
_ODD_SPACE = re.compile(r"^ | $|  |[\t\n\r]")


def write(poems: Iterable[Poem], *, title: str = "", notes: Sequence[str] = ()) -> Iterator[str]:
    yield _header(title, notes)
    empty = True
    for poem in poems:
        empty = False
        yield _poem(poem)
    yield ("      <p/>\n" if empty else "") + "    </body>\n  </text>\n</TEI>\n"


def _escape(text: str) -> str:
    """Escape text for XML, and leave out the characters that XML cannot hold."""
    return _SPECIAL.sub(lambda found: _ESCAPES.get(found[0], ""), text)


def _header(title: str, notes: Sequence[str]) -> str:
    terms = "".join(f"\n          <p>{_escape(note)}</p>" for note in notes)
    availability = f"\n        <availability>{terms}\n        </availability>" if terms else ""
    return f"""<?xml version="1.0" encoding="UTF-8"?>
<TEI xmlns="http://www.tei-c.org/ns/1.0">
  <teiHeader>
    <fileDesc>
      <titleStmt>
        <title>{_escape(title or "Poems")}</title>
        <respStmt xml:id="{MODEL[1:]}">
          <resp>Schemes that point here are a model's suggestions, not a person's</resp>
          <name>Abbacus</name>
        </respStmt>
      </titleStmt>
      <publicationStmt>
        <distributor>Exported from Abbacus</distributor>{availability}
      </publicationStmt>
      <sourceDesc>
        <p>Each poem has its identifier in @n, and its author and year where they are known.</p>
      </sourceDesc>
    </fileDesc>
    <encodingDesc>
      <metDecl xml:id="{NOTATION_ID}" type="rhyme">
        <p>{NOTATION}</p>
        <p>@rhyme and @label tell of rhymes alone. A note of type assonance gives the scheme with its assonance, and a
          rhyme element of that type holds a word that shares only its vowels.</p>
        <p>Letters start again in each stanza. Only a scheme on a whole poem tells of rhymes across stanzas.</p>
        <p>A note of type basis says how a scheme became gold. A note of type data holds further facts as JSON.</p>
      </metDecl>
    </encodingDesc>
  </teiHeader>
  <text>
    <body>
"""


def _space(text: str) -> str:
    return ' xml:space="preserve"' if _ODD_SPACE.search(text) else ""


def _element(name: str, text: str | None) -> list[str]:
    return [] if text is None else [f"<{name}{_space(text)}>{_escape(text)}</{name}>"]


@lru_cache(maxsize=1 << 12)
def _letters(scheme: Scheme) -> tuple[str, list[str]]:
    """Return the letters of the rhymes alone, together and by line. Other programs take equal letters for a rhyme."""
    rhymes = scheme.without_assonance()
    return notation.write(rhymes), notation.letters(rhymes)[0]


def _assonance(scheme: Scheme | None) -> list[str]:
    if scheme and scheme.assonance_groups:
        return [f'<note type="{assonance.TYPE}">{notation.write(scheme)}</note>']
    return []


def _word_attributes(scheme: Scheme) -> list[str]:
    """Return the attributes of each line's `rhyme`. The type marks a word that shares only its vowels."""
    labels = _letters(scheme)[1]
    with_assonance = notation.letters(scheme)[0] if scheme.assonance_groups else labels
    return [
        f' label="{label}"' + (f' type="{assonance.TYPE}"' if full.isupper() else "")
        for label, full in zip(labels, with_assonance, strict=True)
    ]


def _rhyme(scheme: Scheme | None, guess: Scheme | None) -> str:
    if scheme:
        return f' rhyme="{_letters(scheme)[0]}"'
    return f' rhyme="{_letters(guess)[0]}" resp="{MODEL}"' if guess else ""


def _notes(data: Mapping[str, Any], guess: Scheme | None) -> list[str]:
    data, notes = dict(data), []
    if isinstance(basis := data.get("basis"), str):
        notes.append(f'<note type="basis"{_space(basis)}>{_escape(data.pop("basis"))}</note>')
    if guess:
        notes.append(f'<note type="suggestion" resp="{MODEL}">{notation.write(guess)}</note>')
    if data:
        text = _escape(json.dumps(data, ensure_ascii=False)).replace("&quot;", '"')
        notes.append(f'<note type="data">{text}</note>')
    return notes


def _poem(poem: Poem) -> str:
    data = jsonl.poem_extras(poem)
    guess = suggested(poem.extra, "poem_groups", sum(len(stanza.lines) for stanza in poem.stanzas))
    if poem.year is not None and poem.year_of:
        del data["year_of"]
    attributes = f' n="{_escape(poem.id)}"' if poem.id else ""
    if poem.language and re.fullmatch("[a-zA-Z]{1,8}(-[a-zA-Z0-9]{1,8})*", poem.language):
        attributes += f' xml:lang="{poem.language}"'
    parts = [
        *_element("head", poem.title),
        *_element("docAuthor", poem.author),
        *_date(poem),
        *(part for stanza in poem.stanzas if stanza.lines for part in _stanza(stanza)),
        *_assonance(poem.scheme),
        *_notes(data, guess if poem.scheme else None),
    ]
    body = "\n        ".join(parts)
    return f'      <div type="poem"{attributes}{_rhyme(poem.scheme, guess)}>\n        {body}\n      </div>\n'


def _date(poem: Poem) -> list[str]:
    """The year is the text; a span is given in attributes as well, for other programs."""
    if poem.year is None:
        return []
    attributes = f' type="{poem.year_of}"' if poem.year_of else ""
    date = dates.find(poem.date or "")
    if date and 0 < date.first < date.last:
        attributes += f' notBefore="{date.first:04}" notAfter="{date.last:04}"'
    elif date and date.is_rough:
        attributes += ' precision="low"'
    text = f"<date{attributes}>{poem.year}</date>" if attributes else poem.year
    return [f"<docDate>{text}</docDate>"]


def _stanza(stanza: Stanza) -> list[str]:
    guess = suggested(stanza.extra, "groups", len(stanza.lines))
    shown = stanza.scheme or guess
    marks = _word_attributes(shown) if shown else [""] * len(stanza.lines)
    data = jsonl.stanza_extras(stanza)
    parts = [f'<lg type="stanza"{_rhyme(stanza.scheme, guess)}>']
    for line, word, mark in zip(stanza.lines, stanza.end_words, marks, strict=True):
        if mark and word and word in line and not _ODD_SPACE.search(word):
            before, _, after = line.rpartition(word)
            text = f"{_escape(before)}<rhyme{mark}>{_escape(word)}</rhyme>{_escape(after)}"
        else:
            text = _escape(line)
            if word != end_word(line):
                data["end_words"] = stanza.end_words
        parts.append(f"  <l{_space(line)}>{text}</l>")
    notes = [*_assonance(stanza.scheme), *_notes(data, guess if stanza.scheme else None)]
    return [*parts, *("  " + note for note in notes), "</lg>"]
