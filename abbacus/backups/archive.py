"""The backup file: a ZIP of `manifest.json`, `database.sqlite3`, `secret-key` and `files/SHA256`."""

import errno
import hashlib
import json
import re
import shutil
import zipfile
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from django.conf import settings
from django.utils import timezone

from abbacus.backups import databases, faults
from corpora import atomic, store
from corpora.formats.archives import DAMAGE
from corpora.verse import InputError

FORMAT = 1
MANIFEST, DATABASE, SECRET = "manifest.json", "database.sqlite3", "secret-key"
_MEMBER = re.compile(rf"{DATABASE}|{SECRET}|files/[0-9a-f]{{64}}")


def write(path: Path) -> None:
    """Write a backup. It appears only once it is whole, and is private because it holds password hashes."""
    with (
        faults.explained(f"The backup {path} could not be written"),
        atomic.scratch_folder(path.parent) as folder,
        atomic.replacing(path, private=True) as draft,
        zipfile.ZipFile(draft, "w", zipfile.ZIP_DEFLATED, compresslevel=1, strict_timestamps=False) as archive,
    ):
        # The database comes first: stored files never change, so all that it names is there afterwards.
        database = folder / DATABASE
        databases.snapshot(database)
        checksums = {}
        for name, member in [(DATABASE, database), *_site_files()]:
            with suppress(FileNotFoundError):  # cleared up since it was listed
                checksum = _checksum(member)
                archive.write(member, name)
                checksums[name] = checksum
        about = {"abbacus_backup": FORMAT, "version": settings.ABBACUS_VERSION, "made": timezone.now().isoformat()}
        archive.writestr(MANIFEST, json.dumps(about | {"sha256": checksums}, indent=1))


def _site_files() -> Iterator[tuple[str, Path]]:
    yield SECRET, settings.ABBACUS_HOME / SECRET
    for path in sorted(store.folder().glob("??/*")):
        if _MEMBER.fullmatch(name := f"files/{path.name}"):
            yield name, path


def unpack(path: Path, folder: Path) -> None:
    """Unpack a backup, checking every member against the manifest."""
    try:
        with zipfile.ZipFile(path) as archive:
            (folder / "files").mkdir()
            for name, checksum in _checksums(archive, path).items():
                with archive.open(name) as member, (folder / name).open("wb") as copy:
                    shutil.copyfileobj(member, copy)
                if _checksum(folder / name) != checksum:
                    raise ValueError(f"{name} does not match its checksum")
    except (*DAMAGE, KeyError, TypeError) as error:
        # A damaged offset or compression raises OSError too, but a full disk or a missing file is no damage.
        if isinstance(error, OSError) and error.errno not in (None, errno.EINVAL):
            raise
        raise InputError(f"{path} is damaged or is no Abbacus backup ({error}); nothing was changed.") from error


def _checksums(archive: zipfile.ZipFile, path: Path) -> dict[str, str]:
    manifest = json.loads(archive.read(MANIFEST))
    if manifest["abbacus_backup"] > FORMAT:
        raise InputError(f"{path} was made by a newer Abbacus, {manifest['version']}: upgrade this one first.")
    checksums = dict(manifest["sha256"])
    if DATABASE not in checksums or not all(_MEMBER.fullmatch(name) for name in checksums):
        raise ValueError("its list of files is wrong")
    return checksums


def _checksum(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def is_backup(path: Path) -> bool:
    with suppress(zipfile.BadZipFile, NotImplementedError, ValueError), zipfile.ZipFile(path) as archive:
        return {MANIFEST, DATABASE} <= set(archive.namelist())
    return False
