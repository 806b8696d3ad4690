"""What Windows, macOS and old systems do otherwise, simulated."""

import gc
import io
import select
import sqlite3
import subprocess
import sys
import zipfile
from types import SimpleNamespace

import pytest
from django.core.management import CommandError, call_command
from django.db import connection

from abbacus import cli, processes, webserver
from annotator.web import streams
from corpora import atomic, open_files, store
from tests import systems
from tests.systems import linux_only, posix_only


@pytest.fixture
def windows_files(monkeypatch):
    systems.refuse_changes_to_open_files(monkeypatch)
    monkeypatch.setattr(open_files, "time", SimpleNamespace(sleep=lambda seconds: None))


@linux_only
def test_a_file_is_replaced_as_soon_as_its_reader_lets_go(windows_files, tmp_path):
    (path := tmp_path / "model").write_text("old")
    reader = path.open()
    open_files.time.sleep = lambda seconds: seconds > 0.1 and reader.close()
    with atomic.replacing(path) as draft:
        draft.write_text("new")
    assert path.read_text() == "new"


@linux_only
def test_a_result_that_is_open_in_excel_is_named_and_kept(windows_files, tmp_path):
    (poem := tmp_path / "poem.txt").write_text("The tide is out,\nthe gulls about.\n")
    (out := tmp_path / "lines.csv").write_text("old")
    with out.open(), pytest.raises(CommandError, match=r"lines\.csv could not be written: It is open in another"):
        call_command("convert", poem, "--out", out)
    assert (sorted(tmp_path.iterdir()), out.read_text()) == ([out, poem], "old")


@linux_only
def test_a_stored_file_can_be_stored_again_during_its_download_and_a_damaged_one_is_mended(windows_files):
    sha256 = store.put(b"verse")
    with store.path(sha256).open("rb"):
        assert store.put(b"verse") == sha256
    store.path(sha256).write_bytes(b"worse")
    assert store.get(store.put(b"verse")) == b"verse"


@linux_only
def test_backup_and_restore_over_a_damaged_database_move_no_open_file(migrated_site):
    site = migrated_site()
    site.run("shell", "--verbosity=0", "--command", f"from {__name__} import back_up_and_restore as run; run()")
    assert next(site.home.glob("damaged-*/abbacus.sqlite3")).read_bytes().startswith(b"no database")


def back_up_and_restore():
    """The part that runs in the site's process."""
    systems.refuse_changes_to_open_files(pytest.MonkeyPatch())
    gc.disable()  # it might close a forgotten file by chance
    sha256 = store.put(b"verse")
    call_command("backup", "site.zip")
    connection.close()
    store.path(sha256).unlink()
    connection.settings_dict["NAME"].write_bytes(b"no database" * 500)
    call_command("restore", "site.zip", "--overwrite")
    assert store.get(sha256) == b"verse"


@posix_only
@pytest.mark.parametrize(("hard", "soft", "connections"), [(-1, 3100, 1000), (1024, 1024, 308), (256, 256, 52)])
def test_the_256_open_files_of_macos_are_raised_or_the_connections_lowered(monkeypatch, hard, soft, connections):
    import resource

    limits = [(256, resource.RLIM_INFINITY if hard == -1 else hard)]
    monkeypatch.setattr(resource, "getrlimit", lambda what: limits[-1])
    monkeypatch.setattr(resource, "setrlimit", lambda what, new: limits.append(new))
    assert webserver.connection_settings()["connection_limit"] == connections
    assert limits[-1][0] == soft


def test_on_windows_the_connections_fit_into_select(monkeypatch):
    monkeypatch.setattr(webserver, "sys", SimpleNamespace(platform="win32"))
    monkeypatch.delattr(select, "poll", raising=False)
    settings = webserver.connection_settings()
    assert 400 < settings["connection_limit"] < 510
    assert settings["channel_timeout"] < 30


def test_on_windows_workers_start_in_a_group_of_their_own_at_low_priority(monkeypatch):
    started = []
    windows = SimpleNamespace(
        Popen=lambda command, **options: started.append(options) or SimpleNamespace(kill=list, wait=list, poll=list),
        PIPE=subprocess.PIPE,
        CREATE_NEW_PROCESS_GROUP=0x200,
        BELOW_NORMAL_PRIORITY_CLASS=0x4000,
    )
    monkeypatch.setattr(processes, "subprocess", windows)
    monkeypatch.setattr(processes, "sys", SimpleNamespace(platform="win32", executable="python.exe", path=sys.path))
    workers = processes.Workers()
    workers.start()
    workers.stop()
    assert [(options["creationflags"], "process_group" in options) for options in started] == [(0x4200, False)] * 2


def test_wildcards_are_expanded_where_the_shell_does_not(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("b.xml", "a.xml", "[1] ode.txt"):
        (tmp_path / name).touch()
    words = ["tag", "*.xml", "[1]*.txt", "*.docx", "--corpus", "Whose?"]
    expected = ["tag", "a.xml", "b.xml", "[1] ode.txt", "*.docx", "--corpus", "Whose?"]
    assert cli.with_wildcards_expanded(words) == expected


def test_a_zip_has_the_same_bytes_on_windows(monkeypatch):
    here = b"".join(streams.zipped([("a.txt", [b"verse"])]))
    monkeypatch.setattr(zipfile, "sys", SimpleNamespace(platform="win32"))
    assert b"".join(streams.zipped([("a.txt", [b"verse"])])) == here
    assert zipfile.ZipFile(io.BytesIO(here)).read("a.txt") == b"verse"


@pytest.mark.skipif(connection.vendor != "sqlite", reason="PostgreSQL does not depend on it")
def test_an_old_sqlite_is_refused_at_the_start(monkeypatch):
    monkeypatch.setattr(sqlite3, "sqlite_version_info", (3, 34, 1))
    with pytest.raises(CommandError, match=r"needs SQLite 3\.35 or newer, and this Python has 3\.34\.1"):
        call_command("serve", "--no-browser", "--port=0")
