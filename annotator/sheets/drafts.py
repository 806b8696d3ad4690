"""Keeps an uploaded table while the curator looks at its preview, says how to read it, and saves or discards it."""

from dataclasses import asdict

from django.utils import timezone
from django.utils.translation import gettext as _

from annotator.importing.uploads import staging as poem_staging
from annotator.importing.uploads.receiving import clean_name
from annotator.metadata.changes import KEEP_DRAFTS
from annotator.metadata.sheets import staging
from annotator.models import User
from annotator.models.sheets import AnswerSheet
from annotator.models.uploads import UploadFile
from annotator.sheets import planning, previews, saving, tables
from annotator.sheets.findings import Options
from corpora.formats import SourceFile
from corpora.formats.answer_tables import Kind
from corpora.models import Corpus
from corpora.verse import InputError


class Changed(InputError):
    """Saving would not do what the preview showed."""


def receive(
    corpus: Corpus, file: SourceFile, *, by: User | None, options: Options | None = None, person: User | None = None
) -> AnswerSheet:
    """Read the file, and return its draft with a preview."""
    kind, found = tables.read(file)
    sheet = AnswerSheet(corpus=corpus, name=clean_name(file.name), kind=kind, by=by, token=staging.keep(corpus, found))
    _describe(sheet, planning.make(corpus, kind, found, options or Options(), person), person)
    sheet.save()
    return sheet


def take_over(file: UploadFile, *, by: User | None) -> AnswerSheet:
    """Make a draft of a file that was uploaded as poems. An upload that has nothing else is discarded."""
    sheet = receive(file.upload.corpus, poem_staging.source_file(file), by=by)
    if file.upload.files.exclude(pk=file.pk).exists():
        UploadFile.objects.filter(pk=file.pk).delete()
    else:
        poem_staging.discard(file.upload)
    return sheet


def preview(sheet: AnswerSheet, options: Options, person: User | None) -> planning.Plan:
    """Read the draft again in this way, as this person's answers, and store the new preview."""
    plan = planning.make(sheet.corpus, Kind(sheet.kind), staging.load(sheet.corpus, sheet.token), options, person)
    _describe(sheet, plan, person)
    draft = AnswerSheet.objects.filter(pk=sheet.pk, state=AnswerSheet.State.DRAFT)
    draft.update(options=sheet.options, report=sheet.report, annotator=sheet.annotator)
    return plan


def _describe(sheet: AnswerSheet, plan: planning.Plan, person: User | None) -> None:
    sheet.options, sheet.report = asdict(plan.options), planning.report(plan)
    sheet.annotator = person if person and person.pk else None
    sheet.report["new_name"] = person.name if person and not person.pk else ""


def save(sheet: AnswerSheet, options: Options, person: User, *, seen: str, by: User | None) -> None:
    """Store the answers, if they are what the preview with the stamp `seen` showed. `person` may be unsaved."""
    shown = sheet.report
    plan = preview(sheet, options, person)
    if not plan.to_store:
        raise Changed(_("Nothing was saved, because this sheet has no answer that is new."))
    if plan.stamp != seen:
        cause = _("Nothing was saved yet, because the result differs from the preview you saw.")
        elsewhere = [_("The preview was changed in another window, or just before you pressed.")]
        changes = previews.changes(shown, sheet.report) if shown["stamp"] == seen else elsewhere
        raise Changed(" ".join([cause, *changes, _("If the new preview below is right, save again.")]))
    saving.save(sheet, plan, person, by)
    staging.discard(sheet.corpus, sheet.token)


def discard(sheet: AnswerSheet) -> None:
    AnswerSheet.objects.filter(pk=sheet.pk, state=AnswerSheet.State.DRAFT).delete()
    staging.discard(sheet.corpus, sheet.token)


def clear_old() -> None:
    """Drop the drafts that nobody came back to. Their cells are cleared with those of other spreadsheets."""
    old = AnswerSheet.objects.filter(state=AnswerSheet.State.DRAFT, created_at__lt=timezone.now() - KEEP_DRAFTS)
    old.only("pk").delete()


def person_named(name: str) -> User:
    """Return the annotator with this username, or else an unsaved one without a login."""
    if not 0 < len(name := name.strip()) <= 150:
        raise InputError("An annotator's name must have between 1 and 150 characters.")
    found = User.objects.filter(username=name).first()
    found = found or User.objects.filter(username__iexact=name, kind=User.Kind.SOURCE).first()
    return found or User(username=name, name=name, kind=User.Kind.SOURCE, is_active=False, password="!")
