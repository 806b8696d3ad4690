"""Issue and check the one-time links that make curators and reset passwords without e-mail, and API tokens."""

import hashlib
import secrets
from datetime import timedelta

from django.db.models import QuerySet
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _

from annotator.models import AccessLink, User
from corpora.verse import InputError

LINK_LIFE = timedelta(days=3)


def has_curator() -> bool:
    return User.objects.filter(is_curator=True, is_active=True).exists()


def issue_link(*, user: User | None = None, by: User | None = None) -> str:
    """Return the path of a new link that sets `user`'s password, or without a user makes a new curator."""
    token = secrets.token_urlsafe(24)
    AccessLink.objects.filter(expires_at__lt=timezone.now()).delete()
    if user:
        AccessLink.objects.filter(user=user).delete()
    elif not by:
        AccessLink.objects.filter(user=None, issued_by=None).delete()
    AccessLink.objects.create(token_hash=_hash(token), user=user, issued_by=by, expires_at=timezone.now() + LINK_LIFE)
    return reverse("welcome", args=[token])


def may_reset_password(by: User, user: User) -> bool:
    """Allow a campaign's curator this only for their own students, since a reset link opens the whole account."""
    if user.kind != User.Kind.PERSON or not user.is_active:
        return False
    curated = by.memberships.filter(role="curator", active=True).values("campaign")
    only_theirs = not user.is_curator and not user.memberships.exclude(campaign__in=curated).exists()
    return by.is_curator or (only_theirs and user.memberships.exists())


def find_link(token: str) -> AccessLink | None:
    link = AccessLink.objects.filter(token_hash=_hash(token), expires_at__gt=timezone.now()).first()
    is_for_first_curator = link and not link.user and not link.issued_by
    return None if is_for_first_curator and has_curator() else link


def open_links(by: User) -> QuerySet[AccessLink]:
    """Return the unused links that this person may revoke: their own, and for a curator everyone's."""
    links = AccessLink.objects.filter(expires_at__gt=timezone.now()).exclude(user=None, issued_by=None)
    return (links if by.is_curator else links.filter(issued_by=by)).select_related("user", "issued_by").order_by("pk")


def use_link(link: AccessLink) -> None:
    """Use the link up. Call this in the transaction that acts on the link."""
    if not AccessLink.objects.filter(pk=link.pk).delete()[0]:
        raise InputError(_("This link has been used already."))
    if link.user:  # a reset shuts out whoever had the old password
        link.user.api_tokens.all().delete()


def issue_token(user: User, name: str) -> str:
    token = secrets.token_urlsafe(32)
    user.api_tokens.create(name=name, token_hash=_hash(token))
    return token


def token_owner(token: str) -> User | None:
    return User.objects.filter(api_tokens__token_hash=_hash(token), is_active=True).first()


def _hash(token: str) -> str:
    return hashlib.sha256(token.encode()).hexdigest()
