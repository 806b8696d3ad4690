"""Forms for the preview of an upload."""

from collections.abc import Mapping
from typing import Any

from django import forms
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from annotator import importing
from annotator.models.uploads import UploadFile
from annotator.web.fields import DateField, LanguageField, LineField
from corpora import formats
from corpora.verse import dates

_ENCODINGS = {
    "utf-8": "UTF-8",
    "utf-16": "UTF-16",
    "cp1252": "Windows-1252, Latin-1",
    "iso8859-15": "Latin-9",
    "mac-roman": "Mac Roman",
    "cp850": "DOS 850",
    "cp1250": "Windows-1250",
    "iso8859-2": "Latin-2",
    "cp1251": "Windows-1251",
    "koi8-r": "KOI8-R",
    "cp1253": "Windows-1253",
    "cp1254": "Windows-1254",
    "cp1257": "Windows-1257",
}
# A heading may be any text, so the choices that name one carry a mark.
_HEADING, _NO_COLUMN = "=", "none"


class TermsForm(forms.Form):
    licence = forms.CharField(label=_("Licence"), required=False, max_length=5000)
    label_origin = forms.CharField(
        label=_("Where the labels came from"),
        required=False,
        max_length=5000,
        help_text=_("Who made the rhyme schemes, and how. Exports repeat this as their credit."),
    )


class SaveForm(TermsForm):
    annotator = LineField(
        label=_("Whose labels they are"),
        required=False,
        max_length=150,
        widget=forms.TextInput({"placeholder": importing.SOURCE_NAME}),
        help_text=_("The schemes become this annotator’s annotations. Give each person’s copy a name of its own."),
    )
    as_gold = forms.BooleanField(
        label=_("Take the schemes as gold"),
        required=False,
        help_text=_("Only for schemes that were checked already. They never overrule a curator’s gold."),
    )

    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        self.fields["licence"].help_text = _("Leave it empty to keep what each file states.")


class AgainForm(forms.Form):
    """What to do where files differ from poems that were loaded before. Nothing is chosen in advance."""

    again = forms.ChoiceField(
        label=_("What shall happen to these poems?"),
        widget=forms.RadioSelect,
        choices={
            importing.Again.UPDATE.value: _("Update them, and keep the corrections that were made here"),
            importing.Again.OVERWRITE.value: _("Update them, and take back the corrections that were made here"),
            importing.Again.KEEP.value: _("Leave them as they are"),
            importing.Again.SEPARATE.value: _("Add the file’s versions as poems of their own"),
        },
    )


class OptionsForm(forms.Form):
    """Corrections to the reader's guesses."""

    format = forms.ChoiceField(label=_("Format"), required=False)
    encoding = forms.ChoiceField(label=_("Encoding"), required=False)
    language = LanguageField(
        label=_("Language"), required=False, max_length=35, help_text=_("A code such as de. Empty: as found.")
    )
    author = LineField(label=_("Author"), required=False, max_length=500, help_text=_("For poems that name none."))
    year = DateField(help_text=_("For poems that have none."))
    annotator = LineField(
        label=_("Whose labels they are"), required=False, max_length=150, help_text=_("For this file alone.")
    )
    notation = forms.ChoiceField(label=_("Letters in schemes"), required=False)
    repair = forms.BooleanField(label=_("Repair what printing did to the lines"), required=False)
    all_files = forms.BooleanField(
        label=_("Use this for all files of the upload"),
        required=False,
        help_text=_("They take what you change now, and the rest where they have nothing. Nothing is erased."),
    )

    def __init__(self, data: Any, file: UploadFile) -> None:
        super().__init__(data, initial={"repair": True, **vars(file), **file.options})
        for name, known in (("format", formats.FORMATS), ("encoding", _ENCODINGS), ("notation", formats.NOTATIONS)):
            guess = "" if file.options.get(name) else file.found.get(name, "")
            choices = {"": _as_found_label(known.get(guess, guess))} | {key: gettext(known[key]) for key in known}
            self.fields[name] = forms.ChoiceField(label=self.fields[name].label, required=False, choices=choices)
        if headings := file.found.get("headings"):
            self._add_columns(headings, file.found.get("columns", {}), file.options.get("columns", {}))
        elif file.error:
            self.fields["verse_heading"] = LineField(
                label=_("In a table or JSON: the heading or key of the verse"), required=False, max_length=500
            )

    def clean_year(self) -> int | None:
        date = self.cleaned_data["year"]
        if date and dates.is_rough(date.words):
            raise forms.ValidationError(gettext("Give a rough date below, under “Change several poems”."))
        return date.year if date else None

    def _add_columns(self, headings: list[str], taken: Mapping[str, str], chosen: Mapping[str, str]) -> None:
        columns = {_NO_COLUMN: gettext("No column"), **{_HEADING + heading: heading for heading in headings}}
        for role, label in formats.COLUMN_ROLES.items():
            guess = "" if role in chosen else taken.get(role, gettext("No column"))
            self.fields[f"column_{role}"] = forms.ChoiceField(
                label=gettext("Column: %s") % gettext(label),
                required=False,
                choices={"": _as_found_label(guess), **columns},
                initial="" if role not in chosen else _HEADING + chosen[role] if chosen[role] else _NO_COLUMN,
            )

    def options(self) -> formats.ReadOptions:
        data = self.cleaned_data
        columns = {
            role: "" if choice == _NO_COLUMN else choice.removeprefix(_HEADING)
            for role in formats.COLUMN_ROLES
            if (choice := data.get(f"column_{role}"))
        }
        columns |= {"text": data["verse_heading"]} if data.get("verse_heading") else {}
        said: dict[str, Any] = {name: data[name] or None for name in ("language", "encoding", "format", "notation")}
        return formats.ReadOptions(**said, columns=columns, repair=data["repair"])


def _as_found_label(guess: str) -> str:
    return gettext("As found: %s") % gettext(guess) if guess else gettext("As found")
