"""All that people have said about a unit, read in a few queries for many poems."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from annotator import gold
from annotator.models import Annotation, Basis, Campaign, Gold, Revision
from annotator.models.review import Step, Verdict
from corpora import texts
from corpora.models import Poem, Unit
from corpora.verse import Label, Scheme, fold
from corpora.verse.comparing import Pair


@dataclass(frozen=True, slots=True)
class Voice:
    """A counting answer, or gold that does not follow from the answers, which has no annotator."""

    scheme: Scheme
    annotator: int | None
    campaign: int | None = None
    marks_assonance: bool = False
    assisted: bool = False


@dataclass
class Case:
    unit: Unit
    poem: Poem
    # Those of the unit's scope.
    campaigns: Sequence[Campaign] = ()
    sources_count: bool = True
    # Also those that were skipped or sent back, whose reports still matter.
    annotations: list[Annotation] = field(default_factory=list)
    answers: list[Voice] = field(default_factory=list)
    gold: Gold | None = None
    verdicts: dict[Pair, Label] = field(default_factory=dict)
    dismissed: set[str] = field(default_factory=set)
    # For a stanza whose whole poem has gold: that unit's id, and the stanza's part of the scheme.
    in_poem: tuple[int, Scheme] | None = None

    @property
    def outranked_by(self) -> Scheme | None:
        """What the exports give a stanza in place of its own gold, or where it has none."""
        if self.in_poem is None:
            return None
        part = self.in_poem[1]
        own = self.gold.scheme if self.gold else None
        same = own and (own == part if part.assonance_groups else own.groups == part.groups)
        return None if same else part

    @property
    def fixed(self) -> Scheme | None:
        """A curator's or imported gold, which the check never changes."""
        return self.gold.scheme if self.gold and self.gold.basis not in gold.AUTOMATIC else None

    @property
    def settled(self) -> bool:
        return self.gold is not None and self.gold.basis == Basis.CURATOR

    @property
    def counts(self) -> bool:
        """False for a unit that has only source labels which the corpus's campaigns leave aside."""
        return bool(self.fixed) or any(self.sources_count or voice.campaign for voice in self.answers)

    @property
    def voices(self) -> list[Voice]:
        if fixed := self.fixed:
            return [Voice(fixed, None, marks_assonance=bool(fixed.assonance_groups)), *self.answers]
        return self.answers

    @property
    def favourites(self) -> list[Scheme]:
        """The fixed gold, or else the answers whose rhymes have the most votes, those with assonances first."""
        if self.fixed:
            return [self.fixed]
        votes, exact = Counter(v.scheme.groups for v in self.answers), Counter(v.scheme for v in self.answers)
        most = max(votes.values(), default=0)
        leading = [scheme for scheme in exact if votes[scheme.groups] == most]
        return sorted(leading, key=lambda scheme: (not scheme.assonance_groups, -exact[scheme]))

    @property
    def standing(self) -> Scheme | None:
        """The scheme that the unit has for now."""
        return self.gold.scheme if self.gold else next(iter(self.favourites), None)

    def word(self, line: int) -> str:
        """The folded end word, or "" where the line has none that can be judged."""
        stored = self.unit.lines[line]
        return "" if stored.get("broken") else fold(stored["end_word"])


@dataclass
class PoemCases:
    text: texts.Text
    stanzas: list[Case]
    whole: Case | None

    @property
    def cases(self) -> list[Case]:
        return [*self.stanzas, self.whole] if self.whole else self.stanzas

    def spans(self) -> list[tuple[Case, range]]:
        """Each stanza with its place in the whole poem."""
        found, start = [], 0
        for case in self.stanzas:
            found.append((case, range(start, start := start + len(case.unit.lines))))
        return found


def load(poems: Iterable[Poem]) -> list[PoemCases]:
    """For a few hundred poems at most."""
    loaded = texts.load(poems)
    ids = [text.poem.pk for text in loaded]
    campaigns = list(Campaign.objects.filter(corpus__in={text.poem.corpus_id for text in loaded}).order_by("pk"))
    cases = {unit.pk: _case(unit, text.poem, campaigns) for text in loaded for unit in text.units}
    for found in Gold.objects.filter(unit__poem__in=ids):
        if (case := cases.get(found.unit_id)) and len(found.scheme) == len(case.unit.lines):
            case.gold = found
    _add_answers(cases, ids, {campaign.pk: campaign for campaign in campaigns})
    _add_decisions(cases, ids)
    return [_poem_cases(text, cases) for text in loaded]


