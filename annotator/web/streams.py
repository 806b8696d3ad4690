"""Stream text as blocks of bytes, and files as a ZIP, without holding either whole in memory."""

import io
import zipfile
from collections.abc import Iterable, Iterator
from typing import Any

from anyascii import anyascii
from django.utils.text import slugify

from corpora.formats import spreadsheets

File = tuple[str, Iterable[bytes]]

BLOCK = 1 << 16
# Without this mark, Excel reads UTF-8 as a legacy encoding.
_BOM = "\ufeff"


def safe_name(text: str, fallback: str = "corpus") -> str:
    """Reduce the text to ASCII letters, digits and hyphens, which fit any header and any file system."""
    return slugify(anyascii(text).replace(".", "-").replace("/", "-"))[:80].strip("-_") or fallback


def csv(rows: Iterable[Iterable[object]], *, semicolons: bool = False) -> Iterator[str]:
    """Where the comma is the decimal mark, Excel splits at semicolons only."""
    return spreadsheets.csv_lines(rows, delimiter=";" if semicolons else ",")


def encoded(chunks: Iterable[str], *, for_excel: bool = False) -> Iterator[bytes]:
    held, size = [_BOM if for_excel else ""], 0
    for chunk in chunks:
        held.append(chunk)
        size += len(chunk)
        if size >= BLOCK:
            yield "".join(held).encode()
            held, size = [], 0
    yield "".join(held).encode()


class _Pipe(io.RawIOBase):
    def __init__(self) -> None:
        self._held: list[bytes] = []

    def write(self, data: Any) -> int:
        self._held.append(bytes(data))
        return len(data)

    def take(self) -> bytes:
        held, self._held = self._held, []
        return b"".join(held)


def zipped(files: Iterable[File], *, day: tuple[int, int, int] = (1980, 1, 1)) -> Iterator[bytes]:
    """Yield a ZIP archive of the files. Each file's blocks are used up before the next file is asked for."""
    pipe = _Pipe()
    with zipfile.ZipFile(pipe, "w") as archive:
        for name, blocks in files:
            entry = zipfile.ZipInfo(name, (*day, 0, 0, 0))
            entry.compress_type, entry.external_attr = zipfile.ZIP_DEFLATED, 0o100644 << 16
            entry.create_system = 3  # Unix, so that a release has the same bytes on Windows
            with archive.open(entry, "w") as member:
                for block in blocks:
                    member.write(block)
                    yield pipe.take()
    yield pipe.take()
