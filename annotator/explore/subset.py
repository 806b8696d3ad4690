"""Hold the part of a corpus that an Explore page is about, and describe it for captions."""

from dataclasses import dataclass
from functools import cached_property

from django.urls import reverse
from django.utils import timezone
from django.utils.http import urlencode
from django.utils.translation import gettext as _

from annotator.explore.categories import Source
from annotator.explore.index import Bucket, Index, sql_in
from annotator.explore.selection import Query, Selection
from corpora.models import Corpus
from scoring import versions


def corpus_label(corpus: Corpus) -> str:
    return "{} ({})".format(corpus.name, _("model-written and model-labelled")) if corpus.is_demo else corpus.name


@dataclass(frozen=True)
class Subset:
    corpus: Corpus
    source: Source
    selection: Selection
    index: Index
    is_stale: bool

    @cached_property
    def buckets(self) -> list[Bucket]:
        return self.selection.buckets(self.index.buckets)

    @property
    def condition(self) -> str:
        """Return the SQL that selects these poems in any table of the index with a column `shelf`."""
        return "1" if self.buckets == self.index.buckets else sql_in("shelf", (bucket.id for bucket in self.buckets))

    def url(self, route: str, query: Query | None = None) -> str:
        whole = {"source": self.source.value, **self.selection.query, **(query or {})}
        return f"{reverse(route, args=[self.corpus.pk])}?{urlencode(whole, doseq=True)}"

    @property
    def model(self) -> str:
        return versions.label(self.index.about.model_version)

    @property
    def origin(self) -> str:
        if self.source == Source.GOLD:
            return _("From gold, the schemes accepted for this corpus.")
        if self.source == Source.WITH_UNREAD:
            return _("From gold, including the model’s suggestions that were accepted unread.")
        return _("From suggestions by %s, which nobody has checked.") % self.model

    @property
    def moment(self) -> str:
        return f"{timezone.localtime(self.index.about.moment):%Y-%m-%d %H:%M %Z}"

    @property
    def caption(self) -> list[str]:
        """Return the lines that say where a downloaded chart comes from."""
        state = _("Out of date: counted on %s, before the latest change.") if self.is_stale else _("Counted on %s.")
        return [" · ".join([corpus_label(self.corpus), *self.selection.words]), f"{self.origin} {state % self.moment}"]

    def facts(self, *, scored: bool) -> dict[str, object]:
        """Return the columns that each row of a CSV repeats. A model is named only where it had a part."""
        about = self.index.about
        return {
            "corpus": corpus_label(self.corpus),
            "source": self.source.value,
            "model": about.model_version if scored or self.source == Source.SUGGESTIONS else "",
            "filter": "; ".join(self.selection.words),
            "counted_at": about.moment.isoformat(timespec="seconds"),
            "up_to_date": "no" if self.is_stale else "yes",
        }
