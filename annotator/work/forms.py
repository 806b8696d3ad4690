"""Checks what the workbench sends."""

from collections.abc import Mapping
from typing import Any

from django import forms
from django.http import QueryDict
from django.utils.translation import gettext as _

from annotator.work import sent_units
from annotator.work.answers import Submission
from corpora.verse import InputError, notation

LARGEST_ID = 2**63 - 1
_LONGEST_SECONDS = 4 * 3600


class ScriptForm(forms.Form):
    """A form that a script fills in. Its first error is raised as an InputError."""

    @classmethod
    def read(cls, data: Mapping[str, Any]) -> dict[str, Any]:
        form = cls(data)
        for name, errors in form.errors.items():
            raise InputError(f"{name}: {errors[0]}")
        return form.cleaned_data


class NextForm(ScriptForm):
    unit = forms.IntegerField(required=False, min_value=1, max_value=LARGEST_ID)
    again = forms.BooleanField(required=False)


class PracticeForm(ScriptForm):
    stanza = forms.CharField(max_length=64)
    scheme = forms.CharField()


class AnswerForm(ScriptForm):
    ticket = forms.CharField()
    token = forms.CharField(max_length=64)
    base = forms.IntegerField(required=False, min_value=0, max_value=2**31 - 1)
    follows = forms.CharField(required=False, max_length=64)
    scheme = forms.CharField(required=False)
    skip = forms.BooleanField(required=False)
    withdraw = forms.BooleanField(required=False)
    doubt = forms.BooleanField(required=False)
    comment = forms.CharField(required=False, max_length=5000)
    broken = forms.RegexField(r"^[0-9]{1,9}(,[0-9]{1,9})*$", required=False)
    seconds = forms.FloatField(required=False, min_value=0)


def submission(data: QueryDict) -> Submission:
    given = AnswerForm.read(data)
    if given["withdraw"] and not given["skip"]:
        raise InputError(_("To withdraw an answer, send “skip” together with “withdraw”."))
    if not given["skip"] and not given["scheme"]:
        raise InputError(_("Give each line a letter."))
    return Submission(
        sent=sent_units.read(given["ticket"]),
        token=given["token"],
        scheme=None if given["skip"] else notation.parse(given["scheme"]),
        withdraw=given["withdraw"],
        base=given["base"] or 0,
        follows=given["follows"],
        doubt=given["doubt"],
        comment=given["comment"],
        broken_lines=[int(line) for line in given["broken"].split(",") if line],
        seconds=min(given["seconds"] or 0, _LONGEST_SECONDS),
    )
