"""Download and check the pinned public corpora. docs/fetch.md says what the check can and cannot show."""

import hashlib
import io
import os
import posixpath
import re
import stat
import time
import unicodedata
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO

import requests
import urllib3

from corpora import atomic
from corpora.formats.base import SourceFile
from corpora.verse import InputError

_HOST = "https://github.com"
_MAX_BYTES = 200_000_000
_MAX_FILES = 10_000
_MAX_SECONDS = 600.0
_MAX_SILENCE = 30.0
# A whole repository goes straight to disk, so it may be far larger.
_MAX_ARCHIVE_BYTES = 10_000_000_000
_MAX_ARCHIVE_SECONDS = 4 * 3600.0
_NOT_IN_NAMES = re.compile(r'[\x00-\x1f<>:"\\|?*]')

# Takes the bytes received so far, and the total if the server gave one. It may raise to cancel.
Progress = Callable[[int, int | None], None]


class FetchError(InputError):
    """A download that failed, or that is not the pinned corpus."""


@dataclass(frozen=True, slots=True, kw_only=True)
class PublicCorpus:
    """`hashes` are the `content_hash` values of files that the folders must hold."""

    name: str
    title: str
    credit: str
    terms: str
    repository: str
    commit: str
    folders: tuple[str, ...] = ()
    hashes: frozenset[str] = frozenset()

    @property
    def url(self) -> str:
        """The page for people to visit."""
        return f"{_HOST}/{self.repository}/tree/{self.commit}"

    @property
    def notice(self) -> str:
        return f"{self.title}\nCredit: {self.credit}\nTerms: {self.terms}\nSource: {self.url}\n"


@dataclass(frozen=True, slots=True)
class Download:
    """`verified` of the `files` have a pinned hash."""

    corpus: PublicCorpus
    files: list[SourceFile]
    verified: int


def _pinned(name: str) -> frozenset[str]:
    rows = (line.split() for line in Path(__file__).with_suffix(".sha256").read_text().splitlines())
    return frozenset(digest for digest, corpus in rows if corpus == name)


CORPORA = {
    corpus.name: corpus
    for corpus in (
        PublicCorpus(
            name="dtr",
            title="DTR: German poems from the Deutsches Textarchiv, with rhyme schemes",
            credit="Haider and Kuhn (2018) and their students; texts from the Deutsches Textarchiv.",
            terms="Most file headers say CC BY-NC 3.0 DE (credit required, no commercial use), and some say CC0. "
            "No licence is stated for the rhyme labels.",
            repository="tnhaider/german-rhyme-corpus",
            commit="c840cd1207dc94fa14b557fbb82d4c89b4793dd3",
            folders=("Diachron_Sample_DTA_DTR_Rhyme_Annotated",),
            hashes=_pinned("dtr"),
        ),
        PublicCorpus(
            name="antik",
            title="ANTI-K: the German school canon, with rhyme schemes",
            credit="Haider and Kuhn (2018).",
            terms="No licence is stated. Ask the authors before you pass the files on.",
            repository="tnhaider/antikoerperchen-german-annotated-poetry",
            commit="fe143aeeb438ca79132f099d0072605bdec4acd6",
            folders=("antik_raw_onlyrhyme",),
            hashes=_pinned("antik"),
        ),
        PublicCorpus(
            name="chicago",
            title="Chicago Rhyming Poetry Corpus: English and French",
            credit="Sonderegger (2011); Reddy and Knight (2011).",
            terms="The texts are in the public domain. No licence is stated for the rhyme labels.",
            repository="sravanareddy/rhymedata",
            commit="ba25424061778b97b7bcb1dac5b19beac257c8c2",
            folders=("english_raw", "french_raw"),
            hashes=_pinned("chicago"),
        ),
    )
}


def content_hash(data: bytes) -> str:
    """SHA-256 with all line ends as LF, since Git may convert them when it makes an archive."""
    return hashlib.sha256(data.replace(b"\r\n", b"\n").replace(b"\r", b"\n")).hexdigest()


