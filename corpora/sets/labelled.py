"""Clean the corpora that people labelled, and split them by poet."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import replace

from corpora import formats
from corpora.sets.pairs import plain_word
from corpora.verse import Poem, Stanza

# As the files have them.
TEST_POETS = {
    "dtr": (
        "Abschatz, Hans Assmann von", "Hagedorn, Friedrich von", "Heine, Heinrich", "Kerner, Justinus",
        "Meyer, Conrad Ferdinand", "Weckherlin, Georg Rodolf", "Weise, Christian",
    ),
    "en": ("Charlotte Turner Smith", "Matthew Prior", "Philip Sidney", "Sir Thomas More", "William Wordsworth"),
    "fr": ("Jean Bertaut", "Louise Labe", "Queen Marguerite"),
}  # fmt: skip
# The paper's sample has no stanza of over 24 lines, and one line has no scheme to get wrong.
_TESTED_LENGTHS = range(2, 25)


def read(files: Iterable[formats.SourceFile], language: str) -> Iterator[Poem]:
    """Yield the poems with only their clean stanzas: those whose scheme fits as published, without any repair."""
    for file in files:
        document = formats.read(file, formats.ReadOptions(language=language, repair=False))
        for number, poem in enumerate(document.poems):
            stanzas = [
                Stanza(stanza.lines, scheme=stanza.scheme.without_assonance())
                for stanza in poem.stanzas
                if stanza.scheme and all(stanza.end_words)
            ]
            if stanzas:
                yield Poem(stanzas, id=f"{file.name}#{number}", author=poem.author, language=language)


def split(poems: Sequence[Poem], test_poets: Collection[str]) -> tuple[list[Poem], list[Poem]]:
    """Return the training poems and the test poems."""
    train = _without_reprints(poem for poem in poems if poem.author not in test_poets)
    return train, for_testing((poem for poem in poems if poem.author in test_poets), train)


def for_testing(poems: Iterable[Poem], train: Sequence[Poem]) -> list[Poem]:
    """Leave out the stanzas that are too short or long, or that have the end words of a training stanza."""
    seen = {_end_words(stanza) for poem in train for stanza in poem.stanzas}
    tested = []
    for poem in poems:
        fitting = (stanza for stanza in poem.stanzas if len(stanza.lines) in _TESTED_LENGTHS)
        if stanzas := [stanza for stanza in fitting if _end_words(stanza) not in seen]:
            tested.append(replace(poem, stanzas=stanzas))
    return tested


def _without_reprints(poems: Iterable[Poem]) -> list[Poem]:
    """Leave out the stanzas whose end words an earlier file has. DTR holds two of its books twice."""
    first_file: dict[tuple[str, ...], str] = {}
    kept = []
    for poem in poems:
        file = poem.id.rpartition("#")[0]
        if stanzas := [stanza for stanza in poem.stanzas if first_file.setdefault(_end_words(stanza), file) == file]:
            kept.append(replace(poem, stanzas=stanzas))
    return kept


def _end_words(stanza: Stanza) -> tuple[str, ...]:
    return tuple(map(plain_word, stanza.end_words))
