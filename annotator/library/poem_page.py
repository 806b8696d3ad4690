"""Gather what a poem's page shows: its units with their gold, annotations and suggestions."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from django.core.paginator import Page, Paginator

from annotator.gold import standing
from annotator.models import Annotation
from corpora import texts
from corpora.models import Poem, Unit
from corpora.verse import Scheme
from scoring import suggestions
from scoring.models import Suggestion

_LINES_A_PAGE = 600


@dataclass(frozen=True)
class ShownUnit:
    unit: Unit
    gold: standing.StandingGold | None
    annotations: list[Annotation]
    suggestion: Suggestion | None

    @property
    def has_problem(self) -> bool:
        return bool(self.unit.problems) or any(line.get("broken") for line in self.unit.lines)

    @property
    def leading(self) -> tuple[str, Scheme | None]:
        """Return the kind and the scheme to set beside the lines: gold, an undisputed annotation or a suggestion."""
        if self.gold:
            return "gold", self.gold.scheme
        schemes = {answer.scheme for answer in self.annotations if answer.state == Annotation.State.SUBMITTED}
        if schemes:
            return ("annotation", schemes.pop()) if len(schemes) == 1 else ("disputed", None)
        return ("suggestion", self.suggestion.scheme) if self.suggestion else ("", None)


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


def shown_units(text: texts.Text, units: Sequence[Unit]) -> list[ShownUnit]:
    gold = standing.of_texts([text])
    suggested = suggestions.current(unit.pk for unit in units)
    answers = defaultdict(list)
    for answer in Annotation.objects.filter(unit__in=units).select_related("annotator", "campaign").order_by("pk"):
        answers[answer.unit_id].append(answer)
    return [ShownUnit(unit, gold.get(unit.pk), answers[unit.pk], suggested.get(unit.pk)) for unit in units]


def neighbours(poem: Poem) -> tuple[int | None, int | None]:
    """Return the ids of the poems before and after it in its corpus."""
    ids = Poem.objects.filter(corpus=poem.corpus_id).values_list("pk", flat=True)
    return ids.filter(pk__lt=poem.pk).order_by("-pk").first(), ids.filter(pk__gt=poem.pk).order_by("pk").first()
