"""The form for a sample's rules, and the record of them that a saved sample keeps."""

from dataclasses import asdict
from typing import Any

from django import forms
from django.http import QueryDict
from django.utils.http import urlencode
from django.utils.translation import gettext_lazy as _

from annotator.library.samples import Recipe
from annotator.metadata import breakdown
from annotator.metadata.filter_form import FieldChoice, FieldFilterForm
from annotator.metadata.form_filter import FormFilterForm
from annotator.web.fields import year_field
from corpora import sampling
from corpora.models import Corpus
from corpora.verse import InputError

_RULES = asdict(sampling.Rules())
_YEARS = ("first_year", "last_year", "slot_years")
_PERIODS = {"": _("Within each period"), "no": _("In place of periods")}


def _count_field(label: Any, least: int = 1, **options: Any) -> forms.IntegerField:
    return forms.IntegerField(label=label, min_value=least, max_value=1_000_000, **options)


def _stanzas_label(*, is_balanced: bool, periods: bool) -> Any:
    if not is_balanced:
        return _("Stanzas per period")
    return _("Stanzas per period and value") if periods else _("Stanzas per value")


class SampleForm(forms.Form):
    first_year = year_field(_("From year"), required=True)
    last_year = year_field(_("To year"), required=True)
    slot_years = _count_field(_("Years in a period"))
    stanzas = _count_field(_("Stanzas per period"))
    tolerance = forms.FloatField(label=_("Tolerance in %"), min_value=0, max_value=99)
    max_lines = _count_field(_("Longest stanza"))
    min_per_author = _count_field(_("Fewest poems per author"), 0)
    max_per_author = _count_field(_("Most poems per author"), required=False)
    seed = forms.IntegerField(label=_("Number of the draw"), min_value=0, max_value=2**32)
    by = FieldChoice(label=_("Balance by"), required=False)
    periods = forms.ChoiceField(label=_("How to balance"), required=False, choices=_PERIODS)

    def __init__(self, corpus: Corpus, data: QueryDict) -> None:
        """Take the paper's rules for whatever is not given."""
        super().__init__(_RULES | {"seed": 0} | data.dict())
        self.field_form = FieldFilterForm(corpus, data)
        self.form_filter = FormFilterForm(corpus, data)
        own = self.field_form.own_fields
        self._field = breakdown.by_code(own).get(data.get("by", ""))
        self._periods = not self._field or data.get("periods") != "no"
        self.fields["by"].choices = [("", _("Period only")), *breakdown.choices(own)]  # type: ignore[attr-defined]
        self.fields["stanzas"].label = _stanzas_label(is_balanced=bool(self._field), periods=self._periods)
        if not own:
            del self.fields["by"], self.fields["periods"]

    def clean(self) -> None:
        if not self.errors:
            try:
                self.rules = sampling.Rules(**{name: self.cleaned_data[name] for name in _RULES})
            except InputError as error:
                raise forms.ValidationError(str(error)) from error

    def recipe(self) -> Recipe | None:
        """Return what is asked for, or None if an input is wrong."""
        if not (self.is_valid() and self.field_form.is_valid() and self.form_filter.is_valid()):
            return None
        seed, conditions = self.cleaned_data["seed"], self.field_form.conditions()
        return Recipe(self.rules, seed, conditions, self._field, self._periods, self.form_filter.condition())

    def record(self, recipe: Recipe) -> dict[str, Any]:
        """Return a sample's `sample_rules`. Fields stand there in words, and in `field_query` by their ids."""
        record = asdict(recipe.rules) | {"seed": recipe.seed}
        query: dict[str, Any] = breakdown.parameters(recipe.conditions) | recipe.by_form.parameters()
        if recipe.conditions or recipe.by_form:
            record["filter"] = "; ".join([*self.form_filter.descriptions(), *self.field_form.descriptions()])
        if recipe.balance_by:
            record |= {"balance_by": recipe.balance_by.name, "within_periods": recipe.periods}
            query |= {name: self.cleaned_data[name] for name in ("by", "periods")}
        return record | {"field_query": urlencode(query, doseq=True)} if query else record


def query_of(record: dict[str, Any]) -> str:
    """Return the query string that draws by a saved sample's rules."""
    numbers = {name: "" if record[name] is None else record[name] for name in (*_RULES, "seed") if name in record}
    return "&".join(filter(None, [urlencode(numbers), record.get("field_query")]))


def in_words(record: dict[str, Any]) -> list[tuple[str, str]]:
    """Return a saved sample's rules, each with its name on screen."""
    field, periods = record.get("balance_by"), record.get("within_periods", True)
    labels = {name: SampleForm.base_fields[name].label for name in (*_RULES, "seed") if periods or name not in _YEARS}
    labels["stanzas"] = _stanzas_label(is_balanced=bool(field), periods=periods)
    labels |= {"balance_by": _("Balance by"), "filter": _("Filter")}
    return [(str(label), str(record[name])) for name, label in labels.items() if record.get(name) is not None]
