"""Gold and its history. Change them only through `annotator.gold`."""

from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from annotator.models.accounts import User
from corpora.fields import SchemeField
from corpora.models import Unit


class Basis(models.TextChoices):
    CURATOR = "curator", _("Set by a curator")
    AGREED = "agreed", _("Agreed by annotators who saw no suggestion")
    SINGLE = "single", _("One annotator, who saw no suggestion")
    ASSISTED = "assisted", _("From annotators who saw a suggestion")
    IMPORTED = "imported", _("Imported")
    UNREAD = "unread", _("A suggestion, accepted unread")


# The bases that a person's reading stands behind. Whatever does not ask for unread gold gets only these.
READ_BASES = tuple(basis for basis in Basis if basis != Basis.UNREAD)


class GoldQuerySet(models.QuerySet["Gold"]):
    def read(self) -> "GoldQuerySet":
        """Leave out the suggestions that were accepted unread."""
        return self.exclude(basis=Basis.UNREAD)

    def unread(self) -> "GoldQuerySet":
        return self.filter(basis=Basis.UNREAD)


class Gold(models.Model):
    """A corpus's one accepted scheme for a unit. It always fits the unit's present lines."""

    unit = models.OneToOneField(Unit, models.CASCADE, primary_key=True, related_name="gold")
    scheme = SchemeField()
    basis = models.CharField(max_length=10, choices=Basis)

    objects = GoldQuerySet.as_manager()


class GoldChange(models.Model):
    """Never changed or deleted. Without a scheme, the gold was withdrawn."""

    unit = models.ForeignKey(Unit, models.CASCADE, related_name="gold_changes")
    scheme = SchemeField(null=True)
    basis = models.CharField(max_length=10, choices=Basis, blank=True)
    line_ids = models.JSONField()
    text_revision = models.PositiveIntegerField()
    by = models.ForeignKey(User, models.PROTECT, null=True, related_name="+", db_index=False)
    note = models.TextField(blank=True)
    saved_at = models.DateTimeField(default=timezone.now)
