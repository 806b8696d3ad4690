"""Putting a backup in the place of a site."""

import gc
import sqlite3
from pathlib import Path

from django.conf import settings
from django.db import DatabaseError, connection
from django.utils import timezone

from abbacus import processes
from abbacus.backups import archive, automatic, databases, faults
from annotator.models import User
from corpora import atomic, open_files, store
from corpora.management.database import migrate
from corpora.models import Corpus, Worker
from corpora.verse import InputError


def restore(path: Path, *, overwrite: bool = False) -> Path | None:
    """Check the backup, then load it. Returns where the site that it replaced was saved."""
    if processes.is_serving():
        raise InputError("Abbacus is running on this data folder: stop it before you restore.")
    with faults.explained(f"{path} could not be restored"), atomic.scratch_folder(settings.ABBACUS_HOME) as folder:
        archive.unpack(path, folder)
        databases.bring_up_to_date(folder / archive.DATABASE)
        saved = _make_room(overwrite)
        for file in (folder / "files").iterdir():
            store.path(file.name).parent.mkdir(parents=True, exist_ok=True)
            open_files.move(file, store.path(file.name))
        databases.load(folder / archive.DATABASE)
        if (secret := folder / archive.SECRET).exists():
            secret.chmod(0o600)
            open_files.move(secret, settings.ABBACUS_HOME / archive.SECRET)
    Worker.objects.all().delete()
    return saved


def _make_room(overwrite: bool) -> Path | None:
    try:
        # A SQLite file is replaced whole, so a new site needs no tables first.
        if connection.vendor == "sqlite" and not connection.introspection.table_names():
            return None
        migrate()
        if not Corpus.with_deleted.exists() and not User.objects.exists():
            return None
        if not overwrite:
            raise InputError("This site has data already: add --overwrite to replace it, after a backup of its own.")
        return automatic.make("before-restore")
    except (DatabaseError, sqlite3.Error) as error:
        # A database on a full disk is not damaged.
        if connection.vendor != "sqlite" or faults.disk_fault(error):
            raise
        if not overwrite:
            raise InputError(f"This site's database is damaged ({error}): add --overwrite to set it aside.") from error
    return _set_damaged_file_aside()


def _set_damaged_file_aside() -> Path:
    connection.close()
    # A connection that failed while it was being opened still holds the file, which Windows then cannot move.
    gc.collect()
    database = Path(connection.settings_dict["NAME"])
    aside = database.with_name(f"damaged-{timezone.now():%Y-%m-%d-%H%M%S}")
    aside.mkdir()
    for file in database.parent.glob(f"{database.name}*"):
        open_files.move(file, aside / file.name)
    return aside
