"""Build the charts of a corpus: schemes, unrhymed stanzas and the model's confidence."""

from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
from django.utils.translation import gettext as _

from annotator.counts import measures
from annotator.counts.categories import COUNTED, SCORED, Band, Source, StanzaKind
from annotator.counts.records import MILLION
from annotator.explore import shares, totals
from annotator.explore.chart import PAIRS, Chart, Column, Layout, Row, per_cent, with_sign
from annotator.explore.intervals import Interval
from annotator.explore.selection import Group
from annotator.explore.shares import LazyRows, Shares
from annotator.explore.subset import Subset
from annotator.explore.totals import Totals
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
    # A field may be named like any other column, so the name is not the code.
    code = "years" if subset.selection.rows_by == "year" else subset.selection.rows_by
    return account | {"row_heading": subset.selection.row_heading, "row_code": code}


def _title(subset: Subset, by_period: str, by_author: str, by_field: str) -> str:
    if field := subset.selection.field:
        return by_field % field.name
    return by_author if subset.selection.by == "author" else by_period


def _stanza_row(all_totals: Totals, counts: Shares, group: Group) -> Row:
    poems = int(np.count_nonzero(all_totals.sizes[group.poems]))
    return counts.row(group, {"poems": poems, **all_totals.facts(group)})


def _commonest(subset: Subset) -> list[str]:
    return [letters for letters, _n in shares.commonest(subset.figures.tally(measures.SCHEME), subset.chosen)]


def _about_schemes() -> str:
    return _("A scheme is the pattern of rhymes inside one stanza; assonance and rhymes across stanzas are set aside.")


def schemes(subset: Subset, followed: str = "") -> Chart:
    """Chart the commonest schemes in each row, after the one that the reader follows."""
    all_totals = totals.stanza_totals(subset)
    commonest = _commonest(subset)[:SCHEME_COLUMNS]
    shown = list(dict.fromkeys([followed, *commonest] if followed else commonest))[:SCHEME_COLUMNS]
    table = subset.figures.tally(measures.SCHEME).table(shown)
    counts = Shares(subset, np.column_stack([table, all_totals.sizes - table.sum(axis=1)]), all_totals.sizes)
    columns = [Column(letters, letters, {"scheme": letters}) for letters in shown]
    return Chart(
        layout=Layout.GRID,
        title=_title(subset, _("Schemes by period"), _("Schemes by author"), _("Schemes by “%s”")),
        about=" ".join([_("Each cell gives a scheme’s share of the row’s stanzas, in per cent."), _about_schemes()]),
        columns=[*columns, Column(_("other"), "other_schemes", {"but": shown}, is_rest=True)],
        rows=LazyRows(all_totals.groups, partial(_stanza_row, all_totals, counts)),
        of_schemes=True,
        **_fields_with_row_heading(all_totals),
    )


def ranking(subset: Subset) -> Chart:
    all_totals = totals.stanza_totals(subset)
    account, tally = _common_fields(all_totals), subset.figures.tally(measures.SCHEME)
    facts = {"stanzas_left_out": sum(item.number for item in account["left_out"])}

    def describe(letters: str) -> dict[str, Any]:
        return {"label": letters, "query": {"scheme": letters}, "facts": facts}

    return Chart(
        layout=Layout.RANKING,
        title=_("All schemes, the commonest first"),
        about=_about_schemes(),
        row_heading=_("Scheme"),
        row_code="scheme",
        columns=[Column(_("Stanzas"), "stanzas", {})],
        rows=shares.ranking(subset, tally, all_totals.sizes, _commonest(subset), describe),
        of_schemes=True,
        **account,
    )


def unrhymed(subset: Subset) -> Chart:
    all_totals, is_gold = totals.stanza_totals(subset), subset.source != Source.SUGGESTIONS
    # Suggestions always cover the whole poem, and are made without assonance.
    kinds = COUNTED[1:] if is_gold else (StanzaKind.UNRHYMED, StanzaKind.ONLY_ACROSS)
    rows = _unrhymed_rows(all_totals, [*kinds, StanzaKind.RHYMED])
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


def _unrhymed_rows(all_totals: Totals, kinds: list[StanzaKind]) -> LazyRows:
    """Give each row the least and the most that may be unrhymed, and an interval that takes in both."""
    subset, table, sizes = all_totals.subset, all_totals.table, all_totals.sizes
    counts = Shares(subset, table[:, kinds], sizes)
    bounds = Shares(subset, table[:, [StanzaKind.UNRHYMED, StanzaKind.ACROSS_UNKNOWN]].cumsum(axis=1), sizes)

    def row(group: Group) -> Row:
        sample = bounds.estimate(group).sample
        least, most = sample.intervals
        figure = with_sign("–".join(map(per_cent, dict.fromkeys(sample.shares.tolist())))) if sample.total else ""
        interval = Interval(min(least.low, most.low), max(least.high, most.high)) if least and most else None
        return replace(_stanza_row(all_totals, counts, group), figure=figure, figure_interval=interval)

    return LazyRows(all_totals.groups, row)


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
        counted=PAIRS,
        uses_model=True,
        figure_heading=_("Mean confidence"),
        axis=_("Share of rhyme pairs with a confidence below 0.99"),
        columns=[_column("band", band, drawn=band != Band.FROM_99) for band in SCORED],
        rows=_confidence_rows(all_totals),
        **account,
    )


def _confidence_rows(all_totals: Totals) -> LazyRows:
    subset = all_totals.subset
    scores, searched = subset.figures.tally(measures.SCORE_SUM).by_poem(), totals.stanzas_searched(subset)
    counts = Shares(subset, all_totals.table[:, list(SCORED)], all_totals.sizes)

    def row(group: Group) -> Row:
        score, stanzas, pairs = (int(each[group.poems].sum()) for each in (scores, searched, all_totals.sizes))
        mean = score / MILLION / pairs if pairs else None
        # Scripts may still read the column under its earlier name, and in its earlier place.
        facts = {"mean_purity": mean, "stanzas_searched": stanzas, **all_totals.facts(group)}
        found = counts.row(group, facts)
        return replace(found, figure=decimal(mean, 3), stanzas=stanzas, last_facts={"mean_confidence": mean})

    return LazyRows(all_totals.groups, row)
