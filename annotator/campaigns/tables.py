"""Lay out a campaign's downloads: with stable codes for programs, or in the reader's words for a spreadsheet."""

from collections.abc import Iterator, Sequence
from datetime import datetime

from django.utils import timezone
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from annotator import agreement
from annotator.campaigns import figure_words, grading
from annotator.campaigns.answer_history import Outcome
from annotator.campaigns.comparing import Comparison, Selection
from annotator.campaigns.grading import MemberRecord
from annotator.models import Annotation, Campaign
from annotator.web.names import Names

Row = Sequence[object]

# Each column's code and heading, in the order in which a teacher reads them.
_HEADINGS = {
    "name": _("Name"),
    "username": _("Username"),
    "status": _("Status"),
    "submitted": _("Answers that count"),
    "quota": _("Quota"),
    "same_as_others": _("Same as the others (%)"),
    "same_as_others_low": _("Same as the others, at least (%)"),
    "same_as_others_high": _("Same as the others, at most (%)"),
    "compared": _("Stanzas compared with others"),
    "same_as_others_blind": _("Same as the others, blind poems only (%)"),
    "compared_blind": _("Blind stanzas compared with others"),
    "accuracy": _("Same as the curator (%)"),
    "accuracy_low": _("Same as the curator, at least (%)"),
    "accuracy_high": _("Same as the curator, at most (%)"),
    "adjudicated": _("Stanzas that a curator decided"),
    "equal_to_gold": _("Of these, answered like the curator"),
    "practice_passed": _("Practice passed"),
    "practice_tries": _("Practice tries"),
    "practice_right": _("Right in the last try"),
    "practice_answered": _("Answered in the last try"),
    "sent_back": _("Answers that a curator sent back"),
    "came_back_changed": Outcome.CHANGED.label,
    "came_back_unchanged": Outcome.UNCHANGED.label,
    "returned": _("Waiting for another look"),
    "skipped": _("Skipped"),
    "doubts": _("Doubts"),
    "set_aside": _("Set aside"),
    "surplus": _("Came too late to count"),
    "median_seconds": _("Usual seconds per answer"),
    "total_minutes": _("Minutes in all"),
    "joined": _("Joined on"),
    "last_answer": _("Last answer"),
    "role": _("Role"),
    "pseudonym": _("Pseudonym in exports"),
}
# Programs rely on this order, so a new column goes at the end.
_CSV_COLUMNS = (
    *("name", "username", "pseudonym", "role", "status", "quota"),
    *("submitted", "skipped", "returned", "set_aside", "surplus", "doubts"),
    *("median_seconds", "total_minutes", "practice_passed", "practice_right", "practice_answered"),
    *("adjudicated", "equal_to_gold", "accuracy", "accuracy_low", "accuracy_high", "joined", "last_answer"),
    *("practice_tries", "compared", "same_as_others", "same_as_others_low", "same_as_others_high"),
    *("compared_blind", "same_as_others_blind", "sent_back", "came_back_changed", "came_back_unchanged"),
)
_WORDS = {
    "active": _("Takes part"),
    "dropped_out": _("Dropped out"),
    "set_aside": _("Set aside"),
    "yes": _("Passed"),
    "no": _("Not passed yet"),
}


def progress_for_programs(campaign: Campaign) -> Iterator[Row]:
    """Yield a header, then a row for each member. An undefined figure is left empty."""
    yield _CSV_COLUMNS
    for record in grading.records(campaign, grading.members(campaign)):
        row = _member_facts(campaign, record)
        row |= {code: _rounded(share, 4) for code, share in _shares(record).items()}
        row |= {code: time and time.isoformat(timespec="minutes") for code, time in _times(record).items()}
        yield [row[code] for code in _CSV_COLUMNS]


