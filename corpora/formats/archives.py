"""Find the files in folders, and unpack ZIP and gzip archives."""

import gzip
import io
import lzma
import os
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import IO

from corpora.formats import limits
from corpora.formats.base import ReadError, SourceFile
from corpora.formats.decoding import without_controls

_CLUTTER = {"__macosx", "thumbs.db", "desktop.ini", "__pycache__", "meta-inf", "mimetype"}
# What lies beside poems in a download or a saved web page.
_COMPANIONS = {".png", ".jpg", ".jpeg", ".gif", ".svg", ".ico", ".webp", ".css", ".js", ".woff", ".woff2", ".ttf"} | {
    ".rng", ".rnc", ".xsd", ".dtd", ".xsl", ".xslt", ".odd", ".sch", ".py", ".opf", ".ncx",
}  # fmt: skip
_PAPERWORK = {"readme", "license", "licence", "copying", "citation"}
# What zipfile and gzip raise for damaged bytes.
DAMAGE = (OSError, EOFError, zlib.error, lzma.LZMAError, zipfile.BadZipFile, ValueError, RuntimeError)
# Begins each entry in a ZIP file's list, which zipfile reads whole. Folders and clutter have entries too.
_LISTED, _ENTRIES_A_FILE = b"PK\x01\x02", 4


@dataclass(slots=True)
class _Budget:
    """What an archive, with all the archives in it, may still unpack."""

    size: int
    files: int


def find_files(paths: Iterable[Path]) -> Iterator[SourceFile | ReadError]:
    """Every file at these paths, out of folders and archives."""
    for path in paths:
        if not path.is_dir():
            yield from _load(path, path.name)
            continue
        inside = [Path(folder, name) for folder, _, names in os.walk(path) for name in names]
        inside.sort(key=lambda item: item.parts)  # paths themselves sort otherwise on Windows
        wanted = [item for item in inside if item.is_file() and _wanted(item.relative_to(path).as_posix())]
        if not wanted:
            yield ReadError(str(path), "The folder has no files with poems.")
        for item in wanted:
            yield from _load(item, item.relative_to(path).as_posix())


def _load(path: Path, name: str) -> Iterator[SourceFile | ReadError]:
    name = _printable(name)
    try:
        with path.open("rb") as stream:
            data = b"" if path.stat().st_size > limits.FILE_BYTES else stream.read(limits.FILE_BYTES + 1)
        too_large = path.stat().st_size > limits.FILE_BYTES
    except OSError as error:
        yield ReadError(_printable(str(path)), f"{error.strerror}.")
    else:
        yield from [too_big(name, limits.FILE_BYTES)] if too_large else unpack(SourceFile(name, data))


def _printable(name: str) -> str:
    return without_controls(name.encode(errors="replace").decode())


def too_big(name: str, limit: int) -> ReadError:
    return ReadError(name, f"The file is larger than the limit of {limit // limits.MB} MB; split it.")


def _too_many_files(name: str) -> ReadError:
    return ReadError(name, f"The archive has more than the limit of {limits.ARCHIVE_FILES:,} files.")


def _wanted(name: str) -> bool:
    path = PurePosixPath(name.lower())
    if any(part in _CLUTTER or part.startswith((".", "~$")) for part in path.parts if part != ".."):
        return False
    return path.suffix not in _COMPANIONS and path.stem not in _PAPERWORK and not name.endswith("~")


def unpack(file: SourceFile) -> Iterator[SourceFile | ReadError]:
    """The file itself, or the files in an archive. An error stands in for what cannot be unpacked."""
    if len(file.data) > limits.FILE_BYTES:
        yield too_big(file.name, limits.FILE_BYTES)
    else:
        yield from _unpack(file, _Budget(limits.UNPACKED_BYTES, limits.ARCHIVE_FILES), 0)


def office_format(data: bytes) -> str | None:
    """`docx`, `xlsx`, `ods`, `odt` or `epub` for a ZIP file that is one."""
    try:
        archive = zipfile.ZipFile(io.BytesIO(data))
        names = set(archive.namelist())
        kind = archive.open("mimetype").read(100) if "mimetype" in names else b""
    except DAMAGE:
        return None
    if b"opendocument.spreadsheet" in kind:
        return "ods"
    if "META-INF/container.xml" in names:
        return "epub"
    if b"opendocument.text" in kind:
        return "odt"
    if "[Content_Types].xml" in names:
        return (
            "docx" if any(n.startswith("word/") for n in names) else "xlsx" if "xl/workbook.xml" in names else "office"
        )
    return "office" if "mimetype" in names and "content.xml" in names else None


