"""Carry out the curator's steps with an upload. While a job works on it, it cannot be changed."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager, nullcontext
from dataclasses import asdict
from typing import Any

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from annotator.importing.uploads import receiving, staging
from annotator.models import User
from annotator.models.uploads import Upload, UploadFile
from corpora import fetch as public_corpora
from corpora import formats, jobs
from corpora.models import Corpus
from corpora.verse import InputError

# So little is read within the request: the preview then need not wait for a worker that is busy.
_QUICK_BYTES = 500_000


def receive(
    corpus: Corpus, files: Sequence[receiving.Part], *, folder: Sequence[receiving.Part] = (), by: User | None = None
) -> Upload:
    """Stage the files, and those of a folder, and have them read."""
    receiving.check_sizes(files, folder)
    upload = Upload(corpus=corpus, received=[receiving.clean_name(part.name) for part in files])
    paths = [staging.received_path(upload, number) for number in range(len(files))]
    try:
        staging.folder(upload).mkdir(parents=True)
        for part, path in zip(files, paths, strict=True):
            receiving.write(part, path)
        if folder:
            receiving.zip_folder(folder, staging.received_path(upload, len(files)))
            upload.received.append(receiving.clean_name(folder[0].name).partition("/")[0])
    except OSError as error:
        staging.clear(upload)
        raise InputError(_("The files could not be stored: %s.") % error.strerror) from error
    upload.save()
    small = sum(part.size for part in files) <= _QUICK_BYTES and not any(map(receiving.is_packed, paths))
    with jobs.inline() if small and not folder else nullcontext(), _locked(upload):
        _start_job("read_upload", upload, by)
    return upload


def fetch(corpus: Corpus, name: str, *, by: User | None = None) -> Upload:
    """Have a public corpus downloaded and read."""
    if name not in public_corpora.CORPORA:
        raise InputError(_("There is no such public corpus."))
    upload = Upload.objects.create(corpus=corpus, public_name=name, label_origin=public_corpora.CORPORA[name].credit)
    read(upload, by=by)
    return upload


def read(upload: Upload, *, by: User | None = None) -> None:
    """Start the reading, or start it again after it failed or was cancelled."""
    with _locked(upload):
        _start_job("fetch_corpus" if upload.public_name and not upload.files.exists() else "read_upload", upload, by)


def correct(
    file: UploadFile,
    options: formats.ReadOptions,
    *,
    author: str = "",
    year: int | None = None,
    annotator: str = "",
    all_files: bool = False,
    by: User | None = None,
) -> None:
    """Read the file again, or all files of its upload, with the curator's word in place of the guesses."""
    files = file.upload.files.exclude(sha256="")
    files = files if all_files else files.filter(pk=file.pk)
    small = sum(files.values_list("size", flat=True)) <= _QUICK_BYTES and file.upload.files.count() <= 200
    with jobs.inline() if small else nullcontext(), _locked(file.upload):
        files.update(options=asdict(formats.checked(options)), author=author, year=year, is_read=False)
        files.filter(pk=file.pk).update(annotator=annotator)
        _start_job("read_upload", file.upload, by)


def save_choices(upload: Upload, ticks: Mapping[int, bool], **said: Any) -> None:
    """Keep which files are ticked, by their ids. `said` may give `licence`, `label_origin`, `annotator`, `as_gold`."""
    with _locked(upload):
        Upload.objects.filter(pk=upload.pk).update(**said)
        for ticked in (True, False):
            upload.files.filter(pk__in=[pk for pk in ticks if ticks[pk] == ticked]).update(ticked=ticked)


def tick_poems(file: UploadFile, unticked: Mapping[int, Collection[int] | None], *, layout: str) -> None:
    """Store for each poem, by its index, its unticked stanzas, or None if the whole poem is unticked."""
    with _locked(file.upload):
        file.refresh_from_db(fields=["leave_out", "found"])
        if layout != file.found.get("layout"):
            raise InputError(_("The file was read again meanwhile. Please tick its poems once more."))
        changes = {str(index): None if stanzas is None else sorted(stanzas) for index, stanzas in unticked.items()}
        file.leave_out = {index: stanzas for index, stanzas in (file.leave_out | changes).items() if stanzas != []}
        file.save(update_fields=["leave_out"])


def save(upload: Upload, *, by: User | None = None) -> None:
    """Have the ticked files imported."""
    with _locked(upload):
        if upload.files.filter(is_read=False).exists():
            raise InputError(_("Some files have not been read yet."))
        if not upload.files.filter(ticked=True, error="").exists():
            raise InputError(_("There is nothing to save: tick at least one file that can be read."))
        _start_job("import_upload", upload, by)


@contextmanager
def _locked(upload: Upload) -> Iterator[None]:
    with transaction.atomic():
        # The update also locks the row, against a second click or a second curator.
        if not Upload.objects.filter(pk=upload.pk, reports__isnull=True).update(touched_at=timezone.now()):
            raise InputError(_("This upload was saved or discarded already."))
        upload.refresh_from_db()
        if upload.is_busy:
            raise InputError(_("The files are being read or saved. Please wait until that is done."))
        yield


def _start_job(kind: str, upload: Upload, by: User | None) -> None:
    upload.job = jobs.enqueue(kind, corpus=upload.corpus, by=by, upload=upload.pk)
    upload.save(update_fields=["job"])
