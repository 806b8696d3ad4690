"""Turns an item's flags into reasons to show: each once, with the people and the schemes that it is about."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from annotator.models import Basis, User
from annotator.models.review import Item
from annotator.review.checks import CHECKS, Check, Flag
from annotator.review.records import UnitRecord, scheme_of
from corpora.verse import Scheme


@dataclass(frozen=True)
class Side:
    """A scheme and those who gave it. Gold has no people, and someone who skipped the unit has no scheme."""

    scheme: Scheme | None
    people: list[User]
    is_imported_gold: bool = False


@dataclass(frozen=True)
class Reason:
    check: Check
    # The end words of the single lines that it is about.
    words: list[str]
    sides: list[Side]


def flags_of(item: Item | None) -> list[Flag]:
    """Return the flags of an open item, the weightiest first."""
    return [Flag.from_json(flag) for flag in item.flags if flag["code"] in CHECKS] if item and item.open else []


def people_in(items: Iterable[Item | None]) -> dict[int, User]:
    """Return everyone whom the items' flags are about, by id."""
    return User.objects.in_bulk({pk for item in items for flag in flags_of(item) for pk in flag.people})


def explain(record: UnitRecord, item: Item, people: Mapping[int, User]) -> list[Reason]:
    """Return a reason for each kind of flag. A slip stands for all the doubts about its scheme's sound."""
    by_code: dict[str, list[Flag]] = defaultdict(list)
    for flag in flags_of(item):
        by_code[flag.code].append(flag)
    sides = {code: _sides(record, item, flags, people) for code, flags in by_code.items()}
    slipped = [side.scheme for side in sides.get("slip", [])]
    reasons = []
    for code, flags in by_code.items():
        check, own = CHECKS[code], sides[code]
        if check.about_sound and code != "slip":
            own = [side for side in own if side.scheme not in slipped]
        if own or not check.about_sound:
            words = [record.end_word(flag.lines[0]) for flag in flags if len(flag.lines) == 1]
            reasons.append(Reason(check, words, own))
    return reasons


def _sides(record: UnitRecord, item: Item, flags: Sequence[Flag], people: Mapping[int, User]) -> list[Side]:
    check, named = CHECKS[flags[0].code], {pk for flag in flags for pk in flag.people}
    if check.about_coauthor:
        return _coauthors_sides(record, check, [people[pk] for pk in named])
    answers = [(vote.annotator or 0, vote.scheme) for vote in record.answers if vote.annotator in named]
    if check.about_sound:
        # A flag names only the person, who may have given a right answer too: since the check, or in another campaign.
        mended = item.proposal if _is_proposal_sound(item) else None
        answers = [(pk, scheme) for pk, scheme in answers if scheme != mended]
    by_scheme: dict[Scheme | None, set[int]] = defaultdict(set)
    for pk, scheme in answers:
        by_scheme[scheme].add(pk)
    if not check.about_sound and (without_answer := named - {pk for pk, _scheme in answers}):
        by_scheme[None] = without_answer
    about_gold = check.code == "conflict" or any(len(flag.lines) == 2 and not flag.people for flag in flags)
    if record.fixed_gold and about_gold:
        by_scheme.setdefault(record.fixed_gold, set())
    is_imported = record.gold is not None and record.gold.basis == Basis.IMPORTED
    return [
        Side(scheme, sorted((people[pk] for pk in ids), key=str), is_imported_gold=is_imported and not ids)
        for scheme, ids in by_scheme.items()
    ]


def _coauthors_sides(record: UnitRecord, check: Check, coauthors: Sequence[User]) -> list[Side]:
    schemes = {answer.annotator_id: scheme_of(answer, record.unit) for answer in record.from_coauthors}
    if check.code == "sheet_comment":
        return [Side(None, sorted(coauthors, key=str))]
    sides = [Side(schemes.get(coauthor.pk), [coauthor]) for coauthor in sorted(coauthors, key=str)]
    gold = record.joined_gold
    return [*sides, Side(gold, [])] if gold and check.code == "sheet" else sides


def _is_proposal_sound(item: Item) -> bool:
    """Return false if the proposal may be the doubted scheme itself, because nothing else was on offer."""
    return bool(item.proposal != item.scheme or {"disagreement", "conflict"} & set(item.codes.split()))
