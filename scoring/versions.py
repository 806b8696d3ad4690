"""Store the site's models, and choose and load the one in use."""

import gc
from functools import lru_cache
from itertools import chain, count
from pathlib import Path
from typing import TYPE_CHECKING

from django.db import transaction
from django.utils.translation import gettext as _

from corpora import store
from corpora.verse import InputError
from scoring.models import ModelVersion
from scoring.srn import modelfile

if TYPE_CHECKING:
    from scoring.srn import Tagger


def active() -> ModelVersion | None:
    """Return the model in use. Here and below, None stands for the shipped model."""
    return ModelVersion.objects.filter(active=True).first()


def path_of(model: ModelVersion | None) -> Path:
    return store.path(model.sha256) if model else modelfile.SHIPPED_MODEL


def info_of(model: ModelVersion | None) -> modelfile.ModelInfo:
    """Safe in the web process: it does not import torch. Raises InputError for a missing or damaged file."""
    path = path_of(model)
    try:
        state = path.stat()
        info = _info(path, state.st_mtime_ns, state.st_size)
    except (OSError, InputError) as error:
        raise _unusable(model) from error
    if model and info.version != model.version:
        raise _unusable(model)
    return info


def tagger_of(model: ModelVersion | None) -> "Tagger":
    """Load the model's tagger. It imports torch, so only workers and commands may call it."""
    return _tagger(path_of(model), info_of(model).version)


def active_info() -> modelfile.ModelInfo:
    return info_of(active())


def active_tagger() -> "Tagger":
    return tagger_of(active())


def label(version: str) -> str:
    """Return a model's present name with its version, or only the version if the site does not have that model."""
    name = ModelVersion.objects.filter(version=version).values_list("name", flat=True).first()
    if name is None and version == info_of(None).version:
        name = _("the shipped model")
    return f"{name} ({version})" if name else version


def free_name(name: str) -> str:
    """Return the name, with a number after it if a model has it already."""
    taken = set(ModelVersion.objects.values_list("name", flat=True))
    return next(each for each in chain([name], (f"{name} ({n})" for n in count(2))) if each not in taken)


def add(path: Path, name: str) -> ModelVersion:
    """Keep a model file, without putting it to use. A model that the site has already gets its file back."""
    version, sha256 = modelfile.read_info(path).version, store.put(path.read_bytes())
    return ModelVersion.objects.get_or_create(version=version, defaults={"sha256": sha256, "name": free_name(name)})[0]


@transaction.atomic
def activate(model: ModelVersion | None) -> None:
    info_of(model)
    # Of two curators who choose at once, the second waits here.
    list(ModelVersion.objects.select_for_update().order_by("pk").values_list("pk"))
    ModelVersion.objects.filter(active=True).update(active=False)
    if model:
        ModelVersion.objects.filter(pk=model.pk).update(active=True)


def _unusable(model: ModelVersion | None) -> InputError:
    if not model:
        return InputError(_("The file of the shipped model is missing or damaged. Install Abbacus again."))
    message = _(
        "The file of the model “%(name)s” is missing, damaged or from a newer Abbacus. "
        "Choose another model on the Models page, or restore a backup."
    )
    return InputError(message % {"name": model.name})


@lru_cache(maxsize=16)
def _info(path: Path, modified: int, size: int) -> modelfile.ModelInfo:
    return modelfile.read_info(path)


@lru_cache(maxsize=1)
def _tagger(path: Path, version: str) -> "Tagger":
    from scoring.srn import Tagger  # torch takes longer to import than Celery lets a worker start

    # Spare the collector from going through torch's million objects again and again.
    gc.freeze()
    return Tagger.load(path)
