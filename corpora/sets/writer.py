"""Write the sets' files."""

import csv
import gzip
import json
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from corpora.formats import SourceFile
from corpora.sets.pairs import unseen_pairs
from corpora.verse import Poem


@dataclass
class Writer:
    """Writes into the folder, and notes what each path holds. An empty set gets no file."""

    folder: Path
    contents: dict[str, str] = field(default_factory=dict)

    def corpus(self, name: str, files: Sequence[SourceFile]) -> None:
        for file in files:
            self._path(f"corpora/{name}/{file.name}").write_bytes(file.data)
        self.contents[f"corpora/{name}"] = f"files: {len(files):,}"

    def poems(self, name: str, poems: Iterable[Poem]) -> None:
        path, count, stanzas = self._path(name), 0, 0
        with gzip.open(path, "wb") if path.suffix == ".gz" else path.open("wb") as file:
            for poem in poems:
                file.write(json.dumps(_record(poem), ensure_ascii=False).encode(errors="replace") + b"\n")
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


def _record(poem: Poem) -> dict[str, Any]:
    """Return the poem as JSONL with its labels only as groups, so that a benchmark can hide them by those keys."""
    details = {"id": poem.id, "title": poem.title, "author": poem.author, "year": poem.year, "language": poem.language}
    stanzas = [{"lines": each.lines, **(each.scheme.to_json() if each.scheme else {})} for each in poem.stanzas]
    whole = {"poem_groups": poem.scheme.groups} if poem.scheme else {}
    return {key: value for key, value in details.items() if value is not None} | whole | {"stanzas": stanzas}
