"""Compares a unit's answers, and works out the gold that follows when they agree."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import combinations

from annotator.models import Basis, Campaign
from annotator.review.records import PoemRecord, UnitRecord, Vote
from corpora.verse import Scheme
from corpora.verse.comparing import Pair, differences

_STRENGTH = [Basis.ASSISTED, Basis.SINGLE, Basis.AGREED]


def differing_pairs(one: Vote, other: Vote) -> list[Pair]:
    """Return the pairs that two votes label differently. Assonance counts only if both mark it."""
    if one.scheme == other.scheme:
        return []
    if one.marks_assonance and other.marks_assonance:
        return differences(one.scheme, other.scheme)
    return differences(one.scheme.without_assonance(), other.scheme.without_assonance())


def campaign_votes(record: UnitRecord, campaign: Campaign) -> list[Vote]:
    """Return the answers that count in the campaign, one a person, read by its rules."""
    sources = [vote for vote in record.answers if vote.campaign is None and campaign.count_source_labels]
    own = [vote for vote in record.answers if vote.campaign == campaign.pk]
    votes = {vote.annotator: vote for vote in sources + own}.values()
    if campaign.assonance:
        return [replace(vote, marks_assonance=True) for vote in votes]
    return [replace(vote, scheme=vote.scheme.without_assonance(), marks_assonance=False) for vote in votes]


def peer_votes(record: UnitRecord) -> Iterator[tuple[Vote, Vote]]:
    """Yield each two votes that should agree as equals: within a campaign, or among the source labels."""
    groups = [campaign_votes(record, campaign) for campaign in record.campaigns]
    for votes in [*groups, [vote for vote in record.answers if vote.campaign is None]]:
        yield from combinations(votes, 2)


def rival_votes(record: UnitRecord) -> Iterator[tuple[Vote, Vote]]:
    """Yield each two votes from different campaigns, and imported gold with each answer."""
    for one, other in combinations(record.votes, 2):
        if one.annotator is None or (one.campaign and other.campaign and one.campaign != other.campaign):
            yield one, other


def automatic_gold(record: UnitRecord) -> tuple[Scheme, Basis] | None:
    """Return the gold that agreeing answers give an unflagged unit. A scheme with assonance wins: it says more."""
    found = []
    for campaign in record.campaigns:
        votes, required = campaign_votes(record, campaign), max(1, campaign.overlap)
        if len(votes) >= required and len({vote.scheme for vote in votes}) == 1:
            unaided = sum(not vote.assisted for vote in votes)
            unaided_basis = Basis.AGREED if unaided > 1 else Basis.SINGLE
            found.append((votes[0].scheme, unaided_basis if unaided >= required else Basis.ASSISTED))
    return max(found, key=lambda gold: (bool(gold[0].assonance_groups), _STRENGTH.index(gold[1])), default=None)


def contradictions(poem: PoemRecord, whole: Scheme) -> Iterator[tuple[UnitRecord, range, list[Pair]]]:
    """Yield each stanza whose scheme differs from the whole poem's, with its lines and the differing pairs."""
    for record, span in poem.spans():
        # Answers that disagree among themselves have a flag of their own.
        unanimous = len({scheme.groups for scheme in record.best_schemes}) == 1
        if record.counts and unanimous and len(whole) >= span.stop:
            own, part = Vote.anonymous(record.best_schemes[0]), Vote.anonymous(whole.select(span))
            if pairs := differing_pairs(own, part):
                yield record, span, pairs
