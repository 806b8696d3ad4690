"""Loads each unit's answers, gold and verdicts into one record, in a few queries for many poems."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime

from django.db.models import F
from more_itertools import chunked

from annotator import gold
from annotator.gold import standing
from annotator.gold.standing import StandingGold
from annotator.models import Annotation, Basis, Campaign, Gold, Revision
from annotator.models.accepting import FirstReading
from annotator.models.review import Decision, Step, Verdict
from annotator.models.sheets import AnswerSheet
from annotator.review.gold_parts import GoldPart, gold_parts, joined_scheme
from corpora import texts
from corpora.models import Poem, Unit
from corpora.verse import Label, Scheme, fold
from corpora.verse.comparing import Pair

# A time for each line, by poem, scope and line id, which outlives a split.
_LineTimes = dict[tuple[int, str, int], datetime]


@dataclass(frozen=True, slots=True)
class Vote:
    """A scheme that counts for a unit: an answer, or a curator's or imported gold, which has no annotator."""

    scheme: Scheme
    annotator: int | None
    campaign: int | None = None
    marks_assonance: bool = False
    assisted: bool = False

    @classmethod
    def anonymous(cls, scheme: Scheme) -> "Vote":
        return cls(scheme, None, marks_assonance=bool(scheme.assonance_groups))


@dataclass
class UnitRecord:
    """A unit with everything that people have said about it."""

    unit: Unit
    poem: Poem
    # The corpus's campaigns that have the unit's scope, without blind tenths.
    campaigns: Sequence[Campaign] = ()
    sources_count: bool = True
    # The corpus's blind tenths, by id. Their answers are a co-author's, and never vote.
    tenths: Mapping[int, Campaign] = field(default_factory=dict)
    # Only in poems that have a co-author's answers: whether a blind tenth has drawn the unit.
    is_in_tenth: bool = False
    # Also those that were skipped or sent back, whose reports still matter.
    annotations: list[Annotation] = field(default_factory=list)
    answers: list[Vote] = field(default_factory=list)
    # Never unread gold, which is nobody's word.
    gold: Gold | None = None
    verdicts: dict[Pair, Label] = field(default_factory=dict)
    dismissed: set[str] = field(default_factory=set)
    # The gold that exports give, once the gold of the stanzas and of the whole poem are weighed against each other.
    standing: StandingGold | None = None
    whole_unit_id: int | None = None
    # For a whole poem: the lines of each stanza whose scheme a curator has corrected since the poem got its gold.
    corrected_spans: list[range] = field(default_factory=list)
    # Co-authors' answers and comments that no curator has had before them at the desk. Few are also in `answers`.
    from_coauthors: list[Annotation] = field(default_factory=list)
    # Only in poems that have such answers: the gold to hold them against, read or not.
    gold_parts: list[GoldPart] = field(default_factory=list)

    @property
    def outranked_by(self) -> Scheme | None:
        """Return the stanza's part of its poem's gold, if exports give that in place of the stanza's own."""
        return self.standing.scheme if self.standing and self.standing.from_poem else None

    @property
    def gold_scheme(self) -> Scheme | None:
        """Return the unit's own gold. A whole poem's has curators' corrections of its stanzas in it."""
        if self.standing and self.standing.corrected_stanzas:
            return self.standing.scheme
        return self.gold.scheme if self.gold else None

    @property
    def fixed_gold(self) -> Scheme | None:
        """Return a curator's or imported gold, which the check never changes."""
        return self.gold_scheme if self.gold and self.gold.basis not in gold.AUTOMATIC else None

    @property
    def is_decided(self) -> bool:
        return self.gold is not None and self.gold.basis == Basis.CURATOR

    @property
    def counts(self) -> bool:
        """Return whether there is a scheme besides source labels that the corpus's campaigns leave aside."""
        return bool(self.fixed_gold) or any(self.sources_count or vote.campaign for vote in self.answers)

    @property
    def votes(self) -> list[Vote]:
        # Gold votes as it is stored, or a correction would set it against the file that it came from.
        return [Vote.anonymous(self.gold.scheme), *self.answers] if self.gold and self.fixed_gold else self.answers

    @property
    def best_schemes(self) -> list[Scheme]:
        """Return the fixed gold, or else the answers whose rhymes have most votes, those with assonances first."""
        if self.fixed_gold:
            return [self.fixed_gold]
        votes = Counter(answer.scheme.groups for answer in self.answers)
        exact = Counter(answer.scheme for answer in self.answers)
        most = max(votes.values(), default=0)
        leading = [scheme for scheme in exact if votes[scheme.groups] == most]
        return sorted(leading, key=lambda scheme: (not scheme.assonance_groups, -exact[scheme]))

    @property
    def current_scheme(self) -> Scheme | None:
        """Return the gold, or else the best supported answer."""
        return self.gold_scheme or next(iter(self.best_schemes), None)

    @property
    def joined_gold(self) -> Scheme | None:
        """Return the `gold_parts` as one scheme, if they cover all lines."""
        return joined_scheme(self.gold_parts, len(self.unit.lines))

    def is_coauthors(self, annotation: Annotation) -> bool:
        """Return whether the annotation came by a spreadsheet or in a blind tenth."""
        return bool(annotation.sheet_id) or annotation.campaign_id in self.tenths

    def end_word(self, line: int) -> str:
        """Return the line's end word to show, or an ellipsis if it has none."""
        return str(self.unit.lines[line]["end_word"] or "…")

    def folded_word(self, line: int) -> str:
        """Return the line's folded end word, or "" if it has none or is broken."""
        stored = self.unit.lines[line]
        return "" if stored.get("broken") else fold(stored["end_word"])


