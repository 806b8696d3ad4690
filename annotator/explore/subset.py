"""What a page is about: an index, the poems chosen from it, and the words that say so."""

from dataclasses import dataclass
from functools import cached_property

from django.urls import reverse
from django.utils import timezone
from django.utils.http import urlencode
from django.utils.translation import gettext as _

from annotator.explore.categories import Source
from annotator.explore.index import Index, Shelf, among
from annotator.explore.selection import Query, Selection
from corpora.models import Corpus


def model_words(name: str, version: str) -> str:
    return "{} ({})".format(name or _("the shipped model"), version)


def corpus_words(corpus: Corpus) -> str:
    return "{} ({})".format(corpus.name, _("model-written and model-labelled")) if corpus.is_demo else corpus.name


@dataclass(frozen=True)
class Scope:
    corpus: Corpus
    source: Source
    selection: Selection
    index: Index
    is_stale: bool

    @cached_property
    def shelves(self) -> list[Shelf]:
        return self.selection.shelves(self.index.shelves)

    @property
    def condition(self) -> str:
        """For any table of the index that has shelves."""
        return "1" if self.shelves == self.index.shelves else among("shelf", (shelf.id for shelf in self.shelves))

    def url(self, route: str, query: Query | None = None) -> str:
        whole = {"source": self.source.value, **self.selection.query, **(query or {})}
        return f"{reverse(route, args=[self.corpus.pk])}?{urlencode(whole, doseq=True)}"

    @property
    def model(self) -> str:
        return model_words(self.index.about.model_name, self.index.about.model_version)

    @property
    def origin(self) -> str:
        if self.source == Source.GOLD:
            return _("From gold, the schemes accepted for this corpus.")
        return _("From suggestions by %s, which nobody has checked.") % self.model

    @property
    def moment(self) -> str:
        return f"{timezone.localtime(self.index.about.moment):%Y-%m-%d %H:%M %Z}"

    @property
    def caption(self) -> list[str]:
        """For a chart that leaves the site."""
        state = _("Out of date: counted on %s, before the latest change.") if self.is_stale else _("Counted on %s.")
        return [" · ".join([corpus_words(self.corpus), *self.selection.words]), f"{self.origin} {state % self.moment}"]

    def facts(self, *, scored: bool) -> dict[str, object]:
        """The same for each row of a table. A model is named only where it had a part."""
        about = self.index.about
        return {
            "corpus": corpus_words(self.corpus),
            "source": self.source.value,
            "model": about.model_version if scored or self.source == Source.SUGGESTIONS else "",
            "filter": "; ".join(self.selection.words),
            "counted_at": about.moment.isoformat(timespec="seconds"),
            "up_to_date": "no" if self.is_stale else "yes",
        }
