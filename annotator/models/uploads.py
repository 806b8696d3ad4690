"""Files on their way into a corpus, and what curators changed in its poems afterwards."""

import uuid

from django.db import models
from django.urls import reverse
from django.utils import timezone

from annotator.models.accounts import User
from corpora.formats import answer_tables
from corpora.formats.base import Correction
from corpora.models import Corpus, Job, Poem


class Upload(models.Model):
    """Files that wait in a folder of the data folder until the curator saves them."""

    corpus = models.ForeignKey(Corpus, models.CASCADE, related_name="uploads")
    token = models.UUIDField(default=uuid.uuid4, unique=True, help_text="Names its folder")
    received = models.JSONField(default=list, help_text="The names of the files as they came, archives unopened")
    public_name = models.CharField(max_length=20, blank=True, help_text="The public corpus to download")
    job = models.ForeignKey(Job, models.SET_NULL, null=True, related_name="+", help_text="Its latest")
    licence = models.TextField(blank=True)
    label_origin = models.TextField(blank=True)
    annotator = models.CharField(max_length=150, blank=True)
    as_gold = models.BooleanField(default=False)
    again = models.CharField(max_length=9, blank=True, default="", help_text="An `importing.Again`, once chosen")
    reports = models.JSONField(null=True, help_text="A FileReport for each file, once they are saved")
    touched_at = models.DateTimeField(default=timezone.now)

    def get_absolute_url(self) -> str:
        return reverse("preview", args=[self.corpus_id, self.pk])

    @property
    def is_busy(self) -> bool:
        return self.job is not None and self.job.is_open


class UploadFile(models.Model):
    """One file out of any folder or archive, with what was found in it and what the curator corrected."""

    upload = models.ForeignKey(Upload, models.CASCADE, related_name="files")
    number = models.PositiveIntegerField()
    name = models.TextField()
    sha256 = models.CharField(max_length=64, blank=True, help_text="Empty if it could not be unpacked")
    size = models.PositiveBigIntegerField(default=0)
    ticked = models.BooleanField(default=True)
    options = models.JSONField(default=dict, help_text="ReadOptions")
    author = models.TextField(blank=True, help_text="For its poems that name none")
    year = models.IntegerField(null=True, blank=True)
    annotator = models.CharField(max_length=150, blank=True, help_text="In place of the upload's")
    # Only uploads from an earlier release have these. They become corrections when the file is read again.
    leave_out = models.JSONField(default=dict, help_text="As in `importing.Item`")
    undone = models.JSONField(default=list, help_text="Corrections that can be redone, the next one last")
    is_read = models.BooleanField(default=False)
    error = models.TextField(blank=True)
    found = models.JSONField(default=dict, help_text="Findings")

    class Meta:
        constraints = [models.UniqueConstraint("upload", "number", name="one_upload_file")]

    def get_absolute_url(self) -> str:
        return reverse("preview_file", args=[self.upload.corpus_id, self.upload_id, self.pk])

    @property
    def holds_answers(self) -> bool:
        """Tell whether it is a co-author's sheet or a pairs.csv, which belongs on another page."""
        return answer_tables.is_refusal(self.error)

    @property
    def corrections(self) -> list[Correction]:
        return list(self.options.get("corrections", ()))

    @corrections.setter
    def corrections(self, corrections: list[Correction]) -> None:
        self.options = self.options | {"corrections": corrections}


class TextEdit(models.Model):
    """A curator's change to a poem's lines, with all that is needed to undo it."""

    poem = models.ForeignKey(Poem, models.CASCADE, related_name="edits")
    by = models.ForeignKey(User, models.PROTECT, null=True, related_name="+", db_index=False)
    action = models.CharField(max_length=20)
    line = models.TextField(blank=True, help_text="The line that it concerned, as it was")
    before = models.JSONField(default=dict, help_text="The stanzas, annotations and gold that it changed")
    after = models.JSONField(default=dict, help_text="The annotations and gold as it left them")
    outcome = models.JSONField(default=dict)
    undone = models.BooleanField(default=False)
    created_at = models.DateTimeField(default=timezone.now)
