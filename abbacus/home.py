"""The folder that holds a site's data, and the secret kept there."""

import os
import secrets
from functools import cache
from pathlib import Path

from platformdirs import user_data_path

from corpora import atomic


def home() -> Path:
    return Path(os.environ.get("ABBACUS_HOME") or user_data_path("abbacus", appauthor=False)).expanduser().resolve()


@cache
def secret_key() -> str:
    """Return the site's secret key. It is made on first use, so that commands without a database leave no trace."""
    if given := os.environ.get("ABBACUS_SECRET_KEY"):
        return given
    path = home() / "secret-key"
    if not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
        with atomic.replacing(path, private=True) as draft:
            draft.write_text(secrets.token_urlsafe(50))
    return path.read_text().strip()
