"""Finds a student's answers in a campaign, and what keeps them from working."""

from dataclasses import dataclass

from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from annotator.models import Annotation, Membership


@dataclass(frozen=True, slots=True)
class Stop:
    """Why there is no work. `code` is stable; `message` is for the student."""

    code: str
    message: str


def own_annotations(member: Membership) -> QuerySet[Annotation]:
    """Return the student's answers to the units that still exist."""
    return Annotation.objects.filter(campaign=member.campaign_id, annotator=member.user_id, unit__retired=False)


def why_barred(member: Membership) -> Stop | None:
    """Return what keeps the student from giving or changing any answer."""
    campaign = member.campaign
    if member.set_aside:
        return Stop("set_aside", _("Your work in this campaign has been set aside. Please talk to your curator."))
    if not member.active:
        return Stop("dropped_out", _("You are no longer active in this campaign. Your curator can take you back in."))
    if campaign.closed:
        return Stop("closed", _("This campaign is closed."))
    if campaign.deadline and campaign.deadline <= timezone.now():
        return Stop("deadline", _("This campaign's deadline has passed."))
    return None
