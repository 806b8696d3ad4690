"""Works out what the review desk shows for a unit, and edits the curator's draft scheme."""

import math
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import cast

from annotator.gold import standing
from annotator.models import Annotation, Campaign, User
from annotator.models.review import Item
from annotator.review import decisions, reasons, records
from annotator.review.checks import CHECKS, Flag, coauthors_scheme
from annotator.review.reasons import Reason
from annotator.review.records import UnitRecord
from annotator.review.scheme_fitting import closest_scheme, consistent_verdicts
from corpora.models import Unit
from corpora.verse import Label, Scheme, notation
from corpora.verse.comparing import Couplets, Pair, differences, shared
from scoring import suggestions

_MOST_CHANGED_PAIRS = 12


@dataclass(frozen=True)
class Draft:
    """The curator's scheme, unsaved until it is confirmed. `base` is the scheme that the verdicts are applied to.

    A `blank` draft has no scheme to show or confirm yet: its unrhymed lines are nobody's judgement.
    """

    base: Scheme
    scheme: Scheme
    verdicts: dict[Pair, Label] = field(default_factory=dict)
    pair: Pair | None = None
    blank: bool = False


@dataclass(frozen=True)
class Question:
    """A pair that the desk asks about."""

    pair: Pair
    words: tuple[str, str]
    flag: Flag | None
    label: Label
    has_verdict: bool
    # The label in the scheme that the desk started from, if it differs.
    earlier_label: Label | None

    @property
    def numbers(self) -> tuple[int, int]:
        return self.pair[0] + 1, self.pair[1] + 1


@dataclass(frozen=True)
class Column:
    annotation: Annotation
    annotator: User
    campaign: Campaign | None
    counts: bool


