"""Look up words in the rhyme dictionary, and what each rhymes with."""

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Any

from django.utils.translation import gettext as _
from more_itertools import chunked

from annotator.counts import listing, words
from annotator.counts.categories import Band
from annotator.counts.measures import Partners
from annotator.counts.words import Word
from annotator.explore import passages, shares, totals
from annotator.explore.chart import PAIRS, Chart, Column, Layout, Row
from annotator.explore.subset import Subset

_EXAMPLES = 2
# Pairs of these bands have no words to enter.
_UNENTERED = (Band.BROKEN_LINE, Band.FAR_APART)


def look_up(subset: Subset, typed: str) -> Word | None:
    return words.look_up(subset.figures.counting, typed)


def partners(subset: Subset, word: Word) -> list[tuple[Word, int]]:
    """Return the word's partners in these poems with their numbers of pairs, the commonest first."""
    counts = subset.figures.tally(Partners(word.folded)).totals(subset.chosen)
    found = [each for part in chunked(counts, 900) for each in words.entries(subset.figures.counting, part).values()]
    return sorted(((each, counts[each.folded]) for each in found), key=lambda row: (-row[1], row[0].folded))


def pairs(subset: Subset, word: Word, partner: str | None = None) -> listing.Listing:
    """List the word's pairs, or those with one folded partner."""
    return subset.listing(Partners(word.folded), lambda other: partner in (None, other))


def partner_chart(subset: Subset, word: Word) -> Chart:
    found, tally = partners(subset, word), subset.figures.tally(Partners(word.folded))
    spellings = {each.folded: each.spelling for each, _n in found}
    facts = {"word": word.spelling, "stanzas_searched": int(totals.stanzas_searched(subset)[subset.chosen].sum())}

    def describe(folded: str) -> dict[str, Any]:
        return {"label": spellings[folded], "query": {"partner": folded}, "facts": facts}

    return Chart(
        layout=Layout.RANKING,
        title=_("Rhymes on “%s”") % word.spelling,
        about=_("Each two lines that the schemes call a rhyme are one pair. Assonances are not among them."),
        row_heading=_("Partner"),
        row_code="partner",
        counted=PAIRS,
        columns=[Column(_("Rhyme pairs"), "pairs", {})],
        rows=shares.ranking(subset, tally, tally.by_poem(), list(spellings), describe),
        total=sum(n for _partner, n in found),
        list_url=subset.url("explore_pairs", {"word": word.folded}),
        notes=notes(subset),
    )


def examples(
    subset: Subset, word: Word, chart: Chart, rows: Sequence[Row]
) -> Iterator[tuple[Row, str, list[passages.Entry]]]:
    """Yield each of these partners, with the address of all its pairs and the first few of them."""
    lists = [pairs(subset, word, str(row.query["partner"])) for row in rows]
    first = list(listing.slices(lists, slice(_EXAMPLES)))
    entries = iter(passages.entries(place for places in first for place in places))
    for row, places in zip(rows, first, strict=True):
        yield row, chart.url(row), list(islice(entries, len(places)))


def notes(subset: Subset) -> list[str]:
    return [*searched_notes(subset), *totals.filter_notes(subset)]


def searched_notes(subset: Subset) -> list[str]:
    bands = totals.pair_totals(subset).overall
    lacking = totals.describe_counts(bands, _UNENTERED)
    found = list(totals.searched_notes(subset))
    return [*found, _("Pairs not in the dictionary: %s.") % lacking] if lacking else found
