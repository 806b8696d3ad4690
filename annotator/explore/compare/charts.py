"""Build Compare's chart: the commonest values side by side, one value's share in each group, or a ranking."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from django.utils.translation import gettext as _
from more_itertools import strip

from annotator.counts.arrays import Numbers
from annotator.explore import shares, totals
from annotator.explore.chart import Chart, Column, Layout, LeftOut, Row
from annotator.explore.compare.question import COLUMNS, MISSING, Question, key_of
from annotator.explore.selection import Group
from annotator.explore.shares import LazyRows, Shares

_VERSES = "explore_compare_verses"


def _account(question: Question) -> dict[str, Any]:
    """Return the parts of a chart that say what was counted."""
    subset, subject = question.subset, question.subject
    found = subset.figures.tally(question.whole).totals(subset.chosen)
    way_back = {**question.pair, **({} if question.value is None else {"charted": key_of(question.value)})}
    left_out = [
        LeftOut(str(label), found[reason], question.url(_VERSES, {**way_back, "left_out": reason}))
        for reason, label in subject.left_out.items()
        if reason in found
    ]
    missing = totals.missing_metadata_notes(subset, question.sizes > 0)
    return {
        "about": " ".join(filter(None, map(str, [subject.about, subject.caution]))),
        "caution": str(subject.caution),
        "counted": subject.counted,
        "of_schemes": subject.of_schemes,
        "total": int(question.sizes[subset.chosen].sum()),
        "list_url": question.url(_VERSES, way_back),
        "left_out": left_out,
        "notes": [*subject.notes(subset), *missing, *totals.filter_notes(subset)],
    }


def ranking(question: Question) -> Chart:
    account, labels = _account(question), question.labels(question.values)
    facts = {"left_out": sum(item.number for item in account["left_out"]), "measure": question.title}

    def describe(value: str) -> dict[str, Any]:
        return {"label": labels[value], "query": {"share": key_of(value)}, "facts": facts}

    return Chart(
        layout=Layout.RANKING,
        title=_("%s, the commonest first") % question.title,
        row_heading="",
        row_code="value",
        columns=[Column(str(question.subject.counted.heading), "count", {})],
        rows=shares.ranking(question.subset, question.tally, question.sizes, question.values, describe),
        **account,
    )


@dataclass(frozen=True)
class Table:
    """The groups' counts of the one value that is asked for, or else of the commonest."""

    question: Question

    @cached_property
    def _values(self) -> list[str]:
        return self.question.column_values if self.question.value is None else [self.question.value]

    @property
    def _has_rest(self) -> bool:
        question = self.question
        return question.value is None and len(question.values) > COLUMNS and not question.subject.overlaps

    @property
    def comparisons(self) -> int:
        """Return how many shares a reader sees side by side, and so may have picked the most striking one from."""
        values = len(self.question.values)
        if self.question.subject.overlaps:
            return max(min(values, COLUMNS), 1)
        # Of two shares, each is what the other leaves.
        return min(values, COLUMNS + 1) if values > 2 else 1

    @cached_property
    def columns(self) -> list[Column]:
        question = self.question
        if not self._values:
            # As where no rhyme has a correspondence. The one column then has all that was counted.
            return [Column(_("without any"), "(none)", {})]
        found = [
            Column(label, value, query, url=question.url("explore_compare", {**query, **question.pair}))
            for value, label in question.labels(self._values).items()
            for query in [{"share": key_of(value)}]
        ]
        return [*found, Column(_("other"), "(other)", {"rest": "on"}, is_rest=True)] if self._has_rest else found

    @cached_property
    def shares(self) -> Shares:
        table, sizes = self.question.tally.table(self._values), self.question.sizes
        if self._has_rest or not self._values:
            table = np.column_stack([table, sizes - table.sum(axis=1)])
        return Shares(self.question.subset, table, sizes)

    @cached_property
    def _left_out(self) -> Numbers:
        question = self.question
        return question.subset.figures.tally(question.whole).by_poem(question.subject.left_out.__contains__)

    def row(self, group: Group) -> Row:
        poems, left_out = np.count_nonzero(self.question.sizes[group.poems]), self._left_out[group.poems].sum()
        return self.shares.row(group, {"poems": int(poems), "left_out": int(left_out), "measure": self.question.title})

    def _groups(self) -> list[Group]:
        """Return the groups that have something to count, and between such periods the empty ones."""
        question = self.question
        if question.subset.selection.rows_by != "year":
            return list(question.filled.values())
        periods = [key for key in question.groups if key not in ("", MISSING)]
        inner = strip(periods, lambda key: key not in question.filled)
        return [question.groups[key] for key in ("", *inner, MISSING) if key in periods or key in question.filled]

    def _title(self) -> str:
        question, selection = self.question, self.question.subset.selection
        what = question.title if question.value is None else f"{question.title}: {self.columns[0].label[:60]},"
        if selection.field:
            return _("%(what)s by “%(field)s”") % {"what": what, "field": selection.field.name}
        titles = {"year": _("%s by period"), "author": _("%s by author"), "language": _("%s by language")}
        return titles[selection.rows_by] % what

    def _order_notes(self) -> list[str]:
        """Say so if two groups have put other columns first than all poems would."""
        question = self.question
        if isinstance(question.contrasted, str) or self._values == question.values[:COLUMNS]:
            return []
        first, second = (group.label for group in question.contrasted)
        note = _("The columns are ranked by their numbers in “%(first)s” and “%(second)s” together.")
        return [note % {"first": first, "second": second}]

    def chart(self) -> Chart:
        question, account = self.question, _account(self.question)
        account["notes"] += totals.row_notes(question.subset, question.sizes > 0)
        if question.value is None:
            account["about"] = _("Each cell gives a share in per cent, above its interval.") + " " + account["about"]
            account["notes"] += self._order_notes()
        else:
            among = {"value": self.columns[0].label[:40], "among": question.fill_in(question.subject.among)}
            account["axis"] = _("Share of “%(value)s” %(among)s") % among
        return Chart(
            layout=Layout.GRID if question.value is None else Layout.SHARES,
            title=self._title(),
            row_heading=question.subset.selection.row_heading,
            row_code="group",
            count_prefix="count_",
            columns=self.columns,
            rows=LazyRows(self._groups(), self.row),
            **account,
        )
