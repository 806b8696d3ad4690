"""Regroup lines where blank lines alone do not show what belongs together."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from statistics import median

from corpora.formats import paragraphs as looks
from corpora.formats.decoding import tidy
from corpora.formats.paragraphs import Paragraph
from corpora.verse import end_word
from corpora.verse.sounds import rhymes

_LETTERED = re.compile(r"(.*?\S)(?:(?:\t| {2,})\s*[(\[]?| [(\[])([A-Za-z-]|[a-z]\d)[)\]]?")


def regroup(paragraphs: Sequence[Paragraph]) -> list[Paragraph]:
    merged = _single_spaced(paragraphs)
    roman = any(item.lines[0].strip(" .") == "II" for item in merged)
    parts: list[Paragraph] = []
    for i, item in enumerate(merged):
        following = merged[i + 1 : i + 2]
        titled = not item.heading and (i == 0 or item.gap > 1) and _opens_with_title(item.lines, following)
        parts += _divided(item, titled=titled, roman=roman)
    return parts


def _single_spaced(paragraphs: Sequence[Paragraph]) -> list[Paragraph]:
    """Where every line is followed by a blank one, only the wider gaps part stanzas."""
    plain = [item for item in paragraphs if not item.heading]
    singles = sum(len(item.lines) == 1 and len(item.lines[0]) <= 160 for item in plain)
    if singles < 4 or singles < 0.9 * len(plain):
        return list(paragraphs)
    least = min(item.gap for item in plain[1:])
    merged: list[Paragraph] = []
    for item in paragraphs:
        if merged and item.gap <= least and not item.heading and not merged[-1].heading:
            merged[-1].lines += item.lines
        else:
            merged.append(replace(item, lines=list(item.lines), gap=max(item.gap // (least + 1), 1)))
    return merged


def _opens_with_title(lines: Sequence[str], following: Sequence[Paragraph]) -> bool:
    """A short unrhymed first line in title case, which makes the stanza one line longer than the next."""
    if len(lines) < 4 or not lines[0][-1:].isalpha() or not looks.is_capitalised(lines[0]):
        return False
    first, *rest = map(end_word, lines[:30])
    partners = [sum(rhymes(word, other) for other in rest) > 1 for word in rest]
    extra = len(following[0].lines) == len(lines) - 1 if following else sum(partners) >= len(rest) / 2
    brief = len(lines[0]) < 0.65 * median(map(len, lines[1:]))
    return extra and brief and not any(rhymes(first, word) for word in rest)


def _is_title(texts: Sequence[str]) -> bool:
    """A first line in capitals, or one with a byline under it."""
    first = texts[0]
    if len(texts) < 2 or not looks.could_be_title(first):
        return False
    if looks.byline(texts[1]) and texts[1][0] in "bBv":
        return len(texts) == 2 or looks.is_capitalised(first)
    shouted = first.isupper() and not any(other.isupper() for other in texts[1:])
    return shouted and len(texts) > 2 and len(first) > 2 and first[-1] not in "!?:"


def _divided(paragraph: Paragraph, *, titled: bool, roman: bool) -> Iterator[Paragraph]:
    """Set apart what stands among the lines with no blank line around it: markers, numbers, titles, bylines."""
    lines = [line for line in paragraph.lines if tidy(line)]
    texts = [tidy(line) for line in lines]
    start = 0
    for i, text in enumerate([] if paragraph.heading else texts):
        top, last = i == start, i + 1 == len(texts)
        numbered = looks.is_number(text) and (text != "I" or roman)
        leads = top and not last and (numbered or looks.is_part(text) or looks.FACT.fullmatch(text))
        title = i == 0 and (titled or _is_title(texts))
        credit = ((top and i == 1) or (last and i > 0 and text[0] in "—–~-")) and looks.byline(text)
        if leads or title or credit or looks.is_marker(text):
            if i > start:
                yield replace(paragraph, lines=lines[start:i], gap=1 if start else paragraph.gap)
            yield replace(paragraph, lines=[text], gap=1 if i else paragraph.gap)
            start = i + 1
    if any(end_word(text) or looks.is_number(text) or looks.is_date(text) for text in texts[start:]):
        rest = texts[start:] if len(texts) - start == 1 else lines[start:]
        yield replace(paragraph, lines=rest, gap=1 if start else paragraph.gap)


def without_letters(lines: Sequence[str]) -> tuple[list[str], str | None]:
    """Lines with a rhyme letter typed after each are an annotated stanza."""
    found = [_LETTERED.fullmatch(line.strip()) if len(line) < 300 else None for line in lines]
    if len(lines) > 1 and all(found):
        return [tidy(item[1]) for item in found if item], " ".join(item[2] for item in found if item)
    return [tidy(line) for line in lines], None
