"""Import an upload as the curator left it."""

from dataclasses import asdict

from annotator import importing
from annotator.importing.uploads import staging
from annotator.models.uploads import Upload, UploadFile
from corpora import fetch, formats, jobs


def import_upload(upload: Upload, run: jobs.Run) -> None:
    files = list(upload.files.order_by("number"))
    wanted = [file for file in files if file.ticked and not file.error]
    unread = [importing.FileReport(file.name, error=file.error) for file in files if file.error]
    items = (_item(upload, file) for file in wanted)
    total = sum(file.found["poems"] for file in wanted) + 1

    def record(reports: list[importing.FileReport]) -> None:
        Upload.objects.filter(pk=upload.pk).update(reports=[asdict(report) for report in unread + reports])
        upload.files.all().delete()

    importing.import_files(
        upload.corpus, items, progress=lambda poems: run.progress(poems, total), confirm=run.confirm, record=record
    )
    staging.clear(upload)


def _item(upload: Upload, file: UploadFile) -> importing.Item:
    public = fetch.CORPORA.get(upload.public_name)
    return importing.Item(
        staging.source_file(file),
        formats.ReadOptions(**file.options),
        leave_out={int(index): stanzas for index, stanzas in file.leave_out.items()},
        annotator=file.annotator or upload.annotator or importing.SOURCE_NAME,
        as_gold=upload.as_gold,
        licence=upload.licence or file.found["licence"] or (public.terms if public else ""),
        label_origin=upload.label_origin,
        author=file.author,
        year=file.year,
    )
