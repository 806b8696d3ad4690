"""Remove an account and keep its work. `erasure` goes further, to comments and timings."""

import secrets

from axes.models import AccessAttempt, AccessFailureLog, AccessLog
from django.contrib.auth import SESSION_KEY
from django.contrib.sessions.models import Session
from django.db import transaction
from django.utils import timezone

from annotator.models import AccessLink, User
from annotator.models.uploads import Upload, UploadFile
from corpora.models import Source

LOGIN_RECORDS = (AccessAttempt, AccessFailureLog, AccessLog)


@transaction.atomic
def remove_account(user: User) -> None:
    """Erase who the user was, and end their access. Their work stays, under its pseudonym."""
    old_username = user.username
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
    Session.objects.filter(pk__in=[session.pk for session in sessions_of(user)]).delete()
    for records in LOGIN_RECORDS:
        records.objects.filter(username=old_username.lower()).delete()
    _rename_in_imports(old_username, user.username)


def sessions_of(user: User) -> list[Session]:
    """Return the user's logins, expired ones too. Only a session's encoded data says whose it is."""
    return [each for each in Session.objects.iterator() if each.get_decoded().get(SESSION_KEY) == str(user.pk)]


def _rename_in_imports(old: str, new: str) -> None:
    """An import remembers by username whose schemes its files hold."""
    for model in (Upload, UploadFile):
        model.objects.filter(annotator=old).update(annotator=new)
    for source in Source.with_removed.filter(options__annotator__icontains=old).only("options"):
        if source.options["annotator"].strip() == old:
            Source.with_removed.filter(pk=source.pk).update(options=source.options | {"annotator": new})
