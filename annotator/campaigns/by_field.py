"""Give a campaign's progress and agreement for each value of one of the corpus's own fields."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from django.db.models import Count
from django.urls import reverse
from django.utils.translation import gettext as _

from annotator import agreement
from annotator.campaigns import figure_words, planning
from annotator.campaigns.comparing import ChosenAnswers, Selection
from annotator.campaigns.progress import Progress
from annotator.metadata import breakdown
from annotator.metadata.filters import Condition
from annotator.models import Campaign, Gold
from corpora.models import Field


class ProgressRow(NamedTuple):
    label: str
    poems: int
    answers: int
    needed: int
    units: int
    complete: int
    gold: int


class ProgressTable(NamedTuple):
    """`rows` has each value's figures, and the address of its poems."""

    field: Field
    rows: list[tuple[ProgressRow, str]]
    note: str


class AgreementTable(NamedTuple):
    """`rows` has each value with the whole class's agreement, and the address of its poems."""

    field: Field
    rows: list[tuple[str, agreement.Agreement, str]]
    note: str


def _poems_url(campaign: Campaign, condition: Condition) -> str:
    return reverse("poems", args=[campaign.corpus_id], query={"campaign": campaign.pk, **condition.parameters()})


def progress(campaign: Campaign, whole: Progress, field: Field) -> ProgressTable:
    settled = Gold.objects.read().filter(unit__in=planning.units(campaign))
    gold = dict(settled.values_list("unit__poem").annotate(Count("pk")).order_by())
    divided, rows = breakdown.split(field, whole.by_poem), []
    for label, condition, poems in divided.rows:
        answers = [number for poem in poems for number in whole.by_poem[poem]]
        units, complete = len(answers), answers.count(campaign.overlap)
        with_gold = sum(gold.get(poem, 0) for poem in poems)
        row = ProgressRow(label, len(poems), sum(answers), units * campaign.overlap, units, complete, with_gold)
        rows.append((row, _poems_url(campaign, condition)))
    return ProgressTable(field, rows, divided.note)


def agreement_of(campaign: Campaign, chosen: ChosenAnswers, field: Field) -> AgreementTable:
    answers = defaultdict(list)
    for answer in chosen.answers:
        _fingerprint, poem = answer.poem
        answers[poem].append(answer)
    divided, rows = breakdown.split(field, answers), []
    for label, condition, poems in divided.rows:
        report = agreement.compare((answer for poem in poems for answer in answers[poem]), pair_intervals=False)
        rows.append((label, report.pooled, _poems_url(campaign, condition)))
    return AgreementTable(field, rows, divided.note)


def progress_download(table: ProgressTable) -> Iterator[list[object]]:
    yield [
        *(table.field.name, _("Poems"), _("Answers"), _("Answers needed"), _("Stanzas")),
        *(_("Stanzas with all their answers"), _("Stanzas with gold"), _("Remark")),
    ]
    yield from ([*row, table.note] for row, _url in table.rows)


def agreement_download(table: AgreementTable, selection: Selection) -> Iterator[list[object]]:
    yield [
        *(table.field.name, _("Measure"), _("Value"), _("Interval (95%), from"), _("Interval (95%), to")),
        *(_("Poems"), _("Stanzas"), _("Line pairs"), _("Disputed"), _("Answers to compare"), _("Remark")),
    ]
    for label, found, _url in table.rows:
        sizes = (found.poems, found.stanzas, found.line_pairs, found.disputed)
        for code, (name, _meaning) in figure_words.MEASURES.items():
            figure = found[code]
            numbers = (number and round(number, 4) for number in (figure.value, figure.low, figure.high))
            remark = f"{figure_words.why_missing(figure)} {table.note}".strip()
            yield [label, name, *numbers, *sizes, selection.label, remark]
