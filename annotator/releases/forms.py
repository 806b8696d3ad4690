"""The options of downloads and releases."""

from collections.abc import Callable
from typing import Any

from django import forms
from django.utils.formats import date_format
from django.utils.timezone import localdate
from django.utils.translation import get_language
from django.utils.translation import gettext_lazy as _

from annotator.gold import reading
from annotator.models import READ_BASES, Basis
from annotator.releases import authors, exports, identifiers, making, pairs
from annotator.review import noise
from corpora.models import Corpus, Scope
from corpora.verse import InputError

NO_SUCH_GOLD = _("No gold was settled in the ways that you ticked. Tick others.")
ONLY_UNREAD_GOLD = _("All the gold was accepted unread, and such gold is left out unless you ask for it.")
_READ = [basis.value for basis in READ_BASES]


def _bases(*, required: bool) -> forms.MultipleChoiceField:
    return forms.MultipleChoiceField(
        label=_("Which gold, by how it was settled"),
        choices=Basis.choices,
        initial=_READ,
        required=required,
        widget=forms.CheckboxSelectMultiple,
        error_messages={"required": _("Tick at least one kind of gold.")},
    )


def _hide_unread(field: forms.Field) -> None:
    field.widget.choices = [(basis.value, basis.label) for basis in READ_BASES]


def _keep_source_schemes() -> forms.BooleanField:
    return forms.BooleanField(
        label=_("Keep the files' own schemes on stanzas without gold"),
        required=False,
        help_text=_("They are marked as the source's by @resp, so that nobody takes them for gold."),
    )


class DownloadForm(forms.Form):
    """The options of a download. Every field may be left out of the query, for its default."""

    basis = _bases(required=False)
    # Sent by the page's form, where no tick means no basis, not all.
    chosen = forms.BooleanField(required=False, initial=True, widget=forms.HiddenInput)
    training = forms.BooleanField(required=False, widget=forms.HiddenInput)
    semicolons = forms.BooleanField(
        label=_("Separate CSV columns by semicolons, for Excel in German or French"),
        required=False,
        initial=lambda: get_language() == "de",
    )
    keep_source_schemes = _keep_source_schemes()
    repeats = forms.ChoiceField(
        label=_("Repeated word pairs"),
        choices=[("tokens", _("Keep each occurrence (tokens)")), ("types", _("Keep each pair once (types)"))],
        required=False,
    )
    negatives = forms.ChoiceField(
        label=_("Non-rhymes"),
        choices=[("stanza", _("From the same stanza")), ("shuffled", _("From shuffled end words"))],
        required=False,
    )
    ratio = forms.ChoiceField(
        label=_("Rhymes to non-rhymes"),
        choices=[(name, name if ratio else _("All")) for name, ratio in pairs.RATIOS.items()],
        required=False,
    )
    assonances = forms.ChoiceField(
        label=_("Assonances"), choices=[("in", _("Keep")), ("out", _("Leave out"))], required=False
    )
    split = forms.ChoiceField(
        label=_("Split"),
        choices=[
            ("", _("No split")),
            ("train", _("Train only (80 in 100)")),
            ("dev", _("Dev only (10 in 100)")),
            ("test", _("Test only (10 in 100)")),
            ("all", _("All three, named in a column")),
        ],
        required=False,
    )
    seed = forms.IntegerField(label=_("Number of the draw"), initial=0, min_value=0, max_value=2**32, required=False)

    def clean(self) -> None:
        if self.cleaned_data.get("chosen") and self.cleaned_data.get("basis") == []:
            self.add_error("basis", self.fields["basis"].error_messages["required"])

    @property
    def training_fields(self) -> list[forms.BoundField]:
        return [self[name] for name in ("repeats", "negatives", "ratio", "assonances", "split", "seed")]

    def options(self) -> exports.Options:
        data = self.cleaned_data
        training = pairs.Training(
            types=data["repeats"] == "types",
            negatives=data["negatives"] or "stanza",
            ratio=data["ratio"] or "all",
            split=data["split"],
            seed=data["seed"] or 0,
        )
        wanted = data["training"] or training != pairs.Training()
        return exports.Options(
            bases=data["basis"],
            assonance=data["assonances"] != "out",
            training=training if wanted else None,
            semicolons=data["semicolons"],
            keep_source_schemes=data["keep_source_schemes"],
        )


def download_forms(*, has_unread: bool = False, tick_unread: bool = False) -> dict[str, DownloadForm]:
    """Return a form for each section of the downloads, so that none sends the settings of another."""
    initial = {"basis": Basis.values} if tick_unread else {}
    found = {name: DownloadForm(auto_id=f"{name}_%s", initial=initial) for name in ("main", "training", "sources")}
    if not has_unread:
        for form in found.values():
            _hide_unread(form.fields["basis"])
    return found


