"""Holds each answer against the other answers and against the gold, for disagreements.csv and a co-author's kappa."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from itertools import combinations
from typing import NamedTuple

from django.db.models import Exists, OuterRef, QuerySet

from annotator import annotations
from annotator.gold import reading, standing
from annotator.models import READ_BASES, Basis, GoldChange, Revision, Task
from annotator.models.review import Item, Step
from annotator.models.sheets import AnswerSheet
from annotator.releases.answers import letters, pseudonym
from annotator.review.gold_parts import GoldPart, gold_parts
from corpora.models import Corpus, Poem, Unit
from corpora.texts import Text
from corpora.verse import Scheme

COLUMNS = (
    *("poem", "stanza", "end_words", "annotator", "route", "campaign", "blind", "own_scheme", "scheme"),
    *("outcome", "gold", "basis", "decided_by"),
)


class Given(NamedTuple):
    """A submitted answer. `first` is its scheme as first saved, and `own` the last that no curator prompted.

    `at` is when it came in or, in a campaign, when the work on its poem began.
    """

    annotator: int
    route: str
    campaign: int | None
    blind: bool
    first: Scheme | None
    own: Scheme | None
    latest: Scheme
    marks_assonance: bool
    at: datetime


class PastGold(NamedTuple):
    """A line of a unit's gold history. Without a scheme, the gold was withdrawn."""

    at: datetime
    scheme: Scheme | None
    basis: str
    by: int | None


class Standing(NamedTuple):
    """The gold that stood on a unit's lines at some time, and the user who had set it last."""

    parts: tuple[GoldPart, ...]
    by: int | None

    @property
    def is_fixed(self) -> bool:
        """Whether it is a curator's or imported, and so more than a repetition of answers."""
        return any(part.basis in (Basis.CURATOR, Basis.IMPORTED) for part in self.parts)


@dataclass(frozen=True)
class Case:
    """A unit with its answers, each beside the gold that stood when it was given, and with the gold of today.

    Those earlier golds are read ones. `earlier_unread` has what stood on the other lines, which no kappa may count.
    """

    poem: Poem
    unit: Unit
    stanza: int | str
    answers: list[tuple[Given, Standing]]
    gold: list[GoldPart]
    is_open: bool
    decided_by: int | None
    earlier_unread: Sequence[Standing] = ()

    @property
    def has_sheet(self) -> bool:
        return any(each.route == "sheet" for each, _before in self.answers)

    @property
    def earlier_gold(self) -> list[Standing]:
        return list(dict.fromkeys(before for _answer, before in self.answers if before.is_fixed))

    @cached_property
    def is_disputed(self) -> bool:
        """Whether two answers differ, or one differs from gold. A correction that a curator prompted hides nothing."""
        schemes = {(each.own or each.latest, each.marks_assonance) for each, _before in self.answers}
        schemes |= {(each.latest, each.marks_assonance) for each, _before in self.answers}
        if any(_differ(*one, *other) for one, other in combinations(schemes, 2)):
            return True
        earlier = [*self.earlier_gold, *self.earlier_unread]
        parts = [*self.gold, *(part for before in earlier for part in before.parts)]
        return any(
            _differ(scheme.select(part.span), marks, part.scheme, bool(part.scheme.assonance_groups))
            for scheme, marks in schemes
            for part in parts
        )

    @property
    def outcome(self) -> str:
        if self.is_open:
            return "open"
        if not self.gold:
            return "no_gold"
        return "decided" if self.decided_by else "undecided"


def _differ(one: Scheme, one_marks: bool, other: Scheme, other_marks: bool) -> bool:
    """Compare two schemes as the review does: assonance counts only if both mark it."""
    return one != other if one_marks and other_marks else one.groups != other.groups


