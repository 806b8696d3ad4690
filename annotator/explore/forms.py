"""The queries of the Explore pages."""

from django import forms
from django.utils.translation import gettext_lazy as _

from annotator.explore.categories import Band, Kind, Source
from annotator.explore.index import Shelf
from annotator.explore.selection import Selection
from corpora.verse import SchemeError, notation

_MOST_EXCEPTIONS = 20


def _letters(typed: str) -> str:
    """As the index writes a scheme."""
    try:
        return typed and notation.write(notation.parse_search(typed).without_assonance())
    except SchemeError as error:
        raise forms.ValidationError(str(error)) from error


def _category_field(categories: type[Kind] | type[Band]) -> forms.TypedChoiceField:
    """Return a field that turns a name in lower case into the category, and nothing into None."""
    by_name = {name.lower(): categories[name] for name in categories.names}
    choices = {name: name for name in by_name}
    return forms.TypedChoiceField(choices=choices, coerce=by_name.get, empty_value=None, required=False)


class ExploreForm(forms.Form):
    """What all the pages share. Authors and languages are offered, not required: the index may have changed."""

    source = forms.ChoiceField(label=_("Source"), choices=Source, required=False)
    author = forms.CharField(label=_("Author"), widget=forms.Select, required=False)
    language = forms.CharField(label=_("Language"), widget=forms.Select, required=False)

    def offer(self, shelves: list[Shelf]) -> None:
        for name in ("author", "language"):
            values = {getattr(shelf, name) for shelf in shelves} | {self.data.get(name)}
            choices = [(value, value) for value in sorted(filter(None, values), key=str.casefold)]
            self.fields[name].widget.choices = [("", _("All")), *choices]

    def selection(self) -> Selection:
        return Selection(**{name: value for name, value in self.cleaned_data.items() if name in vars(Selection())})


class ChartForm(ExploreForm):
    by = forms.ChoiceField(label=_("Rows"), choices=[("", _("By period")), ("author", _("By author"))], required=False)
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
        return _letters(self.cleaned_data["scheme"])


class SchemesForm(_WithScheme, ChartForm):
    """A chart with a column for a scheme of the reader's choice."""


class DictionaryForm(ExploreForm):
    word = forms.CharField(label=_("Word"), max_length=1000, required=False)

    field_order = ["word"]


class _OfRow(ExploreForm):
    first_year = forms.IntegerField(required=False)
    last_year = forms.IntegerField(required=False)
    missing = forms.ChoiceField(choices={"year": "year", "author": "author"}, required=False)


class StanzasForm(_WithScheme, _OfRow):
    kind = _category_field(Kind)
    but = forms.Field(widget=forms.MultipleHiddenInput, required=False)

    def clean_but(self) -> list[str]:
        return [_letters(typed) for typed in (self.cleaned_data["but"] or [])[:_MOST_EXCEPTIONS]]


class PairsForm(DictionaryForm, _OfRow):
    band = _category_field(Band)
    partner = forms.CharField(max_length=1000, required=False)
