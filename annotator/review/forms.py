"""The forms of the review desk and the noise estimate."""

import re
from typing import Any, cast
from urllib.parse import urlencode

from django import forms
from django.utils.translation import gettext_lazy as _

from annotator.models import User
from annotator.review import noise, queue
from annotator.review.checks import CHECKS
from annotator.review.desk import Draft
from annotator.web.names import Names
from corpora.models import Scope
from corpora.verse import Label, Scheme, SchemeError, notation

_PAIR = re.compile(r"([0-9]{1,6})-([0-9]{1,6})(?:-(rhyme|assonance|none))?")


class FilterForm(forms.Form):
    """The queue's filters. They are not choice fields, so that a filter stays valid when its last item is gone."""

    reason = forms.CharField(label=_("Reason"), required=False, widget=forms.Select)
    annotator = forms.IntegerField(
        label=_("Annotator"), required=False, widget=forms.Select, min_value=1, max_value=2**31
    )
    author = forms.CharField(label=_("Author"), required=False, widget=forms.Select, strip=False)

    @property
    def filters(self) -> queue.Filters:
        self.is_valid()
        return queue.Filters(**self.cleaned_data)

    @property
    def query(self) -> str:
        """Return the filters as a URL's query string."""
        chosen = {name: value for name, value in vars(self.filters).items() if value}
        return f"?{urlencode(chosen)}" if chosen else ""

    def set_choices(self, facets: queue.Facets) -> None:
        chosen, name_of = self.filters, Names()
        people = User.objects.filter(pk__in=[*facets.annotators, chosen.annotator or 0]).order_by("name")
        codes = [code for code in CHECKS if facets.reasons[code] or code == chosen.reason]
        options = {
            "reason": [(code, f"{CHECKS[code].name} ({facets.reasons[code]})") for code in codes],
            "annotator": [(str(user.pk), f"{name_of(user)} ({facets.annotators[user.pk]})") for user in people],
            "author": [
                (name, f"{name} ({facets.authors[name]})") for name in sorted({*facets.authors, chosen.author}) if name
            ],
        }
        for name, choices in options.items():
            cast(forms.Select, self.fields[name].widget).choices = [("", _("All")), *choices]


class SchemeForm(forms.Form):
    """Letters for a unit of `size` lines. While they are being typed, the lines still to come count as unrhymed."""

    scheme = forms.CharField(required=False, max_length=100_000)

    def __init__(self, *args: Any, size: int, typing: bool = False, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.size, self.typing = size, typing
        # The number of lines that have no letter yet. Validation sets it.
        self.untyped = 0

    def clean_scheme(self) -> Scheme:
        text = self.cleaned_data["scheme"]
        # Scholars write xaxa for a half-rhymed stanza, which would be stored as abab. Beside w or y, x is a letter.
        if text.count("x") > 1 and not {"w", "y"} & set(text.lower()):
            raise forms.ValidationError(_("Write - for an unrhymed line, not x. For a rhyme, take another letter."))
        if not text and not self.typing:
            raise forms.ValidationError(_("Type the scheme first: one letter a line, and - for an unrhymed line."))
        try:
            begun = notation.parse(text or "-")
        except SchemeError as error:
            raise forms.ValidationError(str(error)) from None
        self.untyped = self.size - len(begun) if text else self.size
        if self.untyped < 0 or (self.untyped and not self.typing):
            message = _("Each line needs one letter. Lines: %(lines)s. Letters: %(letters)s.")
            raise forms.ValidationError(message % {"lines": self.size, "letters": len(begun)})
        rest = range(len(begun), self.size)
        return Scheme([*begun.groups, *rest], [*begun.wide_groups, *rest])

    @property
    def error(self) -> str:
        return str(self.errors["scheme"][0]) if "scheme" in self.errors else ""


class DraftForm(SchemeForm):
    """The desk's state, which travels in the page. `pick` is a listed pair, in place of `first` and `second`."""

    base = forms.CharField()
    shown = forms.CharField()
    blank = forms.BooleanField(required=False)
    verdicts = forms.CharField(required=False)
    first = forms.CharField(required=False)
    second = forms.CharField(required=False)
    pick = forms.CharField(required=False)

    def draft(self) -> Draft:
        """Return the draft as the page showed it, before anything was typed."""
        self.is_valid()
        data = self.cleaned_data
        base, shown = (notation.parse(data.get(name, ""), self.size) for name in ("base", "shown"))
        verdicts = {pair: Label(label) for pair, label in self._pairs(data.get("verdicts", "")) if label}
        chosen = self._pairs(data.get("pick") or f"{data.get('first')}-{data.get('second')}")
        return Draft(base, shown, verdicts, chosen[0][0] if chosen else None, data["blank"])

    def _pairs(self, text: str) -> list[tuple[tuple[int, int], str]]:
        found = [(sorted((int(i), int(j))), label) for i, j, label in _PAIR.findall(text)]
        return [((i, j), label) for (i, j), label in found if i < j < self.size]


class SampleForm(forms.Form):
    size = forms.IntegerField(
        label=_("How many to read"),
        initial=200,
        min_value=1,
        max_value=noise.MOST_UNITS,
        help_text=_("Four times as many make the interval half as wide. You can stop at any time."),
    )
    scope = forms.ChoiceField(
        label=_("What to read"),
        choices=[(Scope.STANZA, _("Single stanzas")), (Scope.POEM, _("Whole poems"))],
        initial=Scope.STANZA,
    )
    seed = forms.IntegerField(
        label=_("Number of the draw"),
        min_value=0,
        max_value=2**31 - 1,
        help_text=_("The same number draws the same sample again."),
    )
