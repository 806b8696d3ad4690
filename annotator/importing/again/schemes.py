"""Find the stored units to which a file's schemes belong, where the text has been edited, split or joined since."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from difflib import SequenceMatcher

from annotator.importing.again.comparing import Match
from corpora import texts, verse
from corpora.models import StoredLine, Unit

# A scheme of the file, and the numbers of its lines among all lines of the match.
_Placed = tuple[verse.Scheme, range]


@dataclass
class Fit:
    """The schemes that fit, with their units, and how many of the file's fit nowhere."""

    schemes: list[tuple[Unit, verse.Scheme]] = field(default_factory=list)
    left_over: int = 0


def fit(match: Match) -> Fit:
    """Give a unit the file's scheme if that covers all its lines, and each still ends as it does in the file."""
    stanza_schemes, poem_schemes = list(_of_stanzas(match.read)), list(_of_poems(match.read))
    if not stanza_schemes and not poem_schemes:
        return Fit()
    numbers = iter(_numbers_in_file(match))
    covering = [{number: placed for placed in side for number in placed[1]} for side in (stanza_schemes, poem_schemes)]
    found, used = Fit(), set()
    for text in match.stored:
        stanzas = [[next(numbers) for _line in unit.lines] for unit in text.stanzas]
        units = [(unit, lines, 0) for unit, lines in zip(text.stanzas, stanzas, strict=True)]
        if text.whole:
            units.append((text.whole, [number for lines in stanzas for number in lines], 1))
        for unit, lines, side in units:
            if (placed := covering[side].get(lines[0])) and all(number in placed[1] for number in lines):
                scheme, span = placed
                found.schemes.append((unit, scheme.select(number - span.start for number in lines)))
                used.add((side, span))
    found.left_over = len(stanza_schemes) + len(poem_schemes) - len(used)
    return found


def _of_stanzas(poems: Sequence[verse.Poem]) -> Iterator[_Placed]:
    all_in_one = verse.Poem([stanza for poem in poems for stanza in poem.stanzas])
    for stanza, span in zip(all_in_one.stanzas, all_in_one.spans(), strict=True):
        if stanza.scheme:
            yield stanza.scheme, span


def _of_poems(poems: Sequence[verse.Poem]) -> Iterator[_Placed]:
    start = 0
    for poem in poems:
        span = range(start, start := start + len(poem.lines))
        if poem.scheme:
            yield poem.scheme, span


def _numbers_in_file(match: Match) -> list[int]:
    """Return for each stored line the number of the file's line that is the same verse, or else -1."""
    stored = [line for text in match.stored for line in texts.whole_lines(text.stanzas)]
    lines = [line for poem in match.read for line in poem.lines]
    ends = [verse.fold(word) for poem in match.read for word in poem.end_words]
    numbers = [-1] * len(stored)
    # Whole lines go first, since the same end word can stand in another verse.
    for old, new in _stretches([line["text"] for line in stored], lines):
        if len(old) == len(new):
            pairs = [(i, j) for i, j in zip(old, new, strict=True) if _is_same_verse(stored[i], lines[j], ends[j])]
        else:
            pairs = list(_same_ends([verse.fold(stored[i]["end_word"]) for i in old], ends[new.start : new.stop]))
            pairs = [(old[i], new[j]) for i, j in pairs]
        for i, j in pairs:
            numbers[i] = j
    return numbers


def _stretches(old: Sequence[str], new: Sequence[str]) -> list[tuple[range, range]]:
    if old == new:
        return [(range(len(old)), range(len(new)))]
    steps = SequenceMatcher(None, old, new, autojunk=False).get_opcodes()
    return [(range(i1, i2), range(j1, j2)) for _kind, i1, i2, j1, j2 in steps]


def _same_ends(old: Sequence[str], new: Sequence[str]) -> Iterator[tuple[int, int]]:
    for i, j, size in SequenceMatcher(None, old, new, autojunk=False).get_matching_blocks():
        yield from ((i + step, j + step) for step in range(size))


def _is_same_verse(stored: StoredLine, line: str, folded_end: str) -> bool:
    return (
        stored["text"] == line
        or verse.fold(stored["end_word"]) == folded_end
        or verse.fingerprint([stored["text"]]) == verse.fingerprint([line])
    )
