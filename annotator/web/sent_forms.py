"""Carry out each form once, however often a double click, a reload or a bad connection sends it.

Django masks the CSRF token anew for every page that it renders. So two requests with equal fields come from one form
on one showing of a page, and the second gets the reply of the first. For this to work, a view must answer a form that
changed something with a redirect. Any other reply, such as a form with errors, is not remembered.
"""

import base64
import hmac
import json
import time
from collections.abc import Callable
from contextlib import suppress
from datetime import timedelta
from typing import Any

from cryptography.fernet import Fernet
from django.conf import settings
from django.db import DatabaseError
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.shortcuts import render
from django.utils import timezone
from django.utils.translation import gettext as _

from annotator.models.sent_forms import SentForm

Respond = Callable[[HttpRequest], HttpResponse]

_REMEMBERED_FOR = timedelta(hours=1)
_LONGEST_WAIT_SECONDS = 20


def middleware(respond: Respond) -> Respond:
    """Guard all plain forms. A view that takes files chooses how they are received, and then calls `once` itself."""

    def guarded(request: HttpRequest) -> HttpResponse:
        if request.content_type == "application/x-www-form-urlencoded":
            return once(request, respond)
        return respond(request)

    return guarded


def once(request: HttpRequest, respond: Respond) -> HttpResponse:
    """Return `respond(request)`, or the earlier reply if this same form has been sent before."""
    # Scripts send the token in a header, and may repeat a request on purpose.
    if request.method != "POST" or "X-CSRFToken" in request.headers or "csrfmiddlewaretoken" not in request.POST:
        return respond(request)
    digest, cipher = _digest_and_cipher(request)
    deadline = time.monotonic() + _LONGEST_WAIT_SECONDS
    while time.monotonic() < deadline:
        try:
            sent, is_first = SentForm.objects.get_or_create(digest=digest)
        except DatabaseError:  # as on a full disk: the view will meet that too, and explain it
            return respond(request)
        if is_first:
            return _carry_out(request, respond, sent, cipher)
        if sent.reply:
            return _same_reply(json.loads(cipher.decrypt(sent.reply)))
        time.sleep(0.1)
    cause = _("This form has been sent already. Open its page again to see what became of it.")
    return render(request, "400.html", {"cause": cause}, status=409)


def _digest_and_cipher(request: HttpRequest) -> tuple[str, Fernet]:
    """Derive both from the request. A reply may hold a secret, which only the same request can then read."""
    files = [(file.name, file.size) for _name, chosen in request.FILES.lists() for file in chosen]
    content = json.dumps([request.get_full_path(), list(request.POST.lists()), files])
    derived = hmac.digest(f"sent forms {settings.SECRET_KEY}".encode(), content.encode(), "sha512")
    return derived[:32].hex(), Fernet(base64.urlsafe_b64encode(derived[32:]))


def _carry_out(request: HttpRequest, respond: Respond, sent: SentForm, cipher: Fernet) -> HttpResponse:
    try:
        response = respond(request)
        if "Location" in response:
            # A browser drops the first reply of a double click, with its login and its messages.
            reply = {"to": response["Location"], "cookies": [each.OutputString() for each in response.cookies.values()]}
            sent.reply = cipher.encrypt(json.dumps(reply).encode()).decode()
        return response
    finally:
        # What the view did stands, even if the database fails now.
        with suppress(DatabaseError):
            if sent.reply:
                sent.save()
            else:
                sent.delete()
            forget_old()


def forget_old() -> None:
    SentForm.objects.filter(sent_at__lt=timezone.now() - _REMEMBERED_FOR).delete()


def _same_reply(reply: dict[str, Any]) -> HttpResponse:
    response = HttpResponseRedirect(reply["to"])
    for cookie in reply["cookies"]:
        response.cookies.load(cookie)
    return response
