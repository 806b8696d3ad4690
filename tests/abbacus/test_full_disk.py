"""Backups, restores, releases and exports on a disk that fills up while they are written."""

import errno
import os
from contextlib import contextmanager

import pytest
from django.core.management import CommandError, call_command
from django.db import connection

from abbacus import backups
from abbacus.backups import databases, restoring
from corpora.models import Corpus
from corpora.verse import InputError
from tests import factories

resource = pytest.importorskip("resource", reason="the full disk is a limit on the size of files")
sqlite_only = pytest.mark.skipif(connection.vendor != "sqlite", reason="it copies the database's file")


@contextmanager
def room_for(size):
    """Let no file grow past `size` bytes. Python ignores the signal, so that the write fails."""
    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, before[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)


@pytest.fixture
def full_at_the_end(monkeypatch):
    """Some disks say that they are full only when a file is flushed."""

    def refuse(descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    return lambda: monkeypatch.setattr(os, "fsync", refuse)


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


@sqlite_only
@pytest.mark.django_db(transaction=True)
def test_backup_and_restore_say_so_and_change_nothing(corpus, tmp_path, settings, monkeypatch, full_at_the_end):
    path, home = tmp_path / "site.zip", settings.ABBACUS_HOME
    backups.write(path)
    before = contents(tmp_path)

    with pytest.raises(InputError, match=r"site\.zip could not be written: the disk is full"), room_for(200_000):
        backups.write(path)
    with pytest.raises(InputError, match=r"disk is full.* so it is unchanged\.$"), room_for(200_000):
        backups.before_migration()
    with pytest.raises(InputError, match=r"site\.zip could not be restored: File too large\.$"), room_for(200_000):
        backups.restore(path, overwrite=True)

    def fill_the_disk():
        with connection.wrap_database_errors, room_for(200_000):
            databases.snapshot(tmp_path.parent / "filler")

    monkeypatch.setattr(restoring, "migrate", fill_the_disk)
    monkeypatch.setattr(databases, "bring_up_to_date", lambda path: None)
    with pytest.raises(InputError, match="could not be restored: the disk is full"):
        backups.restore(path, overwrite=True)

    full_at_the_end()
    with pytest.raises(CommandError, match=r"site\.zip could not be written: No space left on device\.$"):
        call_command("backup", path)

    assert contents(tmp_path) == before
    assert [*home.glob(".*"), *home.glob("backups/*")] == []
    assert Corpus.objects.get() == corpus


@pytest.mark.django_db
def test_an_export_or_release_leaves_the_earlier_file_as_it_was(tmp_path, monkeypatch):
    corpus = factories.corpus_of(factories.poem(factories.TIDE, schemes=["abab"]), as_gold=True)
    (out := tmp_path / "out").write_text("earlier")

    with pytest.raises(CommandError, match=r"out could not be written: File too large\.$"), room_for(10):
        call_command("export_gold", "--corpus", corpus.name, "--to", "tei", "--out", out)

    def cut_off(path):
        yield b"PK"
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr("annotator.releases.archive.blocks", cut_off)
    with pytest.raises(CommandError, match=r"No space left on device\. The release is made: .* --release 1 "):
        call_command("release", "--corpus", corpus.name, "--out", out)
    assert contents(tmp_path) == {"out": b"earlier"}


@pytest.mark.django_db
def test_a_release_that_cannot_be_stored_is_not_made(settings, full_at_the_end, caplog):
    corpus = factories.corpus_of(factories.poem(factories.TIDE, schemes=["abab"]), as_gold=True)
    stored = set(settings.ABBACUS_HOME.glob("files/*/*"))
    full_at_the_end()
    with pytest.raises(CommandError, match="The disk is full"):
        call_command("release", "--corpus", corpus.name)
    assert (corpus.releases.count(), set(settings.ABBACUS_HOME.glob("files/*/*"))) == (0, stored)
    assert "Traceback" not in caplog.text
