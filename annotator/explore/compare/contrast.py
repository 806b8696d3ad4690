"""Set two groups against each other, and find the differences between their shares."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from django.utils.translation import gettext as _

from annotator.explore import intervals
from annotator.explore.chart import Cell, Chart, Row, rounded_outwards
from annotator.explore.compare.charts import Table
from annotator.explore.intervals import Interval
from annotator.explore.selection import Group
from annotator.explore.shares import Estimate
from annotator.web.numbers import decimal

# An end nearer to zero than this is printed as zero, and so must not be said to exclude it.
_LEAST_PRINTED = 0.001


def _signed(number: str) -> str:
    return number if number.startswith("−") or not number.strip("0.,") else f"+{number}"


def _excludes_zero(interval: Interval | None) -> bool:
    return interval is not None and max(interval.low, -interval.high) >= _LEAST_PRINTED


class Difference(NamedTuple):
    """A difference `stands` if it allows for the number of comparisons, and speaks for more than one author."""

    first: Cell
    second: Cell
    interval: Interval | None
    stands: bool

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
        return _excludes_zero(self.interval)


@dataclass(frozen=True)
class Contrast:
    table: Table
    chart: Chart
    groups: tuple[Group, Group]

    @cached_property
    def rows(self) -> list[Row]:
        return [self.table.row(group) for group in self.groups]

    @cached_property
    def estimates(self) -> list[Estimate]:
        return [self.table.shares.estimate(group) for group in self.groups]

    @cached_property
    def differences(self) -> list[Difference]:
        one, other = (estimate.sample for estimate in self.estimates)
        found = []
        for column, (first, second) in enumerate(zip(*map(self.chart.cells, self.rows), strict=True)):
            widened = intervals.difference(one, other, column, self.table.comparisons)
            stands = _excludes_zero(widened) and not self.of_one_author
            found.append(Difference(first, second, intervals.difference(one, other, column), stands))
        return found

    @property
    def of_one_author(self) -> bool:
        """Tell whether a group that reads like the work of several authors has only one."""
        return any(estimate.resampled.is_one_author for estimate in self.estimates)

    @property
    def record(self) -> dict[str, object]:
        """Return the last row of the chart's CSV, which has the differences in the place of shares."""
        found: dict[str, object] = {self.chart.row_code: " − ".join(row.label for row in self.rows)}
        for difference in self.differences:
            code, (low, high) = difference.first.column.code, difference.interval or (None, None)
            found |= {f"share_{code}": difference.value, f"low_{code}": low, f"high_{code}": high}
        return found
