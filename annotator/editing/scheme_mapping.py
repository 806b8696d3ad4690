"""Map schemes for a poem's old lines onto its lines after an edit."""

from collections import Counter
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from corpora.models import StoredLine
from corpora.verse import Scheme, fold


class MappedScheme(NamedTuple):
    """A scheme for new lines. `complete`: one old scheme covered them all. `certain`: its maker would surely agree."""

    scheme: Scheme | None
    complete: bool
    certain: bool


@dataclass(frozen=True)
class LineChanges:
    """The lines that each live unit had before an edit, and all lines that the poem has after it."""

    old: Mapping[int, Sequence[StoredLine]]
    new: Mapping[int, StoredLine]
    joined_into: Mapping[int, int]

    def source_units(self, unit_id: int, lines: Sequence[StoredLine], among: Sequence[int]) -> list[int]:
        """Return the old units that a unit's lines come from, itself first."""
        ids = {line["id"] for line in lines}
        others = [pk for pk in among if pk != unit_id and any(line["id"] in ids for line in self.old[pk])]
        return [unit_id, *others] if unit_id in self.old else others

    def map_scheme(
        self, schemes: Mapping[int, Scheme | None], lines: Sequence[StoredLine], *, from_file: bool = False
    ) -> MappedScheme:
        """Return the scheme that the old units' schemes give the lines. Lines that none covers come out unrhymed.

        A label `from_file` was given to a line as printed, so it outlives a correction of the end word alone.
        """
        given = {pk: scheme for pk, scheme in schemes.items() if scheme}
        if not given:
            return MappedScheme(None, complete=False, certain=False)
        known = {line["id"]: (pk, index) for pk in given for index, line in enumerate(self.old[pk])}
        places = [known.get(line["id"]) for line in lines]
        groups = [_labels(given, place, n) for n, place in enumerate(places)]
        scheme = Scheme([narrow for narrow, _ in groups], [wide for _, wide in groups])
        owners = {place and place[0] for place in places}
        if len(lines) == 1:
            return MappedScheme(scheme, complete=True, certain=True)
        if len(owners) > 1 or (owner := owners.pop()) is None:
            return MappedScheme(scheme, complete=False, certain=False)
        same_ends = all(_same_end(self.old[owner][known[line["id"]][1]], line, from_file) for line in lines)
        return MappedScheme(scheme, complete=True, certain=same_ends and self._loses_no_rhyme(owner, given[owner]))

    def _loses_no_rhyme(self, unit_id: int, scheme: Scheme) -> bool:
        """Tell whether no rhymed line is gone. If one is, its rhyme may have been meant for a neighbour."""
        group_of = {line["id"]: group for line, group in zip(self.old[unit_id], scheme.groups, strict=True)}
        sizes = Counter(scheme.wide_groups)
        return all(
            line_id in self.new or sizes[wide] == 1 or group_of.get(self.joined_into.get(line_id, -1)) == group
            for (line_id, group), wide in zip(group_of.items(), scheme.wide_groups, strict=True)
        )


def _labels(schemes: Mapping[int, Scheme], place: tuple[int, int] | None, own: int) -> tuple[Hashable, Hashable]:
    if place is None:
        return own, own
    pk, index = place
    return (pk, schemes[pk].groups[index]), (pk, schemes[pk].wide_groups[index])


def _same_end(old: StoredLine, new: StoredLine, from_file: bool) -> bool:
    return fold(old["end_word"]) == fold(new["end_word"]) or (from_file and old["text"] == new["text"])
