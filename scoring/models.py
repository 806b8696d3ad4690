"""Model versions and what they suggest."""

from django.db import models
from django.utils import timezone

from corpora.fields import SchemeField
from corpora.models import Poem, Unit


class ModelVersion(models.Model):
    """A model trained on this site, its file in `corpora.store`. While none is active, the shipped model is."""

    version = models.CharField(max_length=64, unique=True)
    sha256 = models.CharField(max_length=64)
    name = models.TextField()
    active = models.BooleanField(default=False)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [models.UniqueConstraint("active", condition=models.Q(active=True), name="one_active_model")]


class Suggestion(models.Model):
    """The model's latest scheme for a unit. Never a vote, never gold."""

    unit = models.ForeignKey(Unit, models.CASCADE, related_name="suggestions", db_index=False)
    assonance = models.BooleanField(default=False, help_text="Made for a campaign that marks assonance")
    text_revision = models.PositiveIntegerField(help_text="Out of date unless it is the unit's revision")
    model_version = models.CharField(max_length=64)
    scheme = SchemeField()
    confidence = models.FloatField()
    warning = models.TextField(blank=True)

    class Meta:
        constraints = [models.UniqueConstraint("unit", "assonance", name="one_suggestion")]


class PoemScheme(models.Model):
    """The model's latest scheme for a whole poem, with its rhymes across stanzas. Only units have a `Suggestion`."""

    poem = models.OneToOneField(Poem, models.CASCADE, primary_key=True, related_name="+")
    poem_version = models.PositiveIntegerField(help_text="Out of date unless it is the poem's version")
    language = models.CharField(max_length=35, blank=True, help_text="Out of date unless it is the poem's language")
    model_version = models.CharField(max_length=64)
    scheme = SchemeField()
    is_guess = models.BooleanField(help_text="The model does not know the poem's language or script")
