"""Log a user in, and name the account that a failed login counts against."""

from django.contrib.auth import login
from django.http import HttpRequest

from annotator.models import User


def log_in(request: HttpRequest, user: User) -> None:
    login(request, user, backend="django.contrib.auth.backends.ModelBackend")


def throttled_name(request: HttpRequest, credentials: dict[str, str] | None) -> str:
    """Return the name under which failed logins are counted."""
    return ((credentials or {}).get("username") or request.POST.get("username", "")).replace("\0", "").lower()[:150]
