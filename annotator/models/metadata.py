"""Changes to a corpus's fields and to the details of its poems."""

from django.db import models
from django.urls import reverse
from django.utils import timezone

from annotator.models.accounts import User
from corpora.models import Corpus, Job


class DetailsChange(models.Model):
    """One change with all that is needed to show it, save it and undo it. `annotator.metadata.changes` writes it."""

    class State(models.TextChoices):
        DRAFT = "draft"
        SAVING = "saving"
        SAVED = "saved"
        UNDOING = "undoing"
        UNDONE = "undone"

    corpus = models.ForeignKey(Corpus, models.CASCADE, related_name="details_changes")
    by = models.ForeignKey(User, models.PROTECT, null=True, related_name="+", db_index=False)
    action = models.CharField(max_length=20)
    subject = models.TextField(blank=True, help_text="The field, author or file that it is about")
    state = models.CharField(max_length=7, choices=State, default=State.DRAFT)
    definitions = models.JSONField(default=list, help_text="Each field that it changes, before and after")
    steps = models.JSONField(default=list, help_text="Each detail's value before and after, with the poems' ids")
    poem_count = models.PositiveIntegerField(default=0)
    skipped = models.PositiveIntegerField(default=0, help_text="Values that the last run found changed, and left")
    job = models.ForeignKey(Job, models.SET_NULL, null=True, related_name="+", help_text="Its latest")
    back = models.TextField(blank=True, help_text="The address of the page that it was made on")
    created_at = models.DateTimeField(default=timezone.now)
    changed_at = models.DateTimeField(null=True, help_text="When it last wrote anything")

    def get_absolute_url(self) -> str:
        return reverse("details_change", args=[self.corpus_id, self.pk])

    @property
    def is_empty(self) -> bool:
        return not self.steps and not self.definitions

    @property
    def is_unfinished(self) -> bool:
        return self.state in (self.State.SAVING, self.State.UNDOING)

    @property
    def is_busy(self) -> bool:
        return self.is_unfinished and self.job is not None and self.job.is_open
