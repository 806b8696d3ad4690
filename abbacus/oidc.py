"""Logging in through a university's OpenID Connect provider."""

import hashlib
import logging
from datetime import timedelta
from functools import cache
from typing import Any
from urllib.parse import quote

import jwt
import requests
from django.conf import settings
from django.contrib import messages
from django.contrib.auth.decorators import login_not_required
from django.core.exceptions import SuspiciousOperation
from django.db.models import QuerySet
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.text import slugify
from django.utils.translation import gettext as _
from mozilla_django_oidc import auth, views

from annotator.models import User
from corpora.verse.storable import storable

logger = logging.getLogger(__name__)
_ENDPOINTS = {
    "OIDC_OP_AUTHORIZATION_ENDPOINT": "authorization_endpoint",
    "OIDC_OP_TOKEN_ENDPOINT": "token_endpoint",
    "OIDC_OP_USER_ENDPOINT": "userinfo_endpoint",
    "OIDC_OP_JWKS_ENDPOINT": "jwks_uri",
}
# The ways to show the client's secret, the standard's default first.
_BASIC, _POST = "client_secret_basic", "client_secret_post"
# How far the provider's clock may be from this computer's.
_CLOCK_SKEW = timedelta(minutes=5)
_NAME_CLAIMS = ("name", "given_name", "family_name", "preferred_username")


@cache
def _discover(issuer: str) -> dict[str, Any]:
    response = requests.get(f"{issuer}/.well-known/openid-configuration", timeout=settings.OIDC_TIMEOUT)
    response.raise_for_status()
    return dict(response.json())


def _setting(name: str, *default: Any) -> Any:
    return (
        _discover(settings.OIDC_ISSUER)[_ENDPOINTS[name]] if name in _ENDPOINTS else getattr(settings, name, *default)
    )


class Backend(auth.OIDCAuthenticationBackend):  # type: ignore[misc]
    """Knows people by the provider's id for them, never by a name or address that could pass to someone else."""

    get_settings = staticmethod(_setting)

    def __init__(self) -> None:
        """Django makes a backend for each request, which must not wait for the provider."""

    def authenticate(self, request: HttpRequest | None, **given: Any) -> Any:
        if "nonce" not in given:
            return None
        super().__init__()
        return super().authenticate(request, **given)

    def get_user(self, user_id: int) -> User | None:
        return User.objects.filter(pk=user_id, is_active=True).first()

    def get_token(self, payload: dict[str, str]) -> Any:
        """Show the client's secret in a way that the provider offers. It may have registered this site for only one."""
        offered = _discover(settings.OIDC_ISSUER).get("token_endpoint_auth_methods_supported") or (_BASIC, _POST)
        methods = [method for method in (_BASIC, _POST) if method in offered]
        if not methods:
            raise SuspiciousOperation(f"The provider takes no client secret, only {', '.join(offered)}.")
        for method in methods:
            response = _ask_for_token(self.OIDC_OP_TOKEN_ENDPOINT, payload, method)
            if not _refuses_client(response):
                break
        self.raise_token_response_error(response)
        return response.json()

    def get_payload_data(self, token: str, key: Any) -> dict[str, Any]:
        """Check the signature and the times. `get_userinfo` checks whom the token is for."""
        algorithms = [settings.OIDC_RP_SIGN_ALGO]
        return jwt.decode(token, key, algorithms, options={"verify_aud": False}, leeway=_CLOCK_SKEW)

    def get_userinfo(self, access_token: str, id_token: str, payload: dict[str, Any]) -> Any:
        claims = super().get_userinfo(access_token, id_token, payload)
        audience = payload.get("aud", ())
        for_us = settings.OIDC_RP_CLIENT_ID in ([audience] if isinstance(audience, str) else audience)
        if not for_us or payload.get("iss", "").rstrip("/") != settings.OIDC_ISSUER or claims["sub"] != payload["sub"]:
            raise SuspiciousOperation("The token is for another site or person.")
        # Some providers put the names only into the ID token.
        return claims | {name: claims.get(name) or payload.get(name) or "" for name in _NAME_CLAIMS}

    def verify_claims(self, claims: dict[str, Any]) -> bool:
        return bool(claims.get("sub"))

    def filter_users_by_claims(self, claims: dict[str, Any]) -> QuerySet[User]:
        return User.objects.filter(oidc_subject=_subject(claims))

    def create_user(self, claims: dict[str, Any]) -> User:
        """The account is in no campaign until its owner opens a link to join one."""
        subject, wanted = _subject(claims), slugify(claims.get("preferred_username", ""))[:100] or "student"
        username = f"{wanted}-{hashlib.sha256(subject.encode()).hexdigest()[:8]}"
        name = claims.get("name") or f"{claims.get('given_name', '')} {claims.get('family_name', '')}".strip()
        return User.objects.create_user(username, name=storable(str(name))[:150], oidc_subject=subject)


def _ask_for_token(endpoint: str, payload: dict[str, str], method: str) -> requests.Response:
    fields, login = dict(payload), None
    if method == _BASIC:
        # The standard has both parts encoded as in a form, which matters for a secret with "+" or "%".
        login = (quote(fields.pop("client_id"), safe=""), quote(fields.pop("client_secret"), safe=""))
    return requests.post(endpoint, fields, auth=login, timeout=settings.OIDC_TIMEOUT)


def _refuses_client(response: requests.Response) -> bool:
    """Providers name a wrong method in many ways. Only a refused code is surely no matter of the method."""
    return response.status_code in (400, 401, 403) and "invalid_grant" not in response.text


def _subject(claims: dict[str, Any]) -> str:
    return f"{settings.OIDC_ISSUER} {claims['sub']}"


class _Start(views.OIDCAuthenticationRequestView):  # type: ignore[misc]
    get_settings = staticmethod(_setting)


class _Callback(views.OIDCAuthenticationCallbackView):  # type: ignore[misc]
    def login_failure(self) -> HttpResponse:
        return _failed(self.request)


def _failed(request: HttpRequest) -> HttpResponse:
    messages.error(request, _("The university login did not work. Try again, or ask your curator."))
    return redirect("login")


def _through(view: Any, request: HttpRequest) -> Any:
    if not settings.OIDC_ISSUER:
        raise Http404
    try:
        return view.as_view()(request)
    except (requests.RequestException, jwt.PyJWTError, SuspiciousOperation, KeyError) as error:
        logger.warning("The login through %s failed: %r", settings.OIDC_ISSUER, error)
        return _failed(request)


@login_not_required
def start(request: HttpRequest) -> Any:
    return _through(_Start, request)


@login_not_required
def callback(request: HttpRequest) -> Any:
    return _through(_Callback, request)
