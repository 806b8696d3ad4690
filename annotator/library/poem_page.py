"""Gather what a poem's page shows: its units with their gold, annotations and suggestions."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from django.core.paginator import Page, Paginator

from annotator import verse_forms
from annotator.counts import poem_forms
from annotator.gold import standing
from annotator.models import Annotation
from annotator.sounds.shown import Marks
from corpora import texts
from corpora.models import POEM_ORDER, Poem, Unit
from corpora.verse import Scheme
from corpora.verse.forms import Naming, Rhymes, name_form
from scoring import suggestions
from scoring.models import Suggestion

_LINES_A_PAGE = 600


@dataclass(frozen=True)
class ShownUnit:
    unit: Unit
    gold: standing.StandingGold | None
    annotations: list[Annotation]
    suggestion: Suggestion | None
    # The places in the unit of the lines that depart from the poem's form.
    departing: set[int]
    marks: Marks | None = None

    @property
    def has_problem(self) -> bool:
        return bool(self.unit.problems) or any(line.get("broken") for line in self.unit.lines)

    @property
    def leading(self) -> tuple[str, Scheme | None]:
        """Return the kind and the scheme to set beside the lines: gold, an undisputed annotation or a suggestion."""
        if self.gold and not self.gold.is_unread:
            return "gold", self.gold.scheme
        schemes = {answer.scheme for answer in self.annotations if answer.state == Annotation.State.SUBMITTED}
        if schemes:
            return ("annotation", schemes.pop()) if len(schemes) == 1 else ("disputed", None)
        if self.gold:
            return "suggestion", self.gold.scheme
        return ("suggestion", self.suggestion.scheme) if self.suggestion else ("", None)


class DepartingLine(NamedTuple):
    """`number` counts through the whole poem, from 1."""

    number: int
    line_id: int
    unit_id: int
    end_word: str


class ShownForm(NamedTuple):
    name: str
    naming: Naming
    is_suggested: bool
    departing: list[DepartingLine]


def form_of(text: texts.Text) -> ShownForm | None:
    """Name the poem's form by its present gold or suggestion."""
    corpus, known = text.poem.corpus, next(poem_forms.known_rhymes([text]), None) or _suggested_by_stanza(text)
    if not known or not (naming := name_form(known.rhymes, verse_forms.catalogue(corpus))):
        return None
    lines = [(line["id"], unit.pk, line["end_word"]) for unit in text.stanzas for line in unit.lines]
    departing = [DepartingLine(index + 1, *lines[index]) for index in naming.departing]
    return ShownForm(verse_forms.names(corpus).get(naming.form, ""), naming, known.is_suggested, departing)


def _suggested_by_stanza(text: texts.Text) -> poem_forms.KnownRhymes | None:
    """Stand in for the whole poem's suggestion, which an upgraded site lacks until its forms are first counted."""
    found = suggestions.current(unit.pk for unit in text.stanzas)
    schemes = [each.scheme if (each := found.get(unit.pk)) and not each.warning else None for unit in text.stanzas]
    rhymes = Rhymes.of_stanzas(schemes, text.plain().end_words)
    return poem_forms.KnownRhymes(text, rhymes, is_suggested=True) if rhymes else None


def page_of(text: texts.Text, number: str | None, *, unit_id: str | None = None) -> Page[list[Unit]]:
    """Return one page of the poem's units; only a very long poem has several. `unit_id` asks for that unit's page."""
    parts, lines = [list[Unit]()], 0
    for unit in text.units:
        if lines and lines + len(unit.lines) > _LINES_A_PAGE:
            parts, lines = [*parts, []], 0
        parts[-1].append(unit)
        lines += len(unit.lines)
    holding = (n for n, part in enumerate(parts, 1) if any(str(unit.pk) == unit_id for unit in part))
    return Paginator(parts, 1).get_page(number or next(holding, 1))


def shown_units(text: texts.Text, units: Sequence[Unit], form: ShownForm | None = None) -> list[ShownUnit]:
    gold = standing.of_texts([text], unread=True)
    suggested = suggestions.current(unit.pk for unit in units)
    answers = defaultdict(list)
    for answer in Annotation.objects.filter(unit__in=units).select_related("annotator", "campaign").order_by("pk"):
        answers[answer.unit_id].append(answer)
    departing = {line.line_id for line in form.departing} if form else set()
    return [
        ShownUnit(
            unit,
            gold.get(unit.pk),
            answers[unit.pk],
            suggested.get(unit.pk),
            {index for index, line_id in enumerate(unit.line_ids) if line_id in departing},
        )
        for unit in units
    ]


class Neighbours(NamedTuple):
    """The poems before and after one in its corpus, and those in its file, which it can be joined with."""

    before: Poem | None
    after: Poem | None
    joinable_before: Poem | None
    joinable_after: Poem | None


def neighbours(poem: Poem) -> Neighbours:
    in_corpus = Poem.objects.filter(corpus=poem.corpus_id).alias(position=POEM_ORDER)
    found = []
    for poems in (in_corpus, in_corpus.filter(source=poem.source_id)):
        ids, here = poems.values_list("pk", flat=True), poem.place or poem.pk
        found.append(ids.filter(position__lt=here).order_by("-position").first())
        found.append(ids.filter(position__gt=here).order_by("position").first())
    by_id = Poem.objects.in_bulk([pk for pk in found if pk])
    return Neighbours(*(by_id.get(pk) for pk in found))
