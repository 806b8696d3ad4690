"""Reads the practice stanzas and their schemes from a text that a curator can edit.

An empty line parts the stanzas. Under its lines, each has `= scheme` and may have `> explanation`.
A line that starts with `#` is a remark.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache
from importlib.resources import files

from django.utils.translation import gettext as _

from corpora.verse import InputError, Scheme, SchemeError, notation

_LANGUAGES = ("en", "de", "fr", "cs", "es", "it", "pt", "ru")


@dataclass(frozen=True, slots=True)
class Exercise:
    lines: tuple[str, ...]
    scheme: Scheme
    explanation: str


def default_text(language: str, *, assonance: bool = False) -> str:
    """Return the shipped, model-written and model-labelled stanzas in the language, or else in English."""
    code = language.lower().partition("-")[0]
    name = code if code in _LANGUAGES else "en"
    if not assonance:
        return _read(name)
    # A stanza that is in both files has another scheme where assonance is marked.
    wider = _read(f"{name}-assonance")
    rekeyed = {exercise.lines for exercise in parse(wider)}
    blocks = [block for block in _read(name).strip().split("\n\n") if not rekeyed & {e.lines for e in parse(block)}]
    return "\n\n".join([*blocks, wider])


def for_campaign(text: str, *, assonance: bool) -> list[Exercise]:
    """Return a campaign's stanzas with the schemes that its students must give.

    The text may hold a shipped stanza with its scheme for rhyme alone, although the campaign marks assonance.
    That stanza gets the shipped scheme with assonance, unless the curator has changed anything in it.
    """
    if assonance:
        return [_with_assonance().get(exercise, exercise) for exercise in parse(text)]
    return [replace(exercise, scheme=exercise.scheme.without_assonance()) for exercise in parse(text)]


def text_for_campaign(text: str, *, assonance: bool) -> str:
    """Return a campaign's text with the schemes and explanations that `for_campaign` puts in place of shipped ones."""
    if not assonance:
        return text
    lines = text.splitlines()
    # From the end, so that the line numbers of the stanzas above stay right.
    for block in reversed(list(_blocks(text))):
        if wider := _with_assonance().get(_exercise(block)):
            key = [f"= {notation.write(wider.scheme, dashes=True)}", f"> {wider.explanation}"]
            place = slice(block[0][0] - 1, block[-1][0])
            remarks = [line for line in lines[place] if line.strip().startswith("#")]
            lines[place] = [*remarks, *wider.lines, *key]
    return "\n".join(lines)


def parse(text: str) -> list[Exercise]:
    return [_exercise(block) for block in _blocks(text)]


def _read(name: str) -> str:
    return (files("annotator.work") / "stanzas" / f"{name}.txt").read_text("utf-8")


@cache
def _with_assonance() -> dict[Exercise, Exercise]:
    """Map each shipped stanza whose scheme depends on assonance to its version with assonance."""
    wider = {each.lines: each for name in _LANGUAGES for each in parse(_read(f"{name}-assonance"))}
    return {each: wider[each.lines] for name in _LANGUAGES for each in parse(_read(name)) if each.lines in wider}


def _blocks(text: str) -> Iterator[list[tuple[int, str]]]:
    block: list[tuple[int, str]] = []
    for number, line in enumerate([*map(str.strip, text.splitlines()), ""], 1):
        is_verse = line[:1] not in ("", "=", ">", "#")
        # Verse after a scheme opens a stanza even where the empty line was forgotten.
        if block and (not line or (is_verse and any(earlier[0] == "=" for _number, earlier in block))):
            yield block
            block = []
        if line and not line.startswith("#"):
            block.append((number, line))


def _exercise(block: list[tuple[int, str]]) -> Exercise:
    lines = tuple(line for _number, line in block if line[0] not in "=>")
    schemes = [(number, line[1:]) for number, line in block if line[0] == "="]
    if len(lines) < 2:
        raise _error(block[0][0], _("A practice stanza needs two lines of verse or more, right above its scheme."))
    if len(schemes) != 1:
        number = schemes[1][0] if schemes else block[-1][0]
        raise _error(number, _("Each practice stanza needs one scheme under it, such as “= abab”."))
    try:
        scheme = notation.parse(schemes[0][1], len(lines))
    except SchemeError as error:
        raise _error(schemes[0][0], str(error)) from None
    return Exercise(lines, scheme, " ".join(line[1:].strip() for _number, line in block if line[0] == ">"))


def _error(number: int, cause: str) -> InputError:
    return InputError(_("Line %(number)s: %(cause)s") % {"number": number, "cause": cause})
