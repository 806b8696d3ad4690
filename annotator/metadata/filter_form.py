"""The inputs by which a page filters poems by a corpus's own fields."""

from typing import Any

from django import forms
from django.utils.translation import gettext as _

from annotator.metadata import filters
from annotator.web.fields import LineField
from corpora.models import Corpus, Field

_MOST_CHOICES = 300


class _Select(forms.Select):
    """An ordinary list to choose from, which also takes several values from a link."""

    def value_from_datadict(self, data: Any, files: Any, name: str) -> Any:
        return forms.SelectMultiple().value_from_datadict(data, files, name)


class _Values(forms.Field):
    def to_python(self, value: Any) -> tuple[str, ...]:
        texts = tuple(text for text in value or () if text)
        for text in texts:
            forms.CharField().run_validators(text)
        return texts[:_MOST_CHOICES]


class FieldFilterForm(forms.Form):
    """Inputs for all of a corpus's fields. They are named by the field's id, so links outlast a new name."""

    def __init__(self, corpus: Corpus, data: Any = None, **options: Any) -> None:
        super().__init__(data, **options)
        self.own_fields = filters.fields_of(corpus)
        for field in self.own_fields:
            self._add_inputs(field)
        if self.own_fields:
            choices = [("", "–"), *((field.pk, field.name) for field in self.own_fields)]
            self.fields["no_value"] = _Values(label=_("No value for"), required=False, widget=_Select(choices=choices))

    def _add_inputs(self, field: Field) -> None:
        name = f"f{field.pk}"
        self.fields[name] = exact = _Values(label=field.name, required=False, widget=forms.MultipleHiddenInput)
        asked = [text for text in self[name].data or () if text]
        offered = list(filters.value_counts(field)) if field.kind == Field.Kind.CHOICE else []
        is_choice = 0 < len(offered) <= _MOST_CHOICES
        # A value that a link asks for is shown whatever the kind, so that no filter works unseen.
        if is_choice or asked:
            texts = dict.fromkeys([*(offered if is_choice else ()), *asked])
            exact.widget = _Select(choices=[("", _("Any")), *((text, text) for text in texts)])
        if field.kind in filters.ORDERED_KINDS:
            for end, label in (("from", _("%s from")), ("to", _("%s to"))):
                self.fields[f"{name}_{end}"] = forms.FloatField(label=label % field.name, required=False)
        elif not is_choice or self.data.get(self.add_prefix(f"{name}_has")):
            self.fields[f"{name}_has"] = LineField(label=field.name, required=False, max_length=200)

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