@dataclass
class PoemRecord:
    text: texts.Text
    stanzas: list[UnitRecord]
    whole: UnitRecord | None

    @property
    def records(self) -> list[UnitRecord]:
        return [*self.stanzas, self.whole] if self.whole else self.stanzas

    def spans(self) -> list[tuple[UnitRecord, range]]:
        """Return each stanza with the range of its lines in the whole poem."""
        return [(record, span) for record, (_unit, span) in zip(self.stanzas, self.text.spans(), strict=True)]


def load(poems: Iterable[Poem]) -> list[PoemRecord]:
    """Return the records of the poems, which may be a few hundred at most."""
    loaded = texts.load(poems)
    ids = [text.poem.pk for text in loaded]
    campaigns, tenths = _campaigns_and_tenths({text.poem.corpus_id for text in loaded})
    records = {unit.pk: _empty_record(unit, text.poem, campaigns, tenths) for text in loaded for unit in text.units}
    for found in Gold.objects.read().filter(unit__poem__in=ids):
        if (record := records.get(found.unit_id)) and len(found.scheme) == len(record.unit.lines):
            record.gold = found
    poem_records = [_poem_record(text, records) for text in loaded]
    _add_annotations(records, ids)
    _add_coauthors_answers(poem_records)
    _add_votes(poem_records, {campaign.pk: campaign for campaign in campaigns})
    _add_decisions(records, ids)
    return poem_records


def _poem_record(text: texts.Text, records: dict[int, UnitRecord]) -> PoemRecord:
    poem = PoemRecord(text, [records[unit.pk] for unit in text.stanzas], records[text.whole.pk] if text.whole else None)
    stored = {each.unit.pk: StandingGold(each.gold.scheme, each.gold.basis) for each in poem.records if each.gold}
    found = standing.of_text(text, stored)
    for record in poem.records:
        record.standing, record.whole_unit_id = found.get(record.unit.pk), text.whole.pk if text.whole else None
    if poem.whole and poem.whole.standing:
        corrected = poem.whole.standing.corrected_stanzas
        poem.whole.corrected_spans = [span for number, (_, span) in enumerate(poem.spans(), 1) if number in corrected]
    return poem


def of_units(unit_ids: Iterable[int]) -> dict[int, UnitRecord]:
    """Return the records of any number of units, by id. Retired units are left out."""
    found: dict[int, UnitRecord] = {}
    for chunk in map(set, chunked(unit_ids, 300)):
        poems = Poem.objects.filter(pk__in=Unit.with_hidden.filter(pk__in=chunk).values("poem"))
        found |= {record.unit.pk: record for poem in load(poems) for record in poem.records if record.unit.pk in chunk}
    return found


