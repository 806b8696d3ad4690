"""Keep an upload's files until they are imported: under numbers, never under the names that they came with."""

import hashlib
import shutil
import time
from collections.abc import Iterable, Iterator
from datetime import timedelta
from pathlib import Path

from django.conf import settings
from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from annotator.importing import SOURCE_NAME, Again, Item
from annotator.models.uploads import Upload, UploadFile
from corpora import fetch, formats, jobs, open_files
from corpora.models import Job
from corpora.verse import InputError

KEEP = timedelta(days=7)
_KEEP_STRAY = timedelta(hours=1)


def _root() -> Path:
    return Path(settings.ABBACUS_HOME) / "uploads"


def folder(upload: Upload) -> Path:
    return _root() / upload.token.hex


def received_path(upload: Upload, number: int) -> Path:
    return folder(upload) / f"received-{number}"


def path(file: UploadFile, kind: str) -> Path:
    return folder(file.upload) / f"{file.number}.{kind}"


def load(staged: Path) -> bytes:
    try:
        return staged.read_bytes()
    except FileNotFoundError:
        raise lost() from None


def lost() -> InputError:
    return InputError(_("The files of this upload are no longer there. Discard it, and upload them again."))


def source_file(file: UploadFile) -> formats.SourceFile:
    return formats.SourceFile(file.name, load(path(file, "data")))


def item(file: UploadFile) -> Item:
    """Return the file with all that the curator has said about it."""
    upload = file.upload
    public = fetch.CORPORA.get(upload.public_name)
    return Item(
        source_file(file),
        formats.ReadOptions(**file.options),
        leave_out={int(index): stanzas for index, stanzas in file.leave_out.items()},
        annotator=file.annotator or upload.annotator or SOURCE_NAME,
        as_gold=upload.as_gold,
        licence=upload.licence or file.found["licence"] or (public.terms if public else ""),
        label_origin=upload.label_origin,
        author=file.author,
        year=file.year,
        again=Again(upload.again or Again.KEEP),
    )


def unpacked(upload: Upload) -> Iterator[formats.SourceFile | formats.ReadError]:
    for number, name in enumerate(upload.received):
        yield from formats.unpack(formats.SourceFile(name, load(received_path(upload, number))))


def stage(upload: Upload, files: Iterable[formats.SourceFile | formats.ReadError], run: jobs.Run) -> None:
    """Store the files and add their rows to the upload, all or none."""
    folder(upload).mkdir(parents=True, exist_ok=True)
    rows = []
    for number, file in enumerate(files):
        rows.append(row := UploadFile(upload=upload, number=number, name=file.name))
        if isinstance(file, formats.ReadError):
            row.error, row.is_read = str(file), True
        else:
            row.sha256, row.size = hashlib.sha256(file.data).hexdigest(), len(file.data)
            path(row, "data").write_bytes(file.data)
        run.progress(0, 1)
    with transaction.atomic():
        run.confirm()
        UploadFile.objects.bulk_create(rows)
    for number in range(len(upload.received)):
        open_files.remove(received_path(upload, number))


def clear(upload: Upload) -> None:
    shutil.rmtree(folder(upload), ignore_errors=True)


def discard(upload: Upload) -> None:
    if upload.job:
        # A failure would else stay on the corpus's pages.
        Job.objects.filter(pk=upload.job.pk, state=Job.State.FAILED).update(state=Job.State.CANCELLED)
        jobs.cancel(upload.job)
    Upload.objects.filter(pk=upload.pk).delete()
    clear(upload)


def clear_abandoned() -> None:
    """Drop the uploads that nobody came back to, and folders that a crash left without an upload."""
    waiting = Upload.objects.filter(reports__isnull=True)
    for upload in waiting.filter(touched_at__lt=timezone.now() - KEEP).exclude(job__state__in=Job.OPEN):
        discard(upload)
    if folders := list(_root().glob("*")):
        in_use = {token.hex for token in waiting.values_list("token", flat=True)}
        for stray in folders:
            if stray.name not in in_use and _age(stray) > _KEEP_STRAY:
                shutil.rmtree(stray, ignore_errors=True)


def _age(found: Path) -> timedelta:
    try:
        return timedelta(seconds=time.time() - found.stat().st_mtime)
    except FileNotFoundError:
        return timedelta()
