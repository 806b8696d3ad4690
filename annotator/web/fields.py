"""Form fields that several features use."""

from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _
from iso639 import is_language

from annotator.web import reader_messages
from corpora.formats.decoding import tidy
from corpora.verse import InputError, dates, language


def year_field(label: Any, *, required: bool = False, help_text: Any = "") -> forms.IntegerField:
    return forms.IntegerField(label=label, min_value=-9999, max_value=9999, required=required, help_text=help_text)


class LineField(forms.CharField):
    """A field for one line of text, tidied as the file readers do it."""

    def to_python(self, value: Any) -> str:
        return tidy(super().to_python(value) or "")


class LanguageField(forms.CharField):
    """A field for a language's name or ISO 639 code. It gives the code."""

    def to_python(self, value: Any) -> str:
        name = super().to_python(value)
        code = language.normalise(name) or ""
        if name and not is_language(code):
            raise forms.ValidationError(_("Use a language code such as de, en or fr."))
        return code


class DateField(LineField):
    """A field for a year, or a date such as "c. 1650" or "17th century". It gives a `dates.Date` or None."""

    def __init__(self, **options: Any) -> None:
        super().__init__(**{"label": _("Year"), "required": False, "max_length": 100, **options})

    def clean(self, value: Any) -> dates.Date | None:
        words = super().clean(value)
        try:
            return dates.parse(words) if words else None
        except InputError as error:
            raise forms.ValidationError(reader_messages.translated(error)) from error
