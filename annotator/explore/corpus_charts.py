"""Build the charts of a corpus: schemes, unrhymed stanzas and the model's confidence."""

from collections.abc import Callable
from typing import Any

import numpy as np
from django.utils.translation import gettext as _

from annotator.counts import measures
from annotator.counts.arrays import Numbers
from annotator.counts.categories import COUNTED, SCORED, Band, Source, StanzaKind
from annotator.counts.records import MILLION
from annotator.explore import totals
from annotator.explore.chart import Chart, Column, Layout, Row, per_cent
from annotator.explore.subset import Subset
from annotator.explore.totals import Totals, by_group
from annotator.web.numbers import decimal

SCHEME_COLUMNS = 8


def _common_fields(all_totals: Totals) -> dict[str, Any]:
    subset = all_totals.subset
    return {
        "total": all_totals.total,
        "list_url": subset.url(all_totals.route),
        "left_out": all_totals.left_out(),
        "notes": [*totals.missing_metadata_notes(subset), *totals.filter_notes(subset)],
    }


def _fields_with_row_heading(all_totals: Totals) -> dict[str, Any]:
    subset, account = all_totals.subset, _common_fields(all_totals)
    account["notes"] += totals.row_notes(subset)
    if field := subset.selection.field:
        # A field may be named like any other column, so the name is not the code.
        return account | {"row_heading": field.name, "row_code": "value"}
    heading, code = (_("Author"), "author") if subset.selection.by == "author" else (_("Years"), "years")
    return account | {"row_heading": heading, "row_code": code}


def _title(subset: Subset, by_period: str, by_author: str, by_field: str) -> str:
    if field := subset.selection.field:
        return by_field % field.name
    return by_author if subset.selection.by == "author" else by_period


def _stanza_rows(all_totals: Totals, table: Numbers, figure: Callable[[list[int]], str] | None = None) -> list[Row]:
    """Make a row for each group. `table` divides each poem's counted stanzas among the chart's columns."""
    groups = all_totals.groups
    counts, poems = by_group(groups, table).tolist(), by_group(groups, all_totals.sizes > 0).tolist()
    return [
        Row(group.label, group.query, sum(own), own, figure(own) if figure else "", {"poems": number} | facts)
        for group, own, number, facts in zip(groups, counts, poems, all_totals.facts(), strict=True)
    ]


def _commonest(subset: Subset) -> list[tuple[str, int]]:
    counts = subset.figures.tally(measures.SCHEME).totals(subset.chosen)
    return sorted(counts.items(), key=lambda item: (-item[1], len(item[0]), item[0]))


def _about_schemes() -> str:
    return _("A scheme is the pattern of rhymes inside one stanza; assonance and rhymes across stanzas are set aside.")


def schemes(subset: Subset, followed: str = "") -> Chart:
    """Chart the commonest schemes in each row, after the one that the reader follows."""
    all_totals = totals.stanza_totals(subset)
    commonest = [letters for letters, _n in _commonest(subset)[:SCHEME_COLUMNS]]
    shown = list(dict.fromkeys([followed, *commonest] if followed else commonest))[:SCHEME_COLUMNS]
    table = subset.figures.tally(measures.SCHEME).table(shown)
    rows = _stanza_rows(all_totals, np.column_stack([table, all_totals.sizes - table.sum(axis=1)]))
    columns = [Column(letters, letters, {"scheme": letters}) for letters in shown]
    return Chart(
        layout=Layout.GRID,
        title=_title(subset, _("Schemes by period"), _("Schemes by author"), _("Schemes by “%s”")),
        about=" ".join([_("Each cell gives a scheme’s share of the row’s stanzas, in per cent."), _about_schemes()]),
        columns=[*columns, Column(_("other"), "other_schemes", {"but": shown})],
        rows=rows,
        **_fields_with_row_heading(all_totals),
    )


