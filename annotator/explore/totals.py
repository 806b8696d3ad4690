"""Add up stanzas and pairs for a chart's rows."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from django.contrib.humanize.templatetags.humanize import intcomma
from django.utils.translation import gettext as _

from annotator.counts import measures
from annotator.counts.arrays import Mask, Numbers
from annotator.counts.categories import COUNTED, SCORED, Band, Gap, StanzaKind
from annotator.explore.chart import LeftOut
from annotator.explore.selection import Group, groups
from annotator.explore.subset import Subset
from annotator.metadata import breakdown

_WITHOUT_PAIRS = (StanzaKind.WITHOUT_GOLD, StanzaKind.DUPLICATE, StanzaKind.UNKNOWN_LANGUAGE)


@dataclass(frozen=True)
class Totals:
    """All stanzas by kind, or all rhyme pairs by band: those that charts count, and the rest."""

    subset: Subset
    measure: measures.Tallied
    counted: Sequence[StanzaKind] | Sequence[Band]
    route: str
    parameter: str

    @property
    def _all(self) -> list[StanzaKind | Band]:
        return list(type(self.counted[0]))

    @cached_property
    def table(self) -> Numbers:
        """A row for each poem, in which each kind or band is the index of its own column."""
        return self.subset.figures.tally(self.measure).table(self._all)

    @cached_property
    def sizes(self) -> Numbers:
        """How many each poem has that charts count."""
        sizes: Numbers = self.table[:, list(self.counted)].sum(axis=1)
        return sizes

    @property
    def overall(self) -> Counter[int]:
        return Counter(dict(enumerate(self.table[self.subset.chosen].sum(axis=0).tolist())))

    @property
    def total(self) -> int:
        return int(self.sizes[self.subset.chosen].sum())

    @cached_property
    def groups(self) -> list[Group]:
        subset = self.subset
        return groups(subset.figures.poems, subset.chosen, subset.selection, self.sizes, subset.field_values)

    def facts(self, group: Group) -> dict[str, object]:
        """Return how many a group leaves out, by the reason."""
        sums = self.table[group.poems].sum(axis=0).tolist()
        return {f"left_out_{each.name.lower()}": sums[each] for each in self._all if each not in self.counted}

    def left_out(self) -> list[LeftOut]:
        sums = self.overall
        others = [each for each in self._all if each not in self.counted and sums[each]]
        return [LeftOut(str(each.label), sums[each], self._url(each)) for each in others]

    def _url(self, each: StanzaKind | Band) -> str:
        return "" if each is Band.FAR_APART else self.subset.url(self.route, {self.parameter: each.name.lower()})


def stanza_totals(subset: Subset) -> Totals:
    return Totals(subset, measures.STANZA_KIND, COUNTED, "explore_stanzas", "kind")


def pair_totals(subset: Subset) -> Totals:
    return Totals(subset, measures.BAND, SCORED, "explore_pairs", "band")


def stanzas_searched(subset: Subset) -> Numbers:
    """Count each poem's stanzas that pairs come from: all with a usable scheme, even those that charts leave out."""
    return subset.figures.tally(measures.STANZA_KIND).by_poem(lambda kind: int(kind) not in _WITHOUT_PAIRS)


def searched_notes(subset: Subset) -> Iterator[str]:
    yield _("Stanzas searched for pairs: %s.") % intcomma(int(stanzas_searched(subset)[subset.chosen].sum()))
    if rest := describe_counts(stanza_totals(subset).overall, _WITHOUT_PAIRS):
        yield _("Stanzas not searched: %s.") % rest


def describe_counts(sums: Counter[int], keys: Iterable[StanzaKind | Band]) -> str:
    return "; ".join(f"{key.label} ({intcomma(sums[key])})" for key in keys if sums[key])


def _how_many(subset: Subset, poems: Mask) -> int:
    return int((poems & subset.chosen).sum())


def missing_metadata_notes(subset: Subset, counted: Mask | bool = True) -> Iterator[str]:
    """Yield notes that count the poems without a year and without an author, among those that are `counted`."""
    poems = subset.figures.poems
    if number := _how_many(subset, counted & poems.years.where(lambda year: year is None)):
        yield _("Poems without a year (not excluded): %s.") % intcomma(number)
    if number := _how_many(subset, counted & poems.authors.where(lambda author: author is None)):
        yield _("Poems without an author (not excluded): %s.") % intcomma(number)
        yield _("The intervals take each of them for the work of another author, and are too narrow if that is not so.")


def row_notes(subset: Subset, counted: Mask | bool = True) -> Iterator[str]:
    """Yield notes that count the poems which do not fall plainly into one row."""
    rows_by, values = subset.selection.rows_by, subset.field_values.per_poem
    if rows_by == "year" and (number := _how_many(subset, counted & subset.figures.poems.roughly_dated)):
        yield breakdown.rough_note(number)
    if subset.selection.field and (note := breakdown.years_note(subset.selection.field)):
        yield note
    if rows_by == "value" and (number := _how_many(subset, counted & (values == 0))):
        yield _("Poems without a value, which have a row of their own: %s.") % intcomma(number)
    if number := _how_many(subset, counted & (values > 1)):
        yield breakdown.several_note(number)


def filter_notes(subset: Subset) -> list[str]:
    notes = breakdown.filter_notes(subset.corpus.poems.all(), subset.selection.conditions)
    forms = subset.figures.tally(measures.FORM).totals(subset.of_any_form) if subset.selection.form else {}
    if reasons := "; ".join(f"{gap.label} ({intcomma(forms[gap])})" for gap in Gap if gap in forms):
        notes.append(_("Poems that the filter leaves out because their form is not counted: %s.") % reasons)
    return notes
