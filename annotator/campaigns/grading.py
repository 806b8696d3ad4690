"""Work out each member's progress, pace and accuracy, and list their answers for a curator."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from statistics import median

from django.db import models
from django.db.models import Max, Q, QuerySet
from django.utils.translation import gettext_lazy as _

from annotator.agreement import Figure, proportion
from annotator.campaigns import answer_history, peer_agreement
from annotator.campaigns.answer_history import Outcome, SentBackCounts
from annotator.campaigns.peer_agreement import Share
from annotator.gold import reading
from annotator.models import Annotation, Basis, Campaign, Gold, Membership, Revision
from corpora.models import Poem
from corpora.verse import Scheme

_State = Annotation.State


class AnswerFilter(models.TextChoices):
    ALL = "all", _("All")
    REMARKS = "remarks", _("With a remark")
    DOUBT = "doubt", _("Doubts")
    COMMENT = "comment", _("Comments")
    BROKEN = "broken", _("Reported lines")
    SKIPPED = "skipped", _("Skipped")
    SENT_BACK = "sent_back", _("Sent back by a curator")
    RETURNED = "returned", _("Waiting for another look")
    UNLIKE_GOLD = "unlike_gold", _("Unlike the curator’s decision")


_DOUBT, _COMMENT, _BROKEN = Q(doubt=True), ~Q(comment=""), Q(broken_lines__0__isnull=False)
_FILTERS = {
    AnswerFilter.ALL: Q(),
    AnswerFilter.REMARKS: _DOUBT | _COMMENT | _BROKEN | Q(state=_State.SKIPPED) | Q(prompted=True),
    AnswerFilter.DOUBT: _DOUBT,
    AnswerFilter.COMMENT: _COMMENT,
    AnswerFilter.BROKEN: _BROKEN,
    AnswerFilter.SKIPPED: Q(state=_State.SKIPPED),
    AnswerFilter.RETURNED: Q(state=_State.RETURNED),
}


@dataclass(slots=True)
class MemberRecord:
    """One member's figures. `states` counts answers; `judged` ones have a curator's gold, `right` ones equal it."""

    member: Membership
    states: Counter[str] = field(default_factory=Counter)
    seconds: list[float] = field(default_factory=list)
    doubts: int = 0
    judged: int = 0
    right: int = 0
    like_others: Share = field(default_factory=Share)
    like_others_blind: Share = field(default_factory=Share)
    sent_back: SentBackCounts = field(default_factory=SentBackCounts)
    last_saved: datetime | None = None

    @property
    def pace(self) -> float | None:
        """Return the median seconds an answer, since a student who leaves the page open would ruin a mean."""
        return median(self.seconds) if self.seconds else None

    @property
    def minutes(self) -> float:
        return sum(self.seconds) / 60

    @property
    def practice(self) -> dict[str, int]:
        """Count the right and the given answers of the present or last try at the practice round."""
        marks = [answer["right"] for answer in self.member.practice_answers]
        return {"right": sum(marks), "answered": len(marks)}

    @property
    def accuracy(self) -> Figure:
        return proportion(self.right, self.judged)


def members(campaign: Campaign) -> list[Membership]:
    found = campaign.memberships.select_related("user")
    return sorted(found, key=lambda member: (str(member.user).casefold(), member.user.username))


def records(campaign: Campaign, people: Sequence[Membership]) -> list[MemberRecord]:
    by_user = {member.user_id: MemberRecord(member) for member in people}
    theirs = _current_answers(campaign).filter(annotator__in=list(by_user))
    for who, state, seconds, doubt in theirs.values_list("annotator", "state", "seconds", "doubt"):
        record = by_user[who]
        record.states[state] += 1
        record.doubts += doubt
        if seconds and state != _State.SKIPPED:
            record.seconds.append(seconds)
    for _pk, who, right in _compare_with_gold(campaign, theirs):
        by_user[who].judged += 1
        by_user[who].right += right
    for _pk, who, outcome in _last_outcomes(theirs):
        by_user[who].sent_back.outcomes[outcome] += 1
    overall, blind = peer_agreement.measure(campaign, list(by_user))
    for who, record in by_user.items():
        record.like_others, record.like_others_blind = overall[who], blind[who]
    # An annotation's own time also moves when a curator sends it back or edits its text.
    given = theirs.filter(revisions__reason=Revision.Reason.ANSWER, revisions__state=_State.SUBMITTED)
    for who, last in given.values_list("annotator").annotate(Max("revisions__saved_at")):
        by_user[who].last_saved = last
    return list(by_user.values())


def answers(campaign: Campaign, show: AnswerFilter, *, member: Membership | None = None) -> QuerySet[Annotation]:
    """Return the answers that pass the filter, the latest first."""
    found = _current_answers(campaign).filter(annotator=member.user_id) if member else _current_answers(campaign)
    if show == AnswerFilter.UNLIKE_GOLD:
        found = found.filter(pk__in=[pk for pk, _who, right in _compare_with_gold(campaign, found) if not right])
    if show == AnswerFilter.SENT_BACK:
        found = found.filter(pk__in=[pk for pk, _who, _outcome in _last_outcomes(found)])
    found = found.filter(_FILTERS.get(show, Q()))
    return found.select_related("unit__poem", "annotator").order_by("-saved_at", "-pk")


def curators_gold(campaign: Campaign, poems: QuerySet[Poem]) -> dict[int, Scheme]:
    """Return the gold that stands in these poems wherever a curator has set it, by the unit's id."""
    decided = Gold.objects.filter(basis=Basis.CURATOR).values("unit__poem")
    found = reading.standing_gold(poems.filter(pk__in=decided))
    return {unit: _as_asked(campaign, gold.scheme) for unit, gold in found.items() if gold.basis == Basis.CURATOR}


def reported_lines(answer: Annotation) -> list[int]:
    return [index for index, line_id in enumerate(answer.unit.line_ids) if line_id in answer.broken_lines]


def count_sent_back(found: Sequence[MemberRecord]) -> SentBackCounts:
    return SentBackCounts(sum((record.sent_back.outcomes for record in found), Counter()))


def _last_outcomes(found: QuerySet[Annotation]) -> Iterator[tuple[int, int, Outcome]]:
    """Yield for each answer that a curator has sent back: its id, its annotator, and what came of the last time."""
    prompted = found.filter(prompted=True)
    histories = answer_history.histories(prompted)
    for pk, who in prompted.values_list("pk", "annotator"):
        if send_backs := answer_history.send_backs(histories[pk]):
            yield pk, who, send_backs[-1].outcome


def _current_answers(campaign: Campaign) -> QuerySet[Annotation]:
    return Annotation.objects.filter(campaign=campaign, unit__retired=False)


def _as_asked(campaign: Campaign, gold: Scheme) -> Scheme:
    """Drop the gold's assonance if the campaign does not ask for it, so that nobody is wrong for leaving it out."""
    return gold if campaign.assonance else gold.without_assonance()


def _compare_with_gold(campaign: Campaign, found: QuerySet[Annotation]) -> Iterator[tuple[int, int, bool]]:
    """Yield for each own answer that has a curator's gold: its id, its annotator, and whether the two are equal."""
    golds = curators_gold(campaign, Poem.objects.filter(corpus=campaign.corpus_id))
    given = found.filter(own_scheme__isnull=False).exclude(state=_State.SKIPPED)
    for pk, who, own, unit in given.values_list("pk", "annotator", "own_scheme", "unit"):
        if (gold := golds.get(unit)) and len(own) == len(gold):
            yield pk, who, own == gold
