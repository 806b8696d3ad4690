"""Arranges a sheet's stored report as the sections of its page."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from django.contrib.humanize.templatetags.humanize import intcomma
from django.core.paginator import Page, Paginator
from django.utils.translation import gettext_lazy as _

from annotator.models import Basis
from annotator.sheets import poems
from annotator.sheets.findings import said
from annotator.sheets.planning import STORED, Outcome
from corpora.verse import notation

if TYPE_CHECKING:
    from django_stubs_ext import StrOrPromise

LEFT_OUT = "left_out"
_A_PAGE = 25
_MOST_LINES = 24
_MOST_ROWS_NAMED = 5
# Each section's title and explanation, in the page's order.
SECTIONS: dict[str, tuple["StrOrPromise", "StrOrPromise"]] = {
    LEFT_OUT: (_("Rows left out"), _("Mend them in the file and upload it again: no answer is stored twice.")),
    Outcome.DIFFERS: (_("Differ from the gold"), _("Each becomes a flag in the review queue.")),
    Outcome.COMMENTED: (_("Only commented on"), _("Each becomes a flag in the review queue.")),
    Outcome.TAKEN_BACK: (
        _("Corrections taken back"),
        _("An earlier sheet by this person corrected the gold here, and this one leaves it."),
    ),
    Outcome.KEPT: (
        _("Earlier corrections kept"),
        _("This file leaves these rows as they came, so what this person corrected in an earlier sheet stands."),
    ),
    Outcome.NO_GOLD: (_("No gold to compare with"), _("You can make them gold in the review.")),
    Outcome.AGREES: (_("Agree with the gold"), _("They are stored as answers, and raise no flag.")),
    Outcome.OUTDATED: (
        _("Were the gold earlier"),
        _("The gold has changed since the download, and these rows have not. They are not stored."),
    ),
    Outcome.REPEATED: (_("Stored already"), _("An earlier sheet by this person had the same answers.")),
}
_UNFOLDED = (LEFT_OUT, Outcome.DIFFERS, Outcome.COMMENTED, Outcome.TAKEN_BACK, Outcome.KEPT)


@dataclass(frozen=True)
class Section:
    code: str
    title: "StrOrPromise"
    explanation: "StrOrPromise"
    page: Page[Any]
    items: list[dict[str, Any]]
    unfolded: bool


def sections(report: Mapping[str, Any], *, only: str = "", page: str | None = None) -> list[Section]:
    """Return the first page of each section that has items, or any page of `only` one."""
    found = []
    for code, (title, explanation) in SECTIONS.items():
        items = report.get(LEFT_OUT, []) if code == LEFT_OUT else entries(report, code)
        if items and (only == code or only not in SECTIONS):
            shown = Paginator(items, _A_PAGE).get_page(page if only == code else 1)
            worded = [{**item, "why": said(item["why"])} if code == LEFT_OUT else _worded(item) for item in shown]
            if code in (Outcome.DIFFERS, Outcome.COMMENTED):
                _add_verse(worded)
            found.append(Section(str(code), title, explanation, shown, worded, code in _UNFOLDED or only == code))
    return found


def entries(report: Mapping[str, Any], outcome: str) -> list[dict[str, Any]]:
    return [entry for entry in report.get("entries", ()) if entry["outcome"] == outcome]


def changes(before: Mapping[str, Any], after: Mapping[str, Any]) -> list[str]:
    """Say in sentences how two reports on one file differ: in their counts, and in which rows."""
    old, new = _counts(before), _counts(after)
    found = [
        _("%(title)s: %(now)s instead of %(before)s.")
        % {"title": title, "now": intcomma(count), "before": intcomma(old[title])}
        for title, count in new.items()
        if count != old[title]
    ]
    if rows := sorted({result[0] for result in _results(before) ^ _results(after)}, key=lambda row: (len(row), row)):
        named = [*rows[:_MOST_ROWS_NAMED], *(["…"] if len(rows) > _MOST_ROWS_NAMED else [])]
        found.append(_("Rows with another result: %(rows)s.") % {"rows": "; ".join(named)})
    return found


def _counts(report: Mapping[str, Any]) -> dict[str, int]:
    counts = {**report["counts"], LEFT_OUT: len(report[LEFT_OUT])}
    return {
        **{str(title): counts.get(code, 0) for code, (title, _explanation) in SECTIONS.items()},
        str(_("Earlier answers that change")): report.get("replaced", 0),
        str(_("Blind answers")): report["blind"],
    }


def _results(report: Mapping[str, Any]) -> set[tuple[Any, ...]]:
    """Return the rows of each answer that would be stored, with what would become of them."""
    names = ("rows", "outcome", "scheme", "comment", "blind", "earlier")
    return {tuple(map(entry.get, names)) for entry in report["entries"] if entry["outcome"] in STORED}


def _worded(entry: Mapping[str, Any]) -> dict[str, Any]:
    bases = [Basis(basis).label for basis in entry["bases"]]
    return {**entry, "bases": bases, "remarks": [said(remark) for remark in entry["remarks"]]}


def _add_verse(items: Iterable[dict[str, Any]]) -> None:
    """Give each item its unit, unless the poem has other lines by now. Of a long one, `part` has those to show."""
    items = list(items)
    loaded = {poem.text.poem.pk: poem for poem in poems.load({item["poem"] for item in items})}
    for item in items:
        if not (poem := loaded.get(item["poem"])):
            continue
        units = [unit for unit in poem.text.stanzas if unit.pk == item["unit"]] if item["stanza"] else [poem.whole]
        if units and units[0].line_ids == item["line_ids"]:
            letters, start = item["scheme"] or item["gold"], max(0, min(item["marked"], default=0) - 2)
            item["verse"], item["language"] = units[0], poem.text.poem.language
            item["shown"] = notation.parse(letters) if letters else None
            item["part"] = range(start, start + _MOST_LINES) if len(units[0].lines) > _MOST_LINES else None
