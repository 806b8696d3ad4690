"""The box's form, which holds the limits for the page and the API."""

from contextlib import suppress
from typing import Any

from django import forms
from django.utils.translation import get_language_info, gettext
from django.utils.translation import gettext_lazy as _

from annotator.trying import asking, reading
from annotator.web.fields import LanguageField
from corpora.formats.decoding import with_newlines
from corpora.verse import InputError
from scoring import versions

MOST_CHARACTERS = 40_000
MOST_LINES = 400


class TryForm(forms.Form):
    text = forms.CharField(
        label=_("Paste a poem, or type two words"),
        # Indentation tells the reader which lines the printer has turned over.
        strip=False,
        widget=forms.Textarea({"rows": 4, "spellcheck": "false", "autocomplete": "off", "class": "serif"}),
    )
    language = LanguageField(label=_("Language"), required=False, widget=forms.Select)

    def __init__(self, data: Any = None) -> None:
        super().__init__(data, auto_id="try-%s", label_suffix="")
        limits = gettext("Up to %(lines)d lines, and %(tries)d tries a minute. Nothing is stored.")
        self.fields["text"].help_text = limits % {"lines": MOST_LINES, "tries": asking.TRIES_A_MINUTE}
        self.fields["language"].widget.choices = [("", _("Guess the language")), *_models_languages()]

    def clean_text(self) -> str:
        text = with_newlines(self.cleaned_data["text"])
        lines = [line for line in text[:MOST_CHARACTERS].splitlines() if line.strip()]
        if len(text) > MOST_CHARACTERS or len(lines) > MOST_LINES:
            message = gettext("The box takes up to %(lines)d lines and %(characters)d characters. Try a part of this.")
            raise forms.ValidationError(message % {"lines": MOST_LINES, "characters": MOST_CHARACTERS})
        if len(lines) < 2 and len(reading.words_of(text)) != 2:
            raise forms.ValidationError(gettext("Type two words, or at least two lines of verse."))
        return text


def language_name(code: str) -> str:
    """Return the language's name in the page's language, or else its code."""
    try:
        return str(get_language_info(code)["name_translated"])
    except KeyError:
        return code


def _models_languages() -> list[tuple[str, str]]:
    with suppress(InputError):  # the answer says what is wrong with the model's file
        return sorted(((code, language_name(code)) for code in versions.active_info().languages), key=lambda c: c[1])
    return []
