"""List the ways in which a line's end can be heard: each is a reading of its words, and a rhyming vowel."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property, lru_cache

import regex

from scoring.kinds import letters, notation
from scoring.kinds.sounds import MARKS, SECONDARY, STRESS, as_heard, is_vowel
from scoring.kinds.words import ACUTE, CACHED_WORDS, PREPOSITIONS, LineEnd
from scoring.srn._endings import READING


class Cadence(StrEnum):
    MASCULINE = "masculine"
    FEMININE = "feminine"
    DACTYLIC = "dactylic"


_CADENCES = tuple(Cadence)
# Costs are in nats: 0 is the usual way to hear a word, and 2.3 is ten times less likely.
_UNUSUAL, _WRENCHED = 1.2, 2.5
# These words never have a stress of their own after another word, and the next ones seldom.
_NEVER_STRESSED = {"fr": {"je", "ce"}, "ru": {"ли", "же", "бы", "ка"}}
_SELDOM_STRESSED = {"de": {"es", "s"}, "en": {"it", "em", "t"}, "cs": {"se", "si"}}
_WEAK_FORMS = {
    "de": {"ɛ": "ə", "eː": "ə"},
    "en": {"h": "", "ɜː": "ə", "ʌ": "ə", "ɛ": "ə"},
    "ru": {"a": "ə", "o": "ə", "e": "ɪ", "i": "ɪ"},
}
_ELIDED = {"c": "s", "j": "ʒ", "qu": "k", "ch": "k", "gl": "ʎ"}
_MUTE_E = regex.compile("(?:[aeioyàâéèêëîïôùûœ]|(?<![qg])u).*[eë](s|nt)?$")
# The imperfect and the conditional count as masculine, and so do aient and soient.
_MASCULINE_VERB = regex.compile("(?<!^p|^ess|^effr|^bal|^ég)aient$|(?<!^v|^rev|^env|^renv|^cr|^n|pl|^br|dr)oient$")
_VOWEL_LETTERS = "aeiouy"


@dataclass(frozen=True, eq=False)
class Ending:
    """`words` are the keys that it covers, `sounds` all their sounds, and `start` the index of the rhyming vowel."""

    language: str
    words: tuple[str, ...]
    sounds: tuple[str, ...]
    start: int
    cost: float

    @cached_property
    def tail(self) -> tuple[str, ...]:
        """Return the sounds from the rhyming vowel on, as rhymes are compared."""
        first, *rest = (as_heard(sound.lstrip(MARKS), self.language) for sound in self.sounds[self.start :])
        # Speakers of English differ over unstressed ɪ and ə, and Russian hardly tells unstressed и from ы.
        weak = {"en": {"ɪ": "ə"}, "ru": {"i": "ɪ"}}.get(self.language, {})
        rest = [weak.get(sound, sound) for sound in rest]
        # Only Italian tells a double consonant from a single one.
        return first, *(rest if self.language == "it" else _without_doubles(rest))

    @cached_property
    def after(self) -> int:
        """Return the number of syllables after the rhyming vowel."""
        return sum(map(is_vowel, self.sounds[self.start + 1 :]))

    @cached_property
    def cadence(self) -> Cadence:
        return _CADENCES[min(self.after, 2)]

    @cached_property
    def ipa(self) -> str:
        return "".join(sound.lstrip(MARKS) for sound in self.sounds[self.start :])

    @cached_property
    def first_letter(self) -> int:
        """Return where the rhyming part begins in the first word's key."""
        text = "".join(self.words).replace(ACUTE, "")
        found = letters.places(text, self.sounds)
        place = min(found[self.start], len(self.words[0].replace(ACUTE, "")) - 1)
        free = found[self.start - 1] + 1 if self.start else 0
        # Silent letters before the vowel's own belong to it (beau, cœur), unless they serve a consonant (qui, già).
        while self.language in ("de", "en", "fr") and place > free and letters.plain(text[place - 1]) in _VOWEL_LETTERS:
            if text[max(place - 2, 0) : place] in ("qu", "gu", "ge"):
                break
            place -= 1
        return place

    @cached_property
    def spelling(self) -> str:
        return "".join(self.words).replace(ACUTE, "")[self.first_letter :].replace("'", "")


def _without_doubles(sounds: Sequence[str]) -> list[str]:
    return [sound for n, sound in enumerate(sounds) if not n or sound != sounds[n - 1] or is_vowel(sound)]


@lru_cache(maxsize=CACHED_WORDS)
def endings(end: LineEnd, last: str, before: str, language: str) -> tuple[Ending, ...]:
    """Return the ways to hear a line's end, the likeliest first. `last` and `before` are its words' stored sounds."""
    alone = _alone(end.last.key, end.last.elided, last, language)
    if not (end.before and before and last):
        return alone
    words = (end.before.key, end.last.key)
    if language == "cs" and words[0] in PREPOSITIONS and (words[0] != "se" or words[1] in ("mnou", "svou")):
        joined = (*notation.read(before)[0].sounds, *_unstressed(last, language))
        found = [Ending(language, words, joined, *start) for start in _starts(joined, language)]
        return _ordered([_within_last(ending, len(notation.read(before)[0].sounds)) for ending in found])
    if language == "cs" and words[1] not in READING.leaning(language) and not end.is_joined:
        return alone
    leaning, standing = _leaning_costs(end, language)
    most = 0 if language in ("de", "en") and alone else 1
    found = [
        Ending(language, words, _joined(host, last), host.start, host.cost + leaning)
        for host in _alone(end.before.key, end.before.elided, before, language)
        if host.after <= most or math.isinf(standing)
    ]
    if not (found and math.isinf(standing)):
        found += [
            Ending(language, each.words, each.sounds, each.start, each.cost + min(standing, _UNUSUAL)) for each in alone
        ]
    return _ordered(found)


