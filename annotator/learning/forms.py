"""The form that starts a fine-tuning."""

from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from annotator.learning.training import HELD_PERCENT


class FineTuneForm(forms.Form):
    release = forms.TypedChoiceField(label=_("Release"), coerce=int)
    held_percent = forms.IntegerField(
        label=_("Poems to hold out, in 100"),
        initial=HELD_PERCENT,
        min_value=5,
        max_value=50,
        help_text=_("The model does not learn from them, so they can test it."),
    )
    trust_imported = forms.BooleanField(
        label=_("Imported gold may test the model too: it was made without seeing suggestions"), required=False
    )

    def __init__(self, *args: Any, releases: list[tuple[int, str]], **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["release"].choices = releases  # type: ignore[attr-defined]
