"""Work out a poem's cadences and kinds, in the form in which they are counted and shown."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple, Self

from annotator.counts import rhymes
from annotator.counts.counting import Count
from annotator.counts.records import Record, Values
from annotator.sounds import measures
from annotator.sounds.measures import Unheard
from corpora.verse import Poem
from scoring import kinds
from scoring.kinds.comparing import compare

_MEASURES = (measures.CADENCE, measures.KIND, measures.VOWELS, measures.CONSONANTS)
_PARTS = "rhyming_parts"


class Heard(NamedTuple):
    """`parts` and `cadences` have an entry for each line, which is None unless it rhymes. The rest go by `pairs`.

    A part has its start and stop in the line, its sounds, and the keys of its one or two words.
    """

    pairs: Sequence[tuple[int, int]]
    parts: list[tuple[Any, ...] | None]
    cadences: list[Values]
    kinds: list[Values]
    vowels: list[Values]
    consonants: list[Values]

    def put(self, count: Count) -> None:
        count.record.details[_PARTS] = self.parts
        for measure, values in zip(_MEASURES, (self.cadences, self.kinds, self.vowels, self.consonants), strict=True):
            count.put(measure, values)

    @classmethod
    def of_record(cls, record: Record) -> Self | None:
        if _PARTS not in record.details:
            return None
        pairs = [(pair.first, pair.second) for pair in record.pairs]
        return cls(pairs, record.details[_PARTS], *(record.values[measure.name] for measure in _MEASURES))


def hear(poem: Poem, sounds: Mapping[str, str], pairs: Sequence[tuple[int, int]]) -> Heard:
    """Describe these pairs of the poem's schemes, and their lines."""
    lines = kinds.describe_lines(poem, sounds)
    found = Heard(pairs, [None] * len(lines), [None] * len(lines), [], [], [])
    rhymed = {number for pair in pairs for number in pair}
    reasons = _reasons(poem) if any(lines[number] is None for number in rhymed) else []
    for number in rhymed:
        if line := lines[number]:
            found.parts[number] = (*line.span, line.sounds, *line.words)
        found.cadences[number] = line.cadence.value if line else reasons[number]
    for first, second in pairs:
        one, other = lines[first], lines[second]
        if one and other:
            kind, vowels, consonants, is_eye_rhyme = compare(one.ending, other.ending)
            found.kinds.append(measures.EYE_RHYME if is_eye_rhyme else kind.value)
        else:
            vowels = consonants = ()
            found.kinds.append(reasons[second if one else first])
        found.vowels.append(list(vowels) or None)
        found.consonants.append(list(consonants) or None)
    return found


def _reasons(poem: Poem) -> list[str]:
    """Return for each line why it would have no sounds."""
    if not kinds.language_of(poem):
        return [Unheard.LANGUAGE.value] * len(poem.lines)
    return [(Unheard.WORD if ending else Unheard.BROKEN_LINE).value for ending in rhymes.endings(poem)]
