"""Suggestions that were accepted unread, and blind second readings. Change them through `annotator.accepting`."""

from django.db import models
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from annotator.models.accounts import User
from annotator.models.campaigns import Campaign
from corpora.fields import SchemeField
from corpora.models import Corpus, Job, Scope, Unit


class Acceptance(models.Model):
    """A sample of the suggestions above a confidence, and what became of the rest. Never deleted."""

    class State(models.TextChoices):
        OPEN = "open", _("Being checked")
        UNUSED = "unused", _("Not used")
        ACCEPTED = "accepted", _("The rest was accepted")
        UNDONE = "undone", _("Accepted, then undone")

    corpus = models.ForeignKey(Corpus, models.CASCADE, related_name="acceptances")
    by = models.ForeignKey(User, models.PROTECT, related_name="+")
    drawn_at = models.DateTimeField(default=timezone.now)
    state = models.CharField(max_length=8, choices=State, default=State.OPEN)
    scope = models.CharField(max_length=6, choices=Scope)
    threshold = models.FloatField(help_text="The least confidence of its suggestions")
    model_version = models.CharField(max_length=64)
    query = models.TextField(blank=True, help_text="The search for its poems, as in the address of the list")
    search = models.TextField(blank=True, help_text="The same in words")
    population = models.PositiveIntegerField(help_text="The number of units that the sample was drawn from")
    figures = models.JSONField(null=True, help_text="The sample's, as they stood when it ceased to be open")
    accepted_at = models.DateTimeField(null=True)
    job = models.ForeignKey(Job, models.SET_NULL, null=True, related_name="+")
    finished = models.BooleanField(default=True, help_text="False until the gold has followed the last change of state")

    def get_absolute_url(self) -> str:
        return reverse("acceptance", args=[self.corpus_id, self.pk])

    @property
    def address(self) -> str:
        """Return the query string that asks for the same poems and scope."""
        return "&".join(filter(None, [self.query, f"scope={self.scope}"]))


class Rest(models.Model):
    """The units that an acceptance's sample stands for, until they are taken. A table of its own, as they are many."""

    acceptance = models.OneToOneField(Acceptance, models.CASCADE, primary_key=True, related_name="rest")
    units = models.JSONField(help_text="[id, text revision] for each, poem by poem")


class SampledSuggestion(models.Model):
    """A suggestion in an acceptance's sample. The rows are in the order of the draw."""

    acceptance = models.ForeignKey(Acceptance, models.CASCADE, related_name="sample")
    unit = models.ForeignKey(Unit, models.CASCADE, related_name="+")
    line_ids = models.JSONField()
    scheme = SchemeField()


class AcceptedSuggestion(models.Model):
    """A suggestion that was accepted unread. `annotator.gold.unread` tells whether it is gold now."""

    acceptance = models.ForeignKey(Acceptance, models.CASCADE, related_name="suggestions", db_index=False)
    unit = models.ForeignKey(Unit, models.CASCADE, related_name="accepted_suggestions")
    wording = models.CharField(max_length=16, help_text="A hash of the language and the end words that it is for")
    scheme = SchemeField()

    class Meta:
        constraints = [models.UniqueConstraint("acceptance", "unit", name="accepted_once")]


class BlindTenth(models.Model):
    """A campaign in which a second person annotates some of the poems that a curator has read."""

    campaign = models.OneToOneField(Campaign, models.CASCADE, primary_key=True, related_name="blind_tenth")
    reader = models.ForeignKey(User, models.PROTECT, related_name="+")
    population = models.PositiveIntegerField(help_text="The number of poems that it was drawn from")


class FirstReading(models.Model):
    """The curator's scheme for a unit of a blind tenth, as it was at the draw."""

    tenth = models.ForeignKey(BlindTenth, models.CASCADE, related_name="first_readings")
    unit = models.ForeignKey(Unit, models.CASCADE, related_name="+")
    wording = models.CharField(max_length=16, help_text="A hash of the end words that it is for")
    scheme = SchemeField()
    saw_suggestion = models.BooleanField()
