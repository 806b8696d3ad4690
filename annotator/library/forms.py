"""Forms for corpora and their poems."""

from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from annotator.library import poem_search
from annotator.metadata import breakdown
from annotator.metadata.filter_form import FieldChoice, FieldFilterForm
from annotator.metadata.form_filter import FormFilterForm
from annotator.web.fields import LineField, year_field
from corpora.models import Corpus, Field
from corpora.verse import InputError, Scheme, notation


class CorpusForm(forms.Form):
    name = LineField(label=_("Name"), max_length=200, widget=forms.TextInput({"autofocus": True}))
    description = forms.CharField(
        label=_("Description"), required=False, max_length=10_000, widget=forms.Textarea({"rows": 3})
    )

    def __init__(self, data: Any = None, *, corpus: Corpus | None = None, **options: Any) -> None:
        super().__init__(data, **{"initial": vars(corpus) if corpus else None, **options})
        self.corpus = corpus

    def clean_name(self) -> str:
        name: str = self.cleaned_data["name"]
        if Corpus.objects.filter(name=name).exclude(pk=self.corpus.pk if self.corpus else 0).exists():
            raise forms.ValidationError(_("There is a corpus of this name already."))
        return name


class SplitForm(forms.Form):
    title = LineField(label=_("Title of the new poem"), required=False, max_length=5000)


class SearchForm(forms.Form):
    word = LineField(label=_("Word"), required=False, max_length=200, widget=forms.SearchInput)
    at_end = forms.BooleanField(label=_("End words only"), required=False)
    author = LineField(label=_("Author"), required=False, max_length=200)
    first_year = year_field(_("From year"))
    last_year = year_field(_("To year"))
    scheme = forms.CharField(
        label=_("Scheme"), required=False, max_length=1000, widget=forms.TextInput({"autocapitalize": "none"})
    )
    state = forms.ChoiceField(label=_("State"), required=False, choices={"": _("Any"), **poem_search.STATES})
    order = forms.ChoiceField(label=_("Order"), required=False, choices=poem_search.ORDERS)
    by = FieldChoice(label=_("Count by"), required=False)
    source = forms.IntegerField(required=False, min_value=1, max_value=2**62, widget=forms.HiddenInput)
    campaign = forms.IntegerField(required=False, min_value=1, max_value=2**62, widget=forms.HiddenInput)

    def __init__(self, corpus: Corpus, data: Any) -> None:
        super().__init__(data)
        self.field_form = FieldFilterForm(corpus, data)
        self.form_filter = FormFilterForm(corpus, data)
        self._own = breakdown.by_code(self.field_form.own_fields)
        own = breakdown.choices(self.field_form.own_fields)
        self.fields["by"].choices = [("", "–"), *own]  # type: ignore[attr-defined]
        if not own:
            del self.fields["by"]

    def clean_scheme(self) -> Scheme | None:
        letters = self.cleaned_data["scheme"]
        try:
            return notation.parse_search(letters) if letters else None
        except InputError as error:
            raise forms.ValidationError(str(error)) from error

    def query(self) -> poem_search.Query | None:
        """Return what is asked for, or None if an input is wrong."""
        if not (self.is_valid() and self.field_form.is_valid() and self.form_filter.is_valid()):
            return None
        asked = {name: value for name, value in self.cleaned_data.items() if name != "by"}
        return poem_search.Query(**asked, conditions=self.field_form.conditions(), by_form=self.form_filter.condition())

    @property
    def counted_field(self) -> Field | None:
        return self._own.get(self.cleaned_data.get("by", ""))
