"""Build the model's training and test sets from the public sources. docs/fetch.md has the rules. No Django."""

import csv
import gzip
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from corpora import fetch, formats
from corpora.sets import labelled, spanish, unlabelled
from corpora.sets.pairs import unseen_pairs
from corpora.sets.repositories import REPOSITORIES
from corpora.sets.sources import Sources
from corpora.verse import Poem

__all__ = ["REPOSITORIES", "Built", "build"]

# Each language's folder in the repository, and among the sets.
_CHICAGO = {"en": ("english_raw", "chicago-english"), "fr": ("french_raw", "chicago-french")}
_WITHOUT_READER = ("russian", "italian", "portuguese", "hiphop", "two-annotators", "cadences")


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
        writer = _Writer(draft)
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


def _german(writer: "_Writer", dtr: list[formats.SourceFile], antik: list[formats.SourceFile]) -> list[Poem]:
    """Write DTR's and ANTI-K's sets, and return the test poems. All of ANTI-K is for testing."""
    writer.corpus("dtr", dtr)
    writer.corpus("antik", antik)
    train, test = _split(writer, "dtr", labelled.read(dtr, "de"))
    canon = list(labelled.read(antik, "de"))
    writer.test_set("bench/dev-antik", labelled.for_testing(canon, train), train)
    return [*test, *canon]


def _split(writer: "_Writer", name: str, poems: Iterable[Poem]) -> tuple[list[Poem], list[Poem]]:
    train, test = labelled.split(list(poems), labelled.TEST_POETS[name])
    writer.poems(f"bench/train-{name}.jsonl", train)
    writer.test_set(f"bench/dev-{name}", test, train)
    return train, test


def _further(writer: "_Writer", fetched: Sources, german_test: Sequence[Poem]) -> None:
    dlk = fetched.poems("dlk", unlabelled.DLK_FILES, unlabelled.read_dlk)
    writer.poems("corpora/dlk.jsonl.gz", unlabelled.without_test_poems(dlk, german_test))
    czech = fetched.poems("czech", unlabelled.CZECH_FILES, unlabelled.read_czech, sample=unlabelled.CZECH_BOOKS)
    writer.poems("bench/languages/train-cs.jsonl.gz", czech)
    train, test = spanish.split(fetched.poems("spanish", spanish.FILES, spanish.read))
    writer.poems("bench/languages/train-es.jsonl.gz", train)
    writer.test_set("bench/languages/dev-es", test, train)


@dataclass
class _Writer:
    """Writes into the folder, and notes what each path holds. An empty set gets no file."""

    folder: Path
    contents: dict[str, str] = field(default_factory=dict)

    def corpus(self, name: str, files: Sequence[formats.SourceFile]) -> None:
        for file in files:
            self._path(f"corpora/{name}/{file.name}").write_bytes(file.data)
        self.contents[f"corpora/{name}"] = f"files: {len(files):,}"

    def poems(self, name: str, poems: Iterable[Poem]) -> None:
        path, count, stanzas = self._path(name), 0, 0
        with gzip.open(path, "wb") if path.suffix == ".gz" else path.open("wb") as file:
            for poem in poems:
                file.writelines(line.encode(errors="replace") for line in formats.write([poem], "jsonl"))
                count += 1
                stanzas += len(poem.stanzas)
        if count:
            self.contents[name] = f"poems: {count:,}; stanzas: {stanzas:,}"
        else:
            path.unlink()

    def test_set(self, stem: str, test: Sequence[Poem], train: Sequence[Poem]) -> None:
        self.poems(f"{stem}.jsonl", test)
        if pairs := unseen_pairs(test, train):
            with self._path(f"{stem}.csv").open("w", encoding="utf-8", newline="") as file:
                table = csv.writer(file, lineterminator="\n")
                table.writerow(["word1", "word2", "language", "label"])
                table.writerows([*words, test[0].language, label] for words, label in pairs.items())
            self.contents[f"{stem}.csv"] = f"pairs: {len(pairs):,}"

    def _path(self, name: str) -> Path:
        (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
        return self.folder / name