def _within_last(ending: Ending, skipped: int) -> Ending:
    """Leave out the first word's sounds if the rhyme begins after them."""
    if ending.start < skipped:
        return ending
    return Ending(ending.language, ending.words[1:], ending.sounds[skipped:], ending.start - skipped, ending.cost)


def _leaning_costs(end: LineEnd, language: str) -> tuple[float, float]:
    """Return the costs of hearing the last word as a part of the one before, and by itself."""
    key = end.last.key
    if language == "fr" and key == "le":
        return _WRENCHED, 0
    if key in _NEVER_STRESSED.get(language, ()) or (end.is_joined and language in ("cs", "pt", "ru")):
        return 0, math.inf
    is_weak = key in _SELDOM_STRESSED.get(language, ()) or language in ("es", "it", "pt")
    return (0, _UNUSUAL) if is_weak else (_UNUSUAL, 0)


def _joined(host: Ending, last: str) -> tuple[str, ...]:
    # A French mute e is silent before another.
    sounds = host.sounds[: -1 if host.language == "fr" and host.after else None]
    return *sounds, *_unstressed(last, host.language)


def _unstressed(text: str, language: str) -> Iterator[str]:
    plain = (sound.lstrip(MARKS) for sound in notation.read(text)[0].sounds)
    return filter(None, (_WEAK_FORMS.get(language, {}).get(sound, sound) for sound in plain))


def _ordered(found: Sequence[Ending]) -> tuple[Ending, ...]:
    return tuple(sorted(found, key=lambda ending: ending.cost))


@lru_cache(maxsize=CACHED_WORDS)
def _alone(key: str, elided: str, text: str, language: str) -> tuple[Ending, ...]:
    readings = notation.read(text)
    found = []
    for reading in readings:
        for sounds, extra in _in_verse(reading.sounds, key, elided, language):
            cost = extra + math.log(readings[0].chance / reading.chance)
            found += [Ending(language, (key,), sounds, start, cost + more) for start, more in _starts(sounds, language)]
    return _ordered(found)


def _in_verse(sounds: tuple[str, ...], key: str, elided: str, language: str) -> Iterator[tuple[tuple[str, ...], float]]:
    """Yield the sounds as verse has them, each with its cost."""
    if elided:
        consonant = _ELIDED.get(elided[-2:]) or _ELIDED.get(elided[-1], elided[-1])
        sounds = sounds if is_vowel(consonant) else (consonant, *sounds)
    if language == "fr" and sounds[-1] != "ə" and _has_mute_e(key, sounds[-1].lstrip(MARKS)):
        sounds = (*sounds, "ə")
    yield sounds, 0
    # Flower can be one syllable, like hour.
    if language == "en" and (short := regex.sub("(?<=a[ɪʊ]) ə(?= r( .)?$)", "", " ".join(sounds))) != " ".join(sounds):
        yield tuple(short.split()), 0.3


def _has_mute_e(key: str, last_sound: str) -> bool:
    found = _MUTE_E.search(key)
    if not found:
        return False
    if found[1] == "nt":
        return last_sound not in ("ɑ̃", "ɛ̃") and not (last_sound == "ɛ" and _MASCULINE_VERB.search(key))
    # An old print may lack the accent of beauté or après, which the sounds then have.
    return last_sound not in ("e", "ɛ") or letters.plain(key.removesuffix("s")[-2]) in "eiy"


def _starts(sounds: Sequence[str], language: str) -> list[tuple[int, float]]:
    """Return the vowels on which the rhyme can begin, each with its cost."""
    vowels = [n for n, sound in enumerate(sounds) if is_vowel(sound)]
    marked = [n for n in vowels if sounds[n][0] in MARKS]
    if not marked:
        return []
    if language == "cs":
        return _czech_starts(vowels[vowels.index(marked[-1]) :])
    if language in ("de", "en"):
        main = max((n for n in marked if sounds[n][0] == STRESS), default=marked[-1])
        return _germanic_starts(sounds, vowels[vowels.index(main) :], language)
    return [(marked[-1], 0)]


def _czech_starts(vowels: Sequence[int]) -> list[tuple[int, float]]:
    """Every second syllable from the first has a beat."""
    costs = [0, 0.7, 1] if len(vowels) % 2 else [_WRENCHED, 0]
    return list(zip(reversed(vowels), costs, strict=False))


def _germanic_starts(sounds: Sequence[str], vowels: Sequence[int], language: str) -> list[tuple[int, float]]:
    """The rhyme begins on the last beat: the main stress, a secondary one, or a full vowel two syllables after one."""
    beats = [0]
    for number, vowel in enumerate(vowels[1:], 1):
        is_last = number == len(vowels) - 1
        is_raised = number - beats[-1] > 1 and (sounds[vowel] != "ə" or (language == "en" and is_last))
        # In lieblichen and Hoffnungen the weak suffix stays weak; in königliche it is two syllables from the beat.
        if sounds[vowel][0] == SECONDARY or is_raised:
            beats.append(number)
    found = {beats[-1]: 0.0}
    if len(beats) > 1 and len(vowels) - beats[-2] <= 3:
        # Two beats that meet at the word's end (Mondschein, daylight) leave it open.
        is_open = beats[-2] == len(vowels) - 2
        found[beats[-2]] = 0.2 if is_open else 1.5 if beats[-1] < len(vowels) - 1 else 1.0
    for number in range(beats[-1] + 1, len(vowels)):
        is_next, is_weak = number == beats[-1] + 1, sounds[vowels[number]] == "ə"
        if not (is_next and is_weak):
            found[number] = _WRENCHED if is_next and number == len(vowels) - 1 else _UNUSUAL
    return [(vowels[number], cost) for number, cost in found.items()]
