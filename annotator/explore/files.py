"""Where derived figures lie. Outside the database, writing them holds up nobody; any of them can be made again."""

import time
from contextlib import AbstractContextManager, suppress
from pathlib import Path

from django.conf import settings

from corpora import atomic
from corpora.models import Corpus

KEPT_HEAT_MAPS = 500
_ABANDONED_SECONDS = 3600


def _folder() -> Path:
    return Path(settings.ABBACUS_HOME) / "explore"


def index_path(corpus_id: int, source: str) -> Path:
    return _folder() / f"{corpus_id}-{source}.sqlite3"


def heat_map_path(key: str) -> Path:
    return _folder() / "poems" / f"{key}.npy"


def replacing(path: Path) -> AbstractContextManager[Path]:
    """Give a draft that takes the file's place once it is whole."""
    path.parent.mkdir(parents=True, exist_ok=True)
    return atomic.replacing(path, private=True)


def trim_heat_maps() -> None:
    with suppress(FileNotFoundError):  # another worker is doing the same
        newest_first = sorted(_folder().glob("poems/*.npy"), key=lambda path: -path.stat().st_mtime_ns)
        for path in newest_first[KEPT_HEAT_MAPS:]:
            path.unlink()


def remove_for(corpus: Corpus) -> None:
    """Remove the corpus's figures. Heat maps do not say whose they are, so all go, to be made again when asked for."""
    for path in [*_folder().glob(f"{corpus.pk}-*"), *_folder().glob("poems/*.npy")]:
        path.unlink(missing_ok=True)


def clear_up() -> None:
    """Remove the drafts of workers that died, and the figures of deleted corpora."""
    with suppress(OSError):  # gone since it was listed, or on Windows still open
        for draft in _folder().rglob("draft-*"):
            if draft.stat().st_mtime < time.time() - _ABANDONED_SECONDS:
                draft.unlink()
        indexes = list(_folder().glob("*.sqlite3"))
        living = set(map(str, Corpus.objects.values_list("pk", flat=True))) if indexes else set()
        for path in indexes:
            if path.name.partition("-")[0] not in living:
                path.unlink()
