"""Whether answers agree, and the gold that follows when they do."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import combinations

from annotator.models import Basis, Campaign
from annotator.review.records import Case, PoemCases, Voice
from corpora.verse import Scheme
from corpora.verse.comparing import Pair, differences

_STRENGTH = [Basis.ASSISTED, Basis.SINGLE, Basis.AGREED]


def clash(one: Voice, other: Voice) -> list[Pair]:
    """Where two voices differ. One that does not mark assonance says nothing about it."""
    if one.scheme == other.scheme:
        return []
    if one.marks_assonance and other.marks_assonance:
        return differences(one.scheme, other.scheme)
    return differences(one.scheme.without_assonance(), other.scheme.without_assonance())


def panel(case: Case, campaign: Campaign) -> list[Voice]:
    """The answers that count in the campaign, one a person, read by its rules."""
    sources = [voice for voice in case.answers if voice.campaign is None and campaign.count_source_labels]
    own = [voice for voice in case.answers if voice.campaign == campaign.pk]
    voices = {voice.annotator: voice for voice in sources + own}.values()
    if campaign.assonance:
        return [replace(voice, marks_assonance=True) for voice in voices]
    return [replace(voice, scheme=voice.scheme.without_assonance(), marks_assonance=False) for voice in voices]


def disputes(case: Case) -> Iterator[tuple[Voice, Voice]]:
    """The voices that should agree with each other as equals: a campaign's, and the source labels."""
    panels = [panel(case, campaign) for campaign in case.campaigns]
    for voices in [*panels, [voice for voice in case.answers if voice.campaign is None]]:
        yield from combinations(voices, 2)


def rivals(case: Case) -> Iterator[tuple[Voice, Voice]]:
    """Voices from different campaigns, and imported gold with each answer."""
    for one, other in combinations(case.voices, 2):
        if one.annotator is None or (one.campaign and other.campaign and one.campaign != other.campaign):
            yield one, other


def automatic_gold(case: Case) -> tuple[Scheme, Basis] | None:
    """For a unit without flags. A campaign that marks assonance goes first, since it says more."""
    found = []
    for campaign in case.campaigns:
        voices, required = panel(case, campaign), max(1, campaign.overlap)
        if len(voices) >= required and len({voice.scheme for voice in voices}) == 1:
            unaided = sum(not voice.assisted for voice in voices)
            basis = Basis.ASSISTED if unaided < required else Basis.AGREED if unaided > 1 else Basis.SINGLE
            found.append((voices[0].scheme, basis))
    return max(found, key=lambda gold: (bool(gold[0].assonance_groups), _STRENGTH.index(gold[1])), default=None)


def contradictions(poem: PoemCases, whole: Scheme) -> Iterator[tuple[Case, range, list[Pair]]]:
    """The stanzas whose own scheme differs from the whole poem's, with their places and the pairs in question."""
    for case, span in poem.spans():
        # Answers that disagree among themselves have a flag of their own.
        if case.counts and len({scheme.groups for scheme in case.favourites}) == 1 and len(whole) >= span.stop:
            ours, theirs = (
                Voice(s, None, None, bool(s.assonance_groups)) for s in (case.favourites[0], whole.select(span))
            )
            if pairs := clash(ours, theirs):
                yield case, span, pairs