def carried_over(corpus: Corpus) -> dict[str, str]:
    """Return what a new release takes over from the last that was asked for, even if that is not ready or has failed.

    A DOI names one release, so it is not among that.
    """
    last = corpus.releases.defer("files").order_by("number").last()
    asked = corpus.jobs.filter(kind=making.JOB).order_by("pk").last()
    if asked and (not last or asked.created_at > last.created_at):
        facts = asked.arguments
    elif last:
        facts = last.card
    else:
        return {}
    kept = {key: facts.get(key, "") for key in ("creators", "licence")}
    return kept | {"authors": authors.lines(facts.get("authors", ()))}


class CreditForm(forms.Form):
    """The part of a release's form that its citation is made from."""

    authors = forms.CharField(
        label=_("Authors"),
        max_length=10_000,
        required=False,
        widget=forms.Textarea({"rows": 3}),
        help_text=_(
            "One a line: Family name, Given names (Affiliation) ORCID iD. The last two are optional. "
            "Put a group's name in quotation marks."
        ),
    )
    creators = forms.CharField(
        label=_("Creators"),
        max_length=1000,
        required=False,
        help_text=_("Only if the citation should give other names than those above."),
    )
    licence = forms.CharField(
        label=_("Licence of the schemes"),
        max_length=1000,
        required=False,
        widget=forms.TextInput({"list": "licences"}),
        help_text=_("Such as CC BY 4.0. The texts keep the terms of their sources."),
    )
    doi = forms.CharField(
        label="DOI",
        max_length=300,
        required=False,
        help_text=_("Optional. A release never changes, so reserve its DOI first, for example at Zenodo."),
    )
    usual_licences = identifiers.USUAL_LICENCES

    def clean_authors(self) -> Any:
        return self._read("authors", authors.parse) or []

    def clean_doi(self) -> Any:
        return self._read("doi", identifiers.doi)

    def _read(self, name: str, read: Callable[[str], object]) -> object:
        try:
            return self.cleaned_data[name] and read(self.cleaned_data[name])
        except InputError as error:
            raise forms.ValidationError(str(error)) from error

    def credit(self) -> dict[str, Any]:
        """Return how the typed or prefilled values are read, for a preview."""
        form = CreditForm({name: self[name].value() for name in CreditForm.base_fields})
        errors = [error for found in form.errors.values() for error in found]
        return {
            "errors": errors,
            "authors": form.cleaned_data.get("authors"),
            "is_anonymous": not (form.data["authors"] or form.data["creators"]),
            "spdx_id": identifiers.spdx_id(form.cleaned_data.get("licence", "")),
        }


class ReleaseForm(CreditForm):
    bases = _bases(required=True)
    description = forms.CharField(
        label=_("Description"), max_length=20_000, required=False, widget=forms.Textarea({"rows": 3})
    )
    noise_sample = forms.TypedChoiceField(
        label=_("Noise sample for the data card"),
        coerce=int,
        empty_value=None,
        required=False,
        help_text=_("The more of a sample was read, the surer its figures. The largest comes first."),
    )
    keep_source_schemes = _keep_source_schemes()
    without_sources = forms.BooleanField(label=_("Leave out my own TEI files"), required=False)
    without_answers = forms.BooleanField(
        label=_("Leave out the annotators' raw answers"),
        required=False,
        help_text=_("The table of their disagreements is then left out too."),
    )

    def __init__(self, *args: Any, corpus: Corpus, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.corpus = corpus
        self.samples = noise.read_samples(corpus)
        choices = [(each.sample.pk, _sample_label(each)) for each in self.samples]
        self.fields["noise_sample"].choices = choices  # type: ignore[attr-defined]
        if not exports.has_unread(corpus):
            _hide_unread(self.fields["bases"])

    def clean_bases(self) -> list[str]:
        ticked = [basis for basis in Basis.values if basis in self.cleaned_data["bases"]]
        # Without any gold, `making.start` says so.
        has_any = reading.poems_with_gold(self.corpus, unread=True).exists()
        if has_any and not exports.current(self.corpus, ticked).has_gold(ticked):
            raise forms.ValidationError(ONLY_UNREAD_GOLD if ticked == _READ else NO_SUCH_GOLD)
        return [] if ticked == _READ else ticked


def _sample_label(found: noise.ReadSample) -> str:
    values = {"read": found.read, "date": date_format(localdate(found.sample.drawn_at)), "name": found.sample.by}
    if found.scope == Scope.POEM:
        return _("Whole poems read: %(read)s (drawn %(date)s by %(name)s)") % values
    return _("Stanzas read: %(read)s (drawn %(date)s by %(name)s)") % values
