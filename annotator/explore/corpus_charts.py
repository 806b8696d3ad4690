"""The charts of a corpus: schemes, unrhymed stanzas and purity."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

from django.utils.translation import gettext as _

from annotator.explore import totals
from annotator.explore.categories import COUNTED, SCORED, Band, Kind, Source
from annotator.explore.chart import Chart, Column, Form, Row, per_cent
from annotator.explore.index import among
from annotator.explore.selection import Group
from annotator.explore.subset import Scope
from annotator.explore.totals import Census, Sums
from annotator.web.numbers import decimal

SCHEME_COLUMNS = 8


def _account(census: Census) -> dict[str, Any]:
    scope = census.scope
    return {
        "total": census.total(scope.shelves),
        "list_url": scope.url(census.route),
        "left_out": census.left_out(),
        "notes": list(totals.unplaced(scope)),
    }


def _divided(census: Census) -> dict[str, Any]:
    by_author = census.scope.selection.by == "author"
    heading, code = (_("Author"), "author") if by_author else (_("Years"), "years")
    return _account(census) | {"row_heading": heading, "row_code": code}


def _stanza_row(census: Census, group: Group, counts: Sequence[int], figure: str = "") -> Row:
    facts = {"poems": sum(shelf.counted_poems for shelf in group.shelves)} | census.facts(group)
    return Row(group.label, group.query, census.total(group.shelves), counts, figure, facts)


def _commonest(scope: Scope, limit: int = -1) -> list[tuple[str, int]]:
    query = f"""SELECT letters, n FROM scheme JOIN (
        SELECT scheme, sum(stanzas) n FROM stanza_tally WHERE {scope.condition} AND {among("kind", COUNTED)} GROUP BY 1
    ) ON scheme = id ORDER BY n DESC, length(letters), letters LIMIT ?"""
    return scope.index.rows(query, limit)


def _about_schemes() -> str:
    return _("A scheme is the pattern of rhymes inside one stanza; assonance and rhymes across stanzas are set aside.")


def schemes(scope: Scope, followed: str = "") -> Chart:
    """The commonest schemes in each row, after the one that the reader follows."""
    census = totals.stanzas(scope)
    commonest = [letters for letters, _n in _commonest(scope, SCHEME_COLUMNS)]
    shown = list(dict.fromkeys([followed, *commonest] if followed else commonest))[:SCHEME_COLUMNS]
    query = f"""SELECT shelf, letters, stanzas FROM stanza_tally JOIN scheme ON scheme = id
        WHERE {among("kind", COUNTED)} AND letters IN ({",".join("?" * len(shown))})"""
    sums = Sums((shelf, shown.index(letters), n) for shelf, letters, n in scope.index.rows(query, *shown))
    rows = []
    for group in census.groups():
        found = sums.of(group.shelves)
        counts = [found[place] for place in range(len(shown))]
        rows.append(_stanza_row(census, group, [*counts, census.total(group.shelves) - sum(counts)]))
    columns = [Column(letters, letters, {"scheme": letters}) for letters in shown]
    return Chart(
        form=Form.GRID,
        title=_("Schemes by author") if scope.selection.by == "author" else _("Schemes by period"),
        about=" ".join([_("Each cell gives a scheme’s share of the row’s stanzas, in per cent."), _about_schemes()]),
        columns=[*columns, Column(_("other"), "other_schemes", {"but": shown})],
        rows=rows,
        **_divided(census),
    )


def ranking(scope: Scope) -> Chart:
    account = _account(totals.stanzas(scope))
    total, facts = account["total"], {"stanzas_left_out": sum(tally.number for tally in account["left_out"])}
    return Chart(
        form=Form.RANKING,
        title=_("All schemes, the commonest first"),
        about=_about_schemes(),
        row_heading=_("Scheme"),
        row_code="scheme",
        columns=[Column(_("Stanzas"), "stanzas", {})],
        rows=[Row(letters, {"scheme": letters}, total, [n], facts=facts) for letters, n in _commonest(scope)],
        **account,
    )


def unrhymed(scope: Scope) -> Chart:
    census, is_gold = totals.stanzas(scope), scope.source == Source.GOLD
    # Suggestions always cover the whole poem, and are made without assonance.
    kinds = COUNTED[1:] if is_gold else (Kind.UNRHYMED, Kind.ONLY_ACROSS)
    rows = []
    for group in census.groups():
        sums = census.sums.of(group.shelves)
        counts = [sums[kind] for kind in (*kinds, Kind.RHYMED)]
        rows.append(_stanza_row(census, group, counts, _unrhymed_share(sums, sum(counts))))
    about = _("A stanza is unrhymed if none of its lines rhymes with any line of the poem.")
    limit = (
        _("Gold for single stanzas does not say what rhymes across them, so the share may be a range.")
        if is_gold
        else _("The model misses some rhymes across stanzas, and assonance counts as unrhymed here.")
    )
    return Chart(
        form=Form.STACKS,
        title=_("Unrhymed stanzas by author") if scope.selection.by == "author" else _("Unrhymed stanzas by period"),
        about=f"{about} {limit}",
        figure_heading=_("Unrhymed"),
        axis=_("Share of stanzas with no rhyme inside"),
        columns=[_column("kind", kind, drawn=kind != Kind.RHYMED) for kind in (*kinds, Kind.RHYMED)],
        rows=rows,
        **_divided(census),
    )


def _column(parameter: str, each: Kind | Band, *, drawn: bool) -> Column:
    return Column(str(each.label), each.name.lower(), {parameter: each.name.lower()}, drawn)


def _unrhymed_share(sums: Counter[int], total: int) -> str:
    bounds = dict.fromkeys([sums[Kind.UNRHYMED], sums[Kind.UNRHYMED] + sums[Kind.ACROSS_UNKNOWN]])
    return "–".join(per_cent(bound / total) for bound in bounds) + "%" if total else ""


def purity(scope: Scope) -> Chart:
    census = totals.pairs(scope)
    scores = Sums(scope.index.rows("SELECT shelf, band, score_sum FROM pair_tally"))
    stanzas = totals.stanzas(scope)
    about = _(
        "Purity is the score from 0 to 1 that %s gives the end words of a rhyme: "
        "a model’s estimate from spelling, not a measure of how they were spoken."
    )
    account = _divided(census)
    account["notes"] = [*totals.stanzas_behind_pairs(scope), *account["notes"]]
    return Chart(
        form=Form.STACKS,
        title=_("Purity of rhymes by author") if scope.selection.by == "author" else _("Purity of rhymes by period"),
        about=about % scope.model,
        in_pairs=True,
        figure_heading=_("Mean purity"),
        axis=_("Share of rhyme pairs with a purity below 0.99"),
        columns=[_column("band", band, drawn=band != Band.FROM_99) for band in SCORED],
        rows=[_purity_row(census, stanzas, scores, group) for group in census.groups()],
        **account,
    )


def _purity_row(census: Census, stanzas: Census, scores: Sums, group: Group) -> Row:
    sums, total = census.sums.of(group.shelves), census.total(group.shelves)
    mean = scores.of(group.shelves).total() / total if total else None
    searched = totals.searched(stanzas.sums.of(group.shelves))
    facts = {"mean_purity": mean, "stanzas_searched": searched, **census.facts(group)}
    return Row(group.label, group.query, total, [sums[band] for band in SCORED], decimal(mean, 3), facts, searched)
