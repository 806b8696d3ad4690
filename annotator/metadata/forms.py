"""Forms that define fields and give them values."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from django import forms
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from annotator.metadata import authors, details, filters, kinds
from annotator.web.fields import DateField, LanguageField, LineField
from corpora.formats.own_fields import POEM_KEYS
from corpora.models import Corpus, Field, YearOf
from corpora.verse import fields

LONGEST_NAME = 100
_LONGEST_VALUE = 10_000
_MOST_OFFERED = 300


def name_problem(name: str, taken: Iterable[str]) -> str:
    """Return why a field cannot have this name, or an empty text."""
    if name.casefold() in {*POEM_KEYS, *fields.RESERVED, *details.COLUMNS} - {"fields"}:
        return gettext("Abbacus uses the name “%s” itself. Choose another.") % name
    if name.casefold() in {other.casefold() for other in taken}:
        return gettext("There is a field named “%s” already.") % name
    return ""


def _kind_problem(typed: str, kind: str) -> str:
    """Return why a typed value does not fit the kind, or an empty text."""
    if all(kinds.fits(item, kind) for item in fields.items(typed.split(";"))):
        return ""
    if kind == Field.Kind.NUMBER:
        return gettext("Write a number, such as 12 or 3.5.")
    return gettext("Write a year, or the like of c. 1650, 1640–1645 or 17th century.")


class FieldForm(forms.Form):
    name = LineField(label=_("Name"), max_length=LONGEST_NAME)
    kind = forms.ChoiceField(
        label=_("Kind"),
        choices=Field.Kind,
        initial=Field.Kind.CHOICE,
        help_text=_("A choice is one of a few values, such as a genre. A year may be c. 1650 or 17th century."),
    )
    on_author = forms.TypedChoiceField(
        label=_("It describes"),
        choices=[(False, _("The poem")), (True, _("The author, and holds for all of their poems"))],
        coerce=lambda text: text == "True",
        initial=False,
        widget=forms.RadioSelect,
    )

    def __init__(self, data: Any, corpus: Corpus, field: Field | None = None) -> None:
        super().__init__(data, initial=vars(field) if field else None)
        self.corpus, self.own_name = corpus, field.name if field else None

    def clean_name(self) -> str:
        name: str = self.cleaned_data["name"]
        others = [field.name for field in filters.fields_of(self.corpus) if field.name != self.own_name]
        if name != self.own_name and (problem := name_problem(name, others)):
            raise forms.ValidationError(problem)
        return name


class ReplaceForm(forms.Form):
    """Asks what to put in place of the values that are ticked on a field's page."""

    new = LineField(
        label=_("Replace the ticked values with"),
        required=False,
        max_length=_LONGEST_VALUE,
        help_text=_("Leave it empty to erase them."),
    )

    def __init__(self, data: Any, field: Field) -> None:
        super().__init__(data)
        self.kind = field.kind
        self.ticked: list[str] = data.getlist("old") if data else []

    def clean_new(self) -> str:
        if problem := _kind_problem(self.cleaned_data["new"], self.kind):
            raise forms.ValidationError(problem)
        if not self.ticked:
            raise forms.ValidationError(gettext("Tick the values that you want to replace."))
        return str(self.cleaned_data["new"])


class ValuesForm(forms.Form):
    """An input for each field. With `present`, the values by their keys, only inputs that the curator changed count."""

    def __init__(self, data: Any, own_fields: Sequence[Field], present: details.Details | None = None) -> None:
        super().__init__(data)
        self.own_fields = {f"f{field.pk}": field for field in own_fields}
        # The key of each input's detail.
        self.keys = {name: name for name in self.fields}
        # The values that the template offers for each input, by the id of its list.
        self.offered: dict[str, list[str]] = {}
        for name, field in self.own_fields.items():
            self.keys[name] = details.field_key(field.name)
            self.fields[name] = box = LineField(label=field.name, required=False, max_length=_LONGEST_VALUE)
            if field.kind == Field.Kind.CHOICE:
                self.offered[f"{name}-values"] = list(filters.value_counts(field))[:_MOST_OFFERED]
                box.widget.attrs["list"] = f"{name}-values"
        if present is not None:
            for name, key in self.keys.items():
                text = present[key] or "" if key == details.YEAR_OF else details.text(key, present.get(key))
                self.fields[name].initial, self.fields[name].show_hidden_initial = " ".join(text.split()), True

    def explain_author_fields(self) -> None:
        for name, field in self.own_fields.items():
            if field.on_author:
                self.fields[name].help_text = gettext("Holds for all poems of the author.")

    def clean(self) -> None:
        for name in self.own_fields.keys() & self._edited():
            if problem := _kind_problem(self.cleaned_data.get(name, ""), self.own_fields[name].kind):
                self.add_error(name, problem)

    def _shown(self, name: str) -> str:
        """Return what the input held when the curator's page was loaded."""
        return str(self.data.get(self[name].html_initial_name, self[name].initial or ""))

    def _edited(self) -> list[str]:
        return [name for name in self.keys if name in self.data and self.data[name].strip() != self._shown(name)]

    def is_stale(self) -> bool:
        """Tell whether a value that the curator changed is no longer the one that their page showed."""
        return any(self._shown(name) != self[name].initial for name in self._edited())

    def values(self) -> details.Details:
        """Return what was typed, by the key of its detail."""
        return {self.keys[name]: self.cleaned_data[name] or None for name in self._edited()}


