"""SQLite sleeps up to 100 ms between tries for its write lock, so in a busy class some answers miss turn after turn."""

import sqlite3
import time
from collections.abc import Callable
from typing import Any

from django.db import OperationalError
from django.db.backends.sqlite3 import base

_BUSY = (sqlite3.SQLITE_BUSY, sqlite3.SQLITE_BUSY_RECOVERY)


class DatabaseWrapper(base.DatabaseWrapper):
    # Seconds between tries. A worker sets a longer pause, and so lets the web server go first.
    pause = 0.001

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.execute_wrappers.append(self._in_turn)

    def get_new_connection(self, conn_params: dict[str, Any]) -> Any:
        connection = super().get_new_connection(conn_params)
        connection.execute("PRAGMA busy_timeout = 1")
        return connection

    def _in_turn(self, execute: Callable[..., Any], *args: Any) -> Any:
        """A statement that finds the database busy has done nothing, so it can be tried again."""
        deadline = time.monotonic() + self.settings_dict["OPTIONS"].get("timeout", 5)
        while True:
            try:
                return execute(*args)
            except OperationalError as error:
                if getattr(error.__cause__, "sqlite_errorcode", None) not in _BUSY or time.monotonic() > deadline:
                    raise
            time.sleep(self.pause)
