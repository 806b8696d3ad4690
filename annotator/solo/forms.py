"""Checks what the workbench sends when a curator annotates without a campaign."""

from typing import Any

from django import forms

from annotator.solo import tickets
from annotator.solo.saving import Entry
from annotator.work.forms import LARGEST_ID, ScriptForm
from corpora.verse import notation
from corpora.verse.storable import storable


class NextForm(ScriptForm):
    """`poem` asks for that poem. Otherwise the list goes on, from `after` or without the `skipped` poems."""

    poem = forms.IntegerField(required=False, min_value=1, max_value=LARGEST_ID)
    after = forms.IntegerField(required=False, min_value=1, max_value=LARGEST_ID)
    skipped = forms.CharField(required=False)


class TokenForm(ScriptForm):
    token = forms.CharField(max_length=64)


class _EntryForm(ScriptForm):
    ticket = forms.CharField()
    stamp = forms.RegexField(r"^\w{8}-\w{8}-\w{8}$")
    scheme = forms.CharField()
    follows = forms.CharField(required=False, max_length=64)


class SaveForm(TokenForm):
    poem = forms.IntegerField(min_value=1, max_value=LARGEST_ID)
    units = forms.JSONField()

    def clean_units(self) -> list[Entry]:
        units = self.cleaned_data["units"]
        if not isinstance(units, list) or not all(isinstance(unit, dict) for unit in units):
            raise forms.ValidationError("Expected a list of objects.")
        return [_entry(unit) for unit in units]


def _entry(unit: dict[str, Any]) -> Entry:
    given = _EntryForm.read(storable(unit))
    return Entry(tickets.read(given["ticket"]), given["stamp"], notation.parse(given["scheme"]), given["follows"])
