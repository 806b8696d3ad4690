"""Join and divide blocks until each has a single role: a stanza, or what stands beside it."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise
from statistics import median

from more_itertools import peekable

from corpora.formats.book import names, wording
from corpora.formats.book.blocks import BREAK, Block, Role, indent_of
from corpora.verse import end_word
from corpora.verse.sounds import rhymes

_SPEAKER = re.compile(r"\s*(_?([^\W\d_]{2,20}(?: [^\W\d_]{2,20})?)(?:[.:]_?|_[.:]))\s+(?=\S)")
_FOOTNOTE = re.compile(r"(\[\d{1,3}\]|\(?\d{1,3}\)) \w")
# A line that is indented by so many more characters than the others is set to the right.
_FAR_RIGHT = 12


def regroup(blocks: Sequence[Block]) -> list[Block]:
    joined = _joined(_single_spaced(blocks))
    roman = any(block.texts[0].strip(" ._") == "II" for block in joined)
    headed = _headed_stanzas(joined)
    pieces = []
    for i, block in enumerate(joined):
        if block.role or block.look.hint not in (None, Role.VERSE):
            pieces.append(block)
            continue
        leads = i == 0 or block.gap > 1 or bool(joined[i - 1].look.level)
        titled = block in headed or (leads and _opens_with_title(block.texts, joined[i + 1 : i + 2]))
        pieces += block.cut(_heading_cuts(block) if block.look.level else _cuts(block, titled=titled, roman=roman))
    return list(_with_bylines_joined(_without_speakers(pieces)))


def _is_line(block: Block) -> bool:
    single = len(block.lines) == 1 and len(block.texts[0]) <= wording.LONGEST_VERSE
    return single and not block.role and not block.look.level and block.look.hint in (None, Role.VERSE)


def _single_spaced(blocks: Sequence[Block]) -> Sequence[Block]:
    """Where every line is followed by a blank one, only the wider gaps count."""
    plain = [block for block in blocks if not block.look.level and not block.role]
    lines = sum(map(_is_line, plain))
    if lines < 4 or lines < 0.9 * len(plain):
        return blocks
    least = min(block.gap for block in plain[1:])
    return [replace(block, gap=max(block.gap // (least + 1), int(block.gap > least))) for block in blocks]


def _joined(blocks: Sequence[Block]) -> list[Block]:
    """Make stanzas of paragraphs that hold one line each."""
    runs: list[list[Block]] = []
    for block in blocks:
        if runs and _continues(runs[-1], block):
            runs[-1].append(block)
        else:
            runs.append([block])
    in_runs = sum(len(run) for run in runs if len(run) > 1)
    in_blocks = sum(
        len(block.lines) for block in blocks if len(block.lines) > 1 and not block.role and not block.look.hint
    )
    joined = []
    for run in runs:
        texts = [block.texts[0] for block in run]
        typed_so = in_runs > in_blocks or run[0].look.hint is Role.VERSE or (len(run) > 2 and wording.has_rhyme(texts))
        if len(run) > 1 and typed_so and not _are_sentences(texts):
            look = replace(run[-1].look, italic=all(block.look.italic for block in run), indent=run[0].look.indent)
            run = [replace(run[0], lines=[block.lines[0] for block in run], look=look)]
        joined += run
    for block in joined:
        block.gap = max(block.gap, 1)
    return joined


def _continues(run: Sequence[Block], block: Block) -> bool:
    above, below = run[-1].look, block.look
    if block.gap or not _is_line(run[-1]) or not _is_line(block):
        return False
    if len(run) == 1 and above.italic and not below.italic and not wording.is_sentence(run[0].text):
        return False
    return (above.bold, above.align, above.size, above.hint) == (below.bold, below.align, below.size, below.hint)


def _are_sentences(lines: Sequence[str]) -> bool:
    """Tell whether these are short paragraphs of prose: long for verse, each with a stop, and unrhymed."""
    stopped = all(line.rstrip('"”’)').endswith((".", "!", "?", ":")) for line in lines)
    return stopped and median(map(len, lines)) > 60 and not wording.has_rhyme(lines)


def _headed_stanzas(blocks: Sequence[Block]) -> set[Block]:
    """Return the blocks that begin with a title, in a book where most do that follow a wider gap."""
    plain = [block for block in blocks if not block.role and not block.look.level]
    least = min((block.gap for block in plain[1:]), default=1)
    leading = [block for i, block in enumerate(plain) if not i or block.gap > min(least, BREAK - 2)]
    stanzas = [block for block in leading if len(block.lines) > 2 and not wording.is_prose(block.texts)]
    titled = 0
    for block in stanzas:
        first, *rest = block.texts[:9]
        brief = len(first) < 0.8 * median(map(len, rest)) and not first.endswith((",", ";", ":", "/"))
        titled += (brief or wording.is_capitalised(first)) and not any(
            rhymes(end_word(first), end_word(line)) for line in rest
        )
    if titled < 2 or titled <= 0.6 * len(leading):
        return set()
    return {block for block in stanzas if wording.could_be_title(block.texts[0])}


def _opens_with_title(lines: Sequence[str], following: Sequence[Block]) -> bool:
    """A short unrhymed first line in title case, which makes the stanza one line longer than the next."""
    if len(lines) < 4 or not lines[0][-1:].isalpha() or not wording.is_capitalised(lines[0]):
        return False
    first, *rest = map(end_word, lines[:30])
    partners = [sum(rhymes(word, other) for other in rest) > 1 for word in rest]
    stanza = len(following[0].lines) if following else 0
    extra = stanza == len(lines) - 1 or (stanza != len(lines) and sum(partners) >= len(rest) / 2)
    brief = len(lines[0]) < 0.65 * median(map(len, lines[1:]))
    return extra and brief and not any(rhymes(first, word) for word in rest)


def _is_title(texts: Sequence[str]) -> bool:
    """A first line in capitals, one with a byline under it, or one of two lines that name the poet or the date."""
    first = texts[0]
    runs_on = len(texts) == 2 and wording.SMALL_WORD.fullmatch(first.rpartition(" ")[2].lower())
    if len(texts) < 2 or runs_on or wording.DEDICATED.search(first) or not wording.could_be_title(first):
        return False
    if len(texts) == 2 and names.score(texts[1]) >= names.LIKELY and not wording.has_rhyme(texts):
        return True
    if names.byline(texts[1]) and texts[1][0] in "bBv":
        return len(texts) == 2 or wording.is_capitalised(first)
    if len(texts) <= 3 and not any(text.endswith(tuple(",;:!?")) for text in texts) and not wording.has_rhyme(texts):
        facts = [wording.is_date(text) or (names.score(text) and not text.isupper()) for text in texts]
        if all(facts[1:]) or (len(texts) == 2 and facts[0] and wording.is_capitalised(texts[1])):
            return True
    shouted = first.isupper() and not any(other.isupper() for other in texts[1:3])
    return shouted and len(texts) > 2 and len(first) > 2 and first[-1] not in "!?"


def _is_label(block: Block) -> bool:
    """Tell whether a stanza's first line is a name alone, in italics or with a colon, as a speaker's is."""
    first, *rest = block.texts
    name = first.strip("_.:")
    marked = first.endswith(":") or (first.startswith("_") and first.rstrip(".").endswith("_") and rest[0][0] != "_")
    rhymed = any(rhymes(end_word(name), end_word(line)) for line in rest[:4])
    return marked and len(name.split()) <= 3 and names.is_name(name) and not rhymed and not rest[0][0].isdecimal()


def _heading_cuts(block: Block) -> Iterator[int]:
    """A heading may hold a number, a byline or a dedication on a line of its own."""
    for i, text in enumerate(block.texts):
        if wording.is_number(text) or names.byline(text) or wording.is_date(text):
            yield from (i, i + 1)


def _cuts(block: Block, *, titled: bool, roman: bool) -> Iterator[int]:
    """Yield the edges of the markers, numbers, titles and bylines that no blank line parts from the verse."""
    texts = [text.replace("_", "") for text in block.texts]
    start, after_number = 0, False
    for i, text in enumerate(texts if len(texts) > 1 else []):
        top, last = i == start, i + 1 == len(texts)
        numbered = wording.is_number(text) and (text != "I" or roman)
        leads = top and (numbered or wording.is_part(text) or wording.FACT.fullmatch(text))
        title = top and (i == 0 or (after_number and not block.italic)) and (titled or _is_title(texts[i : i + 4]))
        under_title = top and 0 < i < 3 and (names.byline(text) or wording.is_date(text))
        title = title or (i == 0 and _is_label(block))
        below = len(texts) - i - 1 if top else i - start
        scheme = (top or last) and is_scheme(text, below)
        if leads or title or under_title or scheme or wording.is_marker(text) or (last and _is_signature(block, text)):
            yield from (i, i + 1)
            start, after_number, titled = i + 1, numbered, False
        elif i > 1 and (mark := _FOOTNOTE.match(text)) and any(mark[1] in other[1:] for other in texts[:i][-30:]):
            yield i
        elif not text and not last and _FOOTNOTE.match(texts[i + 1]):
            # A rule of underscores parts the notes from the verse.
            yield from (i, i + 1)


def is_scheme(line: str, lines: int) -> bool:
    """Tell whether this line is the scheme of a stanza of so many lines, or could only be a scheme."""
    letters = wording.scheme_letters(line).lower()
    evident = len(letters) > 3 and (letters.startswith(("ab", "aa")) or ":" in line[:-1])
    return bool(letters) and (evident or (len(letters) == lines and not wording.is_number(line)))


def _is_signature(block: Block, text: str) -> bool:
    """Tell whether a block's last line is a poet's name or a date."""
    far = indent_of(block.lines[-1]) >= max(map(indent_of, block.lines[:-1])) + _FAR_RIGHT
    if text.startswith(names.DASHES) and names.byline(text):
        return True
    score = names.score(text.strip("()"))
    # The verse has ended with a stop, and this line has none.
    added = len(block.lines) > 2 and block.texts[-2].endswith(tuple(".!?…")) and text[-1:].isalpha()
    named = score == names.SURE or (score and added) or (far and names.is_name(text))
    apart = (named and not block.text.isupper()) or (wording.is_date(text) and wording.is_capitalised("A " + text))
    return (
        apart
        and not block.texts[-2].isupper()
        and not any(rhymes(end_word(text), end_word(other)) for other in block.texts[-5:-1])
    )


def _without_speakers(blocks: Sequence[Block]) -> list[Block]:
    """Set apart the names that begin lines, where speakers take turns: one speaks again soon after another."""
    found = [(block, *turn) for block in blocks for turn in _speakers(block)]
    speakers = [name for _, _, name, _ in found]
    places = {block: i for i, block in enumerate(blocks)}
    turns: dict[Block, dict[int, str]] = {}
    for first in range(len(found) - 2):
        last = next((k for k in range(first + 2, min(first + 5, len(found))) if speakers[k] == speakers[first]), None)
        if last and speakers[first + 1] != speakers[first] and places[found[last][0]] - places[found[first][0]] < 12:
            for block, line, _, label in found[first : last + 1]:
                turns.setdefault(block, {})[line] = label
    for pair in pairwise(found):
        # Names in capitals with a colon need not come again.
        if pair[0][2] != pair[1][2] and all(label.isupper() and label.endswith(":") for *_, label in pair):
            for block, line, _, label in pair:
                turns.setdefault(block, {})[line] = label
    pieces = []
    for block in blocks:
        start = 0
        for piece in block.cut(turns.get(block, {})):
            if label := turns.get(block, {}).get(start, ""):
                spoken = [piece.lines[0].replace(label, "", 1), *piece.lines[1:]]
                pieces.append(replace(piece, lines=[label], role=Role.PART))
                pieces.append(replace(piece, lines=spoken, gap=0, role=Role.VERSE))
            else:
                pieces.append(piece)
            start += len(piece.lines)
    return pieces


def _speakers(block: Block) -> Iterator[tuple[int, str, str]]:
    if block.role or block.look.level or block.look.hint not in (None, Role.VERSE) or wording.is_prose(block.texts):
        return
    for i, line in enumerate(block.lines):
        found = _SPEAKER.match(line)
        if not found or not names.is_name(found[2]) or wording.is_number(found[2]) or wording.FACT.match(line.strip()):
            continue
        rest = line[found.end() :]
        marked = found[2].isupper() or "_" in found[1] or (found[1].endswith(":") and not rest[0].islower())
        if marked and len(block.lines) > 1 and not rest.isupper() and not wording.scheme_letters(line.strip()):
            yield i, found[2], found[1]


def _with_bylines_joined(blocks: Sequence[Block]) -> Iterator[Block]:
    """A title page has "by" on one line and the name on the next."""
    remaining = peekable(blocks)
    for block in remaining:
        by = block.text.lower()
        if by in ("by", "von", "par", "por") and not block.role and remaining and names.is_name(remaining.peek().text):
            name = next(remaining)
            block = replace(name, lines=[f"{by} {name.text}"], gap=block.gap, at=block.at)
        yield block
