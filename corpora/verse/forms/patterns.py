"""Reads the notation of forms: `abba abba (cde cde|cdc dcd)`, `ababcc ...`, `aba bcb ... c`, `-a-a`, `???`."""

import re
from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property
from itertools import product
from math import prod

from corpora.verse.errors import InputError

UNRHYMED = "-"
ANY_RHYME = "?"
REPEAT = "…"
MOST_CHARACTERS = 2000
MOST_PATTERNS = 200
MOST_LINES = 200

_CHOICE = re.compile(r"\(([^()]*)\)")
# As in the villanelle's A1bA2.
_REFRAIN_MARK = re.compile(r"(?<=[a-z])[0-9¹²³₁₂₃'′]")
_LINE = re.compile(rf"[a-z?-](?:{_REFRAIN_MARK.pattern})?")
_TWO_SIGNS = re.compile(r"[a-z?-][0-9]?[a-z?-]|[()]")
_STRAY = re.compile(rf"[^a-z?()|{REPEAT}\s-]")


class PatternError(InputError):
    """A pattern that cannot be read. `code` names the cause, for pages in other languages, and `detail` the place."""

    MESSAGES = {
        "empty": "Write a pattern, such as abab cdcd.",
        "long": "The pattern is too long: it may have 2,000 characters, 200 lines of verse and 200 variants.",
        "stray": "“%(detail)s” has no meaning in a pattern. Use the letters a to z, and - for an unrhymed line.",
        "brackets": "A choice stands in one pair of brackets, with | between its variants: (abab|abba).",
        "repeats": "A pattern may have ... only once, after the stanza that repeats.",
        "unrhymed": "No two lines of “%(detail)s” rhyme. Lines that rhyme have the same letter.",
    }

    def __init__(self, code: str, detail: str = "") -> None:
        super().__init__(self.MESSAGES[code] % {"detail": detail})
        self.code, self.detail = code, detail


@dataclass(frozen=True)
class Pattern:
    """One arrangement of rhymes, in parts between which a stanza may end. Each part has a sign for each line.

    `opening` comes first. Then comes `repeated`, if there is one, once or more, and after it `ending`.
    `refrains` has the lines of each refrain, in a pattern that does not repeat.
    """

    opening: tuple[str, ...]
    repeated: str = ""
    ending: tuple[str, ...] = ()
    refrains: tuple[tuple[int, ...], ...] = ()

    @property
    def parts(self) -> tuple[str, ...]:
        """Return the parts of the shortest poem that has this pattern."""
        return (*self.opening, self.repeated, *self.ending) if self.repeated else self.opening

    @cached_property
    def fewest_lines(self) -> int:
        return sum(map(len, self.parts))

    def has_room_in(self, lines: int) -> bool:
        """Tell whether a poem of so many lines can have this pattern."""
        return lines >= self.fewest_lines if self.repeated else lines == self.fewest_lines

    @property
    def is_open(self) -> bool:
        """Tell whether the pattern asks only that lines rhyme, and not with which."""
        return not any(sign.isalpha() for part in self.parts for sign in part)

    def rhymes_of(self, repeats: int) -> list[list[int | str]]:
        """Spell out the parts for so many repeats. A rhyme is a number, and the other signs stay as they are.

        Each repeat stands to the part before it as the written one does: after `aba bcb` comes `cdc`.
        """
        numbers: dict[str, int] = {}
        used = 0

        def numbered(part: str) -> list[int | str]:
            nonlocal used
            for sign in part:
                if sign.isalpha() and sign not in numbers:
                    numbers[sign] = used = used + 1
            return [numbers.get(sign, sign) for sign in part]

        parts = [numbered(part) for part in self.opening]
        before = self.opening[-1] if self.opening else ""
        for repeat in range(repeats):
            if repeat:
                self._move_on(numbers, before)
            parts.append(numbered(self.repeated))
        return parts + [numbered(part) for part in self.ending]

    def _move_on(self, numbers: dict[str, int], before: str) -> None:
        """Give the letters of the repeated part the rhymes of its next repeat, and forget those that are new there."""
        last = dict(numbers)
        earlier = "".join(self.opening)
        for letter in filter(str.isalpha, set(self.repeated)):
            if letter not in earlier:
                del numbers[letter]
            elif letter in before and len(before) == len(self.repeated):
                numbers[letter] = last.get(self.repeated[before.index(letter)], last[letter])


def read_patterns(text: str) -> tuple[Pattern, ...]:
    """Read patterns, one a line, and spell out their choices. Capitals are the same as small letters."""
    if len(text) > MOST_CHARACTERS:
        raise PatternError("long")
    variants = [variant for line in text.splitlines() if line.strip() for variant in _variants(_tidied(line))]
    if not variants:
        raise PatternError("empty")
    if len(variants) > MOST_PATTERNS:
        raise PatternError("long")
    return tuple(dict.fromkeys(map(_pattern, variants)))


def _tidied(line: str) -> str:
    line = re.sub(r"\.( ?\.)+", REPEAT, line.lower())
    # As elsewhere, x is an unrhymed line unless its neighbours in the alphabet show it to be a letter.
    if "w" not in line and "y" not in line:
        line = line.replace("x", UNRHYMED)
    # In a b a b / c d c d, the spaces stand between lines. Only one letter, as in a a a ..., is meant as written.
    if not _TWO_SIGNS.search(line) and len(set(filter(str.isalpha, line))) > 1:
        line = "".join(line.split())
    line = re.sub("[–—]", UNRHYMED, re.sub("[/,;]", " ", line))
    if stray := _STRAY.search(_REFRAIN_MARK.sub("", line)):
        raise PatternError("stray", stray[0])
    return line


def _variants(line: str) -> list[str]:
    # Split by a group: the pieces at odd places stood in brackets.
    pieces = _CHOICE.split(line)
    if any(re.search("[()|]", piece) for piece in pieces[::2]) or not all("|" in piece for piece in pieces[1::2]):
        raise PatternError("brackets")
    choices = [piece.split("|") for piece in pieces]
    if prod(map(len, choices)) > MOST_PATTERNS:
        raise PatternError("long")
    return ["".join(chosen) for chosen in product(*choices)]


def _pattern(variant: str) -> Pattern:
    start, repeats, end = _REFRAIN_MARK.sub("", variant).partition(REPEAT)
    parts = tuple(start.split())
    if repeats and (not parts or REPEAT in end):
        raise PatternError("repeats")
    if repeats:
        pattern = Pattern(parts[:-1], parts[-1], tuple(end.split()))
    else:
        pattern = Pattern(parts, refrains=_refrains(variant))
    signs = "".join(pattern.parts)
    if not signs:
        raise PatternError("empty")
    if len(signs) > MOST_LINES:
        raise PatternError("long")
    if signs.count(ANY_RHYME) < 2 and not any(signs.count(sign) > 1 for sign in signs if sign.isalpha()):
        raise PatternError("unrhymed", variant.strip())
    return pattern


def _refrains(variant: str) -> tuple[tuple[int, ...], ...]:
    """Return the lines that have the same letter with the same mark."""
    lines_of = defaultdict(list)
    for line, sign in enumerate(_LINE.findall(variant)):
        if len(sign) > 1:
            lines_of[sign].append(line)
    return tuple(map(tuple, lines_of.values()))
