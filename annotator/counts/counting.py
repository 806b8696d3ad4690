"""Count a batch of poems. For workers only, since it runs the model."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import TYPE_CHECKING

from annotator.counts import measures, rhymes, words
from annotator.counts.categories import COUNTED, Band, Gap, StanzaKind, band_of
from annotator.counts.loading import LoadedPoem
from annotator.counts.records import MILLION, CountedStanza, Pair, Record, Values, as_list
from annotator.gold.reading import BASIS
from corpora import verse
from corpora.verse import Scheme, notation

if TYPE_CHECKING:
    from django_stubs_ext import StrOrPromise

    from scoring.srn import Tagger

# Raise it when the rules of counting, the records or the decoder change, and every poem is counted again.
RULES = 1


@dataclass(slots=True)
class Count:
    """A poem that is being counted. `left_out` is a reason that holds for all its stanzas; it then has no pairs.

    `sums` are further tallies, by measure and value, for what cannot be listed.
    """

    loaded: LoadedPoem
    left_out: StanzaKind | None
    record: Record
    sums: Counter[tuple[str, str]] = field(default_factory=Counter)

    @property
    def poem(self) -> verse.Poem:
        return self.loaded.poem

    def put(self, measure: measures.Tallied, values: Sequence[Values]) -> None:
        """Give the measure's values, one for each stanza, each line of the poem, or each of `record.pairs`."""
        self.record.values[measure.name] = list(values)

    def tallies(self) -> Counter[tuple[str, str]]:
        given = self.record.values.items()
        return self.sums + Counter(
            (name, value) for name, column in given for each in column for value in as_list(each)
        )


Labeller = Callable[[Sequence[Count]], None]
_labellers: dict[Labeller, "StrOrPromise"] = {}


def labeller(rules: "StrOrPromise") -> Callable[[Labeller], Labeller]:
    """Register a function that calls `put` on each poem of a batch. A change of `rules` has all poems counted again."""

    def register(function: Labeller) -> Labeller:
        _labellers[function] = rules
        return function

    return register


def rules() -> str:
    return "; ".join([str(RULES), *sorted(map(str, _labellers.values()))])


def count(batch: Sequence[LoadedPoem], tagger: "Tagger") -> list[Count]:
    counts = [_with_stanzas(loaded) for loaded in batch]
    _add_pairs([each for each in counts if each.left_out is None], tagger)
    for function in _labellers:
        function(counts)
    return counts


@lru_cache(maxsize=4096)
def _letters(scheme: Scheme | None) -> tuple[str, str]:
    """Return the scheme's letters without and with its assonance."""
    return (notation.write(scheme.without_assonance()), notation.write(scheme)) if scheme else ("", "")


def whole_letters(poem: verse.Poem) -> str:
    """Return the poem's letters, or none if a stanza has no scheme. Without a whole scheme, no stanzas share any."""
    if poem.scheme:
        return "".join(map(notation.letter, poem.scheme.groups))
    schemes = [stanza.scheme for stanza in poem.stanzas if stanza.scheme]
    if len(schemes) < len(poem.stanzas):
        return ""
    apart = Scheme((number, group) for number, scheme in enumerate(schemes) for group in scheme.groups)
    return "".join(map(notation.letter, apart.groups))


def gap(loaded: LoadedPoem) -> Gap | None:
    """Return the first reason why the poem's whole scheme is not counted."""
    poem = loaded.poem
    reasons = {
        Gap.DUPLICATE: bool(loaded.text.poem.duplicate_of_id),
        Gap.WITHOUT_GOLD: not all(stanza.scheme for stanza in poem.stanzas),
        Gap.UNKNOWN_LANGUAGE: loaded.is_guess,
        Gap.BROKEN_LINE: loaded.text.poem.has_broken_line,
        Gap.ACROSS_UNKNOWN: not poem.scheme and len(poem.stanzas) > 1,
    }
    return next((reason for reason, holds in reasons.items() if holds), None)


def _with_stanzas(loaded: LoadedPoem) -> Count:
    text, poem, is_guess = loaded.text, loaded.poem, loaded.is_guess
    left_out = StanzaKind.DUPLICATE if text.poem.duplicate_of_id else StanzaKind.UNKNOWN_LANGUAGE if is_guess else None
    found = Count(loaded, left_out, Record(whole_letters(poem), [], [], {}))
    values: list[Values] = []
    bases: list[Values] = []
    for unit, stanza, own_kind in zip(text.stanzas, poem.stanzas, rhymes.stanza_kinds(poem), strict=True):
        kind, (letters, with_assonance) = left_out or own_kind, _letters(stanza.scheme)
        found.record.stanzas.append(CountedStanza(unit.pk, unit.revision, len(unit.lines), with_assonance))
        values.append(measures.stanza_value(kind, letters))
        bases.append(stanza.extra.get(BASIS) if kind in COUNTED else None)
    found.put(measures.STANZA, values)
    if any(bases):
        found.put(measures.BASIS, bases)
    return found


def _add_pairs(counts: Sequence[Count], tagger: "Tagger") -> None:
    """Find each poem's pairs, and have the model score those of two whole and different words, all at once."""
    questions: list[tuple[str, str, str | None]] = []
    unscored = [_find_pairs(each, tagger, questions) for each in counts]
    scores = iter(tagger.score_pairs(questions))
    for each, bands in zip(counts, unscored, strict=True):
        pairs, values = each.record.pairs, []
        for number, band in enumerate(bands):
            if band is None:
                score = next(scores).p_rhyme
                band, millionths = band_of(score), round(score * MILLION)
                pairs[number] = pairs[number]._replace(score=millionths)
                each.sums[measures.SCORE_SUM.name, ""] += millionths
            values.append(str(band))
        each.put(measures.BAND, values)


def _find_pairs(found: Count, tagger: "Tagger", questions: list[tuple[str, str, str | None]]) -> list[Band | None]:
    """Add the poem's pairs to its record, and return their bands. A pair without one is added to the `questions`."""
    poem, (near, far) = found.poem, rhymes.rhyme_pairs(found.poem)
    found.sums[measures.BAND.name, str(Band.FAR_APART)] = far
    if not near:
        return []
    endings, end_words = list(rhymes.endings(poem)), poem.end_words
    unknown = Band.UNKNOWN_LANGUAGE if tagger.warning(poem.language, end_words) else None
    bands: list[Band | None] = []
    for i, j in near:
        is_whole = endings[i] and endings[j]
        pair = Pair(i, j, words.spelling(end_words[i]), words.spelling(end_words[j])) if is_whole else Pair(i, j)
        is_same = words.key(pair.first_word) == words.key(pair.second_word)
        band = Band.BROKEN_LINE if not is_whole else Band.SAME_WORD if is_same else unknown
        if band is None:
            questions.append((endings[i], endings[j], poem.language))
        found.record.pairs.append(pair)
        bands.append(band)
    return bands
