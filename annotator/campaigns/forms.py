"""Forms for the rules of a campaign, and for the choices on its pages."""

from collections.abc import Iterator
from datetime import datetime, timedelta
from typing import Any

from django import forms
from django.conf import settings
from django.utils import timezone
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from annotator.campaigns import poem_filter
from annotator.campaigns.comparing import DEFAULT_MINIMUM, Selection
from annotator.metadata import breakdown, filters
from annotator.metadata.filter_form import FieldFilterForm
from annotator.web.time_zones import known_zones
from annotator.work import guidelines, practice_stanzas
from corpora.models import Corpus, Scope
from corpora.verse import InputError

_MAX_TEXT = 100_000
_LATEST_DEADLINE = timedelta(days=3653)
# Every rule but the name and `closed` lies in one of these folds.
_FOLDS = (
    (_("What is marked: stanzas or whole poems, and assonance"), ("scope", "assonance", "only_without_gold")),
    (_("How much work: annotators per stanza, and quota"), ("overlap", "count_source_labels", "quota")),
    (_("Deadline, and time to finish a poem"), ("deadline", "time_zone", "claim_hours")),
    (_("Poems without suggestions, to measure agreement"), ("blind_percent", "calibration_poems")),
    (_("Guidelines for your students"), ("guidelines",)),
    (_("Practice before the real work"), ("practice_round", "practice", "pass_percent")),
)


def _zones() -> list[tuple[str, str]]:
    return [(name, name.replace("_", " ")) for name in sorted(known_zones())]


class _TextareaField(forms.CharField):
    """A textarea that turns browsers' CR LF into LF, so that an untouched text does not look changed."""

    def __init__(self, *, rows: int, **kwargs: Any) -> None:
        super().__init__(required=False, max_length=_MAX_TEXT, widget=forms.Textarea({"rows": rows}), **kwargs)

    def to_python(self, value: Any) -> str:
        return (super().to_python(value) or "").replace("\r\n", "\n")


