"""Annotations and their history. Change them only through `annotator.annotations`."""

from collections.abc import Iterable

from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from annotator.models.accounts import User
from annotator.models.campaigns import Campaign, Seat
from annotator.models.sheets import AnswerSheet
from corpora import bulk
from corpora.fields import SchemeField
from corpora.models import Unit


class Answer(models.Model):
    """What an annotation says at one time."""

    class State(models.TextChoices):
        SUBMITTED = "submitted", _("Submitted")  # the only state that counts
        SKIPPED = "skipped", _("Skipped")
        RETURNED = "returned", _("Sent back for another look")
        SET_ASIDE = "set_aside", _("Set aside")
        SURPLUS = "surplus", _("Came too late to count")

    state = models.CharField(max_length=10, choices=State, default=State.SUBMITTED)
    number = models.PositiveIntegerField(default=1, help_text="The revision's number")
    scheme = SchemeField(null=True, help_text="Fits the unit's lines at text_revision")
    text_revision = models.PositiveIntegerField()
    doubt = models.BooleanField(default=False)
    comment = models.TextField(blank=True)
    broken_lines = models.JSONField(default=list, help_text="Ids of the lines that the annotator reports")
    note = models.TextField(blank=True, help_text="Why it was sent back")
    shown_scheme = SchemeField(null=True, help_text="The suggestion that the annotator was sent, if any")
    shown_model = models.CharField(max_length=64, blank=True)
    seconds = models.FloatField(null=True)
    saved_at = models.DateTimeField(default=timezone.now)

    class Meta:
        abstract = True


class Annotation(Answer):
    """One person's scheme for one unit, as of its latest revision.

    Without a campaign it is a source file's label or, with `sheet`, a co-author's answer from a spreadsheet.
    """

    unit = models.ForeignKey(Unit, models.CASCADE, related_name="annotations")
    annotator = models.ForeignKey(User, models.PROTECT, related_name="annotations")
    campaign = models.ForeignKey(Campaign, models.CASCADE, null=True, related_name="annotations", db_index=False)
    seat = models.ForeignKey(Seat, models.SET_NULL, null=True, related_name="annotations", db_index=False)
    sheet = models.ForeignKey(AnswerSheet, models.SET_NULL, null=True, related_name="annotations")
    blind = models.BooleanField(default=False, help_text="Its poem is blind in the campaign")
    # Agreement uses `own_scheme`: a correction that a curator prompted is not the student's independent answer.
    own_scheme = SchemeField(null=True)
    prompted = models.BooleanField(default=False)

    class Meta:
        constraints = [
            models.UniqueConstraint("campaign", "annotator", "unit", name="one_annotation"),
            models.UniqueConstraint("annotator", "unit", condition=models.Q(campaign=None), name="one_source_label"),
            models.UniqueConstraint("seat", "unit", name="one_answer_a_seat"),
        ]


class Revision(Answer):
    """Never changed or deleted, except by erasing a person or purging a corpus."""

    class Reason(models.TextChoices):
        ANSWER = "answer", _("Answered")
        IMPORT = "import", _("Imported")
        CURATOR = "curator", _("Changed by a curator")
        TEXT = "text", _("The text changed")
        KEPT = "kept", _("The earlier answer stands")

    annotation = models.ForeignKey(Annotation, models.CASCADE, related_name="revisions", db_index=False)
    reason = models.CharField(max_length=10, choices=Reason)
    by = models.ForeignKey(User, models.PROTECT, null=True, related_name="+", db_index=False)
    line_ids = models.JSONField()
    token = models.CharField(max_length=64, blank=True, help_text="From the browser, to know a double submit")

    class Meta:
        constraints = [models.UniqueConstraint("annotation", "number", name="one_revision")]


class Unchecked(models.Model):
    """A unit has changed since its flags and gold were worked out. One row a change; the check deletes what it saw."""

    unit = models.ForeignKey(Unit, models.CASCADE, related_name="unchecked")

    @classmethod
    def add(cls, unit_ids: Iterable[int]) -> None:
        bulk.insert(cls, ["unit_id"], [(pk,) for pk in unit_ids])