def _campaigns_and_tenths(corpus_ids: set[int]) -> tuple[list[Campaign], dict[int, Campaign]]:
    found = Campaign.objects.filter(corpus__in=corpus_ids).annotate(tenth=F("blind_tenth")).order_by("pk")
    return [each for each in found if not each.tenth], {each.pk: each for each in found if each.tenth}


def _empty_record(unit: Unit, poem: Poem, campaigns: Sequence[Campaign], tenths: Mapping[int, Campaign]) -> UnitRecord:
    own = [campaign for campaign in campaigns if campaign.corpus_id == poem.corpus_id]
    fitting = [campaign for campaign in own if campaign.scope == unit.scope]
    sources_count = not own or any(campaign.count_source_labels for campaign in fitting)
    return UnitRecord(unit, poem, fitting, sources_count, tenths)


def _add_annotations(records: dict[int, UnitRecord], poem_ids: list[int]) -> None:
    for annotation in Annotation.objects.filter(unit__poem__in=poem_ids).order_by("pk"):
        if annotation.unit_id in records and annotation.state != Annotation.State.SET_ASIDE:
            records[annotation.unit_id].annotations.append(annotation)


def _add_votes(poems: Sequence[PoemRecord], campaigns: dict[int, Campaign]) -> None:
    poem_ids = [poem.text.poem.pk for poem in poems]
    shown = Revision.objects.filter(annotation__unit__poem__in=poem_ids, shown_scheme__isnull=False)
    assisted = set(shown.values_list("annotation__unit", "annotation__annotator"))
    for poem, record in _each_record(poems):
        for found in record.annotations:
            scheme = scheme_of(found, record.unit)
            if scheme and (not record.is_coauthors(found) or _is_source_label(found, record, poem)):
                campaign = campaigns.get(found.campaign_id or 0)
                marks = bool(scheme.assonance_groups or (campaign and campaign.assonance))
                helped = campaign is not None and (found.unit_id, found.annotator_id) in assisted
                record.answers.append(Vote(scheme, found.annotator_id, found.campaign_id, marks, helped))
        if not record.sources_count and any(vote.campaign for vote in record.answers):
            record.answers = [vote for vote in record.answers if vote.campaign]


def _each_record(poems: Iterable[PoemRecord]) -> list[tuple[PoemRecord, UnitRecord]]:
    return [(poem, record) for poem in poems for record in poem.records]


def scheme_of(annotation: Annotation, unit: Unit) -> Scheme | None:
    """Return the annotation's scheme if it is submitted and fits the unit's lines."""
    scheme = annotation.scheme if annotation.state == Annotation.State.SUBMITTED else None
    return scheme if scheme and len(scheme) == len(unit.lines) else None


def _is_source_label(answer: Annotation, record: UnitRecord, poem: PoemRecord) -> bool:
    """Return whether a co-author's answer votes as a file's scheme does, which it can only where nothing is settled."""
    if answer.campaign_id or (answer.blind and record.is_in_tenth):
        return False
    has_poem_gold = poem.whole is not None and poem.whole.fixed_gold is not None
    has_stanza_gold = record is poem.whole and any(stanza.gold for stanza in poem.stanzas)
    has_unread_gold = any(part.basis == Basis.UNREAD for part in record.gold_parts)
    if record.fixed_gold or record.outranked_by or has_poem_gold or has_stanza_gold or has_unread_gold:
        return False
    # A campaign makes gold of votes that agree, so it takes only independent ones.
    return record.sources_count and (answer.blind or not record.campaigns)


