"""Set two groups against each other: the differences between their shares, and what may be said of them."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from django.contrib.humanize.templatetags.humanize import intcomma
from django.utils.translation import gettext as _

from annotator.counts.categories import Source
from annotator.explore import intervals
from annotator.explore.chart import Cell, Chart, Row, per_cent, rounded_outwards, with_sign
from annotator.explore.compare.charts import Table
from annotator.explore.compare.question import MISSING, OTHERS, Question
from annotator.explore.intervals import Interval
from annotator.explore.selection import Group
from annotator.explore.shares import Estimate
from annotator.explore.subset import corpus_label
from annotator.web.numbers import decimal

_FEW_CLUSTERS = 10
# An end nearer to zero than this is printed as zero, and so must not be said to exclude it.
_LEAST_PRINTED = 0.001


def _signed(number: str) -> str:
    return number if number.startswith("−") or not number.strip("0.,") else f"+{number}"


class Difference(NamedTuple):
    first: Cell
    second: Cell
    interval: Interval | None

    @property
    def value(self) -> float:
        return self.first.share - self.second.share

    @property
    def points(self) -> str:
        return _signed(decimal(100 * self.value, 1))

    @property
    def ends(self) -> str:
        if not self.interval:
            return "–"
        low, high = map(_signed, rounded_outwards(self.interval))
        return _("%(low)s to %(high)s") % {"low": low, "high": high}

    @property
    def excludes_zero(self) -> bool:
        return self.interval is not None and max(self.interval.low, -self.interval.high) >= _LEAST_PRINTED


def chosen_keys(question: Question) -> tuple[str, str]:
    """Return the keys of the two groups. Where there are only two, nobody has to choose them."""
    first, second = question.asked["group1"], question.asked["group2"]
    named = [key for key in question.filled if key not in ("", MISSING)]
    if not first and not second and len(named) == 2:
        return named[0], named[1]
    return first, second or OTHERS


def chosen_groups(question: Question) -> tuple[Group, Group] | str:
    """Return the two groups, or else say why there are none to set against each other."""
    first, second = chosen_keys(question)
    if not first:
        return "" if second == OTHERS else _("Choose the first group too.")
    if first == second:
        return _("Choose two different groups.")
    if lacking := [key for key in (first, second) if key not in question.groups and (key == first or key != OTHERS)]:
        return _("These poems have no group “%s”. Choose again.") % lacking[0]
    pair = question.groups[first], question.others(first) if second == OTHERS else question.groups[second]
    if empty := [group for group in pair if not question.sizes[group.poems].any()]:
        return _("There is nothing to count in “%s”, so there is no difference.") % empty[0].label
    return pair


@dataclass(frozen=True)
class Contrast:
    table: Table
    chart: Chart
    groups: tuple[Group, Group]

    @cached_property
    def rows(self) -> list[Row]:
        return [self.table.row(group) for group in self.groups]

    @cached_property
    def _estimates(self) -> list[Estimate]:
        return [self.table.shares.estimate(group) for group in self.groups]

    @cached_property
    def differences(self) -> list[Difference]:
        one, other = (estimate.sample for estimate in self._estimates)
        cells = zip(*map(self.chart.cells, self.rows), strict=True)
        return [Difference(a, b, intervals.difference(one, other, column)) for column, (a, b) in enumerate(cells)]

    @property
    def finding(self) -> str:
        """Say in words that can be quoted how the groups differ in the chart's first column."""
        return " ".join([self._shares(), *self._verdict(), *self._cautions()])

    def _shares(self) -> str:
        question, difference = self.table.question, self.differences[0]
        subset, filters = question.subset, "; ".join(question.subset.selection.words)
        first, second = (
            _("%(share)s for “%(group)s” (%(part)s of %(whole)s)")
            % {
                "share": with_sign(per_cent(cell.share)),
                "group": row.label,
                "part": intcomma(cell.number),
                "whole": intcomma(row.total),
            }
            for row, cell in zip(self.rows, (difference.first, difference.second), strict=True)
        )
        return _("In the corpus %(corpus)s, the share of “%(value)s” %(among)s is %(first)s and %(second)s.") % {
            "corpus": corpus_label(subset.corpus) + (f" ({filters})" if filters else ""),
            "value": difference.first.column.label[:200],
            "among": question.fill_in(question.subject.among),
            "first": first,
            "second": second,
        }

    def _verdict(self) -> Iterator[str]:
        difference = self.differences[0]
        if not difference.interval:
            yield (
                _("The difference of %s percentage points has no interval, since a group has only one poem.")
                % difference.points
            )
            return
        first, second = (estimate.resampled.label for estimate in self._estimates)
        yield _(
            "The difference is %(points)s percentage points "
            "(95%% interval %(ends)s, from resampling %(first)s and %(second)s)."
        ) % {"points": difference.points, "ends": difference.ends, "first": first, "second": second}
        if difference.excludes_zero:
            higher = self.rows[0 if difference.value > 0 else 1].label
            yield (
                _("The interval excludes zero: the share is higher for “%s” by more than chance would readily explain.")
                % higher
            )
        else:
            yield _("The interval includes zero: these poems show neither that the groups differ nor that they agree.")

    def _cautions(self) -> Iterator[str]:
        question = self.table.question
        for row, (sample, resampled) in zip(self.rows, self._estimates, strict=True):
            if resampled.is_lopsided:
                names = {"group": row.label, "largest": resampled.largest}
                yield _("Over half of “%(group)s” comes from one author or poem (%(largest)s).") % names
            elif resampled.number > 1 and sample.effective_clusters < _FEW_CLUSTERS:
                yield _("“%s” rests mostly on a few authors or poems.") % row.label
        if question.subset.source != Source.GOLD:
            yield question.subset.origin
        if question.subject.caution:
            yield str(question.subject.caution)

    @property
    def record(self) -> dict[str, object]:
        """Return the last row of the chart's CSV, which has the differences in the place of shares."""
        found: dict[str, object] = {self.chart.row_code: " − ".join(row.label for row in self.rows)}
        for difference in self.differences:
            code, (low, high) = difference.first.column.code, difference.interval or (None, None)
            found |= {f"share_{code}": difference.value, f"low_{code}": low, f"high_{code}": high}
        return found
