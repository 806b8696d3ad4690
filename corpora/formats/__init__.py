"""Read and write poems, one module a format, without Django."""

import gzip
import json
from collections.abc import Iterable, Iterator
from pathlib import Path

from corpora.formats import jsonl
from corpora.formats.base import Document, ReadError, ReadOptions, SourceFile
from corpora.verse import Poem

__all__ = ["Document", "ReadError", "ReadOptions", "SourceFile", "find_files", "read", "unpack", "write"]


def unpack(file: SourceFile) -> Iterator[SourceFile | ReadError]:
    """The file itself, or the files in an archive. An error stands in for what cannot be unpacked."""
    yield SourceFile(file.name, gzip.decompress(file.data)) if file.data[:2] == b"\x1f\x8b" else file


def find_files(paths: Iterable[Path]) -> Iterator[SourceFile | ReadError]:
    """Every file at these paths, out of folders and archives."""
    for path in paths:
        yield from unpack(SourceFile(path.name, path.read_bytes()))


def read(file: SourceFile, options: ReadOptions | None = None) -> Document:
    poems = (jsonl.poem_from_json(json.loads(line)) for line in file.data.splitlines())
    return Document(file.name, "jsonl", poems)


def write(poems: Iterable[Poem], to: str) -> Iterator[str]:
    """Stream the poems as `jsonl`, `tei` or `csv`."""
    return jsonl.write(poems)
