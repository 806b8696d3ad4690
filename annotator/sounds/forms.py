"""Read which word a page is about, and the sounds that a curator proposes for it."""

from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from annotator.web import reader_messages
from corpora.models import Corpus
from corpora.verse import InputError
from corpora.verse.language import normalise
from scoring import kinds
from scoring.kinds.notation import MAX_TYPED


def languages_of(corpus: Corpus) -> list[str]:
    """Return those of the corpus's languages whose sounds are known."""
    codes = corpus.poems.order_by().values_list("language", flat=True).distinct()
    return sorted({normalise(code) or "" for code in codes}.intersection(kinds.LANGUAGES))


class WordForm(forms.Form):
    """Gives the word as its `key`. `poem` is the one that the curator has come from."""

    word = forms.CharField(label=_("Word"), max_length=200)
    language = forms.CharField(label=_("Language"), widget=forms.Select)
    poem = forms.IntegerField(widget=forms.HiddenInput, min_value=1, max_value=2**62, required=False)

    def clean_language(self) -> str:
        code = normalise(self.cleaned_data["language"]) or ""
        if code not in kinds.LANGUAGES:
            raise forms.ValidationError(_("The sounds of this language are not known."))
        return code

    def clean(self) -> dict[str, Any]:
        given = self.cleaned_data
        if "word" in given and "language" in given:
            given["key"] = kinds.word_key(given["word"], given["language"])
            if not given["key"]:
                self.add_error("word", _("Give one word in this language’s letters."))
        return given


class SoundsForm(forms.Form):
    """Gives the sounds as they are stored, or "" for a return to the `estimate`."""

    sounds = forms.CharField(label=_("The sounds in IPA"), max_length=MAX_TYPED, required=False)
    estimate = forms.BooleanField(required=False)

    def __init__(self, language: str, data: Any, **options: Any) -> None:
        super().__init__(data, **options)
        self.language = language
        self.fields["sounds"].widget.attrs |= {"autocapitalize": "off", "spellcheck": "false"}

    def clean(self) -> dict[str, Any]:
        given = self.cleaned_data
        if "sounds" in given:
            try:
                given["sounds"] = "" if given["estimate"] else kinds.parse_sounds(given["sounds"], self.language)
            except InputError as error:
                self.add_error("sounds", reader_messages.translated(error))
        return given
