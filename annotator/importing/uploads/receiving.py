"""Receive files from the browser, and check their sizes."""

import io
import tempfile
import zipfile
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any

from django.conf import settings
from django.core.files.uploadhandler import FileUploadHandler
from django.utils.translation import gettext as _

from corpora.formats import limits
from corpora.formats.archives import too_big
from corpora.formats.decoding import without_controls
from corpora.verse import InputError

_CHUNK = 1 << 20


@dataclass
class Part:
    """One uploaded file, as a stretch of a stream that it shares with the others."""

    name: str
    stream: IO[bytes]
    start: int
    size: int

    @classmethod
    def from_bytes(cls, name: str, data: bytes) -> "Part":
        return cls(name, io.BytesIO(data), 0, len(data))

    def chunks(self) -> Iterator[bytes]:
        for offset in range(0, self.size, _CHUNK):
            self.stream.seek(self.start + offset)
            yield self.stream.read(min(_CHUNK, self.size - offset))

    def close(self) -> None:
        self.stream.close()


class SharedFileHandler(FileUploadHandler):
    """Writes all files to one. Django's own handler keeps each open, and a large folder has more than a process may."""

    _stream: IO[bytes] | None = None

    def new_file(self, *args: Any, **kwargs: Any) -> None:
        super().new_file(*args, **kwargs)
        self._stream = self._stream or tempfile.TemporaryFile()  # noqa: SIM115  (closed with the request's files)

    def receive_data_chunk(self, raw_data: bytes, start: int) -> None:
        assert self._stream
        self._stream.write(raw_data)

    def file_complete(self, file_size: int) -> Any:
        assert self._stream
        return Part(self.file_name or "", self._stream, self._stream.tell() - file_size, file_size)


def max_files() -> int:
    return settings.DATA_UPLOAD_MAX_NUMBER_FILES or limits.ARCHIVE_FILES


def clean_name(name: str) -> str:
    return without_controls(name).strip()[-1000:] or "file"


def check_sizes(files: Sequence[Part], folder: Sequence[Part]) -> None:
    if large := next((part for part in files if part.size > limits.FILE_BYTES), None):
        raise too_big(clean_name(large.name), limits.FILE_BYTES)
    if sum(part.size for part in folder) > limits.FILE_BYTES:
        message = _("The folder is larger than the limit of %d MB. Pack it as a ZIP file, or upload it in parts.")
        raise InputError(message % (limits.FILE_BYTES // limits.MB))
    if sum(part.size for part in [*files, *folder]) > limits.UNPACKED_BYTES:
        message = _("Together the files are larger than the limit of %d MB. Upload them in parts.")
        raise InputError(message % (limits.UNPACKED_BYTES // limits.MB))


def write(part: Part, target: Path) -> None:
    with target.open("wb") as stream:
        stream.writelines(part.chunks())


def zip_folder(folder: Sequence[Part], target: Path) -> None:
    """Write a folder as a ZIP, which gives the same names and leaves out the same clutter as in the command."""
    used = set[str]()
    with zipfile.ZipFile(target, "w") as archive:
        for number, part in enumerate(folder):
            name = clean_name(part.name)
            name = f"{number}-{name}" if name in used else name
            used.add(name)
            with archive.open(name, "w") as stream:
                stream.writelines(part.chunks())


def is_packed(staged: Path) -> bool:
    with staged.open("rb") as stream:
        return stream.read(2) in (b"PK", b"\x1f\x8b")
