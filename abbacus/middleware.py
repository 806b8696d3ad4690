"""Rules for every request."""

from collections.abc import Callable
from typing import Any

from django.conf import settings
from django.contrib import messages
from django.contrib.auth.middleware import LoginRequiredMiddleware
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect, render, resolve_url
from django.utils import timezone, translation
from django.utils.deprecation import MiddlewareMixin
from django.utils.translation import gettext as _
from django_htmx.http import HttpResponseClientRedirect

from annotator.web import reader_messages
from annotator.web.parameters import whole_number
from annotator.web.time_zones import known_zones
from corpora import jobs
from corpora.verse import InputError

CONTENT_POLICY = (
    "default-src 'self'; img-src 'self' data:; style-src-attr 'unsafe-inline'; "
    "object-src 'none'; base-uri 'none'; frame-ancestors 'none'"
)
_LARGEST_FORM = 10_000_000


def wants_json(request: HttpRequest) -> bool:
    return request.headers.get("Accept", "").startswith("application/json")


def security_headers(respond: Callable[[HttpRequest], HttpResponse]) -> Callable[[HttpRequest], HttpResponse]:
    def middleware(request: HttpRequest) -> HttpResponse:
        response = respond(request)
        response.headers.setdefault("Content-Security-Policy", CONTENT_POLICY)
        # A classroom computer must not show one student's answers to the next.
        response.headers.setdefault("Cache-Control", "no-store")
        return response

    return middleware


def viewers_time_zone(respond: Callable[[HttpRequest], HttpResponse]) -> Callable[[HttpRequest], HttpResponse]:
    """Show times in the zone that the browser has named in a cookie, or else in the site's."""

    def middleware(request: HttpRequest) -> HttpResponse:
        zone = request.COOKIES.get("abbacus_time_zone", "")
        timezone.activate(zone if zone and zone in known_zones() else settings.TIME_ZONE)
        return respond(request)

    return middleware


def refuse_huge_forms(respond: Callable[[HttpRequest], HttpResponse]) -> Callable[[HttpRequest], HttpResponse]:
    """Refuse them unread, since decoding a form takes many times its size. Uploads have limits of their own."""

    def middleware(request: HttpRequest) -> HttpResponse:
        size = whole_number(str(request.META.get("CONTENT_LENGTH", ""))) or 0
        if size <= _LARGEST_FORM or request.content_type == "multipart/form-data" or "/uploads" in request.path:
            return respond(request)
        with translation.override(translation.get_language_from_request(request)):
            cause = _("This is more than 10 MB of text, which no form takes. Nothing was saved.")
            if request.path.startswith("/api/"):
                return JsonResponse({"detail": cause}, status=400)
            if wants_json(request):
                return JsonResponse({"code": "invalid", "message": cause}, status=400)
            return render(request, "400.html", {"cause": cause}, status=400)

    return middleware


class LoginRequired(LoginRequiredMiddleware):
    """Scripts are told that the login has expired; they cannot follow a redirect to its form."""

    def handle_no_permission(self, request: HttpRequest, view_func: Callable[..., Any]) -> Any:
        if wants_json(request):
            return JsonResponse({"code": "login"}, status=401)
        if request.headers.get("HX-Request"):
            return HttpResponseClientRedirect(resolve_url("login"))
        return super().handle_no_permission(request, view_func)


class InputErrors(MiddlewareMixin):
    """Show an InputError that no view caught, or a full disk, as a sentence."""

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        if jobs.is_disk_full(error):
            return _disk_full(request)
        if not isinstance(error, InputError):
            return None
        if wants_json(request):
            return JsonResponse({"code": "invalid", "message": str(error)}, status=400)
        origin = request.headers.get("Referer", "")
        if request.method == "POST" and origin.startswith(
            (f"http://{request.get_host()}/", f"https://{request.get_host()}/")
        ):
            messages.error(request, reader_messages.translated(error))
            return HttpResponseClientRedirect(origin) if request.headers.get("HX-Request") else redirect(origin)
        return render(request, "400.html", {"cause": reader_messages.translated(error)}, status=400)


def _disk_full(request: HttpRequest) -> HttpResponse:
    cause = _("The server's disk is full, so this was not saved. All that was saved before is safe.")
    if wants_json(request):
        return JsonResponse({"code": "disk_full", "message": cause}, status=507)
    return render(request, "400.html", {"cause": cause}, status=507)
