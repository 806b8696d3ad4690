"""Keeps people logged in whose sessions, made by the first release, name `annotator.logins.Backend`."""

from typing import Any

from django.contrib.auth.backends import ModelBackend


class Backend(ModelBackend):
    def authenticate(self, *args: Any, **kwargs: Any) -> None:
        """Leave new logins to Django's own backend."""