class PoemForm(ValuesForm):
    """Inputs for the details that every poem has, and for the corpus's fields."""

    title = LineField(label=_("Title"), required=False, max_length=5000)
    author = LineField(label=_("Author"), required=False, max_length=5000)
    year = DateField(help_text=_("A year, or the like of c. 1650, 1640–1645 or 17th century."))
    year_of = forms.ChoiceField(label=_("The year is that of"), required=False, choices=[("", "–"), *YearOf.choices])
    language = LanguageField(
        label=_("Language"),
        required=False,
        max_length=35,
        help_text=_("A code such as de, en or fr. After a change, the model suggests anew."),
    )

    def clean_year(self) -> list[Any] | None:
        return details.year_value(self.cleaned_data["year"])

    def clean(self) -> None:
        super().clean()
        # An odd value that a file brought must not keep the curator from changing another.
        for name in (self.errors.keys() & self.keys) - set(self._edited()):
            del self.errors[name]


class ManyPoemsForm(PoemForm):
    """An empty input leaves the poems' values as they are. Erasing takes a tick of its own."""

    def __init__(self, data: Any, own_fields: Sequence[Field]) -> None:
        super().__init__(data, own_fields)
        self.explain_author_fields()
        self.order_fields(list(self.own_fields))
        self.fields["erase"] = forms.MultipleChoiceField(
            label=gettext("Erase in these poems"),
            required=False,
            choices=[(name, box.label) for name, box in self.fields.items()],
            widget=forms.CheckboxSelectMultiple,
        )

    def clean(self) -> None:
        super().clean()
        for name in self.cleaned_data.get("erase", ()):
            if self.cleaned_data.get(name):
                self.add_error(name, gettext("This is also ticked for erasing. Choose one of the two."))
        if not self.errors and not self.values():
            raise forms.ValidationError(gettext("Fill in what you want to change."))

    def values(self) -> details.Details:
        typed = {key: value for key, value in super().values().items() if value}
        return typed | {self.keys[name]: None for name in self.cleaned_data["erase"]}


class MergeForm(forms.Form):
    """Asks for one name, and for one value of each field on authors in which the spellings disagree."""

    def __init__(self, data: Any, corpus: Corpus, spellings: Sequence[str]) -> None:
        super().__init__(data)
        self.disputed: dict[str, tuple[Field, dict[str, Any]]] = {}
        for field in authors.author_fields(corpus):
            self._ask_about(field, authors.values_of(field, spellings))
        self.fields["name"] = LineField(
            label=gettext("Name from now on"),
            max_length=5000,
            initial=max(spellings, key=len),
            widget=forms.TextInput({"list": "spellings"}),
        )
        self.offered = {"spellings": spellings}

    def _ask_about(self, field: Field, found: Mapping[str, list[authors.Value]]) -> None:
        stored = {value.text: value.stored for values in found.values() for value in values}
        if len(stored) < 2:
            return
        choices = []
        for text in stored:
            holders = [author for author, values in found.items() if any(value.text == text for value in values)]
            choices.append((text, f"{text} ({'; '.join(holders)})"))
        self.disputed[f"f{field.pk}"] = field, stored
        label = gettext("Which value of “%s” is right?") % field.name
        self.fields[f"f{field.pk}"] = forms.ChoiceField(label=label, choices=choices, widget=forms.RadioSelect)

    def values(self) -> dict[str, Any]:
        given = self.cleaned_data
        return {details.field_key(field.name): stored[given[name]] for name, (field, stored) in self.disputed.items()}
