"""Find the corpora in a folder, and set their test poems aside."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from random import Random

from corpora.verse import InputError, Poem
from scoring.srn._pairtable import LabelledPair, read_labelled
from scoring.srn.modelfile import ModelInfo

DTR, ANTIK, ENGLISH, FRENCH, HIPHOP = "DTR", "ANTI-K", "English", "French", "Hip-hop"
WITH_ASSONANCE = "Hip-hop with assonances"
LANGUAGES = {DTR: "de", ANTIK: "de", ENGLISH: "en", FRENCH: "fr", HIPHOP: "en"}
# The second names are those that `fetch chicago` gives.
_FOLDERS = {
    DTR: ["dtr"],
    ANTIK: ["antik"],
    ENGLISH: ["chicago-english", "english_raw"],
    FRENCH: ["chicago-french", "french_raw"],
}
_TEST_SHARE = 0.2
_FEWEST_AUTHORS = 5


def dev(corpus: str) -> str:
    """The name of a corpus's validation pairs."""
    return f"{corpus} dev"


DTR_DEV = dev(DTR)


@dataclass(frozen=True)
class Sources:
    """`poems` has all of each corpus, `train` and `test` its two parts. Hip-hop and the sonnets may be empty."""

    poems: dict[str, list[Poem]]
    train: dict[str, list[Poem]]
    test: dict[str, list[Poem]]
    hiphop_train: list[LabelledPair]
    hiphop_test: list[LabelledPair]
    sonnets: list[Poem]


def read(folder: Path, shipped: ModelInfo, seed: int, *, most_poems: int | None = None) -> Sources:
    if not folder.is_dir():
        raise InputError(f"{folder} is not a folder.")
    paths = {name: _find(folder, names) for name, names in _FOLDERS.items()}
    if missing := [_FOLDERS[name][0] for name, path in paths.items() if path is None]:
        raise InputError(
            f"{folder} lacks the folders {', '.join(missing)}. Name the folder that holds all four corpora; "
            "“abbacus fetch” downloads them."
        )
    poems = {name: _poems(path, LANGUAGES[name]) for name, path in paths.items()}
    parts = {name: _split(poems[name], shipped, Random(seed)) for name in (DTR, ENGLISH, FRENCH)}
    parts[ANTIK] = [], [poem for poem in poems[ANTIK] if not shipped.has_seen(poem)]
    hiphop = [_pairs(_find(folder, [f"{part}-hiphop.csv"])) for part in ("train", "dev")]
    return Sources(
        poems,
        {name: train[:most_poems] for name, (train, _) in parts.items()},
        {name: test[:most_poems] for name, (_, test) in parts.items()},
        hiphop[0] if all(hiphop) else [],
        hiphop[1] if all(hiphop) else [],
        _poems(_find(folder, ["sonnets.jsonl"]), "de"),
    )


def _find(folder: Path, names: Sequence[str]) -> Path | None:
    """Return the nearest path with one of these names, up to two folders down."""
    return next(
        (path for depth in range(3) for name in names for path in sorted(folder.glob("*/" * depth + name))), None
    )


def _poems(path: Path | None, language: str) -> list[Poem]:
    documents = read_labelled([path], language)[0] if path else []
    return [poem for document in documents for poem in document.poems]


def _pairs(path: Path | None) -> list[LabelledPair]:
    tables = read_labelled([path], LANGUAGES[HIPHOP])[1] if path else {}
    return [pair for table in tables.values() for pair in table]


def _split(poems: Sequence[Poem], shipped: ModelInfo, random: Random) -> tuple[list[Poem], list[Poem]]:
    """Test on whole authors whom the shipped model has not met, so that it can stand in the same tables."""
    by_author = len({poem.author for poem in poems}) >= _FEWEST_AUTHORS
    groups: dict[object, list[Poem]] = defaultdict(list)
    for n, poem in enumerate(poems):
        groups[poem.author if by_author else n].append(poem)
    train: list[Poem] = []
    test: list[Poem] = []
    for group in random.sample(list(groups.values()), len(groups)):
        # A stray poem, such as one reprinted in an anthology, does not spoil its author.
        unseen = [poem for poem in group if not shipped.has_seen(poem)]
        if len(unseen) >= 0.9 * len(group) and _stanzas(test) < _TEST_SHARE * _stanzas(poems):
            test += unseen
        else:
            train += group
    return train, test


def _stanzas(poems: Sequence[Poem]) -> int:
    return sum(stanza.scheme is not None for poem in poems for stanza in poem.stanzas)
