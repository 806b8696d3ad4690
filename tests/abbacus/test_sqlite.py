import sqlite3
import threading
from contextlib import closing

import pytest
from django.db import OperationalError
from django.db.utils import ConnectionHandler


@pytest.fixture
def locked(tmp_path, django_db_blocker):
    """Our connection, and another that holds the write lock."""
    path = tmp_path / "db.sqlite3"
    with closing(sqlite3.connect(path, check_same_thread=False)) as other, django_db_blocker.unblock():
        other.executescript("PRAGMA journal_mode=WAL; CREATE TABLE t (n); BEGIN IMMEDIATE; INSERT INTO t VALUES (1)")
        with closing(ConnectionHandler({"default": {"ENGINE": "abbacus.sqlite", "NAME": path}})["default"]) as ours:
            yield ours, other


def test_a_write_waits_for_its_turn_and_happens_once(locked):
    ours, other = locked
    threading.Timer(0.1, other.commit).start()
    ours.cursor().execute("INSERT INTO t VALUES (2)")
    assert ours.cursor().execute("SELECT n FROM t").fetchall() == [(1,), (2,)]


def test_it_gives_up_at_the_timeout_and_other_errors_come_as_they_are(locked):
    ours, _ = locked
    ours.settings_dict["OPTIONS"]["timeout"] = 0.05
    with pytest.raises(OperationalError, match="database is locked"):
        ours.cursor().execute("INSERT INTO t VALUES (2)")
    with pytest.raises(OperationalError, match="no such table"):
        ours.cursor().execute("SELECT * FROM missing")
