"""Forms that read the query strings of the Explore pages."""

from typing import Any

from django import forms
from django.forms.utils import flatatt
from django.utils.html import escape
from django.utils.safestring import SafeString, mark_safe
from django.utils.translation import gettext_lazy as _

from annotator.counts.arrays import Poems
from annotator.counts.categories import Band, Source, StanzaKind
from annotator.explore.selection import PARAMETERS, Selection
from annotator.metadata import breakdown
from annotator.metadata.filter_form import FieldChoice, FieldFilterForm
from corpora.models import Corpus
from corpora.verse import SchemeError, notation

_MOST_EXCEPTIONS = 20


def _counted_letters(typed: str) -> str:
    """Return a typed scheme as the counts write it."""
    try:
        return typed and notation.write(notation.parse_search(typed).without_assonance())
    except SchemeError as error:
        raise forms.ValidationError(str(error)) from error


def _category_field(categories: type[StanzaKind] | type[Band]) -> forms.TypedChoiceField:
    """Return a field that turns a name in lower case into the category, and nothing into None."""
    by_name = {name.lower(): categories[name] for name in categories.names}
    choices = {name: name for name in by_name}
    return forms.TypedChoiceField(choices=choices, coerce=by_name.get, empty_value=None, required=False)


class LongSelect(forms.Select):
    """A menu that may have thousands of entries. Django's own renders a template for each."""

    def render(self, name: str, value: Any, attrs: Any = None, renderer: Any = None) -> SafeString:
        options = "".join(
            f'<option value="{escape(key)}"{" selected" * (key == value)}>{escape(label)}</option>'
            for key, label in self.choices
        )
        return mark_safe(f"<select{flatatt({'name': name, **self.build_attrs(self.attrs, attrs)})}>{options}</select>")


class ExploreForm(forms.Form):
    """The fields that all pages share. Authors and languages are offered, not required: the poems may have changed."""

    source = forms.ChoiceField(label=_("Source"), choices=Source, required=False)
    author = forms.CharField(label=_("Author"), widget=LongSelect, required=False)
    language = forms.CharField(label=_("Language"), widget=forms.Select, required=False)

    def __init__(self, corpus: Corpus, data: Any) -> None:
        super().__init__(data)
        self.field_form = FieldFilterForm(corpus, data)
        if isinstance(by := self.fields.get("by"), forms.ChoiceField):
            own = [(code, _("By “%s”") % name) for code, name in breakdown.choices(self.field_form.own_fields)]
            by.choices = [("", _("By period")), ("author", _("By author")), *own]

    def drop_source(self, source: Source) -> None:
        self.fields["source"].widget.choices = [choice for choice in Source.choices if choice[0] != source]

    def offer(self, poems: Poems | None) -> None:
        for name in ("author", "language"):
            values = {*(getattr(poems, f"{name}s").values if poems else ()), self.data.get(name)}
            choices = [(value, value) for value in sorted(filter(None, values), key=str.casefold)]
            self.fields[name].widget.choices = [("", _("All")), *choices]

    def selection(self) -> Selection:
        return Selection(
            **{name: value for name, value in self.cleaned_data.items() if name in (*PARAMETERS, "form_name")},
            field=breakdown.by_code(self.field_form.own_fields).get(self.cleaned_data.get("by", "")),
            conditions=self.field_form.conditions(),
            condition_words=tuple(self.field_form.descriptions()),
        )


class ChartForm(ExploreForm):
    by = FieldChoice(label=_("Rows"), required=False)
    years = forms.TypedChoiceField(
        label=_("Years in a period"),
        choices=[(10, 10), ("", 20), (50, 50), (100, 100)],
        coerce=int,
        empty_value=None,
        required=False,
    )


class _WithScheme(ExploreForm):
    scheme = forms.CharField(label=_("Follow a scheme"), max_length=100_000, required=False)

    def clean_scheme(self) -> str:
        return _counted_letters(self.cleaned_data["scheme"])


class SchemesForm(_WithScheme, ChartForm):
    """A chart with a column for a scheme of the reader's choice."""


class DictionaryForm(ExploreForm):
    word = forms.CharField(label=_("Word"), max_length=1000, required=False)

    field_order = ["word"]


class _RowFilterForm(ExploreForm):
    first_year = forms.IntegerField(required=False)
    last_year = forms.IntegerField(required=False)
    missing = forms.ChoiceField(choices={"year": "year", "author": "author", "value": "value"}, required=False)
    by = FieldChoice(required=False)
    value = forms.CharField(required=False, strip=False)


class StanzasForm(_WithScheme, _RowFilterForm):
    kind = _category_field(StanzaKind)
    but = forms.Field(widget=forms.MultipleHiddenInput, required=False)

    def clean_but(self) -> list[str]:
        return [_counted_letters(typed) for typed in (self.cleaned_data["but"] or [])[:_MOST_EXCEPTIONS]]


class PairsForm(DictionaryForm, _RowFilterForm):
    band = _category_field(Band)
    partner = forms.CharField(max_length=1000, required=False)
