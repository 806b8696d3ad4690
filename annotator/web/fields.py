"""Form fields that several features use."""

from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from corpora.formats.decoding import tidy
from corpora.verse import language


def year_field(label: Any, *, required: bool = False, help_text: Any = "") -> forms.IntegerField:
    return forms.IntegerField(label=label, min_value=-9999, max_value=9999, required=required, help_text=help_text)


class LineField(forms.CharField):
    """A field for one line of text, tidied as the file readers do it."""

    def to_python(self, value: Any) -> str:
        return tidy(super().to_python(value) or "")


class LanguageField(forms.CharField):
    def to_python(self, value: Any) -> str:
        name = super().to_python(value)
        if name and not language.normalise(name):
            raise forms.ValidationError(_("Use a language code such as de, en or fr."))
        return language.normalise(name) or ""
