"""Show a word's rhymes, and how other sounds would change them."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from annotator.gold import standing
from annotator.models.counts import PoemTally
from annotator.sounds import measures, poems
from annotator.sounds.corrections import Word
from annotator.sounds.shown import HeardVerse, ShownPair
from corpora import search, texts, verse
from corpora.models import EndWordIndex, Poem
from scoring import kinds, suggestions

# Few enough for a page that comes at once.
_MOST_POEMS, _MOST_LINES = 100, 6000


class Sample(NamedTuple):
    """Poems that have the word at a line's end. `is_cut` says that the corpus may have more."""

    batch: list[texts.Text]
    is_cut: bool


class Change(NamedTuple):
    """Pairs that look alike now and would afterwards, with their number and the first poem that has one."""

    now: ShownPair
    then: ShownPair
    number: int
    poem: Poem

    @property
    def differs(self) -> bool:
        return (self.now.verdict, self.now.cadence) != (self.then.verdict, self.then.cadence)


def sample(word: Word, first_poem: int | None) -> Sample:
    """Return the word's first poems, beginning with the one that the curator has come from."""
    ids = list(dict.fromkeys([first_poem, *_candidates(word)] if first_poem else _candidates(word)))
    found, chosen, lines = word.corpus.poems.in_bulk(ids), list[Poem](), 0
    for poem in (found[pk] for pk in ids if pk in found):
        if len(chosen) < _MOST_POEMS and lines < _MOST_LINES:
            chosen.append(poem)
            lines += poem.line_count
    return Sample([text for text in texts.load(chosen) if _has(text.plain(), word)], len(chosen) < len(found))


def _candidates(word: Word) -> list[int]:
    """The search finds end words at once. The counts also know old spellings, and words such as `know` in `know it`."""
    in_language = {"poem__visible": True, "poem__duplicate_of": None, "poem__language__startswith": word.language}
    searched = EndWordIndex.objects.filter(corpus=word.corpus, text__contains="".join(search.needles(word.key)[:1]))
    tallies = PoemTally.objects.filter(measures.poems_with(word.language, word.key))
    counted = tallies.filter(counting__in=word.corpus.countings.values("pk"))
    ids = [rows.filter(**in_language).order_by("poem").values_list("poem", flat=True) for rows in (searched, counted)]
    return sorted({pk for rows in ids for pk in rows[: 3 * _MOST_POEMS]})


def _has(poem: verse.Poem, word: Word) -> bool:
    return kinds.language_of(poem) == word.language and word.key in kinds.words_to_pronounce(poem)


def changes(word: Word, batch: Sequence[texts.Text], sounds: Mapping[str, str], proposed: str) -> list[Change]:
    """Compare the word's pairs by the present `sounds` and by the proposed ones. Those that would change come first."""
    after = {**sounds, word.key: proposed}
    first: dict[object, Change] = {}
    numbers = Counter[object]()
    for text, poem in _with_schemes(batch):
        now = poems.hear(text, poem, sounds)
        then = now if proposed == sounds[word.key] else poems.hear(text, poem, after)
        for number in _pairs_of(word, now, then):
            change = Change(now.pair(number), then.pair(number), 0, text.poem)
            ends = frozenset(end.printed.lower() for end in (change.now.first, change.now.second))
            alike = (ends, change.now.verdict, change.then.verdict, change.differs)
            first.setdefault(alike, change)
            numbers[alike] += 1
    found = [first[alike]._replace(number=number) for alike, number in numbers.most_common()]
    return sorted(found, key=lambda change: not change.differs)


def _pairs_of(word: Word, now: HeardVerse, then: HeardVerse) -> Iterator[int]:
    """Yield the numbers of the pairs that the word has a part in."""
    for number, pair in enumerate(now.heard.pairs):
        if any(word.key in _keys(heard, line, word.language) for heard in (now, then) for line in pair):
            yield number


def _keys(found: HeardVerse, line: int, language: str) -> Sequence[str | None]:
    """Return the words that a line's rhyme covers. A line without sounds has only its end word."""
    part = found.heard.parts[line]
    return part[3:] if part else [kinds.word_key(found.lines[line]["end_word"], language)]


def _with_schemes(batch: Sequence[texts.Text]) -> Iterator[tuple[texts.Text, verse.Poem]]:
    """Give each stanza its gold, or else the model's suggestion."""
    suggested = suggestions.current(unit.pk for text in batch for unit in text.stanzas)
    gold, wholes = standing.of_texts(batch), suggestions.stored_poem_schemes(batch)
    schemes = {pk: each.scheme for found in (suggested, gold) for pk, each in found.items()}
    for text in batch:
        whole = schemes.get(text.whole.pk) if text.whole else None
        if text.poem.pk in wholes and not any(unit.pk in gold for unit in text.units):
            whole = wholes[text.poem.pk].scheme
        yield text, poems.with_schemes(text, schemes, whole)
