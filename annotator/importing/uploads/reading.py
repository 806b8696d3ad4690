"""Read staged files for the preview. The poems go to disk, so that any page of them is quick to show."""

import logging
import sqlite3
from collections.abc import Callable
from dataclasses import asdict, dataclass, field

from django.db import DatabaseError, transaction

from annotator.importing.items import without_unread_schemes
from annotator.importing.uploads import contents, counting, staging, ticks
from annotator.importing.uploads.earlier import EarlierUploads
from annotator.models.uploads import Upload, UploadFile
from corpora import fetch, formats, jobs

logger = logging.getLogger(__name__)


@dataclass
class FileSummary:
    """How a file was read, and what `counting` finds in it as corrected."""

    format: str = ""
    encoding: str = ""
    notation: str = ""
    licence: str = ""
    headings: list[str] = field(default_factory=list)
    columns: dict[str, str] = field(default_factory=dict)
    languages: dict[str, int] = field(default_factory=dict)
    warnings: list[str] = field(default_factory=list)
    poems: int = 0
    stanzas: int = 0
    schemes: int = 0
    unusable_schemes: int = 0
    repairs: int = 0
    left_out: int = 0
    doubts: int = 0
    duplicates: int = 0
    # The duplicates, counted by the file that has them first.
    repeats: dict[str, int] = field(default_factory=dict)
    loaded_before: bool = False
    # The stored files that it is a copy or an edition of, and its poems by `differences.Kind`.
    editions: list[str] = field(default_factory=list)
    differences: dict[str, int] = field(default_factory=dict)
    inherited: bool = False
    # A form that names poems by their numbers holds only while this stays the same.
    layout: str = ""
    ticks_lost: bool = False


def read(upload: Upload, run: jobs.Run) -> None:
    """Stage the upload's files if that is still to do, and read those that are unread."""
    if not upload.files.exists():
        staging.stage(upload, _download(upload, run) if upload.public_name else staging.unpacked(upload), run)
    files = list(upload.files.filter(is_read=False).order_by("number"))
    done, total = 0, sum(file.size for file in files) + 1

    def progress(characters: int) -> None:
        # The file is larger than its text, by how much is not known before.
        run.progress(done + min(characters, file.size), total)

    earlier = EarlierUploads(upload.corpus, lambda: run.progress(done, total))
    for file in files:
        earlier.read(file, lambda file: _read_file(file, progress))
        done += file.size
        run.progress(done, total)
    loaded = set(upload.corpus.sources.filter(ready=True).values_list("sha256", flat=True))
    with transaction.atomic():
        run.confirm()
        for file in files:
            file.found["loaded_before"] = file.sha256 in loaded
            file.save(update_fields=["error", "found", "options", "leave_out"])
    with contents.opened(upload, create=True) as database:
        counting.count_duplicates(upload, database)
    upload.files.update(is_read=True)


def _download(upload: Upload, run: jobs.Run) -> list[formats.SourceFile]:
    def progress(done: int, total: int | None) -> None:
        run.progress(done, total or done + formats.limits.MB)

    return fetch.download(fetch.CORPORA[upload.public_name], progress=progress).files


def _read_file(file: UploadFile, progress: Callable[[int], None]) -> None:
    old, source = FileSummary(**file.found), staging.source_file(file)
    try:
        with contents.opened(file.upload, create=True) as database:
            found = _read_into(contents.Contents(database, file), source, progress)
    except (OSError, DatabaseError, sqlite3.Error, jobs.Cancelled):
        raise
    except Exception as error:
        # The headings stay, so that a wrong choice of columns can be put right.
        file.found = asdict(FileSummary(headings=old.headings, layout=old.layout))
        file.error = _error_message(file, error)
        return
    file.error, file.found = "", asdict(found)


def _read_into(book: contents.Contents, source: formats.SourceFile, progress: Callable[[int], None]) -> FileSummary:
    file = book.file
    document = formats.read(source, formats.ReadOptions(**file.options | {"corrections": ()}))
    document = without_unread_schemes(document)
    file.found["notation"] = document.notation or ""
    book.write(document, progress)
    about = {name: getattr(document, name) for name in ("format", "licence", "headings", "columns")}
    about |= {"encoding": document.encoding or "", "notation": document.notation or ""}
    about["warnings"] = document.warnings + book.corrections.warnings()
    if file.leave_out:
        about["ticks_lost"] = not ticks.take_over(book)
    return FileSummary(**about, **counting.count(book))


def _error_message(file: UploadFile, error: Exception) -> str:
    """Say why the file could not be read. A reader's own fault is logged, and costs only this file."""
    if isinstance(error, formats.ReadError):
        return str(error)
    logger.error("Reading %s failed", file.name, exc_info=error)
    return f"{file.name}: The reader failed on this file ({type(error).__name__}); try another format."
