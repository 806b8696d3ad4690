import hashlib
import json
import sqlite3
import zipfile
from contextlib import closing
from pathlib import Path

import pytest
from django.db import connection

from abbacus import backups
from abbacus.backups import automatic
from tests.factories import NIGHT, TIDE, WHEEL, jsonl_file, poem
from tests.site import Site

RELEASED = Path(__file__).with_name("released")
POEMS = [
    poem(TIDE, NIGHT, schemes=["abab", "aabb a~b"], id="ebb", title="Ebb ſchoͤn"),
    poem(WHEEL, schemes=["abba"], id="mill"),
]


@pytest.fixture(scope="module")
def original(tmp_path_factory, empty_database):
    """A site with gold, and its backup."""
    folder = tmp_path_factory.mktemp("original")
    site = Site(folder / "home").with_database(empty_database)
    (folder / "poems.jsonl").write_bytes(jsonl_file(*POEMS).data)
    site.run("import_poems", "--corpus", "Harbour", "--gold", "--no-suggest", folder / "poems.jsonl")
    site.backup = folder / "site.zip"
    site.run("backup", site.backup)
    return site


def exports(site):
    wanted = [
        ("Demo corpus", "pairs"),
        ("Demo corpus", "pairs", "--release=1"),
        ("Harbour", "jsonl"),
        ("Harbour", "tei"),
    ]
    return site.outputs(*(["export_gold", "--corpus", name, "--to", *rest] for name, *rest in wanted))


def rows(site):
    return json.loads(site.run("dumpdata", "annotator", "scoring", "corpora").stdout)


def rewritten(backup, path, change):
    with zipfile.ZipFile(backup) as old, zipfile.ZipFile(path, "w") as new:
        for name in old.namelist():
            new.writestr(name, change(name, old.read(name)))
    return path


def with_unstorable_text(backup, folder):
    """Return the backup with a NUL and half a surrogate pair in it, which earlier releases stored on SQLite."""
    with zipfile.ZipFile(backup) as archive:
        file = Path(archive.extract("database.sqlite3", folder))
    before = hashlib.sha256(file.read_bytes()).hexdigest().encode()
    with closing(sqlite3.connect(file)) as database, database:
        database.execute("UPDATE corpora_source SET warnings = ?", [json.dumps(["😀\ud83d\0 \\ud83d"])])
        database.execute("UPDATE corpora_corpus SET description = ?", ["Sea\0side"])
    after = hashlib.sha256(file.read_bytes()).hexdigest().encode()

    def change(name, data):
        return file.read_bytes() if name == file.name else data.replace(before, after)

    return rewritten(backup, folder / "odd.zip", change)


def test_a_released_backup_goes_to_postgresql_and_back_with_identical_exports(new_site, postgres, tmp_path):
    """The file holds the model-labelled demo with a verdict and a release. It must never be made anew."""
    first, server, laptop = new_site(), new_site(DATABASE_URL=postgres.new_database()), new_site()
    backup = with_unstorable_text(RELEASED / "backup-format-1.zip", tmp_path)
    first.run("restore", backup)
    server.run("restore", backup)
    server.run("backup", tmp_path / "server.zip")
    laptop.run("restore", tmp_path / "server.zip")
    expected = exports(first)
    assert expected[0] == expected[1] == (RELEASED / "backup-format-1-pairs.csv").read_text("utf-8")
    assert exports(server) == expected
    restored = rows(laptop)
    assert restored == rows(first)
    fields = {row["model"]: row["fields"] for row in restored}
    assert fields["corpora.corpus"]["description"] == "Sea\ufffdside"
    assert fields["corpora.source"]["warnings"] == ["😀\ufffd\ufffd \\ud83d"]
    assert len(list(laptop.home.glob("files/*/*"))) == 3
    (tmp_path / "more.txt").write_text("The tide is out,\nthe gulls about.\n")
    assert "Poems added: 1" in server.run("import_poems", "--corpus", "New ids", "--no-suggest", "more.txt").stdout


def test_restore_overwrites_only_when_asked_and_keeps_what_it_replaced(original, migrated_site):
    site = migrated_site()
    site.run("restore", original.backup)
    assert "add --overwrite" in site.run("restore", original.backup, check=False).stderr
    site.run("restore", original.backup, "--overwrite")
    assert backups.is_backup(next(site.home.glob("backups/before-restore-*.zip")))


def test_restore_replaces_a_damaged_database(original, new_site):
    site = new_site()
    site.home.mkdir()
    site.database.write_bytes(b"no database" * 500)
    assert "not a database" in site.run("backup", site.home / "b.zip", check=False).stderr
    site.run("restore", original.backup, "--overwrite")
    assert "tide,side" in site.run("export_gold", "--corpus", "Harbour", "--to", "pairs").stdout
    assert next(site.home.glob("damaged-*/abbacus.sqlite3")).read_bytes().startswith(b"no database")


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda name, data: data[:-1] if name.startswith("files/") else data, "does not match its checksum"),
        (lambda name, data: b"[]" if name == "manifest.json" else data, "is no Abbacus backup"),
        (lambda name, data: data.replace(b'"abbacus_backup": 1', b'"abbacus_backup": 99'), "a newer Abbacus"),
    ],
)
def test_a_bad_backup_is_refused_before_anything_changes(original, new_site, tmp_path, change, cause):
    site = new_site()
    done = site.run("restore", rewritten(original.backup, tmp_path / "bad.zip", change), check=False)
    assert (done.returncode, cause in done.stderr, list(site.home.glob("files/*"))) == (1, True, [])


def test_a_site_in_use_can_be_backed_up_but_not_restored(original, site, tmp_path):
    site.run("backup", tmp_path / "live.zip")
    assert json.loads(zipfile.ZipFile(tmp_path / "live.zip").read("manifest.json"))["abbacus_backup"] == backups.FORMAT
    assert "stop it before you restore" in site.run("restore", original.backup, check=False).stderr


def test_backup_does_not_overwrite_another_kind_of_file(original, tmp_path):
    (thesis := tmp_path / "thesis.docx").write_text("years of work")
    assert original.run("backup", thesis, check=False).returncode == 1
    assert thesis.read_text() == "years of work"


def test_a_database_is_backed_up_before_it_is_migrated_and_a_newer_one_is_refused(original, new_site, tmp_path):
    site = new_site()
    site.run("restore", original.backup)
    site.run("migrate", "--skip-checks", "sessions", "zero")
    site.run("backup", tmp_path / "b.zip")
    assert len(list(site.home.glob("backups/before-upgrade-*.zip"))) == 1
    with closing(sqlite3.connect(site.database)) as database, database:
        database.execute("INSERT INTO django_migrations VALUES (NULL, 'corpora', '9999_future', '2099-01-01')")
    assert "a newer Abbacus" in site.run("backup", tmp_path / "b.zip", check=False).stderr


@pytest.mark.skipif(connection.vendor != "sqlite", reason="only SQLite sites are backed up daily")
@pytest.mark.django_db(transaction=True)
def test_only_the_last_few_automatic_backups_are_kept(settings, monkeypatch):
    monkeypatch.setattr(automatic, "KEEP", 2)
    made = [automatic.make("daily") for _ in range(3)]
    assert backups.daily() is None
    assert sorted((settings.ABBACUS_HOME / "backups").iterdir()) == made[1:]
