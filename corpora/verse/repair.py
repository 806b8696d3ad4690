"""Mend what printing did to a stanza's lines, and undo it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import regex

from corpora.verse import turnovers
from corpora.verse.broken import broken_lines, is_cut, rejoin
from corpora.verse.errors import InputError
from corpora.verse.poem import BROKEN_LINE, UNUSABLE_SCHEME, Problem, Repair, Stanza
from corpora.verse.scheme import Scheme
from corpora.verse.sounds import rhymes
from corpora.verse.words import end_word

REPAIRS = {
    "wordless_line": "A line without words was removed",
    "stanza_number": "A stanza's number was removed",
    "line_number": "A line's number or a note's mark was removed",
    "repeat_mark": "A mark such as (2x) was removed",
    "turn_up": "A verse's end, printed after a bracket on another line, was put back",
    "turnover": "A verse printed on several lines was joined",
    "two_verses": "Verses printed on one line were split",
}
_NUMBER = re.compile(r"\W*\d+\W*|\W*(?:[IVXL]+[.)]|[IVXL]{2,})\W*")
_LEADING = re.compile(r"[(\[]?(?:\d{1,3}[.)\]]+|[IVX]{1,6}\.(?= [A-ZÄÖÜ][a-zſ]))\s*(?=\D)")
_COUNTED = re.compile(r"(\d{1,5})[.:)]? (?=\D)")
_TRAILING = re.compile(r"(?:(?<=[^\w\s$£€#]) ?(?<![\d][.,:])\d{0,3}[05]| ?[\[{(]\d{1,4}[\]})])$")
_REPEAT = re.compile(r" ?[(\[](?:[x×] ?\d+|\d+ ?[x×]|bis|repeat)[)\]]$| [x×]\d$| \d[x×]$", re.IGNORECASE)
_TURN_UP = regex.compile(r"[(\[] ?(\p{L}[^()\[\]]{0,24})$")
_PREFIX = re.compile("ver|zer|ent|ge")
_SYLLABLE = re.compile("[dfgkt]e|(?:[bdfgkrſs]|ch|ck|[ſs]ch)e[nt]")


@dataclass(slots=True)
class _Lines:
    """Lines that keep a record of what is done to them."""

    lines: list[str]
    repairs: list[Repair] = field(default_factory=list)

    def change(self, code: str, start: int, count: int, after: Sequence[str]) -> None:
        self.repairs.append(Repair(code, start, tuple(self.lines[start : start + count]), tuple(after)))
        self.lines[start : start + count] = after

    def strip(self, code: str, i: int, found: re.Match[str] | None) -> None:
        if found and end_word(rest := (self.lines[i][: found.start()] + self.lines[i][found.end() :]).strip()):
            self.change(code, i, 1, [rest])


def repair(lines: Sequence[str], scheme: Scheme | None = None) -> tuple[list[str], list[Repair]]:
    """The mended lines, and what was done, in order. The source's scheme is evidence of how many verses there are."""
    work = _Lines(list(lines))

    def fits() -> bool:
        return scheme is not None and len(scheme) == len(work.lines)

    _strip_marks(work)
    for is_noise in (lambda i, line: not line, _is_not_verse):
        for i in reversed(range(0 if fits() else len(work.lines))):
            if is_noise(i, work.lines[i]):
                work.change("stanza_number" if _NUMBER.fullmatch(work.lines[i]) else "wordless_line", i, 1, [])
    if scheme and fits() and any(line.startswith(("(", "[")) for line in work.lines):
        # The count may fit by chance: a verse's end has a line to itself, and two verses share another.
        trial = _Lines(list(work.lines), list(work.repairs))
        _mend_turn_ups(trial, None)
        if len(trial.lines) < len(scheme) and (plan := turnovers.fit(trial.lines, scheme)):
            _follow(trial, plan)
            return trial.lines, trial.repairs
    _mend_turn_ups(work, scheme)
    if not fits():
        plan = turnovers.evident(work.lines)
        if scheme and len(plan) != len(scheme):
            plan = turnovers.fit(work.lines, scheme) or plan
        _follow(work, plan)
    return work.lines, work.repairs


def _is_not_verse(i: int, line: str) -> bool:
    return not end_word(line) or (i == 0 and _NUMBER.fullmatch(line) is not None)


def _strip_marks(work: _Lines) -> None:
    counted = [_COUNTED.match(line) for line in work.lines]
    steps = {int(found[1]) - i if found else None for i, found in enumerate(counted)}
    if len(counted) > 1 and len(steps) == 1 and None not in steps:
        for i, found in enumerate(counted):
            work.strip("line_number", i, found)
    elif work.lines:
        work.strip("stanza_number", 0, _LEADING.match(work.lines[0]))
    for i, line in enumerate(work.lines):
        if line[-1:].isdigit() or line.endswith((")", "]", "}", "x", "×")):
            work.strip("repeat_mark", i, _REPEAT.search(line))
            work.strip("line_number", i, _TRAILING.search(work.lines[i]))