def _poem_cases(text: texts.Text, cases: dict[int, Case]) -> PoemCases:
    poem = PoemCases(text, [cases[unit.pk] for unit in text.stanzas], cases[text.whole.pk] if text.whole else None)
    if poem.whole and poem.whole.gold:
        for case, span in poem.spans():
            case.in_poem = poem.whole.unit.pk, poem.whole.gold.scheme.select(span)
    return poem


def of_units(unit_ids: Iterable[int]) -> dict[int, Case]:
    """By id, for any number of units. Retired ones are left out."""
    wanted = list(unit_ids)
    found: dict[int, Case] = {}
    for start in range(0, len(wanted), 300):
        chunk = set(wanted[start : start + 300])
        poems = Poem.objects.filter(pk__in=Unit.with_hidden.filter(pk__in=chunk).values("poem"))
        found |= {case.unit.pk: case for poem in load(poems) for case in poem.cases if case.unit.pk in chunk}
    return found


def _case(unit: Unit, poem: Poem, campaigns: Sequence[Campaign]) -> Case:
    own = [campaign for campaign in campaigns if campaign.corpus_id == poem.corpus_id]
    fitting = [campaign for campaign in own if campaign.scope == unit.scope]
    return Case(unit, poem, fitting, not own or any(campaign.count_source_labels for campaign in fitting))


def _add_answers(cases: dict[int, Case], poem_ids: list[int], campaigns: dict[int, Campaign]) -> None:
    shown = Revision.objects.filter(annotation__unit__poem__in=poem_ids, shown_scheme__isnull=False)
    assisted = set(shown.values_list("annotation__unit", "annotation__annotator"))
    for annotation in Annotation.objects.filter(unit__poem__in=poem_ids).order_by("pk"):
        if annotation.unit_id in cases and annotation.state != Annotation.State.SET_ASIDE:
            cases[annotation.unit_id].annotations.append(annotation)
    for case in cases.values():
        for found in case.annotations:
            if found.state == Annotation.State.SUBMITTED and found.scheme and len(found.scheme) == len(case.unit.lines):
                campaign = campaigns.get(found.campaign_id or 0)
                marks = bool(found.scheme.assonance_groups or (campaign and campaign.assonance))
                helped = campaign is not None and (found.unit_id, found.annotator_id) in assisted
                case.answers.append(Voice(found.scheme, found.annotator_id, found.campaign_id, marks, helped))
        if not case.sources_count and any(voice.campaign for voice in case.answers):
            case.answers = [voice for voice in case.answers if voice.campaign]


def _add_decisions(cases: dict[int, Case], poem_ids: list[int]) -> None:
    """Line ids belong to the poem, so what was decided follows its lines through splits and joins."""
    verdicts: dict[int, list[Verdict]] = defaultdict(list)
    dismissed: dict[int, set[str]] = defaultdict(set)
    steps = Step.objects.filter(unit__poem__in=poem_ids, undone=False, basis=Basis.CURATOR)
    poem_of = {}
    for step, poem, keys in steps.values_list("pk", "unit__poem", "dismissed"):
        poem_of[step] = poem
        dismissed[poem].update(keys)
    for verdict in Verdict.objects.filter(step__in=steps).order_by("pk") if poem_of else ():
        verdicts[poem_of.get(verdict.step_id, 0)].append(verdict)
    for case in cases.values():
        case.dismissed = dismissed[case.poem.pk]
        if verdicts[case.poem.pk]:
            case.verdicts = _holding(case.unit, verdicts[case.poem.pk])


def _holding(unit: Unit, verdicts: Sequence[Verdict]) -> dict[Pair, Label]:
    place = {(line["id"], fold(line["end_word"])): index for index, line in enumerate(unit.lines)}
    found: dict[Pair, Label] = {}
    for verdict in verdicts:
        i = place.get((verdict.first_line, verdict.first_word))
        j = place.get((verdict.second_line, verdict.second_word))
        if i is not None and j is not None:
            found.pop(pair := (min(i, j), max(i, j)), None)
            found[pair] = Label(verdict.label)
    return found