def ranking(subset: Subset) -> Chart:
    account = _common_fields(totals.stanza_totals(subset))
    total, facts = account["total"], {"stanzas_left_out": sum(item.number for item in account["left_out"])}
    return Chart(
        layout=Layout.RANKING,
        title=_("All schemes, the commonest first"),
        about=_about_schemes(),
        row_heading=_("Scheme"),
        row_code="scheme",
        columns=[Column(_("Stanzas"), "stanzas", {})],
        rows=[Row(letters, {"scheme": letters}, total, [n], facts=facts) for letters, n in _commonest(subset)],
        **account,
    )


def unrhymed(subset: Subset) -> Chart:
    all_totals, is_gold = totals.stanza_totals(subset), subset.source != Source.SUGGESTIONS
    # Suggestions always cover the whole poem, and are made without assonance.
    kinds = COUNTED[1:] if is_gold else (StanzaKind.UNRHYMED, StanzaKind.ONLY_ACROSS)
    table = all_totals.table[:, [*kinds, StanzaKind.RHYMED]]
    rows = _stanza_rows(
        all_totals, table, lambda counts: _unrhymed_share(dict(zip(kinds, counts, strict=False)), sum(counts))
    )
    about = _("A stanza is unrhymed if none of its lines rhymes with any line of the poem.")
    limit = (
        _("Gold for single stanzas does not say what rhymes across them, so the share may be a range.")
        if is_gold
        else _("The model misses some rhymes across stanzas, and assonance counts as unrhymed here.")
    )
    return Chart(
        layout=Layout.STACKS,
        title=_title(
            subset, _("Unrhymed stanzas by period"), _("Unrhymed stanzas by author"), _("Unrhymed stanzas by “%s”")
        ),
        about=f"{about} {limit}",
        figure_heading=_("Unrhymed"),
        axis=_("Share of stanzas with no rhyme inside"),
        columns=[_column("kind", kind, drawn=kind != StanzaKind.RHYMED) for kind in (*kinds, StanzaKind.RHYMED)],
        rows=rows,
        **_fields_with_row_heading(all_totals),
    )


def _column(parameter: str, each: StanzaKind | Band, *, drawn: bool) -> Column:
    return Column(str(each.label), each.name.lower(), {parameter: each.name.lower()}, drawn)


def _unrhymed_share(sums: dict[StanzaKind, int], total: int) -> str:
    least = sums[StanzaKind.UNRHYMED]
    bounds = dict.fromkeys([least, least + sums.get(StanzaKind.ACROSS_UNKNOWN, 0)])
    return "–".join(per_cent(bound / total) for bound in bounds) + "%" if total else ""


def confidence(subset: Subset) -> Chart:
    all_totals = totals.pair_totals(subset)
    about = _(
        "This is how sure %s is, from 0 to 1, that two end words rhyme: "
        "a model’s estimate from spelling, not a measure of how pure the rhyme is."
    )
    account = _fields_with_row_heading(all_totals)
    account["notes"] = [*totals.searched_notes(subset), *account["notes"]]
    return Chart(
        layout=Layout.STACKS,
        title=_title(
            subset,
            _("The model’s confidence by period"),
            _("The model’s confidence by author"),
            _("The model’s confidence by “%s”"),
        ),
        about=about % subset.model,
        in_pairs=True,
        figure_heading=_("Mean confidence"),
        axis=_("Share of rhyme pairs with a confidence below 0.99"),
        columns=[_column("band", band, drawn=band != Band.FROM_99) for band in SCORED],
        rows=_confidence_rows(all_totals),
        **account,
    )


def _confidence_rows(all_totals: Totals) -> list[Row]:
    subset, groups = all_totals.subset, all_totals.groups
    scores, searched = subset.figures.tally(measures.SCORE_SUM).by_poem(), totals.stanzas_searched(subset)
    sums = by_group(groups, np.column_stack([scores, searched, all_totals.table[:, list(SCORED)]])).tolist()
    rows = []
    for group, (score, stanzas, *counts), left_out in zip(groups, sums, all_totals.facts(), strict=True):
        mean = score / MILLION / sum(counts) if any(counts) else None
        # Scripts may still read the column under its earlier name.
        facts = {"mean_confidence": mean, "stanzas_searched": stanzas, **left_out, "mean_purity": mean}
        rows.append(Row(group.label, group.query, sum(counts), counts, decimal(mean, 3), facts, stanzas))
    return rows