def progress_for_people(campaign: Campaign) -> Iterator[Row]:
    """Yield the same figures under a teacher's headings, with shares in percent and times as dates."""
    names, zone = Names(), timezone.get_current_timezone_name()
    codes = [code for code in _HEADINGS if campaign.practice or not code.startswith("practice")]
    yield [f"{_HEADINGS[code]} ({zone})" if code in ("joined", "last_answer") else _HEADINGS[code] for code in codes]
    for record in grading.records(campaign, grading.members(campaign)):
        row = _member_facts(campaign, record) | _times(record)
        row |= {code: _rounded(share and 100 * share, 1) for code, share in _shares(record).items()}
        row |= {code: _WORDS.get(str(row[code])) for code in ("status", "practice_passed")}
        row |= {"name": names(record.member.user), "role": record.member.get_role_display()}
        yield [row[code] for code in codes]


def _member_facts(campaign: Campaign, record: MemberRecord) -> dict[str, object]:
    member = record.member
    practice = {
        "practice_passed": "yes" if member.practice_passed else "no",
        "practice_tries": member.practice_tries,
        "practice_right": record.practice["right"],
        "practice_answered": record.practice["answered"],
    }
    return {
        **{state: record.states[state] for state in Annotation.State.values},
        **(practice if campaign.practice else dict.fromkeys(practice)),
        "name": str(member.user),
        "username": member.user.username,
        "pseudonym": member.user.pseudonym,
        "role": member.role,
        "status": "set_aside" if member.set_aside else "active" if member.active else "dropped_out",
        "quota": campaign.quota,
        "doubts": record.doubts,
        "median_seconds": _rounded(record.pace, 1),
        "total_minutes": _rounded(record.minutes if record.seconds else None, 1),
        "adjudicated": record.judged,
        "equal_to_gold": record.right,
        "compared": record.like_others.stanzas,
        "compared_blind": record.like_others_blind.stanzas,
        "sent_back": record.sent_back.total,
        "came_back_changed": record.sent_back.outcomes[Outcome.CHANGED],
        "came_back_unchanged": record.sent_back.outcomes[Outcome.UNCHANGED],
    }


def _shares(record: MemberRecord) -> dict[str, float | None]:
    shares = {"same_as_others_blind": record.like_others_blind.figure.value}
    for code, figure in (("accuracy", record.accuracy), ("same_as_others", record.like_others.figure)):
        shares |= {code: figure.value, f"{code}_low": figure.low, f"{code}_high": figure.high}
    return shares


def _times(record: MemberRecord) -> dict[str, datetime | None]:
    last = timezone.localtime(record.last_saved) if record.last_saved else None
    return {"joined": timezone.localtime(record.member.joined_at), "last_answer": last}


def _rounded(number: float | None, digits: int) -> float | None:
    return None if number is None else round(number, digits)


def agreement_for_programs(comparison: Comparison, selection: Selection, names: dict[int, str]) -> Iterator[Row]:
    """Yield a header and the figures. Each row says which answers it rests on, so that it can be quoted alone."""
    table = agreement.rows(comparison.report, name=names.__getitem__)
    yield ["answers", *next(table)]
    yield from ([selection.value, *row] for row in table)


def agreement_for_people(comparison: Comparison, selection: Selection, names: dict[int, str]) -> Iterator[Row]:
    """Yield the same figures in the reader's words, without the pairs of people who share nothing."""
    report = comparison.report
    yield [
        *(_("Annotator"), _("Compared with"), _("Measure"), _("Value")),
        *(_("Interval (95%), from"), _("Interval (95%), to"), _("Poems"), _("Stanzas"), _("Line pairs"), _("Disputed")),
        *(_("Answers to compare"), _("Remark")),
    ]
    groups = [([gettext("Everyone"), ""], report.pooled)]
    groups += [([names[pk] for pk in pair.annotators], pair) for pair in report.pairs if pair.stanzas]
    for who, found in groups:
        sizes = (found.poems, found.stanzas, found.line_pairs, found.disputed)
        for code, (name, _meaning) in figure_words.MEASURES.items():
            figure = found[code]
            numbers = (_rounded(number, 4) for number in (figure.value, figure.low, figure.high))
            yield [*who, name, *numbers, *sizes, selection.label, figure_words.why_missing(figure)]
