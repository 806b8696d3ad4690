"""Forms that read the addresses of Compare."""

from collections.abc import Iterator
from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from annotator import verse_forms
from annotator.explore.compare.subjects import SUBJECTS
from annotator.explore.forms import ChartForm, LongSelect
from annotator.explore.selection import ANY_SONNET, NO_GROUPS
from corpora.models import Corpus

_MOST_LINES = 10_000
_FILTERS = ("author", "language", "first_year", "last_year", "form")
_UNKNOWN = {"invalid_choice": _("The address asks for “%(value)s”, which is not offered here. Choose again.")}


def _line(label: Any) -> forms.IntegerField:
    return forms.IntegerField(label=label, min_value=1, max_value=_MOST_LINES, required=False)


def _offered(label: Any) -> forms.CharField:
    """Return a field whose choices are known only once the poems have been counted."""
    return forms.CharField(label=label, widget=LongSelect, required=False, strip=False)


class CompareForm(ChartForm):
    count = forms.ChoiceField(
        label=_("Count"), choices=lambda: [(key, subject.name) for key, subject in SUBJECTS.items()], required=False
    )
    word = forms.CharField(label=_("Word"), max_length=1000, required=False)
    first_line = _line(_("From line"))
    last_line = _line(_("To line"))
    poem_lines = _line(_("Only poems of so many lines"))
    share = _offered(_("Share of"))
    first_year = forms.IntegerField(label=_("From the year"), required=False)
    last_year = forms.IntegerField(label=_("To the year"), required=False)
    form = forms.ChoiceField(label=_("Form"), required=False)
    group1 = _offered(_("This group"))
    group2 = _offered(_("Against"))

    def __init__(self, corpus: Corpus, data: Any) -> None:
        data["count"] = data.get("count") or next(iter(SUBJECTS))
        super().__init__(corpus, data)
        self.subject = SUBJECTS.get(data["count"])
        self._form_names = {ANY_SONNET: str(_("Any sonnet")), **verse_forms.names(corpus)}
        fields: dict[str, Any] = self.fields
        fields["form"].choices = [("", _("All")), *self._form_names.items()]
        period, author, *own = fields["by"].choices
        fields["by"].choices = [period, author, ("language", _("By language")), *own, (NO_GROUPS, _("No groups"))]
        fields["by"].label = _("Groups")
        for name in ("count", "by", "years", "form"):
            fields[name].error_messages |= _UNKNOWN
        for name in ("group1", "group2"):
            # These stand below the chart, outside the form's element.
            fields[name].widget.attrs["form"] = "question"

    def clean(self) -> dict[str, Any]:
        given, inputs = self.cleaned_data, self.subject.inputs if self.subject else ()
        for name, _keys in self._inputs():
            if name not in inputs:
                # Left over from another subject, and out of sight.
                self.errors.pop(name, None)
                given[name] = None
            elif name != "poem_lines" and name not in self.errors and not given[name]:
                self.add_error(name, _("Please fill this in."))
        self._check_order("first_line", "last_line", _("The last line is before the first."))
        self._check_order("last_line", "poem_lines", _("Such a poem ends before the last line."))
        self._check_order("first_year", "last_year", _("The last year is before the first."))
        given["form_name"] = self._form_names.get(given.get("form", ""), "")
        return given

    def _check_order(self, first: str, last: str, message: Any) -> None:
        least, most = self.cleaned_data.get(first), self.cleaned_data.get(last)
        if least is not None and most is not None and most < least:
            self.add_error(last, message)

    @staticmethod
    def _inputs() -> Iterator[tuple[str, list[str]]]:
        """Yield the name of each input that only some subjects need, with their keys."""
        for name in dict.fromkeys(name for subject in SUBJECTS.values() for name in subject.inputs):
            yield name, [key for key, subject in SUBJECTS.items() if name in subject.inputs]

    def show(self, **values: str) -> None:
        """Have some controls show what the page has chosen for the reader."""
        self.data = {**dict(self.data.items()), **values}

    @property
    def subject_inputs(self) -> list[tuple[forms.BoundField, list[str]]]:
        return [(self[name], keys) for name, keys in self._inputs()]

    @property
    def filters(self) -> list[forms.BoundField]:
        return [self[name] for name in _FILTERS]

    @property
    def is_filtered(self) -> bool:
        return any(self.data.get(name) for name in _FILTERS) or bool(
            self.field_form.errors or self.field_form.conditions()
        )


class VersesForm(CompareForm):
    """The verses of one `group` or of all `outside` it: those with the `share`, the `rest`, or some `left_out`.

    `charted` is the share that the chart showed, for the way back.
    """

    group = forms.CharField(required=False, strip=False)
    outside = forms.CharField(required=False, strip=False)
    rest = forms.BooleanField(required=False)
    left_out = forms.CharField(required=False)
    charted = forms.CharField(required=False, strip=False)
