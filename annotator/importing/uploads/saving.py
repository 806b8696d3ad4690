"""Import an upload as the curator left it."""

from dataclasses import asdict

from annotator import importing, signals
from annotator.importing.uploads import staging
from annotator.models.uploads import Upload
from corpora import jobs


def import_upload(upload: Upload, run: jobs.Run) -> None:
    files = list(upload.files.order_by("number"))
    wanted = [file for file in files if file.ticked and not file.error]
    unread = [importing.FileReport(file.name, error=file.error) for file in files if file.error]
    items = (staging.item(file) for file in wanted)
    total = sum(file.found["poems"] for file in wanted) + 1

    def record(reports: list[importing.FileReport]) -> None:
        Upload.objects.filter(pk=upload.pk).update(reports=[asdict(report) for report in unread + reports])
        upload.files.all().delete()

    def progress(poems: int) -> None:
        run.progress(poems, total)

    by = run.job.created_by
    importing.import_files(upload.corpus, items, progress=progress, confirm=run.confirm, record=record, by=by)
    for file in files:
        if file.holds_answers:
            signals.answers_uploaded.send(Upload, file=file, by=by)
    staging.clear(upload)
