"""Campaigns, their members, and how their work is shared out."""

from typing import ClassVar

from django.db import models
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from annotator.models.accounts import User
from corpora.models import Corpus, Poem, Scope


class CampaignQuerySet(models.QuerySet["Campaign"]):
    def without_tenths(self) -> "CampaignQuerySet":
        """Leave out blind tenths, whose answers only check a curator's gold and never make any."""
        return self.filter(blind_tenth__isnull=True)


class Campaign(models.Model):
    corpus = models.ForeignKey(Corpus, models.CASCADE, related_name="campaigns")
    name = models.CharField(max_length=200)
    guidelines = models.TextField(blank=True, help_text="Markdown")
    scope = models.CharField(max_length=6, choices=Scope, default=Scope.STANZA)
    assonance = models.BooleanField(default=False)
    # With a condition on forms, it also has the ids of the poems that met it: see `campaigns/poem_filter.py`.
    poem_filter = models.JSONField(default=dict, blank=True, help_text="The fields' values that its poems must have")
    chosen_poems = models.JSONField(default=list, blank=True, help_text="Ids of the only poems that it has, if any")
    measures = models.CharField(
        max_length=35, blank=True, default="", help_text="The language that it tests a model in"
    )
    overlap = models.PositiveSmallIntegerField(default=2, help_text="Annotators per unit")
    quota = models.PositiveIntegerField(null=True, blank=True, help_text="Units per student")
    deadline = models.DateTimeField(null=True, blank=True)
    blind_percent = models.PositiveSmallIntegerField(default=20)
    count_source_labels = models.BooleanField(default=False)
    calibration_poems = models.PositiveIntegerField(default=0)
    practice = models.TextField(blank=True, help_text="The practice round's stanzas; empty for none")
    unused_practice = models.TextField(blank=True, help_text="The curator's own stanzas while the round is off")
    pass_percent = models.PositiveSmallIntegerField(default=80)
    claim_hours = models.PositiveIntegerField(default=48)
    closed = models.BooleanField(default=False)
    join_token = models.CharField(max_length=64, blank=True, db_index=True)
    join_expires_at = models.DateTimeField(null=True, blank=True)
    created_at = models.DateTimeField(default=timezone.now)

    objects = CampaignQuerySet.as_manager()

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("campaign", args=[self.pk])

    @property
    def is_overdue(self) -> bool:
        return self.deadline is not None and self.deadline <= timezone.now()


class EarlierGuidelines(models.Model):
    """A wording of a campaign's guidelines that a later one replaced, kept for releases."""

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="earlier_guidelines")
    text = models.TextField(null=True, help_text="Null for the time in which edits were not recorded")  # noqa: DJ001
    replaced_at = models.DateTimeField(default=timezone.now)


class Membership(models.Model):
    class Role(models.TextChoices):
        STUDENT = "student", _("Student")
        CURATOR = "curator", _("Curator")

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="memberships")
    user = models.ForeignKey(User, models.PROTECT, related_name="memberships")
    role = models.CharField(max_length=7, choices=Role, default=Role.STUDENT)
    active = models.BooleanField(default=True, help_text="False for one who dropped out; their answers still count")
    set_aside = models.BooleanField(default=False, help_text="Their answers count for nothing, and others redo them")
    practice_answers = models.JSONField(default=list, help_text="The present or last try at the practice round")
    practice_passed = models.BooleanField(default=False)
    practice_tries = models.PositiveIntegerField(null=True, default=0, help_text="Tries begun; null if not recorded")
    joined_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [models.UniqueConstraint("campaign", "user", name="one_membership")]


class LiveTasks(models.Manager["Task"]):
    def get_queryset(self) -> models.QuerySet["Task"]:
        return super().get_queryset().filter(poem__visible=True)


class Task(models.Model):
    """A poem as a campaign's work. That of a removed poem is hidden, and keeps its seats for when the poem is back."""

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="tasks")
    poem = models.ForeignKey(Poem, models.CASCADE, related_name="tasks")
    order = models.PositiveIntegerField()
    blind = models.BooleanField(default=False, help_text="Nobody is sent suggestions or source labels")
    calibration = models.BooleanField(default=False, help_text="Goes to everyone, blind, beyond the overlap")
    begun_at = models.DateTimeField(null=True, help_text="When its first seat was claimed")

    objects: ClassVar[LiveTasks] = LiveTasks()
    with_hidden: ClassVar[models.Manager["Task"]] = models.Manager()

    class Meta:
        constraints = [models.UniqueConstraint("campaign", "poem", name="one_task")]
        indexes = [models.Index(fields=["campaign", "begun_at", "order"])]


class Seat(models.Model):
    """One pass through a task's units, claimed by one student at a time.

    A seat takes one answer a unit, so with `overlap` seats no unit can get more.
    """

    task = models.ForeignKey(Task, models.CASCADE, related_name="seats")
    number = models.PositiveIntegerField()
    holder = models.ForeignKey(User, models.PROTECT, null=True, related_name="seats")
    expires_at = models.DateTimeField(null=True)
    done = models.BooleanField(default=False)

    class Meta:
        constraints = [models.UniqueConstraint("task", "number", name="one_seat")]
