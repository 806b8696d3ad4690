"""Build the charts of a corpus: schemes, unrhymed stanzas and purity."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

from django.utils.translation import gettext as _

from annotator.explore import totals
from annotator.explore.categories import COUNTED, SCORED, PurityBand, Source, StanzaKind
from annotator.explore.chart import Chart, Column, Layout, Row, per_cent
from annotator.explore.index import sql_in
from annotator.explore.selection import Group
from annotator.explore.subset import Subset
from annotator.explore.totals import Sums, Totals
from annotator.web.numbers import decimal

SCHEME_COLUMNS = 8


def _common_fields(all_totals: Totals) -> dict[str, Any]:
    subset = all_totals.subset
    return {
        "total": all_totals.total(subset.buckets),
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


def _stanza_row(all_totals: Totals, group: Group, counts: Sequence[int], figure: str = "") -> Row:
    facts = {"poems": sum(bucket.counted_poems for bucket in group.buckets)} | all_totals.facts(group)
    return Row(group.label, group.query, all_totals.total(group.buckets), counts, figure, facts)


def _commonest(subset: Subset, limit: int = -1) -> list[tuple[str, int]]:
    query = f"""SELECT letters, n FROM scheme JOIN (
        SELECT scheme, sum(stanzas) n FROM stanza_tally WHERE {subset.condition} AND {sql_in("kind", COUNTED)}
        GROUP BY 1
    ) ON scheme = id ORDER BY n DESC, length(letters), letters LIMIT ?"""
    return subset.index.rows(query, limit)


def _about_schemes() -> str:
    return _("A scheme is the pattern of rhymes inside one stanza; assonance and rhymes across stanzas are set aside.")


def schemes(subset: Subset, followed: str = "") -> Chart:
    """Chart the commonest schemes in each row, after the one that the reader follows."""
    all_totals = totals.stanza_totals(subset)
    commonest = [letters for letters, _n in _commonest(subset, SCHEME_COLUMNS)]
    shown = list(dict.fromkeys([followed, *commonest] if followed else commonest))[:SCHEME_COLUMNS]
    query = f"""SELECT shelf, letters, stanzas FROM stanza_tally JOIN scheme ON scheme = id
        WHERE {sql_in("kind", COUNTED)} AND letters IN ({",".join("?" * len(shown))})"""
    sums = Sums((bucket, shown.index(letters), n) for bucket, letters, n in subset.index.rows(query, *shown))
    rows = []
    for group in all_totals.groups():
        found = sums.total_over(group.buckets)
        counts = [found[place] for place in range(len(shown))]
        rows.append(_stanza_row(all_totals, group, [*counts, all_totals.total(group.buckets) - sum(counts)]))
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
    rows = []
    for group in all_totals.groups():
        sums = all_totals.sums.total_over(group.buckets)
        counts = [sums[kind] for kind in (*kinds, StanzaKind.RHYMED)]
        rows.append(_stanza_row(all_totals, group, counts, _unrhymed_share(sums, sum(counts))))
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


def _column(parameter: str, each: StanzaKind | PurityBand, *, drawn: bool) -> Column:
    return Column(str(each.label), each.name.lower(), {parameter: each.name.lower()}, drawn)


def _unrhymed_share(sums: Counter[int], total: int) -> str:
    bounds = dict.fromkeys([sums[StanzaKind.UNRHYMED], sums[StanzaKind.UNRHYMED] + sums[StanzaKind.ACROSS_UNKNOWN]])
    return "–".join(per_cent(bound / total) for bound in bounds) + "%" if total else ""


def purity(subset: Subset) -> Chart:
    all_totals = totals.pair_totals(subset)
    scores = Sums(subset.index.rows("SELECT shelf, band, score_sum FROM pair_tally"))
    stanzas = totals.stanza_totals(subset)
    about = _(
        "Purity is the score from 0 to 1 that %s gives the end words of a rhyme: "
        "a model’s estimate from spelling, not a measure of how they were spoken."
    )
    account = _fields_with_row_heading(all_totals)
    account["notes"] = [*totals.searched_notes(subset), *account["notes"]]
    return Chart(
        layout=Layout.STACKS,
        title=_title(
            subset, _("Purity of rhymes by period"), _("Purity of rhymes by author"), _("Purity of rhymes by “%s”")
        ),
        about=about % subset.model,
        in_pairs=True,
        figure_heading=_("Mean purity"),
        axis=_("Share of rhyme pairs with a purity below 0.99"),
        columns=[_column("band", band, drawn=band != PurityBand.FROM_99) for band in SCORED],
        rows=[_purity_row(all_totals, stanzas, scores, group) for group in all_totals.groups()],
        **account,
    )


def _purity_row(all_totals: Totals, stanzas: Totals, scores: Sums, group: Group) -> Row:
    sums, total = all_totals.sums.total_over(group.buckets), all_totals.total(group.buckets)
    mean = scores.total_over(group.buckets).total() / total if total else None
    searched = totals.stanzas_searched(stanzas.sums.total_over(group.buckets))
    facts = {"mean_purity": mean, "stanzas_searched": searched, **all_totals.facts(group)}
    return Row(group.label, group.query, total, [sums[band] for band in SCORED], decimal(mean, 3), facts, searched)
