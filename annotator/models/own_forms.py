"""Verse forms that a curator has added to a corpus."""

from django.db import models
from django.urls import reverse

from corpora.models import Corpus


class OwnForm(models.Model):
    """A named pattern. A removed one stays, so that the removal can be undone. `annotator.poem_forms` writes it."""

    corpus = models.ForeignKey(Corpus, models.CASCADE, related_name="own_forms")
    name = models.CharField(max_length=100)
    pattern = models.TextField(help_text="In the notation of `corpora.verse.forms`, one pattern a line")
    earlier_name = models.CharField(max_length=100, blank=True, help_text="Before the last change, for its undo")
    earlier_pattern = models.TextField(blank=True)
    removed = models.BooleanField(default=False)
    version = models.PositiveIntegerField(default=0, help_text="Raised by each change, so that a stale page is noticed")

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("own_form", args=[self.corpus_id, self.pk])

    @property
    def key(self) -> str:
        """Return what filters and counts call it. It outlasts a new name."""
        return f"own_{self.pk}"
