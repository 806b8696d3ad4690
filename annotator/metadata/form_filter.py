"""Filter a corpus's poems by their verse form: the condition, and the inputs for it."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from django import forms
from django.db.models import Q
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from annotator import verse_forms
from annotator.counts import poem_forms
from corpora.models import Corpus
from corpora.verse import InputError

# Stands among the keys for the poems that have no form.
NO_FORM = "none"


@dataclass(frozen=True)
class FormCondition:
    """A poem must have one of these forms, or any if there are no `keys`. `regular` leaves out irregular poems."""

    keys: tuple[str, ...] = ()
    regular: bool = False

    def __bool__(self) -> bool:
        return bool(self.keys) or self.regular

    def parameters(self) -> dict[str, list[str]]:
        """Return the query parameters that `FormFilterForm` reads as this condition."""
        found = {"form": list(self.keys), "regular": ["on"] if self.regular else []}
        return {name: texts for name, texts in found.items() if texts}

    def matching(self, corpus: Corpus) -> Q:
        """Select the poems that fit, as far as their forms have been named."""
        if not self:
            return Q()
        rows = poem_forms.named(corpus)
        stored = ["" if key == NO_FORM else key for key in self.keys]
        rows = rows.filter(form__in=stored) if stored else rows.exclude(form="")
        return Q(pk__in=(rows.filter(irregular=False) if self.regular else rows).values("poem"))

    def require_current(self, corpus: Corpus) -> None:
        """Refuse to go on while forms are missing or out of date. Call it before poems are chosen for good."""
        if self and not poem_forms.is_complete(corpus):
            raise InputError(
                gettext("The poems’ forms are still being named, so none can be chosen by form yet. Try again shortly.")
            )


NO_CONDITION = FormCondition()


class FormFilterForm(forms.Form):
    """`also` has the names of removed forms that stay on offer, by their keys."""

    form = forms.MultipleChoiceField(
        label=_("Form"),
        required=False,
        widget=forms.CheckboxSelectMultiple({"class": "ticks"}),
        error_messages={"invalid_choice": _("A form that was asked for has been removed. Choose the forms again.")},
    )
    regular = forms.BooleanField(label=_("Leave out irregular poems"), required=False)

    def __init__(self, corpus: Corpus, data: Any = None, *, also: Mapping[str, str] | None = None) -> None:
        super().__init__(data)
        self.corpus = corpus
        self.names = {**(also or {}), **verse_forms.names(corpus), NO_FORM: gettext("No form")}
        self.fields["form"].choices = self.names  # type: ignore[attr-defined]

    def condition(self) -> FormCondition:
        """Return what the inputs ask for, which is nothing if they have a mistake."""
        if not self.is_valid():
            return NO_CONDITION
        return FormCondition(tuple(sorted(set(self.cleaned_data["form"]))), self.cleaned_data["regular"])

    def descriptions(self) -> list[str]:
        """Return the condition in words, if there is one."""
        if not (condition := self.condition()):
            return []
        names = ", ".join(name for key, name in self.names.items() if key in condition.keys) or gettext("any")
        if condition.regular:
            return [gettext("form by gold or else by suggestion: %s, without irregular poems") % names]
        return [gettext("form by gold or else by suggestion: %s") % names]

    @property
    def is_waiting(self) -> bool:
        """Tell whether the condition needs forms that are not named yet, and if so have them named."""
        return bool(self.condition()) and not poem_forms.is_complete(self.corpus)