class RulesForm(forms.Form):
    name = forms.CharField(label=_("Name"), max_length=200, help_text=_("Students see it when they join."))
    scope = forms.ChoiceField(
        label=_("Each scheme covers"),
        choices=Scope.choices,
        widget=forms.RadioSelect,
        help_text=_("Choose the whole poem where rhymes run across stanzas, as in a sonnet’s tercets."),
    )
    assonance = forms.BooleanField(
        label=_("Mark assonance as well as rhyme"),
        required=False,
        help_text=_("A capital letter then marks a line that shares only its vowels with others."),
    )
    only_without_gold = forms.BooleanField(
        label=_("Only poems without gold"),
        required=False,
        help_text=_("Leaves out the poems that are all gold when you switch this on, as from an earlier class."),
    )
    overlap = forms.IntegerField(
        label=_("Annotators per stanza"),
        min_value=1,
        max_value=50,
        help_text=_("Agreement needs two or more. Gold needs this many equal answers, or your decision."),
    )
    count_source_labels = forms.BooleanField(
        label=_("Count the files’ own schemes as one annotator"),
        required=False,
        help_text=_("A poem that came with schemes for all its stanzas then needs one student fewer."),
    )
    quota = forms.IntegerField(
        label=_("Quota per student"),
        required=False,
        min_value=1,
        max_value=1_000_000,
        help_text=_("In stanzas, or in poems if schemes cover whole poems. Leave it empty for no limit."),
    )
    claim_hours = forms.IntegerField(
        label=_("Hours to finish a poem"),
        min_value=1,
        max_value=24 * 365,
        help_text=_("After that, its unanswered stanzas may go to someone else. Saved answers always stay."),
    )
    deadline = forms.DateTimeField(
        label=_("Deadline"),
        required=False,
        widget=forms.DateTimeInput({"type": "datetime-local"}, format="%Y-%m-%dT%H:%M"),
        help_text=_("After it, students can neither give nor change answers. Leave it empty for none."),
    )
    time_zone = forms.ChoiceField(label=_("Time zone of the deadline"), choices=_zones, required=False)
    closed = forms.BooleanField(
        label=_("The campaign is closed"),
        required=False,
        help_text=_("Students can then neither give nor change answers. You can open it again."),
    )
    blind_percent = forms.IntegerField(
        label=_("Blind poems, in percent"),
        min_value=0,
        max_value=100,
        help_text=_(
            "Nobody sees a suggestion for these poems, and the headline kappa rests on them alone. "
            "Poems that someone has begun stay as they are."
        ),
    )
    calibration_poems = forms.IntegerField(
        label=_("Calibration poems"),
        min_value=0,
        max_value=1000,
        help_text=_("These go to everyone, blind, so that all students can be compared on the same stanzas."),
    )
    practice_round = forms.BooleanField(
        label=_("Begin with a practice round"),
        required=False,
        help_text=_("Students get feedback on each stanza. Your own stanzas are kept while this is off."),
    )
    pass_percent = forms.IntegerField(label=_("Pass mark, in percent"), min_value=0, max_value=100)
    practice = _TextareaField(
        label=_("Practice stanzas"),
        rows=12,
        help_text=_("Under each stanza, write “= abab” for its scheme and “> …” for an explanation."),
    )
    guidelines = _TextareaField(
        label=_("Guidelines"),
        rows=18,
        help_text=_("Written in Markdown: ## for a heading, *stars* for italics, - for a list."),
    )

    def __init__(
        self, corpus: Corpus, data: Any, *, initial: dict[str, Any], language: str, fixed: dict[str, str]
    ) -> None:
        """Set up the form for poems in `language`. `fixed` gives the reason for each rule that cannot change."""
        self._corpus, self._language = corpus, language
        self._filter = poem_filter.read(corpus, initial["poem_filter"])
        # A request without the filter's inputs leaves the filter as it is.
        is_sent = data and "filter_shown" in data
        self.field_form = (
            FieldFilterForm(corpus, data) if is_sent else poem_filter.form(corpus, self._filter.conditions)
        )
        has_forms = data and "forms_shown" in data
        self.form_filter = poem_filter.form_inputs(corpus, initial["poem_filter"], data if has_forms else None)
        self._by_form = initial["poem_filter"].get("by_form")
        shown = {
            "time_zone": timezone.get_current_timezone_name(),
            "practice_round": bool(initial["practice"]),
            "practice": practice_stanzas.text_for_campaign(initial["practice"], assonance=initial["assonance"])
            or initial["unused_practice"]
            or self._shipped_practice(initial["assonance"]),
        }
        super().__init__(data, initial=initial | shown)
        self._fixed = fixed
        if self._filter.suspended:
            label = _("Drop the deleted field from the filter, so that more poems may join")
            self.fields["drop_suspended"] = forms.BooleanField(label=label, required=False)
        if self._by_form:
            label = _("Choose the poems again, by the forms that they have now")
            self.fields["choose_again"] = forms.BooleanField(label=label, required=False)
        if self.is_bound:
            self._fill_in_missing()
        for name, reason in fixed.items():
            self.fields[name].disabled, self.fields[name].help_text = True, reason

    @property
    def rules(self) -> dict[str, Any]:
        """Return the cleaned rules as `rules.create` and `rules.change` take them."""
        rules = self.cleaned_data | {"poem_filter": self._poem_filter()}
        del rules["time_zone"]
        rules.pop("drop_suspended", None)
        rules.pop("choose_again", None)
        if rules.pop("practice_round"):
            return rules | {"unused_practice": ""}
        is_shipped = rules["practice"] in (self._shipped_practice(True), self._shipped_practice(False))
        return rules | {"practice": "", "unused_practice": "" if is_shipped else rules["practice"]}

    def folds(self) -> Iterator[tuple[str, list[forms.BoundField], bool]]:
        """Yield each fold's title and fields, and whether it holds an error."""
        for title, names in _FOLDS:
            yield str(title), [self[name] for name in names], any(name in self.errors for name in names)

    def shipped_guidelines(self) -> list[tuple[str, str, str]]:
        """Return the code and name of each language that has standard guidelines, with their text."""
        languages = {"en": "English", "de": "Deutsch"}
        return [(code, name, guidelines.default_text(code).strip()) for code, name in languages.items()]

    def refused_changes(self) -> list[str]:
        """Say why a rule was not changed: the first answer can fix it while the form is open."""
        sent = {name: self.fields[name].to_python(self.data[name]) for name in self._fixed if name in self.data}
        changed = [name for name, value in sent.items() if value != self.initial[name]]
        return [f"{self.fields[name].label}: {self._fixed[name]}" for name in changed]

    def _fill_in_missing(self) -> None:
        """Let a request leave out the rules that cannot be empty, and the texts. They then stay as they are."""
        kept = [name for name, field in self.fields.items() if field.required or isinstance(field, _TextareaField)]
        self.data = {**{name: self.initial[name] for name in kept}, **dict(self.data.items())}

    def _shipped_practice(self, assonance: bool) -> str:
        return practice_stanzas.default_text(self._language, assonance=assonance).strip()

    def full_clean(self) -> None:
        zone = self.data.get("time_zone")
        with timezone.override(zone if zone in known_zones() else settings.TIME_ZONE):
            super().full_clean()

    def _poem_filter(self) -> dict[str, Any]:
        kept = [] if self.cleaned_data.get("drop_suspended") else self._filter.suspended
        return poem_filter.to_json([*self.field_form.conditions(), *kept], self._by_form)

    def clean(self) -> None:
        if self.field_form.errors or self.form_filter.errors:
            raise forms.ValidationError(gettext("The filter has a mistake."))
        if self.field_form.names_deleted_field:
            raise forms.ValidationError(gettext("A field has been deleted meanwhile. Check the filter, then save."))
        self._choose_by_form()
        conditions, stored = self.field_form.conditions(), self._poem_filter()
        fitting = self._corpus.poems.filter(filters.matching(conditions), poem_filter.chosen_by_form(stored))
        if (conditions or self._by_form) and stored != self.initial["poem_filter"] and not fitting.exists():
            raise forms.ValidationError(gettext("No poem fits this filter."))

    def _choose_by_form(self) -> None:
        """Choose poems by their present forms, but only if the curator has changed that filter or asks for it."""
        is_changed = self.form_filter.condition() != poem_filter.form_condition(self.initial["poem_filter"])
        if is_changed or self.cleaned_data.get("choose_again"):
            try:
                self._by_form = poem_filter.choose_by_form(self.form_filter)
            except InputError as error:
                raise forms.ValidationError(str(error)) from error

    def clean_deadline(self) -> datetime | None:
        deadline: datetime | None = self.cleaned_data["deadline"]
        before: datetime | None = self.initial["deadline"]
        if deadline is None:
            return None
        if before and abs(deadline - before) < timedelta(minutes=1):
            return before
        if not timedelta(0) < deadline - timezone.now() < _LATEST_DEADLINE:
            raise forms.ValidationError(gettext("The deadline must lie in the future, within ten years."))
        return deadline

    def clean_practice(self) -> str:
        text: str = self.cleaned_data["practice"]
        if not self.cleaned_data.get("practice_round"):
            return text
        assonance = bool(self.cleaned_data.get("assonance"))
        if text == self._shipped_practice(not assonance):
            return self._shipped_practice(assonance)
        try:
            exercises = practice_stanzas.parse(text)
        except InputError as error:
            raise forms.ValidationError(str(error)) from None
        if not exercises:
            raise forms.ValidationError(gettext("A practice round needs at least one stanza."))
        if not assonance and (marked := [each for each in exercises if each.scheme.assonance_groups]):
            cause = gettext("The scheme of “%s” marks an assonance, but this campaign marks only rhyme.")
            raise forms.ValidationError(cause % marked[0].lines[0])
        return text


