"""What the benchmarks share. Run them from the checkout, as `python -m benchmarks.NAME`."""

import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
# The folder of training and test sets. docs/fetch.md says how to build one.
SHARED = Path(os.environ.get("ABBACUS_DATA") or ROOT.parent / "shared").resolve()


@contextmanager
def temporary_site(database: Path | None = None) -> Iterator[Path]:
    """Set Django up on a new, migrated site, for this process and its children. Import models inside.

    It starts with a copy of `database`, if that is given.
    """
    with tempfile.TemporaryDirectory() as home:
        if database:
            shutil.copyfile(database, Path(home, "abbacus.sqlite3"))
        os.environ.update(ABBACUS_HOME=home, DJANGO_SETTINGS_MODULE="abbacus.settings")
        import django
        from django.conf import settings
        from django.core.management import call_command

        django.setup()
        settings.ALLOWED_HOSTS += ["testserver"]
        call_command("migrate", verbosity=0)
        yield Path(home)
