"""Carry a new link or token to the page that shows it, so that this page can be reloaded without making another.

The database keeps only a secret's hash. The secret itself waits in a cookie, for ten minutes and for this login alone.
"""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

_COOKIE = "abbacus_new_secret"
_SECONDS = 600


def redirect_with(request: HttpRequest, path: str, secret: str) -> HttpResponse:
    response = redirect(path)
    options = {"path": path, "max_age": _SECONDS, "httponly": True, "secure": request.is_secure(), "samesite": "Strict"}
    response.set_signed_cookie(_COOKIE, secret, salt=request.session.session_key or "", **options)
    return response


def read(request: HttpRequest) -> str:
    """Return the secret that was made for this page, or "" once its time is over."""
    return request.get_signed_cookie(_COOKIE, "", salt=request.session.session_key or "", max_age=_SECONDS) or ""
