"""The JSON API. It calls the same guards and functions as the pages."""

from collections.abc import Callable
from typing import Any

from django.contrib.auth.decorators import login_not_required
from django.core.exceptions import PermissionDenied, SuspiciousOperation
from django.http import Http404, HttpRequest, HttpResponse
from django.http.multipartparser import MultiPartParserError
from ninja import NinjaAPI
from ninja.parser import Parser
from ninja.security import HttpBearer

from annotator.accounts import credentials
from annotator.api import campaigns, corpora, jobs, releases, review, trying
from annotator.models import User
from annotator.review.decisions import Stale
from annotator.trying.asking import TooOften
from annotator.trying.model_process import Unavailable
from annotator.work.answers import Conflict
from corpora.jobs import explain, is_disk_full
from corpora.verse import InputError
from corpora.verse.storable import storable


class _Token(HttpBearer):
    def authenticate(self, request: HttpRequest, token: str) -> User | None:
        if user := credentials.token_owner(token):
            request.user = user
        return user


class _StorableText(Parser):
    """An emoji that a script has cut in half must not cost the answer whose comment it stands in."""

    def parse_body(self, request: HttpRequest) -> Any:
        return storable(super().parse_body(request))


api = NinjaAPI(
    title="Abbacus",
    version="1",
    urls_namespace="api",
    auth=_Token(),
    parser=_StorableText(),
    description='Send `Authorization: Bearer TOKEN`. Errors come as `{"detail": …}`.',
)
for _part in (corpora, jobs, campaigns, review, releases, trying):
    api.add_router("", _part.router)


def _error_handler(status: int, detail: str = "") -> Callable[[HttpRequest, Any], HttpResponse]:
    return lambda request, error: api.create_response(request, {"detail": detail or str(error)}, status=status)


for _error in (InputError, MultiPartParserError, SuspiciousOperation):
    api.add_exception_handler(_error, _error_handler(400))
api.add_exception_handler(PermissionDenied, _error_handler(403, "This is not yours to see or change."))
api.add_exception_handler(Http404, _error_handler(404, "There is no such thing."))
api.add_exception_handler(TooOften, _error_handler(429))
api.add_exception_handler(Unavailable, _error_handler(503))
api.add_exception_handler(Stale, _error_handler(409))
api.add_exception_handler(Conflict, _error_handler(409, "The answer has changed since revision `base`."))


@api.exception_handler(Exception)
def _disk_full(request: HttpRequest, error: Exception) -> HttpResponse:
    if not is_disk_full(error):
        raise error
    return _error_handler(507, explain(error))(request, error)


urls = api.urls
for _pattern in urls[0]:  # a token stands in for the login
    if _pattern.callback:
        login_not_required(_pattern.callback)
