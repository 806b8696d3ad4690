"""The inputs for a curator's own form."""

from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from annotator.models.own_forms import OwnForm
from annotator.poem_forms import own_forms
from annotator.web.fields import LineField
from corpora.models import Corpus
from corpora.verse import InputError
from corpora.verse.forms import PatternError, VerseForm

# Those of `PatternError.MESSAGES`, for translation.
PATTERN_ERRORS = {
    "empty": _("Write a pattern, such as abab cdcd."),
    "long": _("The pattern is too long: it may have 2,000 characters, 200 lines of verse and 200 variants."),
    "stray": _("“%(detail)s” has no meaning in a pattern. Use the letters a to z, and - for an unrhymed line."),
    "brackets": _("A choice stands in one pair of brackets, with | between its variants: (abab|abba)."),
    "repeats": _("A pattern may have ... only once, after the stanza that repeats."),
    "unrhymed": _("No two lines of “%(detail)s” rhyme. Lines that rhyme have the same letter."),
}


class OwnFormForm(forms.Form):
    name = LineField(label=_("Name"), max_length=100)
    pattern = forms.CharField(
        label=_("Pattern"),
        widget=forms.Textarea({"rows": 3, "class": "scheme", "autocapitalize": "none", "spellcheck": "false"}),
        help_text=_("For example aabccb ... for tail rhyme. If the form has several patterns, give each a line."),
    )

    def __init__(self, corpus: Corpus, data: Any, own: OwnForm | None) -> None:
        super().__init__(data, initial=vars(own) if own else None)
        self.corpus, self.own = corpus, own

    def clean_name(self) -> str:
        name: str = self.cleaned_data["name"]
        try:
            own_forms.check_room(self.corpus, name, self.own)
        except InputError as error:
            raise forms.ValidationError(str(error)) from error
        return name

    def clean_pattern(self) -> str:
        text = "\n".join(line.strip() for line in self.cleaned_data["pattern"].splitlines() if line.strip())
        try:
            self.verse_form = VerseForm.read(self.own.key if self.own else "new", text)
        except PatternError as error:
            raise forms.ValidationError(PATTERN_ERRORS[error.code], params={"detail": error.detail}) from error
        return text