class LinkForm(forms.Form):
    days = forms.IntegerField(label=_("Days"), min_value=1, max_value=365)


class ReturnForm(forms.Form):
    note = forms.CharField(max_length=2000)
    number = forms.IntegerField(required=False)


class SelectionForm(forms.Form):
    """Chooses the answers that the agreement pages compare. What is missing or wrong takes its default."""

    answers = forms.ChoiceField(label=_("Answers to compare"), choices=Selection.choices, required=False)
    minimum = forms.IntegerField(label=_("Minimum shared by two"), min_value=1, max_value=1_000_000, required=False)

    def __init__(self, query: Any) -> None:
        super().__init__({"answers": Selection.BLIND.value, "minimum": DEFAULT_MINIMUM} | query.dict())
        self.is_valid()
        self.selection = Selection(self.cleaned_data.get("answers") or Selection.BLIND)
        self.min_shared: int = self.cleaned_data.get("minimum") or DEFAULT_MINIMUM
        self.query = f"answers={self.selection}&minimum={self.min_shared}"


class ByFieldForm(forms.Form):
    """Chooses the field by which a page divides its figures. One that does not exist counts as none."""

    by = forms.CharField(label=_("By field"), required=False, widget=forms.Select)

    def __init__(self, corpus: Corpus, query: Any) -> None:
        super().__init__(query)
        self.own_fields = filters.fields_of(corpus)
        self.fields["by"].widget.choices = [("", "–"), *breakdown.choices(self.own_fields)]
        self.field = breakdown.by_code(self.own_fields).get(query.get("by"))
        self.query = f"by={query['by']}" if self.field else ""
