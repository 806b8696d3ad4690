"""Pages that belong to the site rather than to an app."""

from django.conf import settings
from django.contrib.auth.decorators import login_not_required
from django.db import DatabaseError
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render

from abbacus.middleware import wants_json
from corpora.models import Job


@login_not_required
def healthz(request: HttpRequest) -> HttpResponse:
    try:
        Job.objects.exists()
    except DatabaseError:
        return HttpResponse("The database does not answer.\n", status=503, content_type="text/plain")
    return HttpResponse("ok\n", content_type="text/plain")


def site_context(request: HttpRequest) -> dict[str, bool]:
    return {"has_oidc": bool(settings.OIDC_ISSUER)}


def csrf_failure(request: HttpRequest, reason: str = "") -> HttpResponse:
    if wants_json(request):
        return JsonResponse({"code": "login"}, status=401)
    return render(request, "403_csrf.html", status=403)
