"""Build the model's training and test sets from the public sources. docs/fetch.md has the rules. No Django."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from corpora import fetch, formats
from corpora.sets import labelled, ottava, russian, spanish, unlabelled
from corpora.sets.repositories import REPOSITORIES
from corpora.sets.sources import Sources
from corpora.sets.writer import Writer
from corpora.verse import Poem

__all__ = ["REPOSITORIES", "Built", "build"]

# Each language's folder in the repository, and among the sets.
_CHICAGO = {"en": ("english_raw", "chicago-english"), "fr": ("french_raw", "chicago-french")}
_WITHOUT_READER = ("hiphop", "two-annotators", "cadences")


@dataclass(frozen=True)
class Built:
    """`contents` says what each file or folder holds, by its path. `notes` say what was left out."""

    contents: dict[str, str]
    notes: list[str]


def build(sources: Path, folder: Path) -> Built:
    """Fill a new or empty folder with the sets, or leave it as it was. Only dtr, antik and chicago must be there."""
    fetched = Sources(sources)
    dtr, antik, chicago = map(fetched.pinned_files, ("dtr", "antik", "chicago"))
    with fetch.filling(folder) as draft:
        writer = Writer(draft)
        german_test = _german(writer, list(dtr.values()), list(antik.values()))
        for language, (published, name) in _CHICAGO.items():
            files = [file for path, file in chicago.items() if path.parent.name == published]
            writer.corpus(name, files)
            _split(writer, language, labelled.read(files, language))
        _further(writer, fetched, german_test)
        used = [*fetch.CORPORA.values(), *(each for each in REPOSITORIES.values() if each.name not in _WITHOUT_READER)]
        (draft / "README.txt").write_text("\n".join(corpus.notice for corpus in used), encoding="utf-8")
    unread = f"No sets can be built from {', '.join(_WITHOUT_READER)}: Abbacus does not know their formats."
    return Built(writer.contents, [*fetched.notes, unread])


def _german(writer: Writer, dtr: list[formats.SourceFile], antik: list[formats.SourceFile]) -> list[Poem]:
    """Write DTR's and ANTI-K's sets, and return the test poems. All of ANTI-K is for testing."""
    writer.corpus("dtr", dtr)
    writer.corpus("antik", antik)
    train, test = _split(writer, "dtr", labelled.read(dtr, "de"))
    canon = list(labelled.read(antik, "de"))
    writer.test_set("bench/dev-antik", labelled.for_testing(canon, train), train)
    return [*test, *canon]


def _split(writer: Writer, name: str, poems: Iterable[Poem]) -> tuple[list[Poem], list[Poem]]:
    train, test = labelled.split(list(poems), labelled.TEST_POETS[name])
    writer.poems(f"bench/train-{name}.jsonl", train)
    writer.test_set(f"bench/dev-{name}", test, train)
    return train, test


def _further(writer: Writer, fetched: Sources, german_test: Sequence[Poem]) -> None:
    dlk = fetched.poems("dlk", unlabelled.DLK_FILES, unlabelled.read_dlk)
    writer.poems("corpora/dlk.jsonl.gz", unlabelled.without_test_poems(dlk, german_test))
    czech = fetched.poems("czech", unlabelled.CZECH_FILES, unlabelled.read_czech, sample=unlabelled.CZECH_BOOKS)
    writer.poems("bench/languages/train-cs.jsonl.gz", czech)
    splits = {
        "es": spanish.split(fetched.poems("spanish", spanish.FILES, spanish.read)),
        "it": ottava.split_italian(fetched.poems("italian", ottava.ITALIAN_FILES, ottava.read_italian)),
        "pt": ([], list(fetched.poems("portuguese", ottava.PORTUGUESE_FILES, ottava.read_portuguese))),
        "ru": russian.split(fetched.poems("russian", russian.FILES, russian.read)),
    }
    for language, (train, test) in splits.items():
        writer.poems(f"bench/languages/train-{language}.jsonl.gz", train)
        writer.test_set(f"bench/languages/dev-{language}", test, train)
