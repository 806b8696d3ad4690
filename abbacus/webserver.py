"""Waitress, set up for a class that answers all at once."""

import gc
import select
import socket
import sys
from collections.abc import Iterable
from threading import Semaphore
from typing import Any
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from django.conf import settings
from django.core.wsgi import get_wsgi_application
from django.db import connection
from django.urls import get_resolver
from waitress import serve

_THREADS = 4
_MOST_CONNECTIONS = 1000
# Without poll(), as on Windows, the server has only select(), which fails beyond 512 sockets.
_MOST_SELECTED = 500
# A connection is a socket, and a temporary file each for a long request and a long reply.
_FILES_A_CONNECTION = 3
_OTHER_FILES = 100
# Above the upload form's own limit, so that the form can explain it.
_MAX_REQUEST_BYTES = 4 * 1024**3
# After this long, a request that is stuck no longer holds up the next.
_LONGEST_TURN = 0.5


def run(listener: socket.socket) -> None:
    """Serve the site until Ctrl-C."""
    application = get_wsgi_application()
    # Load the views now, and keep the collector from walking all that code again in mid-request.
    get_resolver().url_patterns  # noqa: B018
    gc.freeze()
    serve(
        _in_turn(application),
        sockets=[listener],
        threads=_THREADS,
        asyncore_use_poll=True,
        max_request_body_size=_MAX_REQUEST_BYTES,
        ident="Abbacus",
        **connection_settings(),
        **(_behind_proxy() if settings.SECURE_SSL_REDIRECT else {}),
    )


def connection_settings() -> dict[str, Any]:
    """Return Waitress's settings for as many connections as this system can hold."""
    files = _allow_open_files(_MOST_CONNECTIONS * _FILES_A_CONNECTION + _OTHER_FILES)
    limit = max((files - _OTHER_FILES) // _FILES_A_CONNECTION, 10)
    if not hasattr(select, "poll"):
        limit = min(limit, _MOST_SELECTED)
    if limit == _MOST_CONNECTIONS:
        return {"connection_limit": limit}
    # A browser keeps up to six connections open. Where they are scarce, idle ones must soon make room.
    return {"connection_limit": limit, "channel_timeout": 15, "cleanup_interval": 3}


def _allow_open_files(wanted: int) -> int:
    """Raise this process's limit, which is 256 on macOS, and return how many of the wanted files it may open."""
    if sys.platform != "win32":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        if hard != resource.RLIM_INFINITY:
            wanted = min(wanted, hard)
        if soft != resource.RLIM_INFINITY and soft < wanted:
            resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))
    return wanted


def _in_turn(application: WSGIApplication) -> WSGIApplication:
    """Let answers take turns.

    Side by side on SQLite, they sleep between tries for its lock, and some miss many. On PostgreSQL, one can compute
    while another waits for the database; more than two only fight over Python's own lock.
    """
    turn = Semaphore(1 if connection.vendor == "sqlite" else 2)

    def ordered(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        if environ["REQUEST_METHOD"] != "POST" or not environ["PATH_INFO"].startswith("/work/"):
            return application(environ, start_response)
        has_turn = turn.acquire(timeout=_LONGEST_TURN)
        try:
            return application(environ, start_response)
        finally:
            if has_turn:
                turn.release()

    return ordered


def _behind_proxy() -> dict[str, Any]:
    """Believe the proxy, and nobody else, about the visitor's address and protocol."""
    headers = "x-forwarded-for x-forwarded-proto"
    return {"url_scheme": "https", "trusted_proxy": settings.ABBACUS_PROXY, "trusted_proxy_headers": headers}
