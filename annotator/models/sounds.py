"""Words' estimated sounds, and a curator's corrections of them. Only `annotator.sounds` writes them."""

from django.db import models
from django.utils import timezone

from annotator.models.accounts import User
from corpora.models import Corpus


class EstimatedSounds(models.Model):
    """What the pronouncer makes of a word, for all corpora. It can be made again, so backups leave it out."""

    language = models.CharField(max_length=8)
    word = models.TextField(help_text="Its key, from `scoring.kinds.word_key`")
    version = models.CharField(max_length=32, help_text="`scoring.kinds.version` when it was made")
    sounds = models.TextField(blank=True, help_text="Empty if it cannot be pronounced")

    class Meta:
        constraints = [models.UniqueConstraint("language", "word", name="one_estimate_of_sounds")]


class SoundCorrection(models.Model):
    """One step in the correction of a word's sounds in a corpus. Steps are only added, and the last one holds."""

    corpus = models.ForeignKey(Corpus, models.CASCADE, related_name="sound_corrections", db_index=False)
    language = models.CharField(max_length=8)
    word = models.TextField(help_text="Its key, from `scoring.kinds.word_key`")
    step = models.PositiveIntegerField(help_text="Counts from 1 for each word")
    sounds = models.TextField(blank=True, help_text="Empty for a return to the estimate")
    is_undo = models.BooleanField(default=False)
    by = models.ForeignKey(User, models.PROTECT, null=True, related_name="+", db_index=False)
    at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [models.UniqueConstraint("corpus", "language", "word", "step", name="one_correction_step")]