def cases(corpus: Corpus, *, unread: bool = False) -> Iterator[Case]:
    """Yield each unit that has a submitted answer, in the corpus's order. `unread` gold can count as that of today."""
    answered = annotations.counting().filter(unit__poem=OuterRef("pk"))
    sheet_times = _sheet_times(corpus)
    for ids in reading.id_batches(corpus.poems.filter(Exists(answered))):
        poems = Poem.objects.filter(pk__in=ids)
        texts = reading.load(ids)
        given, decisions = _answers(poems, sheet_times), _last_decisions(poems)
        history, unread_history = _gold_history(poems, READ_BASES), _gold_history(poems, [Basis.UNREAD])
        gold = standing.of_texts(texts, unread=unread)
        flagged = set(Item.objects.filter(unit__poem__in=ids, open=True).values_list("pk", flat=True))
        for text in texts:
            spans = {stanza.pk: span for stanza, span in text.spans()}
            for number, unit in enumerate(text.units, 1):
                fitting = [each for each in given[unit.pk] if len(each.latest) == len(unit.lines) > 1]
                if not fitting:
                    continue
                answers = [(each, _gold_at(each.at, text, unit, spans, history)) for each in fitting]
                beside = [_beside(_gold_at(each.at, text, unit, spans, unread_history), read) for each, read in answers]
                earlier_unread = list(dict.fromkeys(each for each in beside if each.parts))
                same_lines = text.units if unit is text.whole else [unit, *filter(None, [text.whole])]
                since = min(each.at for each in fitting)
                later = [found for each in same_lines if (found := decisions.get(each.pk)) and found[0] >= since]
                decided_by = max(later)[1] if later else None
                place = "all" if unit is text.whole else number
                today = gold_parts(text, unit, gold)
                yield Case(text.poem, unit, place, answers, today, unit.pk in flagged, decided_by, earlier_unread)


def _sheet_times(corpus: Corpus) -> dict[tuple[int, int], datetime]:
    """Return when each person's first answer to each unit came by a spreadsheet, leaving out undone ones."""
    saved = corpus.answer_sheets.filter(state=AnswerSheet.State.SAVED).order_by("-saved_at")
    sheets = saved.values_list("annotator", "answered", "saved_at")
    return {(person, unit): at for person, units, at in sheets if at for unit in units}


def _answers(poems: QuerySet[Poem], sheet_times: dict[tuple[int, int], datetime]) -> dict[int, list[Given]]:
    revisions = Revision.objects.filter(annotation__unit__poem__in=poems, scheme__isnull=False).order_by("pk")
    versions = defaultdict(list)
    for answer, scheme, at in revisions.values_list("annotation", "scheme", "saved_at"):
        versions[answer].append((scheme, at))
    tasks = Task.objects.filter(poem__in=poems).values_list("campaign", "poem", "begun_at")
    begun = {(campaign, poem): at for campaign, poem, at in tasks}
    submitted = annotations.counting().filter(unit__poem__in=poems, scheme__isnull=False).order_by("pk")
    place = ("pk", "unit", "unit__poem", "annotator", "campaign", "sheet")
    found = defaultdict(list)
    for row in submitted.values_list(*place, "campaign__assonance", "blind", "own_scheme", "scheme"):
        pk, unit, poem, who, campaign, sheet, assonance, blind, own, latest = row
        route = "campaign" if campaign else "sheet" if sheet else "file"
        # Erasing a person blurs the times of their revisions, but not those of a task or a sheet.
        start = sheet_times.get((who, unit)) if sheet else begun.get((campaign, poem))
        first, at = next((each for each in versions[pk] if not start or each[1] >= start), versions[pk][0])
        first, own = (scheme if scheme and len(scheme) == len(latest) else None for scheme in (first, own))
        marks = bool(assonance or latest.assonance_groups)
        found[unit].append(Given(who, route, campaign, blind, first, own, latest, marks, min(at, start or at)))
    return found


def _gold_history(poems: QuerySet[Poem], bases: Collection[str]) -> dict[int, list[PastGold]]:
    """Return each unit's history, oldest first. Gold of other than these bases counts as none."""
    changes = GoldChange.objects.filter(unit__poem__in=poems, unit__retired=False).order_by("pk")
    found = defaultdict(list)
    for unit, at, scheme, basis, by in changes.values_list("unit", "saved_at", "scheme", "basis", "by"):
        found[unit].append(PastGold(at, scheme if basis in bases else None, basis, by))
    return found


