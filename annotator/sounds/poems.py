"""Hear stored poems for a page, from the stored sounds. A job pronounces the words that have none yet."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from annotator.counts import rhymes
from annotator.sounds import corrections, estimates, hearing
from annotator.sounds.shown import HeardVerse, Marks
from corpora import texts, verse
from corpora.models import Unit
from corpora.verse import Scheme
from scoring import kinds, suggestions

JOB = "pronounce"

# By the id of a unit.
Schemes = Mapping[int, Scheme | None]


class PoemMarks(NamedTuple):
    """The marks of a page's units, by their ids. There are none while words wait to be pronounced."""

    by_unit: dict[int, Marks]
    is_waiting: bool = False
    lacks_language: bool = False


def words_of(batch: Iterable[texts.Text]) -> set[str]:
    return {word for text in batch for word in kinds.words_to_pronounce(text.plain())}


def stored_sounds(corpus_id: int, language: str, words: set[str]) -> dict[str, str] | None:
    """Return the words' sounds with the corpus's corrections, or None if some have yet to be pronounced."""
    found = estimates.stored(language, words)
    return found | corrections.sounds_by_word(corpus_id, language) if len(found) == len(words) else None


def with_schemes(text: texts.Text, schemes: Schemes, whole: Scheme | None) -> verse.Poem:
    """Return the poem with its stanzas' schemes, and with the whole one unless a stanza's contradicts it."""
    poem = text.plain()
    for stanza, unit in zip(poem.stanzas, text.stanzas, strict=True):
        scheme = schemes.get(unit.pk)
        stanza.scheme = scheme.without_assonance() if scheme and len(scheme) == len(unit.lines) else None
    if whole and len(whole) == len(poem.lines):
        parts = (whole.select(span).without_assonance() for span in poem.spans())
        if all(stanza.scheme == part for stanza, part in zip(poem.stanzas, parts, strict=True)):
            poem.scheme = whole
    return poem


def hear(text: texts.Text, poem: verse.Poem, sounds: Mapping[str, str]) -> HeardVerse:
    """Describe the pairs that Explore would count by the poem's schemes."""
    lines = [line for unit in text.stanzas for line in unit.lines]
    return HeardVerse(text.poem, hearing.hear(poem, sounds, rhymes.rhyme_pairs(poem).near), dict(enumerate(lines)))


def marks(text: texts.Text, units: Sequence[Unit], schemes: Schemes, *, are_suggested: bool) -> PoemMarks:
    """Mark a page's units, which follow each other in the poem, by the schemes that it shows.

    Only where all these `are_suggested` does the model add rhymes across stanzas, or they would pass for gold.
    """
    language = kinds.language_of(text.plain())
    if not language:
        return PoemMarks({}, lacks_language=True)
    sounds = stored_sounds(text.poem.corpus_id, language, words_of([text]))
    if sounds is None:
        return PoemMarks({}, is_waiting=True)
    own_whole = schemes.get(text.whole.pk) if text.whole else None
    suggested = suggestions.stored_poem_schemes([text]).get(text.poem.pk) if are_suggested else None
    found = _stanza_marks(text, units, schemes, own_whole or (suggested.scheme if suggested else None), sounds)
    if text.whole and own_whole and len(own_whole) == text.poem.line_count:
        poem = text.plain()
        poem.scheme = own_whole
        found[text.whole.pk] = hear(text, poem, sounds).marks(range(len(own_whole)))
    return PoemMarks(found)


def _stanza_marks(
    text: texts.Text, units: Sequence[Unit], schemes: Schemes, whole: Scheme | None, sounds: Mapping[str, str]
) -> dict[int, Marks]:
    """Hear only the page's stanzas, which are all but in a very long poem."""
    shown = [(unit, span) for unit, span in text.spans() if unit in units]
    if not shown:
        return {}
    part, lines = texts.Text(text.poem, [unit for unit, _span in shown]), range(shown[0][1].start, shown[-1][1].stop)
    across = whole.select(lines) if whole and len(whole) == text.poem.line_count else None
    heard = hear(part, with_schemes(part, schemes, across), sounds)
    return {unit.pk: heard.marks(span) for unit, span in part.spans()}
