"""Releases, and the models that learnt from them."""

from typing import Any

from django.db import models
from django.urls import reverse
from django.utils import timezone

from corpora.models import Corpus, Job
from scoring.models import ModelVersion


class Release(models.Model):
    """A frozen, numbered copy of a corpus's gold. `corpora.store` keeps its ZIP under `sha256`."""

    corpus = models.ForeignKey(Corpus, models.CASCADE, related_name="releases")
    number = models.PositiveIntegerField()
    format = models.PositiveSmallIntegerField(help_text="The version of the ZIP's layout and of the card's")
    sha256 = models.CharField(max_length=64)
    size = models.PositiveBigIntegerField()
    files = models.JSONField(help_text="Name, size and SHA-256 of each file in the ZIP")
    card = models.JSONField()
    # A job that runs again after a crash finds its release here.
    job = models.OneToOneField(Job, models.SET_NULL, null=True, related_name="+")
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [models.UniqueConstraint("corpus", "number", name="one_release_a_number")]

    def save(self, *args: Any, **kwargs: Any) -> None:
        if not self._state.adding:
            raise TypeError("A release never changes.")
        super().save(*args, **kwargs)

    def get_absolute_url(self) -> str:
        return reverse("release", args=[self.corpus_id, self.pk])


class FineTuning(models.Model):
    """How a model came to be, and how it did against the one that it started from."""

    model = models.ForeignKey(ModelVersion, models.CASCADE, related_name="fine_tunings")
    release = models.ForeignKey(Release, models.SET_NULL, null=True, related_name="fine_tunings")
    job = models.OneToOneField(Job, models.SET_NULL, null=True, related_name="+")
    base_version = models.CharField(max_length=64)
    report = models.JSONField(help_text="Sizes and the comparison, from annotator.learning")
    created_at = models.DateTimeField(default=timezone.now)