def download(
    corpus: PublicCorpus,
    *,
    base_url: str | None = None,
    progress: Progress | None = None,
    max_bytes: int = _MAX_BYTES,
    max_seconds: float = _MAX_SECONDS,
) -> Download:
    """Get a corpus's files into memory and check them, or raise FetchError. Nothing is written.

    `base_url` defaults to ABBACUS_FETCH_URL, and then to GitHub. `max_bytes` bounds both the archive and its files.
    """
    data = io.BytesIO()
    _transfer(corpus, data, base_url, progress, max_bytes, max_seconds)
    files = _unpack(corpus, data, max_bytes)
    hashes = [content_hash(file.data) for file in files]
    if missing := corpus.hashes.difference(hashes):
        count = f"{len(missing)} of its {len(corpus.hashes)} known files"
        raise FetchError(f"The download is not the pinned {corpus.name} corpus: it lacks or has changed {count}.")
    return Download(corpus, files, sum(digest in corpus.hashes for digest in hashes))


def save_archive(corpus: PublicCorpus, folder: Path, *, progress: Progress | None = None) -> Path:
    """Save the whole repository as its ZIP archive, beside a README.txt, and return the archive's path."""
    name = f"{corpus.name}.zip"
    with filling(folder) as draft:
        with (draft / name).open("wb") as file:
            _transfer(corpus, file, None, progress, _MAX_ARCHIVE_BYTES, _MAX_ARCHIVE_SECONDS)
        with opened(corpus, draft / name):
            (draft / "README.txt").write_text(corpus.notice, encoding="utf-8")
    return folder / name


def _transfer(
    corpus: PublicCorpus,
    target: BinaryIO,
    base_url: str | None,
    progress: Progress | None,
    max_bytes: int,
    max_seconds: float,
) -> None:
    base = (base_url or os.environ.get("ABBACUS_FETCH_URL") or _HOST).rstrip("/")
    if not base.lower().startswith(("http://", "https://")):
        raise FetchError(f"The address to download from must start with https:// or http://, and “{base}” does not.")
    for chunk, total in _receive(f"{base}/{corpus.repository}/archive/{corpus.commit}.zip", max_seconds):
        target.write(chunk)
        if max(target.tell(), total or 0) > max_bytes:
            raise FetchError(f"The download is larger than the limit of {max_bytes / 1e6:g} MB.")
        if progress:
            progress(target.tell(), total)


def _receive(url: str, max_seconds: float) -> Iterator[tuple[bytes, int | None]]:
    deadline = time.monotonic() + max_seconds
    headers = {"User-Agent": "Abbacus", "Accept-Encoding": "identity"}
    try:
        with requests.get(url, headers=headers, timeout=min(_MAX_SILENCE, max_seconds), stream=True) as reply:
            if not reply.ok:
                raise FetchError(f"{url} answered “{reply.status_code} {reply.reason}”.")
            total = reply.raw.length_remaining
            # Unlike `iter_content`, `read1` returns what has come, so that a slow server cannot outlast the deadline.
            while chunk := reply.raw.read1(1 << 16):
                if time.monotonic() > deadline:
                    raise requests.Timeout
                yield chunk, total
    except (requests.Timeout, urllib3.exceptions.TimeoutError) as error:
        raise FetchError(f"The download from {url} took too long; try again later.") from error
    except urllib3.exceptions.HTTPError as error:
        raise FetchError(f"The download from {url} broke off before its end; try again.") from error
    except requests.RequestException as error:
        raise FetchError(f"{url} could not be downloaded ({type(error).__name__}); check the connection.") from error


def _unpack(corpus: PublicCorpus, data: io.BytesIO, max_bytes: int) -> list[SourceFile]:
    with opened(corpus, data) as archive:
        members = _members(corpus, archive)
        if len(members) > _MAX_FILES or sum(member.file_size for member in members.values()) > max_bytes:
            raise FetchError(f"The download unpacks to more than {max_bytes / 1e6:g} MB or {_MAX_FILES:,} files.")
        return [SourceFile(name, read_member(archive, member)) for name, member in members.items()]


