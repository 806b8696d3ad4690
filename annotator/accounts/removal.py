"""Remove an account and keep its work."""

import secrets

from django.db import transaction
from django.utils import timezone

from annotator.models import AccessLink, User


@transaction.atomic
def remove_account(user: User) -> None:
    """Erase who the user was, and end their access. Their work stays, under its pseudonym."""
    user.username, user.name, user.email = f"{user.pseudonym}-{secrets.token_hex(4)}", user.pseudonym, ""
    user.first_name = user.last_name = ""
    user.oidc_subject = None
    user.is_active = user.is_curator = False
    user.set_unusable_password()
    user.save()
    user.memberships.update(active=False)
    user.seats.filter(done=False).update(expires_at=timezone.now())
    user.api_tokens.all().delete()
    AccessLink.objects.filter(user=user).delete()
    AccessLink.objects.filter(issued_by=user).delete()
