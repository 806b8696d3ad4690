"""Labelled poems and pairs, reduced to what training needs."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from random import Random

from corpora.verse import InputError, Label, Poem, Stanza
from corpora.verse.words import words
from scoring.srn import _metre
from scoring.srn._endings import language_code, phrase_ending, spell, stanza_endings
from scoring.srn._submodel import Submodel
from scoring.srn.training._batches import Pair, Pairs, Passage, Passages, Source
from scoring.srn.training._mining import Strophes, strophes

# A long poem is cut into pieces, so that holding some out takes a fair share of it.
_PIECE_STANZAS = 16
_PASSAGE_LINES = 16
_STRAY_LINES = 300
_STRAY_SHARE = 0.1

Piece = list[Passage]


@dataclass
class Examples:
    """Those of one language."""

    pieces: list[Piece] = field(default_factory=list)
    pairs: list[Pair] = field(default_factory=list)

    @property
    def stanzas(self) -> list[Passage]:
        return [stanza for piece in self.pieces for stanza in piece]

    @property
    def endings(self) -> list[str]:
        paired = [ending for pair in self.pairs for ending in pair[:2]]
        return [ending for stanza in self.stanzas for ending in stanza.endings] + paired

    @property
    def has_assonance(self) -> bool:
        in_pairs = any(pair.label is Label.ASSONANCE for pair in self.pairs)
        return in_pairs or any(stanza.scheme.assonance_groups for stanza in self.stanzas)

    def split(self, share: float, random: Random) -> tuple["Examples", "Examples"]:
        """Those to train on, and a share that is held out."""
        pieces, pairs = random.sample(self.pieces, len(self.pieces)), random.sample(self.pairs, len(self.pairs))
        n, m = int(len(pieces) * share), int(len(pairs) * share)
        return Examples(pieces[n:], pairs[m:]), Examples(pieces[:n], pairs[:m])

    def sources(self, language: str) -> Iterator[tuple[Source, int]]:
        """Each with its size in endings."""
        if passages := [passage for stanza in self.stanzas for passage in _cut(stanza)]:
            assonance = any(passage.scheme.assonance_groups for passage in passages)
            yield Passages(language, passages, assonance=assonance), sum(len(passage.endings) for passage in passages)
        if self.pairs:
            yield Pairs(language, self.pairs), len(self.pairs)


def plain_words(text: str) -> Iterator[str]:
    """Return the words that have no apostrophe or hyphen, spelt as the network reads them."""
    return (word for word in map(spell, words(text)) if "'" not in word and "-" not in word)


def _cut(stanza: Passage) -> Iterator[Passage]:
    for start in range(0, len(stanza.endings) - 1, _PASSAGE_LINES):
        yield stanza.select(range(start, min(start + _PASSAGE_LINES, len(stanza.endings))))


def _labelled(poem: Poem, language: str, scanner: Submodel | None) -> Iterator[tuple[Stanza, Passage]]:
    scanned = scanner.endings([poem], language)[0] if scanner and scanner.scans else None
    for stanza, span in zip(poem.stanzas, poem.spans(), strict=True):
        scheme = stanza.scheme or (poem.scheme and poem.scheme.select(span))
        endings = scanned[span.start : span.stop] if scanned else stanza_endings(stanza, language)
        broken = stanza.broken_lines
        lines = [line for line, ending in enumerate(endings) if ending and line not in broken]
        if scheme and len(scheme) == len(endings) and len(lines) > 1:
            syllables = _metre.syllables(stanza.lines) if language in _metre.LANGUAGES else ()
            yield stanza, Passage(endings, scheme, syllables).select(lines)


class Corpus:
    """Examples by language, the poems that they came from, and with `vocabulary` the words to pronounce.

    A `scanner` marks the beats and accents in Russian endings as it will when it tags them.
    """

    def __init__(
        self,
        poems: Iterable[Poem],
        pairs: Iterable[tuple[str, str, str, Label]],
        *,
        vocabulary: bool,
        scanner: Submodel | None = None,
    ):
        self._scanner = scanner
        self.examples: dict[str, Examples] = defaultdict(Examples)
        self.vocabulary: dict[str, Counter[str]] = defaultdict(Counter)
        self.unlabelled: dict[str, list[Strophes]] = defaultdict(list)
        self.poems: list[Poem] = []
        for poem in poems:
            self._add_poem(poem, vocabulary=vocabulary)
        for first, second, language, label in pairs:
            self._add_pair(first, second, language_code(language), Label(label))
        self.examples = dict(sorted(self.examples.items()))
        if not self.examples:
            raise InputError("There is nothing to train on: no stanza of two lines or more has a scheme.")

    @property
    def languages(self) -> list[str]:
        """Without strays, such as a few poems whose language was guessed wrongly."""
        sizes = {language: len(part.endings) for language, part in self.examples.items()}
        enough = min(_STRAY_LINES, sum(sizes.values()) * _STRAY_SHARE)
        return [language for language, size in sizes.items() if language and size >= enough]

    def _add_poem(self, poem: Poem, *, vocabulary: bool) -> None:
        language = language_code(poem.language)
        labelled = list(_labelled(poem, language, self._scanner)) if poem.has_scheme else []
        if labelled:
            self.poems.append(Poem([stanza for stanza, _ in labelled]))
            passages = [passage for _, passage in labelled]
            for start in range(0, len(passages), _PIECE_STANZAS):
                self.examples[language].pieces.append(passages[start : start + _PIECE_STANZAS])
        else:
            self.unlabelled[language] += strophes(poem, language)
        if vocabulary:
            self.vocabulary[language].update(plain_words(" ".join(poem.lines if labelled else poem.end_words)))

    def _add_pair(self, first: str, second: str, language: str, label: Label) -> None:
        read = self._scanner.phrase_ending if self._scanner and self._scanner.scans else phrase_ending
        endings = read(first, language), read(second, language)
        if all(endings):
            self.examples[language].pairs.append(Pair(*endings, label))
            self.vocabulary[language].update(plain_words(f"{first} {second}"))