def _last_decisions(poems: QuerySet[Poem]) -> dict[int, tuple[datetime, int]]:
    """Return when and by whom each unit's gold was last decided."""
    steps = Step.objects.filter(unit__poem__in=poems, undone=False, scheme__isnull=False).order_by("pk")
    return {unit: (at, by) for unit, at, by in steps.values_list("unit", "decision__made_at", "decision__by")}


def _gold_at(
    time: datetime, text: Text, unit: Unit, spans: dict[int, range], history: dict[int, list[PastGold]]
) -> Standing:
    """Return the gold that stood on the unit's lines just before this time. `spans` has each stanza's lines."""

    def last(of: Unit | None) -> PastGold | None:
        past = next((each for each in reversed(history[of.pk]) if each.at < time), None) if of else None
        return past if of and past and past.scheme and len(past.scheme) == len(of.lines) else None

    whole, everything = last(text.whole), range(len(unit.lines))
    found: list[tuple[range, Scheme, PastGold]] = []
    if unit is not text.whole:
        own = last(unit)
        if whole and whole.scheme and not (own and _outranks(own, whole)):
            found = [(everything, whole.scheme.select(spans[unit.pk]), whole)]
        elif own and own.scheme:
            found = [(everything, own.scheme, own)]
    elif whole and whole.scheme:
        found = [(everything, whole.scheme, whole)]
    else:
        found = [(spans[each.pk], own.scheme, own) for each in text.stanzas if (own := last(each)) and own.scheme]
    parts = tuple(GoldPart(span, scheme, past.basis) for span, scheme, past in found)
    setters = [past for _span, _scheme, past in found if past.basis == Basis.CURATOR]
    return Standing(parts, max(setters, key=lambda past: past.at).by if setters else None)


def _beside(unread: Standing, read: Standing) -> Standing:
    """Return the parts of the unread gold that have lines without read gold."""
    covered = {line for part in read.parts for line in part.span}
    return Standing(tuple(part for part in unread.parts if not covered.issuperset(part.span)), None)


def _outranks(stanza: PastGold, whole: PastGold) -> bool:
    """Apply the rule of `gold.standing` to past gold."""
    return stanza.basis == Basis.CURATOR and (whole.basis != Basis.CURATOR or stanza.at > whole.at)


def rows(disputed: Iterable[Case], bases: Collection[str] = ()) -> Iterator[Sequence[object]]:
    """Yield the headings, then for each case a row for its earlier gold and one for each answer.

    Gold of other than these `bases` is not in the release, and so not in the table either.
    """
    yield COLUMNS
    for case in disputed:
        unit = case.unit
        words = " ".join(line["end_word"] or "_" for line in unit.lines)
        place = case.poem.key, case.stanza, words
        gold = [part for part in case.gold if not bases or part.basis in bases]
        settled = "; ".join(dict.fromkeys(part.basis for part in gold))
        result = case.outcome, _written(gold, unit), settled, case.decided_by and pseudonym(case.decided_by)
        for before in case.earlier_gold:
            scheme = _written(before.parts, unit)
            yield *place, before.by and pseudonym(before.by), "earlier_gold", None, None, scheme, scheme, *result
        for before in case.earlier_unread:
            scheme = _written(before.parts, unit) if Basis.UNREAD in bases else ""
            yield *place, None, "unread_gold", None, None, scheme, scheme, *result
        for each, _before in case.answers:
            who = pseudonym(each.annotator), each.route, each.campaign, int(each.blind)
            yield *place, *who, letters(each.own), letters(each.latest), *result


def _written(parts: Sequence[GoldPart], unit: Unit) -> str:
    """Return the letters of the parts between slashes, with a question mark for lines that have no gold."""
    written, end = [], 0
    for part in parts:
        written += ["?"] * (part.span.start > end) + [letters(part.scheme) or ""]
        end = part.span.stop
    return " / ".join(written + ["?"] * (0 < end < len(unit.lines)))
