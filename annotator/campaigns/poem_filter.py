"""Store and read the filter by own fields and by form that a campaign's poems must fit."""

from collections.abc import Iterable
from dataclasses import asdict
from typing import Any, NamedTuple

from django.db.models import Q
from django.utils.datastructures import MultiValueDict

from annotator.metadata import breakdown, filters
from annotator.metadata.filter_form import FieldFilterForm
from annotator.metadata.filters import Condition
from annotator.metadata.form_filter import NO_CONDITION, FormCondition, FormFilterForm
from annotator.models import Campaign
from corpora.models import Corpus


class PoemFilter(NamedTuple):
    """`suspended` has the conditions on deleted fields. They hold again if the deletion is undone."""

    conditions: list[Condition]
    suspended: list[Condition]


def to_json(conditions: Iterable[Condition], by_form: dict[str, Any] | None = None) -> dict[str, Any]:
    """Return the value for `Campaign.poem_filter`, which is empty if there is no condition."""
    ordered = sorted(conditions, key=lambda condition: condition.field)
    stored = [asdict(condition) | {"one_of": sorted(condition.one_of)} for condition in ordered]
    return {key: value for key, value in (("conditions", stored), ("by_form", by_form)) if value}


def choose_by_form(inputs: FormFilterForm) -> dict[str, Any] | None:
    """Return the condition on forms with the poems that meet it now. Raises InputError while forms are being named.

    The poems are kept, since the campaign's own gold changes forms, and would else move poems in and out.
    """
    if not (condition := inputs.condition()):
        return None
    condition.require_current(inputs.corpus)
    poems = inputs.corpus.poems.filter(condition.matching(inputs.corpus)).order_by("pk").values_list("pk", flat=True)
    names = {key: inputs.names[key] for key in condition.keys}
    return {"names": names, "regular": condition.regular, "poems": list(poems)}


def form_condition(stored: dict[str, Any]) -> FormCondition:
    by_form = stored.get("by_form")
    return FormCondition(tuple(sorted(by_form["names"])), by_form["regular"]) if by_form else NO_CONDITION


def form_inputs(corpus: Corpus, stored: dict[str, Any], data: Any = None) -> FormFilterForm:
    """Return the inputs for forms, filled in from `data` or else as stored. A stored form that is removed stays."""
    names = stored.get("by_form", {}).get("names")
    return FormFilterForm(corpus, data or MultiValueDict(form_condition(stored).parameters()), also=names)


def chosen_by_form(stored: dict[str, Any]) -> Q:
    return Q(pk__in=stored["by_form"]["poems"]) if "by_form" in stored else Q()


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
    wanted = filters.matching(conditions) & chosen_by_form(campaign.poem_filter)
    return wanted & (Q(pk__in=campaign.tasks.values("poem")) if suspended else Q())


def form(corpus: Corpus, conditions: Iterable[Condition]) -> FieldFilterForm:
    """Return the inputs, filled in with these conditions."""
    return FieldFilterForm(corpus, MultiValueDict(breakdown.parameters(conditions)))
