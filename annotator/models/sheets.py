"""Spreadsheets that came back with a co-author's answers. Change them through `annotator.sheets`."""

from django.db import models
from django.urls import reverse
from django.utils import timezone

from annotator.models.accounts import User
from corpora.models import Corpus


class AnswerSheet(models.Model):
    """One uploaded file: first its preview, then what saving it did."""

    class State(models.TextChoices):
        DRAFT = "draft"
        SAVED = "saved"
        UNDONE = "undone"

    corpus = models.ForeignKey(Corpus, models.CASCADE, related_name="answer_sheets")
    name = models.TextField(blank=True, help_text="The file's")
    kind = models.CharField(max_length=5, help_text="A `corpora.formats.answer_tables.Kind`")
    state = models.CharField(max_length=6, choices=State, default=State.DRAFT)
    token = models.CharField(max_length=24, blank=True, help_text="Names a draft's staged cells")
    options = models.JSONField(default=dict, help_text="How the cells are read")
    report = models.JSONField(default=dict, help_text="What the preview shows; it quotes comments")
    annotator = models.ForeignKey(User, models.PROTECT, null=True, related_name="answer_sheets")
    by = models.ForeignKey(User, models.PROTECT, null=True, related_name="+", db_index=False)
    answered = models.JSONField(default=list, help_text="Ids of the units for which it has an answer")
    seen = models.JSONField(default=list, help_text="Ids of the units whose rows came filled in")
    steps = models.JSONField(default=dict, help_text="By annotation, the state that an undo or a redo brings back")
    created_at = models.DateTimeField(default=timezone.now)
    saved_at = models.DateTimeField(null=True, help_text="When it was first saved")
    changed_at = models.DateTimeField(null=True, help_text="When it was last saved, undone or redone")

    def get_absolute_url(self) -> str:
        return reverse("answer_sheet", args=[self.corpus_id, self.pk])
