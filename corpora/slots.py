"""Time slots, for timelines and samples."""

from dataclasses import dataclass
from typing import NamedTuple

from corpora.verse import InputError

_MOST_SLOTS = 1000


class Slot(NamedTuple):
    """Both years are included."""

    start: int
    end: int

    @property
    def label(self) -> str:
        return str(self.start) if self.start == self.end else f"{self.start}–{self.end}"


@dataclass(frozen=True, slots=True, kw_only=True)
class Period:
    """Years divided into slots. A remainder of less than half a slot joins the last one, as in 1890–1913."""

    first_year: int = 1630
    last_year: int = 1913
    slot_years: int = 20

    def __post_init__(self) -> None:
        if self.slot_years < 1:
            raise InputError("A period must be at least one year long.")
        if self.last_year < self.first_year:
            raise InputError(f"The last year, {self.last_year}, is before the first, {self.first_year}.")
        if self._count > _MOST_SLOTS:
            raise InputError(f"These years make more than {_MOST_SLOTS:,} periods; choose longer ones.")

    @property
    def _count(self) -> int:
        return max(1, (self.last_year - self.first_year + 1 + self.slot_years // 2) // self.slot_years)

    @property
    def slots(self) -> list[Slot]:
        return [self.slot_of(self.first_year + number * self.slot_years) for number in range(self._count)]

    def slot_of(self, year: int) -> Slot:
        """Before and after the period, slots of the same length carry on."""
        last = self.first_year + (self._count - 1) * self.slot_years
        if last <= year <= self.last_year:
            return Slot(last, self.last_year)
        origin = self.last_year + 1 if year > self.last_year else self.first_year
        start = year - (year - origin) % self.slot_years
        return Slot(start, start + self.slot_years - 1)
