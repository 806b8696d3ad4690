"""The broker in files, by itself and under a real worker."""

import sqlite3
from contextlib import closing

import pytest
from celery import Celery

from tests.site import wait_for

DAMAGED = [
    b"",
    b'{"body": "W1sx',
    b"\xff\x00garbage",
    b"[]",
    b"{}",
    b'{"properties": {"delivery_tag": 1}, "body": "{", "content-type": "application/json"}',
]
WAITING_JOB = """
    INSERT INTO corpora_job (kind, title, queue, arguments, state, attempts, lease, due_at, done, total, result, error,
    created_at) VALUES ('compact', '', 'default', '{}', 'queued', 0, '', '2000-01-01', 0, 0, '{}', '', '2000-01-01')"""


@pytest.fixture
def app(tmp_path):
    with Celery(set_as_current=False) as app:
        app.conf.broker_transport = "abbacus.file_broker:Transport"
        app.conf.broker_transport_options = {"folder": str(tmp_path)}
        yield app


def send(app, number, queue="default"):
    app.send_task("run", [number], queue=queue, task_id=f"job-{number}")


def take_all(app):
    with app.connection() as connection:
        messages = iter(lambda: connection.default_channel.basic_get("default", no_ack=True), None)
        return [message.decode()[0][0] for message in messages]


def test_a_job_that_is_sent_again_keeps_its_one_file_and_its_place(app, tmp_path):
    for number in (1, 2, 1, 3, 1):
        send(app, number)
    send(app, 4, queue="training")
    assert len(list(tmp_path.iterdir())) == 4
    assert take_all(app) == [1, 2, 3]
    assert [path.name for path in tmp_path.iterdir()] == ["job-4.training.msg"]


@pytest.mark.parametrize("content", DAMAGED)
def test_a_damaged_message_is_dropped_and_can_be_sent_again(app, tmp_path, content, caplog):
    (tmp_path / "job-1.default.msg").write_bytes(content)
    send(app, 2)
    assert take_all(app) == [2]
    assert "was damaged" in caplog.text
    send(app, 1)
    assert take_all(app) == [1]


def test_a_worker_outlives_damaged_messages_and_the_job_runs(migrated_site):
    site = migrated_site()
    folder = site.home / "broker" / "messages"
    folder.mkdir(parents=True)
    for number, content in enumerate(DAMAGED):
        (folder / f"{number}.default.msg").write_bytes(content)
    with closing(sqlite3.connect(site.database, timeout=60)) as database:
        with database:
            database.execute(WAITING_JOB)
        site.start()
        wait_for(lambda: database.execute("SELECT state FROM corpora_job").fetchone() == ("done",))
    assert not list(folder.glob("?.default.msg"))
    assert "starting another" not in site.log.read_text()


def test_a_worker_that_ends_for_a_fault_says_so_in_its_status(migrated_site):
    code = """
from unittest.mock import patch
from django.core.management import call_command
with patch("abbacus.file_broker.Channel._get", side_effect=RuntimeError("a fault")):
    call_command("worker")
"""
    ended = migrated_site().run("shell", "--command", code, check=False)
    assert (ended.returncode, "a fault" in ended.stderr) == (1, True)
