"""Store and read the filter by own fields that a campaign's poems must fit."""

from collections.abc import Iterable
from dataclasses import asdict
from typing import Any, NamedTuple

from django.db.models import Q
from django.utils.datastructures import MultiValueDict

from annotator.metadata import breakdown, filters
from annotator.metadata.filter_form import FieldFilterForm
from annotator.metadata.filters import Condition
from annotator.models import Campaign
from corpora.models import Corpus


class PoemFilter(NamedTuple):
    """`suspended` has the conditions on deleted fields. They hold again if the deletion is undone."""

    conditions: list[Condition]
    suspended: list[Condition]


def to_json(conditions: Iterable[Condition]) -> dict[str, Any]:
    """Return the value for `Campaign.poem_filter`, which is empty if there is no condition."""
    ordered = sorted(conditions, key=lambda condition: condition.field)
    stored = [asdict(condition) | {"one_of": sorted(condition.one_of)} for condition in ordered]
    return {"conditions": stored} if stored else {}


def read(corpus: Corpus, stored: dict[str, Any]) -> PoemFilter:
    found = PoemFilter([], [])
    present = {field.pk for field in filters.fields_of(corpus)} if stored else set()
    for each in stored.get("conditions", []):
        condition = Condition(**each | {"one_of": tuple(each["one_of"])})
        (found.conditions if condition.field in present else found.suspended).append(condition)
    return found


def fitting(campaign: Campaign) -> Q:
    """Select the poems that fit. Once a field is deleted, nobody can tell that of any but the campaign's own."""
    conditions, suspended = read(campaign.corpus, campaign.poem_filter)
    return filters.matching(conditions) & (Q(pk__in=campaign.tasks.values("poem")) if suspended else Q())


def form(corpus: Corpus, conditions: Iterable[Condition]) -> FieldFilterForm:
    """Return the inputs, filled in with these conditions."""
    return FieldFilterForm(corpus, MultiValueDict(breakdown.parameters(conditions)))
