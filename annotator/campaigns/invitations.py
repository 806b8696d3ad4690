"""Make, renew and revoke the link by which people join a campaign."""

import ipaddress
import secrets
from dataclasses import dataclass
from datetime import timedelta
from typing import Any
from urllib.parse import urlsplit

import segno
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _

from annotator.models import Campaign, Membership, User
from annotator.models.accepting import BlindTenth
from corpora.verse import InputError

DEFAULT_DAYS = 14


@dataclass(frozen=True, slots=True)
class JoinLink:
    url: str

    @property
    def is_local(self) -> bool:
        """Tell whether the link leads whoever opens it to their own computer."""
        host = (urlsplit(self.url).hostname or "").removesuffix(".")
        try:
            address = ipaddress.ip_address(host)
        except ValueError:
            return host.rpartition(".")[2] == "localhost"
        return address.is_loopback or address.is_unspecified

    @property
    def qr_code(self) -> str:
        """Return the link's QR code as an image's address. It has its own white ground, for a page that is dark."""
        return segno.make_qr(self.url).svg_data_uri(light="white", omitsize=True)


def new_link_fields(*, days: int = DEFAULT_DAYS) -> dict[str, Any]:
    """Return the campaign's fields for a fresh link."""
    return {"join_token": secrets.token_urlsafe(16), "join_expires_at": timezone.now() + timedelta(days=days)}


def renew(campaign: Campaign, *, days: int = DEFAULT_DAYS) -> None:
    """Let the link work for `days` from now. One that has expired or was revoked is replaced, never revived."""
    fields = new_link_fields(days=days) | ({"join_token": campaign.join_token} if link_path(campaign) else {})
    _store(campaign, fields)


def revoke(campaign: Campaign) -> None:
    _store(campaign, {"join_token": "", "join_expires_at": None})


def link_path(campaign: Campaign) -> str | None:
    """Return the link's path, or None if it does not work."""
    works = campaign.join_token and campaign.join_expires_at and campaign.join_expires_at > timezone.now()
    return reverse("join", args=[campaign.join_token]) if works else None


def find_campaign(token: str) -> Campaign | None:
    if not token or not token.isascii() or not token.isprintable():
        return None
    found = Campaign.objects.filter(join_token=token, join_expires_at__gt=timezone.now(), corpus__deleted_at=None)
    return found.first()


def join(campaign: Campaign, user: User) -> Membership:
    """Make the user a member. Joining twice changes nothing, so a link never undoes a curator's decision."""
    if BlindTenth.objects.filter(campaign=campaign, reader=user).exists():
        raise InputError(_("These poems are to be compared with your own reading. Send the link to someone else."))
    role = Membership.Role.CURATOR if user.is_curator else Membership.Role.STUDENT
    return Membership.objects.get_or_create(campaign=campaign, user=user, defaults={"role": role})[0]


def _store(campaign: Campaign, fields: dict[str, Any]) -> None:
    Campaign.objects.filter(pk=campaign.pk).update(**fields)
    campaign.refresh_from_db(fields=list(fields))
