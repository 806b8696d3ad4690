"""Choose the poems that a page is about, and divide them into a chart's rows."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from django.utils.translation import gettext as _

from annotator.counts.arrays import Mask, Numbers, Poems
from annotator.explore.own_fields import FieldValues
from annotator.metadata import breakdown, filters
from annotator.metadata.filters import Condition
from corpora import statistics
from corpora.models import Corpus, Field
from corpora.slots import Period, Slot

Query = Mapping[str, str | int | list[str]]
PARAMETERS = ("author", "language", "first_year", "last_year", "missing", "value", "by", "years", "form")
NO_GROUPS, ANY_SONNET = "none", "any_sonnet"


@dataclass(frozen=True, kw_only=True)
class Selection:
    """A page's filters. `by` and `years` define a chart's rows, which add years, a `value` or what is `missing`.

    `field` is the own field that `by` names. `conditions` filter by own fields, and `condition_words` describe them.
    `form` is the key of a verse form, which `Subset` filters by, since it depends on the source.
    """

    author: str = ""
    language: str = ""
    first_year: int | None = None
    last_year: int | None = None
    missing: str = ""
    value: str = ""
    by: str = ""
    years: int | None = None
    form: str = ""
    form_name: str = ""
    field: Field | None = None
    conditions: tuple[Condition, ...] = ()
    condition_words: tuple[str, ...] = ()

    @property
    def query(self) -> Query:
        plain = {name: value for name in PARAMETERS if (value := getattr(self, name)) not in ("", None)}
        return {**plain, **breakdown.parameters(self.conditions)}

    def choose(self, corpus: Corpus, poems: Poems, values: FieldValues) -> Mask:
        """Select the poems that pass all filters. `values` are those of `field`."""
        chosen = np.ones(len(poems), np.bool_)
        for passing in self._filters(corpus, poems, values):
            chosen &= passing
        return chosen

    def _filters(self, corpus: Corpus, poems: Poems, values: FieldValues) -> Iterator[Mask]:
        first, last = self.first_year, self.last_year
        yield poems.authors.where(lambda author: not self.author or author == self.author)
        yield poems.languages.where(lambda language: not self.language or language == self.language)
        yield poems.years.where(lambda year: first is None or (year is not None and year >= first))
        yield poems.years.where(lambda year: last is None or (year is not None and year <= last))
        if self.missing:
            yield _lacking(poems, values, self.missing)
        if self.value:
            yield values.with_value(self.value)
        if self.conditions:
            yield poems.mask(corpus.poems.filter(filters.matching(self.conditions)).values_list("pk", flat=True))

    @property
    def words(self) -> list[str]:
        """Describe the filters for a caption."""
        first, last = ("" if year is None else year for year in (self.first_year, self.last_year))
        years = "" if first == last == "" else f"{first}–{last}"
        language = self.language and _("Language: %s") % self.language
        row = _missing_label(self.missing) if self.missing else self.value
        if row and self.field:
            row = f"{self.field.name}: {row}"
        return [part for part in (self.author, language, self.form_name, *self.condition_words, years, row) if part]

    @property
    def rows_by(self) -> str:
        """Return what a chart's rows are: `year`, `author`, `language`, or an own field's `value`."""
        return "value" if self.field else self.by if self.by in ("author", "language") else "year"

    @property
    def row_heading(self) -> str:
        headings = {"year": _("Years"), "author": _("Author"), "language": _("Language")}
        return self.field.name if self.field else headings[self.rows_by]


class Group(NamedTuple):
    """The indexes of the poems in a row of a chart. `query` narrows the selection down to them."""

    label: str
    query: Query
    poems: Numbers


def _missing_label(what: str) -> str:
    labels = {"year": _("Without a year"), "author": _("Without an author"), "language": _("Without a language")}
    return labels.get(what, _("Without a value"))


def _lacking(poems: Poems, values: FieldValues, what: str) -> Mask:
    if what == "value":
        return np.equal(values.per_poem, 0)
    if what == "language":
        return poems.languages.where(lambda language: not language)
    return (poems.years if what == "year" else poems.authors).where(lambda value: value is None)


def groups(poems: Poems, chosen: Mask, selection: Selection, sizes: Numbers, values: FieldValues) -> list[Group]:
    """Return a chart's rows: first all chosen poems, last those without a year, author or value.

    Authors come in order of their poems' `sizes`, and a field's values in their own order.
    """
    what = selection.rows_by
    if what == "value":
        named = [Group(value, {"value": value}, own) for value, own in values.split(chosen).items()]
    elif what == "language":
        named = [Group(code, {what: code}, own) for code, own in sorted(poems.languages.split(chosen).items()) if code]
    else:
        named = _authors(poems, chosen, sizes) if what == "author" else _periods(poems, chosen, selection)
    rest = np.flatnonzero(chosen & _lacking(poems, values, what))
    last = [Group(_missing_label(what), {"missing": what}, rest)] if len(rest) else []
    return [Group(_("All"), {}, np.flatnonzero(chosen)), *named, *last]


def _authors(poems: Poems, chosen: Mask, sizes: Numbers) -> list[Group]:
    by_name = poems.authors.split(chosen)
    found = [Group(name, {"author": name}, own) for name, own in by_name.items() if name is not None]
    return sorted(found, key=lambda group: (-sizes[group.poems].sum(), group.label))


def _periods(poems: Poems, chosen: Mask, selection: Selection) -> list[Group]:
    """Divide into the periods of the overview and of samples; periods of another length start at round years."""
    years = selection.years
    period = Period(first_year=0, last_year=years - 1, slot_years=years) if years else Period()
    dated = (statistics.Summary(None, year, 0, 0, 0) for year in poems.years.split(chosen))
    return [_period(slot, poems, chosen) for slot, _table in statistics.timeline(dated, period=period)]


def _period(slot: Slot, poems: Poems, chosen: Mask) -> Group:
    own = chosen & poems.years.where(lambda year: year is not None and slot.start <= year <= slot.end)
    return Group(slot.label, {"first_year": slot.start, "last_year": slot.end}, np.flatnonzero(own))