def _unpack(file: SourceFile, budget: _Budget, depth: int) -> Iterator[SourceFile | ReadError]:
    zipped = file.data.startswith((b"PK\x03\x04", b"PK\x05\x06"))
    if zipped and file.data.count(_LISTED) > _ENTRIES_A_FILE * limits.ARCHIVE_FILES:
        yield _too_many_files(file.name)
        return
    zipped = zipped and not office_format(file.data)
    if not zipped and not file.data.startswith(b"\x1f\x8b"):
        yield file
    elif depth >= limits.ARCHIVE_DEPTH:
        yield ReadError(file.name, f"Archives are nested over {limits.ARCHIVE_DEPTH} deep.")
    else:
        try:
            for member in _unzip(file, budget, depth) if zipped else [_gunzip(file, budget)]:
                yield from [member] if isinstance(member, ReadError) else _unpack(member, budget, depth + 1)
        except ReadError as error:
            yield error
        except DAMAGE:
            yield ReadError(file.name, "The file is damaged or incomplete and cannot be unpacked.")


def _take(name: str, stream: IO[bytes] | gzip.GzipFile, budget: _Budget) -> bytes:
    buffer, limit = io.BytesIO(), min(limits.FILE_BYTES, budget.size)
    while chunk := stream.read(1 << 20):
        budget.size -= len(chunk)
        if buffer.write(chunk) and buffer.tell() > limit:
            whole = limits.FILE_BYTES if limit == limits.FILE_BYTES else limits.UNPACKED_BYTES
            raise ReadError(name, f"The file unpacks to more than the limit of {whole // limits.MB} MB.")
    return buffer.getvalue()


def _gunzip(file: SourceFile, budget: _Budget) -> SourceFile:
    data = _take(file.name, gzip.GzipFile(fileobj=io.BytesIO(file.data)), budget)
    return SourceFile(file.name[:-3] if file.name.lower().endswith(".gz") else file.name, data)


def _unzip(file: SourceFile, budget: _Budget, depth: int) -> Iterator[SourceFile | ReadError]:
    archive = zipfile.ZipFile(io.BytesIO(file.data))
    named = ((_member_name(member), member) for member in archive.infolist() if not member.is_dir())
    members = sorted(((name, member) for name, member in named if _wanted(name)), key=lambda item: item[0])
    budget.files -= len(members)
    if budget.files < 0:
        raise _too_many_files(file.name)
    if sum(member.file_size for _, member in members) > budget.size:
        limit = limits.UNPACKED_BYTES // limits.MB
        raise ReadError(file.name, f"The archive unpacks to more than the limit of {limit} MB.")
    if not members:
        raise ReadError(file.name, "The archive has no files with poems.")
    # A zipped folder gives the same names, and so the same poem ids, as the folder itself.
    folder = os.path.commonpath([str(PurePosixPath(name).parent) for name, _ in members])
    for path, member in members:
        name = (f"{file.name}/" if depth else "") + (path.removeprefix(folder + "/") if folder else path)
        yield _member(name, archive, member, budget)


def _member(name: str, archive: zipfile.ZipFile, member: zipfile.ZipInfo, budget: _Budget) -> SourceFile | ReadError:
    if member.flag_bits & 1:
        return ReadError(name, "The file is protected by a password; unpack it first.")
    if member.file_size > limits.FILE_BYTES:
        return too_big(name, limits.FILE_BYTES)
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        return ReadError(name, "The file is packed by an unusual method; unpack it first, or make a standard ZIP file.")
    try:
        with archive.open(member) as stream:
            return SourceFile(name, _take(name, stream, budget))
    except DAMAGE:
        return ReadError(name, "The file is damaged and cannot be unpacked.")


def _member_name(member: zipfile.ZipInfo) -> str:
    name = member.filename
    if not member.flag_bits & 0x800:
        # macOS writes UTF-8 names without saying so.
        raw = name.encode("cp437", "replace")
        name = name if "\ufffd" in raw.decode(errors="replace") else raw.decode()
    parts = _printable(name).replace("\\", "/").split("/")
    return "/".join(part for part in parts if part not in ("", ".", "..")) or "."