@contextmanager
def opened(corpus: PublicCorpus, data: Path | BinaryIO) -> Iterator[zipfile.ZipFile]:
    """Open an archive of the corpus's pinned commit. Another archive, or a damaged one, raises FetchError."""
    try:
        with zipfile.ZipFile(data) as archive:
            _check_commit(corpus, archive)
            yield archive
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError) as error:
        cause = "The download is damaged, or is not a ZIP archive"
        raise FetchError(f"{cause}; a network's login page may have come in its place.") from error


def read_member(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> bytes:
    """Return a file of the archive, checked by its CRC and no larger than the size that it states."""
    # Only with these methods, and a size to read, does zipfile bound what it unpacks at once.
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise zipfile.BadZipFile
    with archive.open(member) as stream:
        return stream.read(member.file_size + 1)


def _check_commit(corpus: PublicCorpus, archive: zipfile.ZipFile) -> None:
    """Refuse an archive whose comment, or else whose top folder, does not name the pinned commit."""
    roots = {name.partition("/")[0] for name in archive.namelist()}
    named = archive.comment.decode(errors="replace").strip() or min(roots, default="").rpartition("-")[2]
    if len(roots) != 1 or named != corpus.commit:
        raise FetchError(f"The download is not an archive of {corpus.repository} at commit {corpus.commit[:10]}.")


def _members(corpus: PublicCorpus, archive: zipfile.ZipFile) -> dict[str, zipfile.ZipInfo]:
    """The plain files in the corpus's folders, under names that are safe and distinct on every system."""
    members, used = {}, set[str]()
    for member in sorted(archive.infolist(), key=lambda member: member.filename):
        parts = member.filename.split("/")[1:]
        hidden = any(not part.strip() or part.startswith(".") for part in parts)
        if len(parts) < 2 or parts[0] not in corpus.folders or hidden or stat.S_ISLNK(member.external_attr >> 16):
            continue
        name = "/".join(parts if len(corpus.folders) > 1 else parts[1:])
        name = unicodedata.normalize("NFC", _NOT_IN_NAMES.sub("_", name))
        while name.casefold() in used:
            name = "{0}-{2}{1}".format(*posixpath.splitext(name), len(used))
        used.add(name.casefold())
        members[name] = member
    return members


def check_folder(folder: Path) -> None:
    """Raise FetchError unless the folder is new or empty: nobody's files are ever replaced."""
    atomic.remove_abandoned(folder)
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise FetchError(f"{folder} already exists and is not an empty folder; choose another.")


def save(fetched: Download, folder: Path) -> None:
    """Write all the files or none, with the credit and terms as README.txt."""
    with filling(folder) as draft:
        # A README of the corpus's own takes the place of ours.
        for file in (SourceFile("README.txt", fetched.corpus.notice.encode()), *fetched.files):
            (draft / file.name).parent.mkdir(parents=True, exist_ok=True)
            (draft / file.name).write_bytes(file.data)


@contextmanager
def filling(folder: Path) -> Iterator[Path]:
    """Yield an empty draft, whose contents become those of the new or empty `folder` if nothing fails."""
    check_folder(folder)
    folder, existed = folder.resolve(), folder.exists()
    folder.parent.mkdir(parents=True, exist_ok=True)
    with atomic.scratch_folder(folder if existed else folder.parent, private=False) as scratch:
        draft = scratch / "files"
        draft.mkdir()
        yield draft
        if existed:
            _move_into(draft, folder)
        else:
            draft.rename(folder)


def _move_into(draft: Path, folder: Path) -> None:
    """Move the files into an existing folder, which is kept since it may be the shell's current one."""
    with ExitStack() as undo:
        for item in list(draft.iterdir()):
            undo.callback(item.rename(folder / item.name).rename, item)
        undo.pop_all()
