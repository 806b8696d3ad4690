"""The inputs by which a page filters poems by a corpus's own fields."""

import re
from collections.abc import Iterable
from typing import Any

from django import forms
from django.utils.translation import gettext as _

from annotator.metadata import filters
from annotator.web.fields import LineField
from corpora.models import Corpus, Field

_MOST_CHOICES = 300
_FIELD_CODE = re.compile(r"f\d+")


class FieldChoice(forms.ChoiceField):
    """A choice that offers own fields among others. A field that has been deleted counts as no choice."""

    def to_python(self, value: Any) -> str:
        text: str = super().to_python(value)
        return "" if _FIELD_CODE.fullmatch(text) and not self.valid_value(text) else text


def _ticks(choices: Iterable[tuple[Any, str]]) -> forms.Widget:
    return forms.CheckboxSelectMultiple({"class": "ticks"}, choices=list(choices))


class _Values(forms.Field):
    def to_python(self, value: Any) -> tuple[str, ...]:
        texts = tuple(text for text in value or () if text)
        for text in texts:
            forms.CharField().run_validators(text)
        return texts[:_MOST_CHOICES]


class FieldFilterForm(forms.Form):
    """Inputs for all of a corpus's fields. They are named by the field's id, so links outlast a new name."""

    def __init__(self, corpus: Corpus, data: Any = None) -> None:
        super().__init__(data)
        self.own_fields = filters.fields_of(corpus)
        for field in self.own_fields:
            self._add_inputs(field)
        if self.own_fields:
            ticks = _ticks((field.pk, field.name) for field in self.own_fields)
            self.fields["no_value"] = _Values(label=_("No value for"), required=False, widget=ticks)

    def _add_inputs(self, field: Field) -> None:
        """Add the inputs that suit the field's kind, and any other that a link uses, so that no filter works unseen."""
        name = f"f{field.pk}"
        self.fields[name] = exact = _Values(label=field.name, required=False, widget=forms.MultipleHiddenInput)
        offered = filters.choices(field, _MOST_CHOICES) if field.kind == Field.Kind.CHOICE else []
        asked = [text for text in self[name].data or () if text][:_MOST_CHOICES]
        if texts := dict.fromkeys([*offered, *asked]):
            exact.widget = _ticks((text, text) for text in texts)
        is_ordered = field.kind in filters.ORDERED_KINDS
        for end, label in (("from", _("%s from")), ("to", _("%s to"))):
            if is_ordered or self.data.get(f"{name}_{end}"):
                self.fields[f"{name}_{end}"] = forms.FloatField(label=label % field.name, required=False)
        if not (is_ordered or offered) or self.data.get(f"{name}_has"):
            self.fields[f"{name}_has"] = LineField(label=field.name, required=False, max_length=200)

    @property
    def names_deleted_field(self) -> bool:
        """Tell whether the data filters or groups by a field that the corpus does not have."""
        codes = [name.partition("_")[0] for name in self.data if self.data.get(name)]
        codes.append(self.data.get("by", ""))
        codes += [
            f"f{pk}" for pk in forms.SelectMultiple().value_from_datadict(self.data, self.files, "no_value") or ()
        ]
        present = {f"f{field.pk}" for field in self.own_fields}
        return any(_FIELD_CODE.fullmatch(code) and code not in present for code in codes)

    @property
    def has_years(self) -> bool:
        return any(field.kind == Field.Kind.YEAR for field in self.own_fields)

    def conditions(self) -> tuple[filters.Condition, ...]:
        """Return what the valid inputs ask for."""
        if not self.is_bound:
            return ()
        self.is_valid()
        found = (self._condition(field) for field in self.own_fields)
        return tuple(condition for condition in found if condition.parameters())

    def _condition(self, field: Field) -> filters.Condition:
        name, given = f"f{field.pk}", self.cleaned_data
        return filters.Condition(
            field.pk,
            one_of=given.get(name, ()),
            contains=given.get(f"{name}_has", ""),
            least=given.get(f"{name}_from"),
            most=given.get(f"{name}_to"),
            missing=str(field.pk) in given.get("no_value", ()),
        )

    def descriptions(self) -> list[str]:
        """Return each condition in words, such as "genre: ode"."""
        names = {field.pk: field.name for field in self.own_fields}
        return [f"{names[condition.field]}: {_describe(condition)}" for condition in self.conditions()]


def _describe(condition: filters.Condition) -> str:
    parts = list(condition.one_of)
    if condition.contains:
        parts.append(f"…{condition.contains}…")
    ends = condition.least, condition.most
    if ends != (None, None):
        parts.append("–".join("" if end is None else filters.number_text(end) for end in ends))
    if condition.missing:
        parts.append(_("no value"))
    return ", ".join(parts)
