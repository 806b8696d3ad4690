"""Find the same stanzas in several people's copies of some poems. Only equal texts are ever compared."""

import hashlib
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass

import regex

from annotator.agreement.answers import Answer
from corpora.verse import Poem, Scheme, fingerprint
from corpora.verse.unread import without_unread
from corpora.verse.words import fold_text

_NOT_TEXT = regex.compile(r"[^\p{L}\p{M}\p{N}]+")

# A hash of a unit's folded lines, and how often the poem had them before, as with a refrain.
_Unit = tuple[bytes, int]


@dataclass(frozen=True, slots=True)
class Matched:
    """The answers to compare, and `warnings` that say for each copy what could not be compared."""

    answers: list[Answer]
    warnings: list[str]


@dataclass(frozen=True, slots=True)
class _Copy:
    id: str
    fingerprint: str
    units: dict[_Unit, Scheme | None]
    first_lines: list[str]


def match(copies: Mapping[str, Iterable[Poem]], *, whole_poems: bool = False) -> Matched:
    """Turn each annotator's poems into answers. Units are stanzas, or with `whole_poems` the poems' own schemes."""
    known: list[_Copy] = []
    placed = {name: _place([_copy(poem, whole_poems) for poem in poems], known) for name, poems in copies.items()}
    answers = [
        Answer(name, poem, unit, scheme)
        for name, poems in placed.items()
        for poem, copy in poems.items()
        for unit, scheme in copy.units.items()
        if scheme is not None
    ]
    holders = Counter((poem, unit) for poems in placed.values() for poem, copy in poems.items() for unit in copy.units)
    noun = "poem" if whole_poems else "stanza"
    warnings = [f"{name}: {gap}" for name, poems in placed.items() for gap in _left_out_warnings(poems, holders, noun)]
    # Keys that come from the text keep the intervals the same as the site's, whatever the order of files and poems.
    keys = [(min(poems[n].fingerprint for poems in placed.values() if n in poems), n) for n in range(len(known))]
    return Matched([answer._replace(poem=keys[answer.poem]) for answer in answers], warnings)


def _copy(poem: Poem, whole: bool) -> _Copy:
    poem = without_unread(poem)
    parts = [(poem.lines, poem.scheme)] if whole else [(stanza.lines, stanza.scheme) for stanza in poem.stanzas]
    copy = _Copy(poem.id, fingerprint(poem.lines), {}, [])
    seen = Counter[bytes]()
    for lines, scheme in parts:
        if len(lines) > 1:
            folded = "\n".join(_NOT_TEXT.sub("", fold_text(line)) for line in lines)
            text = hashlib.blake2b(folded.encode(), digest_size=16).digest()
            copy.units[text, seen[text]] = scheme if scheme is not None and len(scheme) == len(lines) else None
            copy.first_lines.append(lines[0])
            seen[text] += 1
    return copy


def _place(poems: Sequence[_Copy], known: list[_Copy]) -> dict[int, _Copy]:
    """Give each poem the number of a known one, the surest matches first, or add it to the known."""
    placed: dict[int, _Copy] = {}
    rest = _place_equal(poems, known, placed, lambda copy: (copy.id, tuple(copy.units)))
    rest = _place_equal(rest, known, placed, lambda copy: tuple(copy.units))
    for copy in _place_similar(rest, known, placed):
        placed[len(known)] = copy
        known.append(copy)
    return placed


def _place_equal(
    poems: Sequence[_Copy], known: Sequence[_Copy], placed: dict[int, _Copy], key: Callable[[_Copy], Hashable]
) -> list[_Copy]:
    free = defaultdict(list)
    for number in reversed(range(len(known))):
        if number not in placed:
            free[key(known[number])].append(number)
    rest = []
    for copy in poems:
        if numbers := free.get(key(copy)):
            placed[numbers.pop()] = copy
        else:
            rest.append(copy)
    return rest


def _place_similar(poems: Sequence[_Copy], known: Sequence[_Copy], placed: dict[int, _Copy]) -> list[_Copy]:
    """Match poems with one id and a stanza in common, or with at least half the stanzas of each in common."""
    holders = defaultdict(list)
    for number in set(range(len(known))) - placed.keys():
        for unit in known[number].units:
            holders[unit].append(number)
    candidates = []
    for index, copy in enumerate(poems):
        for number, common in Counter(number for unit in copy.units for number in holders.get(unit, ())).items():
            same_id = bool(copy.id) and copy.id == known[number].id
            if same_id or 2 * common >= max(len(copy.units), len(known[number].units)):
                candidates.append((-common, not same_id, index, number))
    rest = dict(enumerate(poems))
    for *_, index, number in sorted(candidates):
        if index in rest and number not in placed:
            placed[number] = rest.pop(index)
    return list(rest.values())


def _left_out_warnings(poems: Mapping[int, _Copy], holders: Counter[tuple[int, _Unit]], noun: str) -> list[str]:
    left_out = defaultdict(list)
    for poem, copy in poems.items():
        for (unit, scheme), line in zip(copy.units.items(), copy.first_lines, strict=True):
            if holders[poem, unit] == 1:
                left_out["that no other file has with the same lines"].append(line)
            elif scheme is None:
                left_out["without a usable scheme"].append(line)
    return [
        f"left out {len(lines):,} {noun}{'s' * (len(lines) > 1)} {cause}, starting with “{lines[0][:60]}”."
        for cause, lines in left_out.items()
    ]