@dataclass(frozen=True)
class Desk:
    record: UnitRecord
    # None where the present text has not been checked.
    item: Item | None
    suggestion: Scheme | None

    @property
    def stamp(self) -> str:
        return decisions.version_stamp(self.record)

    @property
    def is_open(self) -> bool:
        return bool(self.item and self.item.open)

    @property
    def flags(self) -> list[Flag]:
        return reasons.flags_of(self.item)

    @property
    def proposal(self) -> Scheme | None:
        if self.item and self.item.open and self.item.proposal:
            return cast(Scheme, self.item.proposal)
        return None if self.start else self.suggestion

    @cached_property
    def reasons(self) -> list[Reason]:
        return reasons.explain(self.record, self.item, reasons.people_in([self.item])) if self.item else []

    @cached_property
    def unread_gold(self) -> Scheme | None:
        """Return the suggestion that stands as gold because nobody has read the unit."""
        found = None if self.record.standing else standing.of_unit(self.record.unit, unread=True)
        return found.scheme if found else None

    def is_doubted(self, scheme: Scheme) -> bool:
        """Return whether the model doubts the sound of this scheme."""
        return any(side.scheme == scheme for each in self.reasons if each.check.about_sound for side in each.sides)

    @property
    def start(self) -> Scheme | None:
        """Return the scheme to start from: the gold, or else the best supported answer. The check breaks a tie."""
        if self.record.outranked_by:
            return self.record.outranked_by
        if self.item and self.item.scheme in self.record.best_schemes and not self.record.gold:
            return cast(Scheme, self.item.scheme)
        if scheme := self.record.current_scheme or self.unread_gold:
            return scheme
        # A whole poem's stanzas say nothing about the rhymes between them, so a co-author's scheme for it comes first.
        answers = (records.scheme_of(answer, self.record.unit) for answer in self.record.from_coauthors)
        return coauthors_scheme(self.record, self.flags) or next(filter(None, answers), self.record.joined_gold)

    def first_draft(self) -> Draft:
        record, size = self.record, len(self.record.unit.lines)
        base = self.start or Scheme(range(size))
        # Gold is shown as it is, so that Enter never changes it unseen.
        verdicts = {
            pair: label for pair, label in record.verdicts.items() if not record.standing or base.label(*pair) == label
        }
        verdicts = consistent_verdicts(verdicts, size)
        # A co-author's comment is on the scheme, and puts no pair in question.
        is_comment = bool(self.start and self.flags) and all(CHECKS[flag.code].about_coauthor for flag in self.flags)
        pair = next(iter(self._flagged()), (0, 1) if size > 1 and not is_comment else None)
        return Draft(base, closest_scheme(base, verdicts, hint=self.proposal), verdicts, pair, blank=not self.start)

    def add_verdict(self, draft: Draft, label: Label) -> Draft:
        """Give the draft's pair a verdict, and move on to a flagged pair that is still in question."""
        if draft.pair is None:
            return draft
        earlier = {pair: old for pair, old in draft.verdicts.items() if pair != draft.pair}
        verdicts = consistent_verdicts(earlier | {draft.pair: label}, len(draft.base))
        scheme = closest_scheme(draft.base, verdicts, hint=self.proposal or self.suggestion)
        waiting = (p for p in self._flagged() if p not in verdicts and scheme.label(*p) == draft.base.label(*p))
        # That one pair does not rhyme says nothing about the others.
        size = len(scheme)
        blank = draft.blank and scheme == Scheme(range(size)) and len(verdicts) < math.comb(size, 2)
        return Draft(draft.base, scheme, verdicts, next(waiting, draft.pair), blank)

    def retype(self, draft: Draft, scheme: Scheme) -> Draft:
        """Return the draft with a typed scheme, and without the verdicts that go against it."""
        if scheme == draft.scheme:
            return replace(draft, blank=False)
        verdicts = {pair: label for pair, label in draft.verdicts.items() if scheme.label(*pair) == label}
        return Draft(scheme, scheme, verdicts, draft.pair)

    def move_to_pair(self, draft: Draft, by: int) -> Draft:
        """Go to the next or the previous of the flagged pairs or, where there are none, of the neighbouring ones."""
        size = len(draft.base)
        pairs = list(self._flagged()) or [(i, j) for i in range(size) for j in range(i + 1, min(size, i + 4))]
        if not pairs:
            return draft
        index = pairs.index(draft.pair) + by if draft.pair in pairs else 0
        return replace(draft, pair=pairs[index % len(pairs)])

    def changed_pairs(self, draft: Draft) -> list[Pair]:
        """Return the first pairs whose label the draft has changed, distant couplets aside."""
        if self.start is None:
            return []
        couplets = Couplets(shared(self.start, draft.scheme))
        pairs = [pair for pair in differences(self.start, draft.scheme) if not couplets.distant(*pair)]
        return pairs[:_MOST_CHANGED_PAIRS]

    def questions(self, draft: Draft) -> list[Question]:
        """Return the pairs that are flagged, have a verdict, have changed or are highlighted."""
        flagged, start = self._flagged(), self.start or draft.scheme
        pairs = [*flagged, *draft.verdicts, *self.changed_pairs(draft), *([draft.pair] if draft.pair else [])]
        questions = []
        for pair in dict.fromkeys(pairs):
            words = self.record.end_word(pair[0]), self.record.end_word(pair[1])
            label, earlier = draft.scheme.label(*pair), start.label(*pair)
            changed_from = None if earlier is label else earlier
            questions.append(Question(pair, words, flagged.get(pair), label, pair in draft.verdicts, changed_from))
        return questions

    def columns(self) -> list[Column]:
        annotations = self.record.annotations
        people = User.objects.in_bulk([annotation.annotator_id for annotation in annotations])
        campaigns = {campaign.pk: campaign for campaign in self.record.campaigns} | dict(self.record.tenths)
        counting = {(vote.annotator, vote.campaign) for vote in self.record.answers}
        columns = []
        for annotation in annotations:
            votes = (annotation.annotator_id, annotation.campaign_id) in counting
            counts = votes or self.record.is_coauthors(annotation)
            campaign = campaigns.get(annotation.campaign_id or 0)
            columns.append(Column(annotation, people[annotation.annotator_id], campaign, counts))
        return columns

    def side_by_side(self, schemes: list[Scheme | None]) -> list[tuple[str, list[str], bool]]:
        """Return for each line its end word, its letter in each of the schemes, and whether those differ."""
        size = len(self.record.unit.lines)
        letters = [notation.letters(s)[0] if s and len(s) == size else [""] * size for s in schemes]
        rows = [[column[line] for column in letters] for line in range(size)]
        return [(self.record.end_word(line), row, len(set(row) - {""}) > 1) for line, row in enumerate(rows)]

    def _flagged(self) -> dict[Pair, Flag]:
        found: dict[Pair, Flag] = {}
        for flag in self.flags:
            if len(flag.lines) == 2:
                found.setdefault((flag.lines[0], flag.lines[1]), flag)
        return found


def open_unit(unit: Unit) -> Desk | None:
    """Return the desk for a unit, or None if the unit has been retired."""
    if (record := records.of_units([unit.pk]).get(unit.pk)) is None:
        return None
    item = Item.objects.filter(pk=unit.pk, text_revision=record.unit.revision).select_related("holder").first()
    suggestion = suggestions.current([unit.pk]).get(unit.pk)
    fitting = suggestion.scheme if suggestion and len(suggestion.scheme) == len(record.unit.lines) else None
    return Desk(record, item, fitting)
