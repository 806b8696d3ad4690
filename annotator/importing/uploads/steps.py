"""Carry out the curator's steps with an upload. While a job works on it, it cannot be changed."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext
from dataclasses import asdict
from typing import Any

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from annotator.importing.uploads import contents, counting, receiving, staging
from annotator.models import User
from annotator.models.uploads import Upload, UploadFile
from corpora import fetch as public_corpora
from corpora import formats, jobs
from corpora.models import Corpus
from corpora.verse import InputError

# So little is read within the request: the preview then need not wait for a worker that is busy.
_QUICK_BYTES = 500_000
_NOTHING: tuple[Any, ...] = (None, "", {})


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
    with jobs.inline() if small and not folder else nullcontext(), locked(upload):
        start_job("read_upload", upload, by)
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
    with locked(upload):
        start_job("fetch_corpus" if upload.public_name and not upload.files.exists() else "read_upload", upload, by)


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
    """Read the file again with the curator's word in place of the guesses. Its corrections stay.

    With `all_files`, the upload's other files take what is changed now, and the rest only where they have nothing.
    """
    said = asdict(formats.checked(options)) | {"author": author, "year": year}
    del said["corrections"]
    files = file.upload.files.exclude(sha256="")
    files = files if all_files else files.filter(pk=file.pk)
    with quick_jobs(files), locked(file.upload):
        file.refresh_from_db(fields=["options", "author", "year"])
        before, changed = _said_of(file), list(files)
        for each in changed:
            own = _said_of(each)
            own |= said if each == file else _handed_on(said, before, own)
            each.author, each.year, each.options, each.is_read = own.pop("author"), own.pop("year"), own, False
        UploadFile.objects.bulk_update(changed, ["options", "author", "year", "is_read"], batch_size=100)
        files.filter(pk=file.pk).update(annotator=annotator)
        start_job("read_upload", file.upload, by)


def _said_of(file: UploadFile) -> dict[str, Any]:
    return {**asdict(formats.ReadOptions()), **file.options, "author": file.author, "year": file.year}


def _handed_on(said: Mapping[str, Any], before: Mapping[str, Any], own: Mapping[str, Any]) -> dict[str, Any]:
    """Return what another file, which has `own`, takes from one whose values were `before` and are now `said`."""
    taken = {
        name: value
        for name, value in said.items()
        if value not in _NOTHING and (value != before[name] or own[name] in _NOTHING)
    }
    if "columns" in taken:
        taken["columns"] = own["columns"] | taken["columns"]
    return taken if said["repair"] else taken | {"repair": False}


def save_choices(upload: Upload, ticks: Mapping[int, bool], **said: Any) -> None:
    """Keep which files are ticked, by their ids. `said` gives fields of the upload, such as `licence`."""
    with locked(upload):
        Upload.objects.filter(pk=upload.pk).update(**said)
        changed = 0
        for ticked in (True, False):
            files = upload.files.filter(pk__in=[pk for pk in ticks if ticks[pk] == ticked])
            changed += files.exclude(ticked=ticked).update(ticked=ticked)
        if changed:
            with contents.opened(upload) as database:
                counting.count_duplicates(upload, database)


def save(upload: Upload, *, by: User | None = None) -> None:
    """Have the ticked files imported."""
    with locked(upload):
        if upload.files.filter(is_read=False).exists():
            raise InputError(_("Some files have not been read yet."))
        if not upload.files.filter(ticked=True, error="").exists():
            raise InputError(_("There is nothing to save: tick at least one file that can be read."))
        if not upload.files.filter(ticked=True, error="", found__poems__gt=0).exists():
            raise InputError(_("There is nothing to save: all poems are left out."))
        start_job("import_upload", upload, by)


def quick_jobs(files: QuerySet[UploadFile]) -> AbstractContextManager[object]:
    """Run the jobs that are started inside within the request, if these files are quick to read."""
    sizes = list(files.values_list("size", flat=True))
    return jobs.inline() if sum(sizes) <= _QUICK_BYTES and len(sizes) <= 200 else nullcontext()


@contextmanager
def locked(upload: Upload) -> Iterator[None]:
    """Open a transaction in which the upload may be changed, or raise InputError."""
    with transaction.atomic():
        # The update also locks the row, against a second click or a second curator.
        if not Upload.objects.filter(pk=upload.pk, reports__isnull=True).update(touched_at=timezone.now()):
            raise InputError(_("This upload was saved or discarded already."))
        upload.refresh_from_db()
        if upload.is_busy:
            raise InputError(_("The files are being read or saved. Please wait until that is done."))
        yield


def start_job(kind: str, upload: Upload, by: User | None) -> None:
    upload.job = jobs.enqueue(kind, corpus=upload.corpus, by=by, upload=upload.pk)
    upload.save(update_fields=["job"])
