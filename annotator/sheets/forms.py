"""Forms for downloading a sheet, and for saying whose a returned one is and how to read it."""

from dataclasses import fields
from typing import Any

from django import forms
from django.db.models import Q
from django.db.models.functions import Lower
from django.utils.translation import gettext_lazy as _

from annotator.models import Basis, User
from annotator.models.sheets import AnswerSheet
from annotator.sheets import drafts
from annotator.sheets.findings import Capitals, Options
from annotator.sheets.writing import Layout
from annotator.web.fields import LineField
from annotator.web.names import Names
from corpora.formats.answer_tables import Kind
from corpora.models import Scope


class LayoutForm(forms.Form):
    schemes = forms.ChoiceField(
        label=_("Schemes"),
        choices={"gold": _("Filled in with the gold, to be corrected"), "blank": _("Blank, for blind work")},
        initial="gold",
        required=False,
        widget=forms.RadioSelect,
    )
    rows = forms.ChoiceField(
        label=_("A row for each"), choices=Scope.choices, initial=Scope.STANZA, required=False, widget=forms.RadioSelect
    )
    basis = forms.ChoiceField(
        label=_("Which rows"), choices={"": _("All, with or without gold"), **dict(Basis.choices)}, required=False
    )

    def layout(self) -> Layout:
        data = self.cleaned_data
        bases = [data["basis"]] if data["basis"] else []
        return Layout(blank=data["schemes"] == "blank", whole_poems=data["rows"] == Scope.POEM, bases=bases)


class PersonField(forms.ModelChoiceField):  # type: ignore[type-arg]
    def __init__(self) -> None:
        # Others without a login stand for the labels of imported files.
        coauthors = Q(pk__in=AnswerSheet.objects.exclude(annotator=None).values("annotator"))
        people = User.objects.filter(Q(kind=User.Kind.PERSON, is_active=True) | coauthors)
        ordered = people.order_by(Lower("name"), "username")
        super().__init__(ordered, label=_("Whose answers are these?"), required=False, empty_label=_("Someone new"))
        self.names = Names()

    def label_from_instance(self, obj: User) -> str:
        return self.names(obj)


class ReadingForm(forms.Form):
    """Has only those of the options that bear on the draft. With `saving`, it needs a person."""

    name = LineField(label=_("Name, if someone new"), required=False, max_length=150)
    answer_column = forms.ChoiceField(label=_("The answers are in the column"), required=False)
    comment_column = forms.ChoiceField(label=_("The comments are in the column"), required=False)
    capitals = forms.ChoiceField(
        label=_("Capitals mean"),
        required=False,
        choices={
            Capitals.GUESS.value: _("Rhyme in ABAB and Abab, otherwise assonance"),
            Capitals.RHYME.value: _("Always rhyme, like small letters"),
            Capitals.ASSONANCE.value: _("Always assonance"),
        },
    )
    x_is_a_letter = forms.BooleanField(label=_("x is a rhyme like any other letter"), required=False)
    take_outdated = forms.BooleanField(
        label=_("Take schemes that were the gold earlier as answers too"), required=False
    )
    take_back = forms.BooleanField(
        label=_("Take back this person’s earlier corrections where this file leaves the gold"), required=False
    )

    def __init__(self, data: Any, sheet: AnswerSheet, *, saving: bool = False) -> None:
        report, counts = sheet.report, sheet.report["counts"]
        super().__init__(data, initial={**sheet.options, "person": sheet.annotator_id, "name": report["new_name"]})
        self.saving = saving
        self.fields["person"] = PersonField()
        for name in ("answer_column", "comment_column"):
            empty = [] if sheet.options[name] else [("", "–")]
            self.fields[name].choices = [*empty, *((each, each) for each in report["headings"])]  # type: ignore[attr-defined]
        bears = {name: name in report["guesses"] for name in ("capitals", "x_is_a_letter", "take_back")}
        bears |= {"take_outdated": bool(counts["outdated"])}
        for name, does_bear in bears.items():
            usual = getattr(Options(), name)
            if not does_bear and sheet.options.get(name, usual) == usual:
                del self.fields[name]
        if sheet.kind == Kind.PAIRS and "take_outdated" in self.fields:
            self.fields["take_outdated"].help_text = _("A table of pairs does not say which labels were changed.")

    @property
    def option_fields(self) -> list[forms.BoundField]:
        return [field for field in self if field.name not in ("person", "name", "take_back")]

    @property
    def has_guesses(self) -> bool:
        return len(self.option_fields) > 2

    def clean(self) -> None:
        person, name = self.cleaned_data.get("person"), self.cleaned_data.get("name")
        if person and name:
            self.add_error("name", _("Choose someone from the list or type a name, not both."))
        elif name:
            self.cleaned_data["person"] = new = drafts.person_named(name)
            if new.kind != User.Kind.SOURCE:
                self.add_error("name", _("An account has this name. Choose it from the list, or type another name."))
        elif self.saving and not person and not self.errors:
            self.add_error("name", _("Say whose answers these are: choose someone, or type a name."))

    def options(self) -> Options:
        names = (field.name for field in fields(Options))
        return Options(**{name: self.cleaned_data[name] for name in names if self.cleaned_data.get(name)})
