"""Measure how far a campaign has come, and find what stands in its way."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

from django.db import models
from django.utils.translation import gettext_lazy as _

from annotator.campaigns import planning
from annotator.models import Annotation, Campaign, Gold, Membership

_State = Annotation.State
_SEATED = (_State.SUBMITTED, _State.RETURNED)


class Obstacle(models.TextChoices):
    FEW_MEMBERS = "few_members", _("Too few people take part. Hand on the link, or lower the annotators per stanza.")
    SKIPPED = "skipped", _("Too many have skipped them. Read their comments, or invite someone else.")
    USED_UP = "used_up", _("Everyone has had them, and some of those answers do not count. Invite someone else.")
    QUOTA = "quota", _("All who could still answer them have reached the quota. Raise it, or invite more students.")
    LEFT = "left", _("They were sent back to someone who has left. Hand them to others on that student’s page.")


@dataclass(slots=True)
class Progress:
    """A campaign's totals. `answers` counts none beyond the overlap, so it reaches `needed` when all is done."""

    units: int = 0
    complete: int = 0
    answers: int = 0
    needed: int = 0
    gold: int = 0
    # All the members' answers that count, and the files' schemes that stand in for one. See `spare`.
    counted: int = 0
    from_files: int = 0
    # The answers that the members' quotas still allow, if there is a quota.
    capacity: int | None = None
    stuck: dict[Obstacle, list[int]] = field(default_factory=lambda: defaultdict(list))
    # What each of a poem's units adds to `answers`.
    by_poem: dict[int, list[int]] = field(default_factory=lambda: defaultdict(list))

    @property
    def spare(self) -> int:
        """Count the members' answers that `answers` leaves out, since their stanzas have enough."""
        return self.counted + self.from_files - self.answers

    @property
    def shortfall(self) -> int:
        return 0 if self.capacity is None else max(0, self.needed - self.answers - self.capacity)


def measure(campaign: Campaign, members: Sequence[Membership]) -> Progress:
    units = planning.units(campaign)
    given: dict[int, dict[int, str]] = defaultdict(dict)
    # An answer that came too late bars nobody: its student may be asked to confirm it.
    own = Annotation.objects.filter(campaign=campaign, unit__retired=False).exclude(state=_State.SURPLUS)
    for unit, who, state in own.values_list("unit", "annotator", "state"):
        given[unit][who] = state
    labels = Annotation.objects.filter(campaign=None, prompted=False, state=_State.SUBMITTED, unit__in=units)
    labelled = set(labels.values_list("unit", flat=True)) if campaign.count_source_labels else set()
    available = _AvailableMembers(campaign, members, given)
    progress = Progress(gold=Gold.objects.read().filter(unit__in=units).count(), capacity=available.capacity)
    for unit, poem in units.order_by("pk").values_list("pk", "poem"):
        states = given.get(unit, {})
        submitted = list(states.values()).count(_State.SUBMITTED)
        have = min(campaign.overlap, submitted + (unit in labelled))
        progress.from_files += max(0, have - submitted)
        progress.units, progress.answers = progress.units + 1, progress.answers + have
        progress.by_poem[poem].append(have)
        if have == campaign.overlap:
            progress.complete += 1
        elif obstacle := available.obstacle(states, campaign.overlap - have):
            progress.stuck[obstacle].append(unit)
    progress.counted = sum(state == _State.SUBMITTED for states in given.values() for state in states.values())
    progress.needed = progress.units * campaign.overlap
    return progress


class _AvailableMembers:
    """The members who can still answer."""

    def __init__(self, campaign: Campaign, members: Sequence[Membership], given: dict[int, dict[int, str]]) -> None:
        self._working = {member.user_id for member in members if member.active and not member.set_aside}
        self._below_quota, self.capacity = self._working, None
        if quota := campaign.quota:
            done = Counter(who for states in given.values() for who in states if states[who] == _State.SUBMITTED)
            self._below_quota = {who for who in self._working if done[who] < quota}
            self.capacity = sum(quota - done[who] for who in self._below_quota)

    def obstacle(self, states: dict[int, str], missing: int) -> Obstacle | None:
        returned = {who for who, state in states.items() if state == _State.RETURNED}
        if returned - self._working:
            return Obstacle.LEFT
        missing -= len(returned)
        if len(self._below_quota) - len(self._below_quota.intersection(states)) >= missing:
            return None
        fresh = len(self._working) - len(self._working.intersection(states))
        if fresh >= missing:
            return Obstacle.QUOTA
        lost = [state for who, state in states.items() if who in self._working and state not in _SEATED]
        if fresh + len(lost) < missing:
            return Obstacle.FEW_MEMBERS
        return Obstacle.SKIPPED if _State.SKIPPED in lost else Obstacle.USED_UP
