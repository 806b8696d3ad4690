"""Join a corpus's own fields to its counts at each request, so that a changed value needs no new count."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from annotator.counts.arrays import Coded, Mask, Numbers, Poems
from annotator.metadata import filters
from corpora.models import Field


@dataclass(frozen=True)
class FieldValues:
    """A row for each poem and each of its values of a field. The values are in the field's order."""

    poems: Numbers
    coded: Coded[str]
    per_poem: Numbers

    @classmethod
    def of(cls, poems: Poems, field: Field | None) -> Self:
        rows = filters.labelled(field) if field else []
        indexes, coded = poems.indexes([poem for _, poem in rows]), Coded.of([label for label, _ in rows])
        indexes, codes = indexes[indexes >= 0], coded.codes[indexes >= 0]
        return cls(indexes, Coded(coded.values, codes), np.bincount(indexes, minlength=len(poems)))

    def with_value(self, value: str) -> Mask:
        found = np.zeros(len(self.per_poem), np.bool_)
        found[self.poems[self.coded.where(lambda each: each == value)]] = True
        return found

    def split(self, chosen: Mask) -> dict[str, Numbers]:
        """Return the chosen poems by their value."""
        return {value: self.poems[rows] for value, rows in self.coded.split(chosen[self.poems]).items()}
