"""Read which lines or poems a correction is for."""

from typing import Any

from django import forms
from django.http import QueryDict
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from annotator.importing.editor import listing
from annotator.importing.uploads import correcting
from annotator.importing.uploads.contents import Contents
from annotator.metadata import details
from annotator.metadata.forms import ManyPoemsForm, PoemForm
from annotator.web.parameters import whole_numbers
from corpora import verse
from corpora.formats.outline.alike import Spot
from corpora.formats.outline.pieces import FOR_POEMS, Action

_LARGEST = 10**12


class BlockForm(forms.Form):
    """An action for a block, which has a passage's lines from `start` to before `end`, or for `first` to `last`."""

    action = forms.TypedChoiceField(choices=[(each, each) for each in Action if each not in FOR_POEMS], coerce=Action)
    at = forms.IntegerField(min_value=0, max_value=_LARGEST)
    passage = forms.CharField(max_length=50)
    start = forms.IntegerField()
    end = forms.IntegerField()
    first = forms.IntegerField(required=False)
    last = forms.IntegerField(required=False)

    def chosen(self, book: Contents) -> tuple[Action, Spot]:
        """Return the action and its lines, or raise InputError."""
        if not self.is_valid():
            raise verse.InputError(gettext("Choose a block, and what to do with it."))
        data = self.cleaned_data
        start, end = data["start"], data["end"]
        lines = [line for line in (data["first"], data["last"]) if line is not None]
        if lines and data["action"] is not Action.CONFIRM:
            start, end = start if data["first"] is None else min(lines), max(lines) + 1
        return data["action"], correcting.spot_at(book, data["at"], data["passage"], start, end)


def query_for(action: str, spot: Spot) -> dict[str, Any]:
    """Return the data for a `BlockForm`."""
    return {"action": action, "at": spot.position, "passage": spot.passage.id, "start": spot.start, "end": spot.end}


class RangeForm(forms.Form):
    first = forms.IntegerField(label=_("From poem number"), min_value=1, required=False)
    last = forms.IntegerField(label=_("To poem number"), min_value=1, required=False)


def chosen_poems(book: Contents, query: QueryDict) -> list[listing.Listed]:
    """Return the ticked poems, or those that pass the query's filter and lie in its range of numbers."""
    if "ticked" in query or "poem" in query:
        ticked = set(whole_numbers(query.getlist("poem")))
        return [entry for entry in listing.listed(book, listing.Filter()) if entry.number and entry.number in ticked]
    form = RangeForm(query)
    if not form.is_valid():
        return []
    first, last = sorted((form.cleaned_data["first"] or 1, form.cleaned_data["last"] or _LARGEST))
    return [entry for entry in listing.listed(book, listing.Filter.of(query)) if first <= entry.number <= last]


def details_form(data: QueryDict | None, poem: verse.Poem | None) -> PoemForm:
    """Return the form for one poem's details, or without a poem for those of several."""
    if poem:
        present: details.Details = {name: getattr(poem, name) for name in details.LABELS}
        present[details.YEAR] = None if poem.year is None else [poem.year, poem.date]
    form = PoemForm(data, [], present) if poem else ManyPoemsForm(data, [])
    form.fields["language"].help_text = gettext("A code such as de, en or fr.")
    return form


def typed_details(form: PoemForm) -> dict[str, Any]:
    """Return what was changed in the form, as attributes of a poem."""
    typed = form.values()
    if details.YEAR in typed:
        year, words = typed[details.YEAR] or (None, "")
        # What the old year was the date of says nothing of the new one, unless the form showed it.
        typed |= {"year": year, "date": words or None, "year_of": form.cleaned_data.get("year_of") or None}
    return typed
