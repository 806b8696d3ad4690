"""The model file: safetensors with a JSON description. Reading it needs no torch."""

import hashlib
import json
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from safetensors import SafetensorError
from safetensors import numpy as safetensors

from corpora import atomic
from corpora.verse import InputError, Poem, Scheme
from scoring.srn import _fingerprints
from scoring.srn._steps import to_groups

__all__ = ["FORMAT", "SHIPPED_MODEL", "Labels", "ModelInfo", "read_info", "read_schemes"]

FORMAT = 3
SHIPPED_MODEL = Path(__file__).with_name("shipped.safetensors")
SHIPPED_PRONOUNCER = Path(__file__).with_name("pronouncing") / "shipped.safetensors"

Arrays = dict[str, NDArray[Any]]


class Labels(StrEnum):
    """Whose labels a language was learnt from."""

    PEOPLE = "people"
    # Derived from spelling or pronunciation.
    RULE = "rule"
    # The model's own, with the result measured against people's.
    MODEL = "model"
    # Learnt from poems without labels, and so unmeasured.
    NONE = "none"


@dataclass(frozen=True)
class ModelInfo:
    """`version` is a short hash of the file, and `format` the version of its layout. `labels` is by language."""

    version: str
    format: int
    languages: tuple[str, ...]
    _seen: _fingerprints.Fingerprints = field(repr=False, compare=False)
    labels: Mapping[str, Labels] = field(default_factory=dict, compare=False)

    @property
    def unmeasured(self) -> tuple[str, ...]:
        """Return the languages that were learnt from poems without labels."""
        return tuple(language for language in self.languages if self.labels.get(language) is Labels.NONE)

    def has_seen(self, poem: Poem) -> bool:
        """Whether the model was trained on this poem or on part of it."""
        return _fingerprints.recognise(self._seen, poem)


def recogniser(poems: Iterable[Poem]) -> Callable[[Poem], bool]:
    """Return the `has_seen` that a model would have if it were trained on just these poems."""
    return partial(_fingerprints.recognise, _fingerprints.collect(poems))


def read_info(path: Path | str) -> ModelInfo:
    return _read(Path(path))[0]


def read_schemes(path: Path | str, *, first_only: bool = False) -> set[Scheme]:
    """The schemes that the model met in training, or that its first network met, before languages were added."""
    submodels = _read(Path(path))[1]["experts"][: 1 if first_only else None]
    return {Scheme(to_groups(steps)) for submodel in submodels for steps, _ in submodel["schemes"]}


def _checksum(description: Mapping[str, Any], arrays: Arrays) -> str:
    digest = hashlib.sha256(json.dumps(description, sort_keys=True).encode())
    for name in sorted(arrays):
        digest.update(f"{name}{arrays[name].dtype}{arrays[name].shape}".encode() + arrays[name].tobytes())
    return digest.hexdigest()


def read_checked(path: Path, newest_format: int) -> tuple[str, dict[str, Any], Arrays]:
    """Return the version, description and arrays of a file that `write_checked` wrote."""
    try:
        data = path.read_bytes()
    except OSError as error:
        raise InputError(f"The model {path} cannot be read: {error.strerror}.") from error
    try:
        arrays = safetensors.load(data)
        header = json.loads(data[8 : 8 + int.from_bytes(data[:8], "little")])
        description = json.loads(header["__metadata__"]["abbacus"])
        newer = description["format"] > newest_format
    except (SafetensorError, KeyError, TypeError, ValueError) as error:
        raise InputError(f"{path.name} is not an Abbacus model, or is damaged.") from error
    if newer:
        raise InputError(f"{path.name} was made by a newer Abbacus (format {description['format']}): please upgrade.")
    if description.pop("checksum", None) != _checksum(description, arrays):
        raise InputError(f"{path.name} is damaged: its contents do not match its checksum.")
    return hashlib.sha256(data).hexdigest()[:12], description, arrays


def write_checked(path: Path, description: Mapping[str, Any], arrays: Arrays) -> None:
    """Write the arrays with their description, which names the `format`, and a checksum of both."""
    described = {**description, "checksum": _checksum(description, arrays)}
    with atomic.replacing(path) as draft:
        draft.write_bytes(safetensors.save(arrays, {"abbacus": json.dumps(described, separators=(",", ":"))}))


def _read(path: Path) -> tuple[ModelInfo, dict[str, Any], Arrays]:
    version, description, arrays = read_checked(path, FORMAT)
    if "fingerprints" not in arrays:
        raise InputError(f"{path.name} is not a model of rhyme schemes.")
    # Format 1 has no such entry: it was trained only on people's labels.
    labels = description.get("labels", {})
    info = ModelInfo(
        version=version,
        format=description["format"],
        languages=tuple(sorted(description["languages"])),
        _seen=_fingerprints.unpack(arrays.pop("fingerprints")),
        labels={language: Labels(labels.get(language, Labels.PEOPLE)) for language in description["languages"]},
    )
    return info, description, arrays


def _write(
    path: Path, description: Mapping[str, Any], arrays: Arrays, fingerprints: _fingerprints.Fingerprints
) -> None:
    halves = {name: array.astype(np.float16) for name, array in arrays.items()}
    stored: Arrays = {**halves, "fingerprints": _fingerprints.pack(fingerprints)}
    write_checked(path, {"format": FORMAT, **description}, stored)
