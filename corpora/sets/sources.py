"""Read the folders that `abbacus fetch` made."""

import posixpath
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from random import Random

from corpora import fetch
from corpora.formats import ReadError, SourceFile, limits
from corpora.sets.repositories import REPOSITORIES
from corpora.verse import InputError, Poem

# What a reader raises for a file that has the right name but is something else.
_NOT_THIS_FORMAT = (ReadError, ValueError, KeyError, TypeError, AttributeError, RecursionError)


@dataclass
class Sources:
    """`folder` holds a folder for each source. `notes` collects what was left out."""

    folder: Path
    notes: list[str] = field(default_factory=list)

    def pinned_files(self, name: str) -> dict[Path, SourceFile]:
        """Return the files with a pinned hash. The published sets have no others, so the rest are left out."""
        corpus, found = fetch.CORPORA[name], dict[str, tuple[Path, SourceFile]]()
        if not (self.folder / name).is_dir():
            raise InputError(f"{self.folder / name} is missing; run “abbacus fetch {name} --into {self.folder}”.")
        for path in sorted((self.folder / name).rglob("*"), key=Path.as_posix):
            if not path.is_file():
                continue
            data = path.read_bytes()
            if (digest := fetch.content_hash(data)) in corpus.hashes:
                found.setdefault(digest, (path, SourceFile(path.name, data)))
        if missing := len(corpus.hashes) - len(found):
            count = f"{missing} of its {len(corpus.hashes)} known files"
            raise InputError(f"{self.folder / name} lacks or has changed {count}; fetch it again.")
        return dict(found.values())

    def poems(
        self, name: str, pattern: str, read: Callable[[SourceFile], list[Poem]], *, sample: int | None = None
    ) -> Iterator[Poem]:
        """Yield the poems of the archive's files whose names fit the pattern, in any of its folders, each id once.

        With `sample`, only so many of the files are read, drawn by a fixed seed.
        """
        path = self.folder / name / f"{name}.zip"
        if not path.is_file():
            self.notes.append(f"Nothing is built from {name}: {path} has not been fetched.")
            return
        ids, skipped = set[str](), 0
        try:
            with fetch.opened(REPOSITORIES[name], path) as archive:
                names = sorted(each for each in archive.namelist() if re.fullmatch(pattern, posixpath.basename(each)))
                if sample:
                    names = Random(0).sample(names, min(sample, len(names)))
                for member in map(archive.getinfo, names):
                    data = fetch.read_member(archive, member) if member.file_size <= limits.FILE_BYTES else b""
                    poems = _poems_in(SourceFile(posixpath.basename(member.filename), data), read)
                    skipped += not poems
                    for poem in poems:
                        if poem.id not in ids:
                            ids.add(poem.id)
                            yield poem
        except fetch.FetchError as error:
            raise InputError(f"{path}: {error}") from error
        if skipped:
            self.notes.append(f"Files of {name} that are too large or hold no poems in the known format: {skipped:,}.")
        if not ids:
            self.notes.append(f"Nothing is built from {name}: {path} holds no poems in the known format.")


def _poems_in(file: SourceFile, read: Callable[[SourceFile], list[Poem]]) -> list[Poem]:
    try:
        return [poem for poem in read(file) if poem.stanzas]
    except _NOT_THIS_FORMAT:
        return []