def _mend_turn_ups(work: _Lines, scheme: Scheme | None) -> None:
    """Printers short of room set a verse's last syllables after a bracket, at the end of a line nearby."""
    for i in reversed(range(len(work.lines))):
        lines = work.lines
        found = _TURN_UP.search(lines[i]) if "(" in lines[i] or "[" in lines[i] else None
        if not found or len(found[1].split()) > 3 or any(_closes(line) for line in lines[i + 1 :]):
            continue
        rest = lines[i][: found.start()].strip()
        alone = not end_word(rest)
        if alone and scheme and len(scheme) == len(lines):
            continue
        if (owner := _owner(lines, i, found[1], alone=alone)) is not None:
            first, last = min(i, owner), max(i, owner)
            changed = {i: "" if alone else rest, owner: _completed(lines[owner], found[1])}
            after = [changed.get(n, lines[n]) for n in range(first, last + 1) if not (alone and n == i)]
            work.change("turn_up", first, last - first + 1, after)


def _completed(line: str, piece: str) -> str:
    """Join a verse and its displaced end, without a space where one of the two pieces is no word."""
    halves = _PREFIX.fullmatch(end_word(line)) or _SYLLABLE.fullmatch(piece.rstrip(".,;:!?/ "))
    return line + piece if halves and line[-1].isalpha() and piece[0].islower() else rejoin(line, piece)


def _closes(line: str) -> bool:
    return line.count(")") > line.count("(") or line.count("]") > line.count("[")


def _owner(lines: Sequence[str], i: int, piece: str, *, alone: bool) -> int | None:
    near = [n for n in ((i + 1, i - 1, i + 2, i - 2) if alone else (i + 1, i - 1)) if 0 <= n < len(lines)]
    if cut := [n for n in near if is_cut(lines[n])]:
        return cut[0]
    ends = [end_word(line) for line in lines]
    unfinished = [n for n in near if ends[n] and lines[n].endswith(ends[n])]
    lonely = [n for n in unfinished if not any(rhymes(ends[n], end) for m, end in enumerate(ends) if m not in (n, i))]
    wanted = alone or any(rhymes(end_word(piece), end) for m, end in enumerate(ends) if m != i)
    return max(lonely, key=lambda n: len(lines[n]) - 8 * abs(n - i)) if lonely and wanted else None


def _follow(work: _Lines, plan: Sequence[turnovers.Step]) -> None:
    place = 0
    for count, verses in plan:
        if count != len(verses):
            work.change("turnover" if count > len(verses) else "two_verses", place, count, verses)
        place += len(verses)


def undo(stanza: Stanza, index: int = -1, *, language: str | None = None) -> Stanza:
    """A copy without one of its repairs, by default the last. A scheme does not outlive a change in line count."""
    if not -len(stanza.repairs) <= index < len(stanza.repairs):
        raise InputError("The stanza has no such repair.")
    index %= len(stanza.repairs)
    done = stanza.repairs[index]
    start, later = _carry(done, stanza.repairs[index + 1 :])
    stop, growth = start + len(done.after), len(done.before) - len(done.after)
    if stop > len(stanza.lines) or tuple(stanza.lines[start:stop]) != done.after:
        raise InputError("These lines have changed since the repair, so it cannot be undone.")
    lines = [*stanza.lines[:start], *done.before, *stanza.lines[stop:]]
    ends = [*stanza.end_words[:start], *map(end_word, done.before), *stanza.end_words[stop:]]
    problems = [
        replace(problem, line=problem.line + growth) if problem.line is not None and problem.line >= stop else problem
        for problem in stanza.problems
        if problem.line is None or not start <= problem.line < stop
    ]
    restored = range(start, stop + growth)
    problems += [p for p in broken_lines(lines, language) if p.code == BROKEN_LINE and p.line in restored]
    if growth and stanza.scheme:
        problems.append(Problem(UNUSABLE_SCHEME, "The scheme no longer fits, since a repair was undone."))
    scheme = None if growth else stanza.scheme
    return Stanza(lines, ends, scheme, stanza.source_scheme, problems, stanza.repairs[:index] + later, {**stanza.extra})


def _carry(done: Repair, later: Sequence[Repair]) -> tuple[int, list[Repair]]:
    """Where a repair's lines are now, and the later repairs as they would have been without it."""
    start, moved = done.line, []
    for other in later:
        if other.line + len(other.before) <= start:
            start += len(other.after) - len(other.before)
            moved.append(other)
        elif other.line >= start + len(done.after):
            moved.append(replace(other, line=other.line + len(done.before) - len(done.after)))
        else:
            raise InputError("A later repair changed the same lines; undo that one first.")
    return start, moved
