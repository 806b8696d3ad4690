"""People, and the links that let them in."""

from django.contrib.auth.models import AbstractUser
from django.db import models
from django.utils import timezone


class User(AbstractUser):
    """Anyone who has annotations or a login. Never deleted while they have work, which keeps its pseudonym."""

    # The username that stands for a file's schemes where no annotator is named.
    SOURCE_NAME = "source"

    class Kind(models.TextChoices):
        PERSON = "person"
        SOURCE = "source"  # stands for the labels in imported files
        SIMULATED = "simulated"  # the demo's annotators, whose labels a model wrote

    name = models.CharField(max_length=150, blank=True)
    kind = models.CharField(max_length=10, choices=Kind, default=Kind.PERSON)
    is_curator = models.BooleanField(default=False, help_text="Curates every corpus and campaign")
    oidc_subject = models.TextField(null=True, unique=True, help_text="Issuer and subject of a university login")  # noqa: DJ001

    def __str__(self) -> str:
        return self.name or self.username

    @property
    def pseudonym(self) -> str:
        return f"annotator-{self.pk}"


class AccessLink(models.Model):
    """A link that works once: it makes a curator or, with `user`, sets a new password. Only its hash is kept."""

    token_hash = models.CharField(max_length=64, unique=True)
    user = models.ForeignKey(User, models.CASCADE, null=True, related_name="+")
    # None: made on the command line. Such a link for a new curator works only while there is none.
    issued_by = models.ForeignKey(User, models.CASCADE, null=True, related_name="+")
    expires_at = models.DateTimeField()


class ApiToken(models.Model):
    """Lets a script act as its user. Only its hash is kept."""

    user = models.ForeignKey(User, models.CASCADE, related_name="api_tokens")
    name = models.CharField(max_length=100)
    token_hash = models.CharField(max_length=64, unique=True)
    created_at = models.DateTimeField(default=timezone.now)
