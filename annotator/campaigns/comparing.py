"""Choose the answers that a campaign's agreement figures use, and compare them."""

from collections import Counter
from collections.abc import Collection, Iterator
from dataclasses import dataclass

from django.db import models
from django.db.models import Q, QuerySet
from django.utils.translation import gettext_lazy as _

from annotator import agreement, annotations
from annotator.agreement import Agreement, Answer, Disagreement, Report
from annotator.models import Annotation, Campaign, User
from annotator.web.names import Names
from corpora.models import Unit
from corpora.verse import Scheme

DEFAULT_MINIMUM = 20
# The pairs grow with the square of the class. Beyond this, their intervals are left to each pair's page and the CSV.
_MAX_PEOPLE_WITH_INTERVALS = 40

_State = Annotation.State


class Selection(models.TextChoices):
    BLIND = "blind", _("Blind answers only")
    ALL = "all", _("All answers, also those given with a suggestion")
    CALIBRATION = "calibration", _("The calibration set only")


@dataclass(frozen=True, slots=True)
class ChosenAnswers:
    """The answers to compare, of which `prompted` and `from_source` count two sorts.

    `left_out` counts the others by their state, or as `no_scheme` or `not_blind`.
    """

    answers: list[Answer]
    left_out: Counter[str]
    prompted: int
    from_source: int

    @property
    def alone(self) -> int:
        """Count the answers that have no other to be compared with."""
        return sum(count == 1 for count in Counter(answer.unit for answer in self.answers).values())


@dataclass(frozen=True, slots=True)
class Comparison:
    sample: ChosenAnswers
    people: dict[int, User]
    report: Report

    @property
    def pair_intervals(self) -> bool:
        return len(self.people) <= _MAX_PEOPLE_WITH_INTERVALS


@dataclass(frozen=True, slots=True)
class Dispute:
    """A unit with two people's different schemes. `lines` indexes the lines that they group differently."""

    unit: Unit
    lines: list[int]
    sides: list[tuple[Annotation, Scheme]]


def choose_answers(campaign: Campaign, selection: Selection, *, people: Collection[int] | None = None) -> ChosenAnswers:
    """Return each person's own scheme for each unit: what they gave before any curator prompted a correction."""
    found = _annotations_in(campaign, selection)
    found = found if people is None else found.filter(annotator__in=people)
    given: dict[tuple[int, int], Answer] = {}
    left_out, prompted, from_source = Counter[str](), 0, 0
    # Resampling takes the poems in the order of their fingerprints, as the `agreement` command does.
    poem_key = ("unit__poem__fingerprint", "unit__poem")
    columns = ("annotator", *poem_key, "unit", "own_scheme", "state", "prompted", "blind", "campaign")
    # A person's answer in the campaign comes first, and outranks a file's label in their name.
    rows = sorted(found.values_list(*columns), key=lambda row: row[-1] is None)
    for who, text, poem, unit, scheme, state, was_prompted, blind, own in rows:
        if state != _State.SUBMITTED or scheme is None:
            left_out["no_scheme" if state == _State.SUBMITTED else state] += 1
        elif own and not blind and selection != Selection.ALL:
            left_out["not_blind"] += 1
        elif (who, unit) not in given:
            fitting = scheme.without_assonance() if scheme.assonance_groups and not campaign.assonance else scheme
            given[who, unit] = Answer(who, (text, poem), unit, fitting)
            prompted, from_source = prompted + was_prompted, from_source + (own is None)
    return ChosenAnswers(list(given.values()), left_out, prompted, from_source)


def compare(
    campaign: Campaign, selection: Selection, *, min_shared: int = DEFAULT_MINIMUM, all_intervals: bool = False
) -> Comparison:
    chosen = choose_answers(campaign, selection)
    users = User.objects.filter(pk__in={answer.annotator for answer in chosen.answers})
    people = {user.pk: user for user in sorted(users, key=lambda user: (str(user).casefold(), user.pk))}
    intervals = all_intervals or len(people) <= _MAX_PEOPLE_WITH_INTERVALS
    report = agreement.compare(chosen.answers, annotators=people, min_shared=min_shared, pair_intervals=intervals)
    return Comparison(chosen, people, report)


def compare_two(
    campaign: Campaign, selection: Selection, first: User, second: User, *, min_shared: int = DEFAULT_MINIMUM
) -> tuple[Agreement, list[Disagreement]]:
    pair = [first.pk, second.pk]
    answers = choose_answers(campaign, selection, people=pair).answers
    report = agreement.compare(answers, annotators=pair, min_shared=min_shared)
    differences = agreement.disagreements(answers, *pair)
    return report.pairs[0], sorted(differences, key=lambda each: (each.poem[1], each.unit))


def disputes(campaign: Campaign, differences: Collection[Disagreement], first: User, second: User) -> Iterator[Dispute]:
    """Yield the disagreements with their texts and the two annotations."""
    units = Unit.objects.select_related("poem", "gold").in_bulk([each.unit for each in differences])
    found = Annotation.objects.filter(Q(campaign=campaign) | Q(campaign=None), state=_State.SUBMITTED)
    found = found.filter(unit__in=list(units), annotator__in=[first, second]).select_related("annotator")
    answers = {(each.unit_id, each.annotator_id): each for each in sorted(found, key=lambda a: bool(a.campaign_id))}
    for each in differences:
        ours, theirs = answers.get((each.unit, first.pk)), answers.get((each.unit, second.pk))
        if ours and theirs:
            yield Dispute(units[each.unit], each.lines, [(ours, each.first), (theirs, each.second)])


def count_not_chosen(campaign: Campaign, chosen: ChosenAnswers) -> tuple[int, int]:
    """Return how many answers count in the campaign, and how many of them are to other poems than the chosen ones."""
    counted = annotations.counting().filter(campaign=campaign).count()
    used = len(chosen.answers) - chosen.from_source
    return counted, counted - used - chosen.left_out["not_blind"] - chosen.left_out["no_scheme"]


def annotators(campaign: Campaign) -> QuerySet[User]:
    """Return everyone whom the campaign's figures may name."""
    answered = _annotations_in(campaign, Selection.ALL).values("annotator")
    return User.objects.filter(Q(pk__in=campaign.memberships.values("user")) | Q(pk__in=answered))


def display_names(people: dict[int, User]) -> dict[int, str]:
    names = Names()
    return {pk: names(user) for pk, user in people.items()}


def _annotations_in(campaign: Campaign, selection: Selection) -> QuerySet[Annotation]:
    own, tasks = Q(campaign=campaign), campaign.tasks.all()
    if selection == Selection.BLIND:
        tasks = tasks.filter(blind=True)
        own &= Q(blind=True) | Q(unit__poem__in=tasks.values("poem"))
    if selection == Selection.CALIBRATION:
        tasks = tasks.filter(calibration=True)
        own &= Q(unit__poem__in=tasks.values("poem"))
    if campaign.count_source_labels:
        labels = Q(campaign=None, state=_State.SUBMITTED, unit__poem__in=tasks.values("poem"))
        # A co-author who was sent the gold has no scheme of their own.
        own |= labels & (Q(sheet=None) | Q(own_scheme__isnull=False))
    live = Q(unit__retired=False, unit__poem__visible=True, unit__scope=campaign.scope, unit__lines__1__isnull=False)
    return Annotation.objects.filter(own, live)