def _add_coauthors_answers(poems: Sequence[PoemRecord]) -> None:
    poems = [poem for poem in poems if any(any(map(each.is_coauthors, each.annotations)) for each in poem.records)]
    if not poems:
        return
    poem_ids = [poem.text.poem.pk for poem in poems]
    golds = standing.of_texts([poem.text for poem in poems], unread=True)
    sheets = AnswerSheet.objects.filter(annotations__unit__poem__in=poem_ids).values_list("pk", "saved_at").distinct()
    saved_at = {pk: time for pk, time in sheets if time}
    answered_at, confirmed_at = _answered_in_tenths_at(poem_ids), _confirmed_at(poem_ids)
    drawn = set(FirstReading.objects.filter(unit__poem__in=poem_ids).values_list("unit", flat=True))
    for poem, record in _each_record(poems):
        record.gold_parts = gold_parts(poem.text, record.unit, golds)
        record.is_in_tenth = record.unit.pk in drawn
        last = _latest(confirmed_at, record.unit)
        for each in filter(record.is_coauthors, record.annotations):
            if each.sheet_id:
                time = saved_at.get(each.sheet_id)
            else:
                time = _latest(answered_at[each.annotator_id], record.unit) or each.saved_at
            if time and (last is None or last < time):
                record.from_coauthors.append(each)


def _latest(times: _LineTimes, unit: Unit) -> datetime | None:
    keys = ((unit.poem_id, unit.scope, line) for line in unit.line_ids)
    return max((times[key] for key in keys if key in times), default=None)


def _answered_in_tenths_at(poem_ids: list[int]) -> dict[int, _LineTimes]:
    """Return when each person last answered each line in a blind tenth. An edit of the text is no new answer."""
    given = Revision.objects.filter(
        annotation__unit__poem__in=poem_ids,
        annotation__campaign__blind_tenth__isnull=False,
        reason=Revision.Reason.ANSWER,
    )
    place = ("annotation__annotator", "annotation__unit__poem", "annotation__unit__scope")
    found: dict[int, _LineTimes] = defaultdict(dict)
    for person, poem, scope, lines, saved_at in given.order_by("pk").values_list(*place, "line_ids", "saved_at"):
        found[person] |= {(poem, scope, line): saved_at for line in lines}
    return found


def _confirmed_at(poem_ids: list[int]) -> _LineTimes:
    """Return when each line was last confirmed at the desk."""
    steps = Step.objects.filter(unit__poem__in=poem_ids, undone=False, decision__kind=Decision.Kind.CONFIRM)
    rows = steps.order_by("decision__made_at").values_list("unit__poem", "unit__scope", "line_ids", "decision__made_at")
    return {(poem, scope, line): made_at for poem, scope, lines, made_at in rows for line in lines}


def _add_decisions(records: dict[int, UnitRecord], poem_ids: list[int]) -> None:
    """Add verdicts and dismissed reports. They go by line id, so they follow their lines through splits and joins."""
    verdicts: dict[int, list[Verdict]] = defaultdict(list)
    dismissed: dict[int, set[str]] = defaultdict(set)
    steps = Step.objects.filter(unit__poem__in=poem_ids, undone=False, basis=Basis.CURATOR)
    poem_of = {}
    for step, poem, keys in steps.values_list("pk", "unit__poem", "dismissed"):
        poem_of[step] = poem
        dismissed[poem].update(keys)
    for verdict in Verdict.objects.filter(step__in=steps).order_by("pk") if poem_of else ():
        verdicts[poem_of.get(verdict.step_id, 0)].append(verdict)
    for record in records.values():
        record.dismissed = dismissed[record.poem.pk]
        if verdicts[record.poem.pk]:
            record.verdicts = _verdicts_in(record.unit, verdicts[record.poem.pk])


def _verdicts_in(unit: Unit, verdicts: Sequence[Verdict]) -> dict[Pair, Label]:
    """Return the verdicts whose two lines are in the unit and still have the same end words."""
    place = {(line["id"], fold(line["end_word"])): index for index, line in enumerate(unit.lines)}
    found: dict[Pair, Label] = {}
    for verdict in verdicts:
        i = place.get((verdict.first_line, verdict.first_word))
        j = place.get((verdict.second_line, verdict.second_word))
        if i is not None and j is not None:
            pair = min(i, j), max(i, j)
            found.pop(pair, None)  # so that the newest verdict comes last
            found[pair] = Label(verdict.label)
    return found
