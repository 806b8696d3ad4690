"""Apply a curator's change to a poem's lines. New wording is recorded among the repairs, so exports show it."""

from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass

import regex
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from annotator.editing.working_copy import Stanza, WorkingCopy, has_unusable_scheme
from corpora import texts
from corpora.formats import limits
from corpora.formats.decoding import tidy
from corpora.models import Unit
from corpora.verse import InputError, end_word, fold, repair
from corpora.verse.broken import rejoin

ACTIONS = {
    "correct": gettext_lazy("A line was corrected"),
    "join_lines": gettext_lazy("Two lines were joined"),
    "split_line": gettext_lazy("A line was split"),
    "not_verse": gettext_lazy("A line was marked as not verse"),
    "mark_broken": gettext_lazy("A line was marked as broken"),
    "clear_broken": gettext_lazy("A line is no longer marked as broken"),
    "join_stanzas": gettext_lazy("Two stanzas were joined"),
    "split_stanza": gettext_lazy("A stanza was split"),
    "drop_stanza": gettext_lazy("A stanza was marked as not verse"),
    "undo_repair": gettext_lazy("A repair was undone"),
    "take_title": gettext_lazy("A line became the title of a new poem"),
    "split_poem": gettext_lazy("The poem was split"),
    "join_poems": gettext_lazy("Two poems were joined"),
    "new_text": gettext_lazy("The text was replaced by a new edition"),
}
BY_CURATOR = "curator_"
_LETTERS = regex.compile(r"[\p{L}\p{M}]+")


@dataclass(frozen=True)
class Change:
    """A change at the line with this id. Joins take what follows; a stanza is split after the line.

    `at` is where a line's text is split, or the index of the repair to undo in the line's stanza.
    """

    action: str
    line: int
    text: str = ""
    end_word: str = ""
    at: int = 0


@dataclass(frozen=True)
class _Target:
    working: WorkingCopy
    number: int
    index: int
    change: Change

    @property
    def stanza(self) -> Stanza:
        return self.working.stanzas[self.number]

    @property
    def text(self) -> str:
        return self.stanza.lines[self.index]["text"]

    def rewrite(self, count: int, after: Sequence[str]) -> None:
        before = [line["text"] for line in self.stanza.lines[self.index : self.index + count]]
        if any(len(text) > limits.LINE_CHARACTERS for text in after):
            raise InputError(_("A line may have %d characters at most.") % limits.LINE_CHARACTERS)
        if before != list(after):
            self.working.replace(self.stanza, self.index, count, after)
            code = BY_CURATOR + self.change.action
            self.stanza.repairs.append({"code": code, "line": self.index, "before": before, "after": list(after)})


def apply(working: WorkingCopy, change: Change) -> str:
    """Change the working copy, and return the text that the line had."""
    places = (
        _Target(working, number, index, change)
        for number, stanza in enumerate(working.stanzas)
        for index, line in enumerate(stanza.lines)
        if line["id"] == change.line
    )
    if change.action not in _STEPS or not (place := next(places, None)):
        raise InputError(_("The poem has no such line, or there is no such change."))
    text = place.text
    _STEPS[change.action](place)
    working.stanzas = [stanza for stanza in working.stanzas if stanza.lines]
    if not working.stanzas:
        raise InputError(_("A poem must keep at least one line."))
    if any(len(stanza.lines) > limits.STANZA_LINES for stanza in working.stanzas):
        raise InputError(_("A stanza may have %d lines at most.") % limits.STANZA_LINES)
    return text


def _correct(place: _Target) -> None:
    text, word = tidy(place.change.text) or place.text, tidy(place.change.end_word)
    if word and not end_word(word):
        raise InputError(_("An end word must have letters."))
    old_word = place.stanza.lines[place.index]["end_word"]
    place.rewrite(1, [place.text if text == tidy(place.text) else text])
    # An end word that was left as it stood follows the new text.
    if word != tidy(old_word):
        if word and not _has_words(place.text, word):
            raise InputError(_("“%s” is not in this line. The end word must be one of its words.") % word)
        place.stanza.lines[place.index]["end_word"] = word or end_word(place.text)


def _has_words(text: str, wanted: str) -> bool:
    """Tell whether the line has these words in a row, in any case. A part of “Abend-Wind” or “l’amour” is a word."""
    ours, theirs = (" ".join(_LETTERS.findall(fold(each))) for each in (text, wanted))
    return f" {theirs} " in f" {ours} "


def _join_lines(place: _Target) -> None:
    if place.index + 1 == len(place.stanza.lines):
        raise InputError(_("This is the stanza’s last line. Join the stanzas first."))
    place.rewrite(2, [rejoin(place.text, place.stanza.lines[place.index + 1]["text"])])


def _split_line(place: _Target) -> None:
    halves = [place.text[: place.change.at].strip(), place.text[place.change.at :].strip()]
    if not all(halves):
        raise InputError(_("Choose a place inside the line."))
    place.rewrite(1, halves)


def _join_stanzas(place: _Target) -> None:
    if place.number + 1 == len(place.working.stanzas):
        raise InputError(_("This is the poem’s last stanza."))
    first, second = place.stanza, place.working.stanzas.pop(place.number + 1)
    # The longer one lives on, with its annotations; a stray line seldom has any.
    first.pk = first.pk if len(first.lines) >= len(second.lines) else second.pk
    if not first.source_scheme or (has_unusable_scheme(second) and not has_unusable_scheme(first)):
        first.source_scheme = second.source_scheme
    first.join(second)


def _split_stanza(place: _Target) -> None:
    if place.index + 1 == len(place.stanza.lines):
        raise InputError(_("The stanza ends here already."))
    place.working.stanzas.insert(place.number + 1, place.stanza.split(place.index + 1))


def _undo_repair(place: _Target) -> None:
    stanza, number = place.stanza, place.change.at
    if not 0 <= number < len(stanza.repairs):
        raise InputError(_("The stanza has no such repair."))
    now = texts.plain_stanza(Unit(lines=stanza.lines, repairs=stanza.repairs))
    then = repair.undo(now, number)
    start, count, lines = _difference(now.lines, then.lines)
    place.working.replace(stanza, start, count, lines)
    stanza.repairs = [asdict(done) | {"before": list(done.before), "after": list(done.after)} for done in then.repairs]


def _difference(old: Sequence[str], new: Sequence[str]) -> tuple[int, int, Sequence[str]]:
    """Return where the lines differ: the start, how many of the old ones, and the new ones in their place."""
    shorter = min(len(old), len(new))
    start = next((n for n in range(shorter) if old[n] != new[n]), shorter)
    tail = next((n for n in range(shorter - start) if old[-1 - n] != new[-1 - n]), shorter - start)
    return start, len(old) - start - tail, new[start : len(new) - tail]


def _mark_broken(place: _Target) -> None:
    place.stanza.lines[place.index]["broken"] = True


_STEPS: dict[str, Callable[[_Target], object]] = {
    "correct": _correct,
    "join_lines": _join_lines,
    "split_line": _split_line,
    "not_verse": lambda place: place.rewrite(1, []),
    "take_title": lambda place: place.rewrite(1, []),
    "mark_broken": _mark_broken,
    "clear_broken": lambda place: place.stanza.lines[place.index].pop("broken", None),
    "join_stanzas": _join_stanzas,
    "split_stanza": _split_stanza,
    "drop_stanza": lambda place: place.stanza.lines.clear(),
    "undo_repair": _undo_repair,
}
