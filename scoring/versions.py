"""Which model is in use."""

from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

from corpora import store
from scoring.models import ModelVersion
from scoring.srn import modelfile

if TYPE_CHECKING:
    from scoring.srn import Tagger


def active_path() -> Path:
    active = ModelVersion.objects.filter(active=True).first()
    return store.path(active.sha256) if active else modelfile.SHIPPED_MODEL


def active_info() -> modelfile.ModelInfo:
    """Safe in the web process: it does not import torch."""
    return _info(active_path())


def active_tagger() -> "Tagger":
    """For workers and commands only."""
    return _tagger(active_path())


@lru_cache(maxsize=4)
def _info(path: Path) -> modelfile.ModelInfo:
    return modelfile.read_info(path)


@lru_cache(maxsize=1)
def _tagger(path: Path) -> "Tagger":
    from scoring.srn import Tagger  # torch takes longer to import than Celery lets a worker start

    return Tagger.load(path)
