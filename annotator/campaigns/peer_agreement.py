"""Work out how often each member gives the same scheme as the others who answered the same stanzas."""

from collections import Counter, defaultdict
from collections.abc import Collection
from dataclasses import dataclass

from django.db.models import Q

from annotator.agreement import Figure, Reason
from annotator.models import Annotation, Campaign
from corpora import wilson
from corpora.verse import Scheme

_State = Annotation.State


@dataclass(slots=True)
class Share:
    """For each of `stanzas`, `equal` adds the share of the others who gave the same scheme. So each counts once."""

    equal: float = 0
    stanzas: int = 0

    def add(self, share: float) -> None:
        self.equal += share
        self.stanzas += 1

    @property
    def figure(self) -> Figure:
        if not self.stanzas:
            return Figure(reason=Reason.NO_ANSWERS)
        rate = self.equal / self.stanzas
        return Figure(rate, *wilson.interval(rate, self.stanzas))


def measure(campaign: Campaign, user_ids: Collection[int]) -> tuple[dict[int, Share], dict[int, Share]]:
    """Return each user's share over all their stanzas, and over those that they answered blind.

    A user's own answer is compared even if it is set aside or sent back. The others' answers must count.
    """
    found = Annotation.objects.filter(unit__retired=False, own_scheme__isnull=False)
    theirs = found.filter(campaign=campaign, annotator__in=user_ids)
    of_campaign = Q(campaign=campaign) | Q(campaign=None) if campaign.count_source_labels else Q(campaign=campaign)
    given = found.filter(of_campaign, unit__in=theirs.values("unit")).exclude(state=_State.SKIPPED)
    counting: dict[int, Counter[Scheme]] = defaultdict(Counter)
    own = []
    overall, blind = {pk: Share() for pk in user_ids}, {pk: Share() for pk in user_ids}
    columns = ("unit", "annotator", "own_scheme", "state", "blind", "campaign")
    for unit, who, scheme, state, is_blind, campaign_id in given.values_list(*columns):
        counts = state == _State.SUBMITTED
        if counts:
            counting[unit][scheme if campaign_id or campaign.assonance else scheme.without_assonance()] += 1
        if campaign_id and who in overall:
            own.append((unit, who, scheme, counts, is_blind))
    for unit, who, scheme, counts, is_blind in own:
        if others := counting[unit].total() - counts:
            share = (counting[unit][scheme] - counts) / others
            overall[who].add(share)
            if is_blind:
                blind[who].add(share)
    return overall, blind
