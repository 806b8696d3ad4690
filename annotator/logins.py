"""Django's sessions and password logins, with the two queries of every request written once: see `Prepared`."""

from typing import Any

from django.contrib.auth.backends import ModelBackend
from django.contrib.sessions.backends import db
from django.contrib.sessions.models import Session
from django.db.models import QuerySet
from django.utils import timezone

from annotator._prepared import Prepared
from annotator.models import User


@Prepared
def _session(key: Any, now: Any) -> QuerySet[Any, Any]:
    return Session.objects.filter(session_key=key, expire_date__gt=now).values_list("session_data")


@Prepared
def _user(pk: Any) -> QuerySet[User]:
    return User.objects.filter(pk=pk)


class SessionStore(db.SessionStore):
    def load(self) -> dict[str, Any]:
        key = self.session_key
        rows = _session.rows(key, timezone.now()) if key and key.isalnum() else []
        return self.decode(rows[0][0]) if rows else super().load()


class Backend(ModelBackend):
    def get_user(self, user_id: Any) -> User | None:
        return next((user for user in _user.objects(user_id) if self.user_can_authenticate(user)), None)
