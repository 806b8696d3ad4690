"""Hold the part of a corpus that an Explore page is about, and describe it for captions."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

from django.urls import reverse
from django.utils import timezone
from django.utils.http import urlencode
from django.utils.translation import gettext as _

from annotator import verse_forms
from annotator.counts.arrays import Mask
from annotator.counts.categories import Source
from annotator.counts.listing import Listing
from annotator.counts.measures import FORM, Measure, OfPoem, line_count
from annotator.counts.reading import Figures
from annotator.explore.own_fields import FieldValues
from annotator.explore.selection import ANY_SONNET, Query, Selection
from corpora.models import Corpus
from scoring import versions


def _sonnet_or_not(gap: str, form: str, stanza_lengths: str) -> str:
    is_counted = FORM.value(gap, form) == form
    return ANY_SONNET if is_counted and verse_forms.is_sonnet(form, line_count(stanza_lengths)) else ""


_SONNET_OR_NOT = OfPoem((*FORM.columns, "stanza_lengths"), _sonnet_or_not)


def corpus_label(corpus: Corpus) -> str:
    return "{} ({})".format(corpus.name, _("model-written and model-labelled")) if corpus.is_demo else corpus.name


@dataclass(frozen=True)
class Subset:
    corpus: Corpus
    source: Source
    selection: Selection
    figures: Figures

    @property
    def is_stale(self) -> bool:
        return not self.figures.is_current

    @cached_property
    def field_values(self) -> FieldValues:
        return FieldValues.of(self.figures.poems, self.selection.field)

    @cached_property
    def chosen(self) -> Mask:
        """Which of `figures.poems` pass the filters."""
        if not (form := self.selection.form):
            return self.of_any_form
        tally = self.figures.tally(_SONNET_OR_NOT if form == ANY_SONNET else FORM)
        return self.of_any_form & (tally.by_poem(lambda value: value == form) > 0)

    @cached_property
    def of_any_form(self) -> Mask:
        """Which poems pass all filters but that by form."""
        return self.selection.choose(self.corpus, self.figures.poems, self.field_values)

    def listing(self, measure: Measure, wanted: Callable[[str], bool]) -> Listing:
        """List what has a wanted value of the measure in these poems."""
        return Listing(self.figures, measure, self.chosen, wanted)

    def url(self, route: str, query: Query | None = None) -> str:
        whole = {"source": self.source.value, **self.selection.query, **(query or {})}
        return f"{reverse(route, args=[self.corpus.pk])}?{urlencode(whole, doseq=True)}"

    @property
    def model(self) -> str:
        return versions.label(self.figures.counting.model_version)

    @property
    def origin(self) -> str:
        if self.source == Source.GOLD:
            return _("From gold, the schemes accepted for this corpus.")
        if self.source == Source.WITH_UNREAD:
            return _("From gold, including the model’s suggestions that were accepted unread.")
        return _("From suggestions by %s, which nobody has checked.") % self.model

    @property
    def moment(self) -> str:
        return f"{timezone.localtime(self.figures.counted_at):%Y-%m-%d %H:%M %Z}"

    @property
    def caption(self) -> list[str]:
        """Return the lines that say where a downloaded chart comes from."""
        state = _("Out of date: counted on %s, before the latest change.") if self.is_stale else _("Counted on %s.")
        return [" · ".join([corpus_label(self.corpus), *self.selection.words]), f"{self.origin} {state % self.moment}"]

    def facts(self, *, scored: bool) -> dict[str, object]:
        """Return the columns that each row of a CSV repeats. A model is named only where it had a part."""
        return {
            "corpus": corpus_label(self.corpus),
            "source": self.source.value,
            "model": self.figures.counting.model_version if scored or self.source == Source.SUGGESTIONS else "",
            "filter": "; ".join(self.selection.words),
            "counted_at": self.figures.counted_at.isoformat(timespec="seconds"),
            "up_to_date": "no" if self.is_stale else "yes",
        }
