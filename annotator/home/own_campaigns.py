"""Find what waits for a person in each of their campaigns."""

from collections import Counter, defaultdict
from dataclasses import dataclass

from django.db.models import Count

from annotator.models import Annotation, Membership, Seat, Task, User
from annotator.work import member_status
from annotator.work.member_status import Stop


@dataclass(frozen=True, slots=True)
class OwnCampaign:
    """One campaign as its member sees it. `poems` and `finished_poems` are the whole class's, without calibration."""

    member: Membership
    barred: Stop | None
    answered: int
    sent_back: int
    poems: int
    finished_poems: int

    @property
    def must_practise(self) -> bool:
        return bool(self.member.campaign.practice.strip()) and not self.member.practice_passed

    @property
    def reached_quota(self) -> bool:
        quota = self.member.campaign.quota
        return quota is not None and self.answered >= quota


def find(user: User) -> list[OwnCampaign]:
    """Return the user's campaigns: first those that they can work in, and among these the latest first."""
    members = list(user.memberships.filter(campaign__corpus__deleted_at=None).select_related("campaign"))
    campaigns = [member.campaign_id for member in members]
    states: dict[int, Counter[str]] = defaultdict(Counter)
    answers = Annotation.objects.filter(campaign__in=campaigns, annotator=user, unit__retired=False)
    for campaign, state, count in answers.values_list("campaign", "state").annotate(Count("pk")):
        states[campaign][state] = count
    tasks = Task.objects.filter(campaign__in=campaigns, calibration=False)
    poems = dict(tasks.values_list("campaign").annotate(Count("pk")))
    open_seats = Seat.objects.filter(task__campaign__in=campaigns, task__calibration=False, done=False)
    open_seats = open_seats.filter(task__poem__visible=True)
    unfinished = dict(open_seats.values_list("task__campaign").annotate(Count("task", distinct=True)))
    found = [
        OwnCampaign(
            member,
            barred=member_status.why_barred(member),
            answered=states[member.campaign_id][Annotation.State.SUBMITTED],
            sent_back=states[member.campaign_id][Annotation.State.RETURNED],
            poems=poems.get(member.campaign_id, 0),
            finished_poems=poems.get(member.campaign_id, 0) - unfinished.get(member.campaign_id, 0),
        )
        for member in members
    ]
    return sorted(found, key=lambda own: (own.barred is not None, -own.member.pk))
