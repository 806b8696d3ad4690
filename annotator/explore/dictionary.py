"""Look up words in the rhyme dictionary, and what each rhymes with."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from django.utils.translation import gettext as _

from annotator.explore import listing, passages, totals
from annotator.explore.categories import PurityBand
from annotator.explore.chart import Chart, Column, Layout, Row
from annotator.explore.index import Index
from annotator.explore.subset import Subset
from corpora.search import WILDCARD
from corpora.verse import end_word, fold

_EXAMPLES = 2
# Pairs of these bands have no words to enter.
_UNENTERED = (PurityBand.BROKEN_LINE, PurityBand.FAR_APART)


class Word(NamedTuple):
    """An entry. `spelling` is the commonest of those that fold alike, and `pairs` counts in the whole corpus."""

    id: int
    folded: str
    spelling: str
    pairs: int


def look_up(index: Index, typed: str) -> Word | None:
    """Find a word as typed, or else folded, or else without what was pasted along with it."""
    candidates = [typed] if WILDCARD in typed else [typed, fold(typed), fold(end_word(typed))]
    rows = (row for folded in candidates for row in index.rows("SELECT * FROM word WHERE folded = ?", folded))
    return next((Word(*row) for row in rows), None)


def words_like(index: Index, typed: str) -> listing.Listing:
    """List rows of `Word` that match, the commonest first. Without a star, these are the words that begin so."""
    pattern = fold(typed).replace("?", "[?]") + ("" if WILDCARD in typed else WILDCARD)
    return listing.Listing(index, "word", "folded GLOB ?", [pattern], order="pairs DESC, folded")


def partner_chart(subset: Subset, word: Word) -> Chart:
    query = f"""SELECT folded, spelling, n FROM word JOIN (
        SELECT partner, count(*) n FROM (
            SELECT word2 partner FROM pair WHERE word1 = ?1 AND {subset.condition} UNION ALL
            SELECT word1 FROM pair WHERE word2 = ?1 AND word1 != ?1 AND {subset.condition}
        ) GROUP BY 1
    ) ON partner = id ORDER BY n DESC, folded"""
    found = subset.index.rows(query, word.id)
    total = sum(n for *_names, n in found)
    facts = {"word": word.spelling, "stanzas_searched": totals.stanzas_searched(totals.stanza_totals(subset).overall)}
    return Chart(
        layout=Layout.RANKING,
        title=_("Rhymes on “%s”") % word.spelling,
        about=_("Each two lines that the schemes call a rhyme are one pair. Assonances are not among them."),
        row_heading=_("Partner"),
        row_code="partner",
        in_pairs=True,
        columns=[Column(_("Rhyme pairs"), "pairs", {})],
        rows=[Row(shown, {"partner": key}, total, [n], facts=facts) for key, shown, n in found],
        total=total,
        list_url=subset.url("explore_pairs", {"word": word.folded}),
        notes=notes(subset),
    )


def examples(
    subset: Subset, word: Word, chart: Chart, rows: Iterable[Row]
) -> Iterator[tuple[Row, str, list[passages.Entry]]]:
    """Yield each of these partners, with the address of all its pairs and the first few of them."""
    for row in rows:
        if partner := look_up(subset.index, str(row.query["partner"])):
            first = listing.pairs_with_word(subset, word.id, partner.id)[0:_EXAMPLES]
            yield row, chart.url(row), passages.pair_entries(subset.index, first)


def notes(subset: Subset) -> list[str]:
    bands = totals.pair_totals(subset).overall
    lacking = totals.describe_counts(bands, _UNENTERED)
    found = [*totals.searched_notes(subset), *totals.filter_notes(subset)]
    return [*found, _("Pairs not in the dictionary: %s.") % lacking] if lacking else found
