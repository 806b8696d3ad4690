"""The forms that start a fine-tuning and that rename a model."""

from typing import Any

from django import forms
from django.http import QueryDict
from django.utils.translation import gettext_lazy as _

from annotator.learning import planning
from annotator.models.releases import Release
from corpora.verse import InputError
from scoring import versions
from scoring.models import ModelVersion

_LONGEST_NAME = 200


def _require_free(name: str) -> None:
    if versions.free_name(name) != name:
        raise forms.ValidationError(_("Another model has this name already."))


class FineTuneForm(forms.Form):
    release = forms.TypedChoiceField(label=_("Release"), coerce=int)
    name = forms.CharField(
        label=_("Name of the new model"),
        max_length=_LONGEST_NAME,
        required=False,
        validators=[_require_free],
        help_text=_("Without one, it is named after the release. You can rename it later."),
    )
    held_percent = forms.IntegerField(
        label=_("Poems to hold out, in 100"),
        initial=planning.HELD_PERCENT,
        min_value=5,
        max_value=50,
        help_text=_("The model does not learn from them, so they can test it."),
    )
    trust_imported = forms.BooleanField(
        label=_("Imported gold may test the model too: it was made without seeing suggestions"), required=False
    )

    def __init__(self, *args: Any, releases: list[tuple[int, str]], **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.releases = releases
        self.fields["release"].choices = releases  # type: ignore[attr-defined]

    def chosen_release(self) -> Release:
        return Release.objects.get(pk=self.cleaned_data["release"] if self.is_bound else self.releases[0][0])

    def options(self) -> planning.HoldOutOptions:
        if not self.is_bound:
            return planning.HoldOutOptions()
        data = self.cleaned_data
        return planning.HoldOutOptions(held_percent=data["held_percent"], trust_imported=data["trust_imported"])

    def forecast(self) -> planning.Forecast | None:
        """Return what the form's present settings would give, or None if they or the files do not allow a start."""
        if self.has_error("release") or self.has_error("held_percent"):
            return None
        try:
            return planning.forecast(self.chosen_release(), versions.active(), self.options())
        except InputError:
            return None


class NameForm(forms.Form):
    name = forms.CharField(label=_("Name"), max_length=_LONGEST_NAME)

    def __init__(self, data: QueryDict | None = None, *, model: ModelVersion) -> None:
        super().__init__(data, initial={"name": model.name}, auto_id=f"model_{model.pk}_%s")
        self.model = model

    def clean_name(self) -> str:
        name: str = self.cleaned_data["name"]
        if name != self.model.name:
            _require_free(name)
        return name
