"""Load and save a whole model: its submodels, and which of them serves each language."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import torch
from torch import nn

from corpora.verse import InputError
from scoring.srn import modelfile
from scoring.srn._fingerprints import Fingerprints
from scoring.srn._submodel import Submodel
from scoring.srn.modelfile import Labels


@dataclass
class Model:
    """The first submodel also answers for unknown languages."""

    submodels: list[Submodel]
    languages: dict[str, int]
    fingerprints: Fingerprints
    labels: dict[str, Labels]

    def submodel(self, language: str) -> Submodel:
        return self.submodels[self.languages.get(language, 0)]

    def nearest(self, language: str, endings: Sequence[str]) -> Submodel:
        """Return the language's own submodel, or else the first that can read its script."""
        if language in self.languages:
            return self.submodel(language)
        return next((each for each in self.submodels if each.can_read(endings)), self.submodels[0])

    def only_first(self) -> "Model":
        """Return the model with only its first submodel, and the languages that this serves."""
        languages = {language: 0 for language, index in self.languages.items() if not index}
        return Model(self.submodels[:1], languages, self.fingerprints, {code: self.labels[code] for code in languages})

    def with_submodels(self, new: Mapping[str, Submodel], labels: Labels) -> "Model":
        """Hand some languages to new submodels, and drop any submodel that is left without work."""
        owners = {language: self.submodel(language) for language in self.languages} | dict(new)
        submodels = list(dict.fromkeys([self.submodels[0], *owners.values()]))
        languages = {language: submodels.index(owner) for language, owner in owners.items()}
        return Model(submodels, languages, self.fingerprints, self.labels | dict.fromkeys(new, labels))

    def save(self, path: Path) -> None:
        arrays = {name: tensor.cpu().numpy() for name, tensor in nn.ModuleList(self.submodels).state_dict().items()}
        experts = [submodel.describe() for submodel in self.submodels]
        description = {"languages": self.languages, "labels": self.labels, "experts": experts}
        modelfile._write(path, description, arrays, self.fingerprints)

    @classmethod
    def load(cls, path: Path) -> tuple["Model", modelfile.ModelInfo]:
        info, description, arrays = modelfile._read(path)
        try:
            submodels = [Submodel.from_description(data) for data in description["experts"]]
            nn.ModuleList(submodels).load_state_dict({name: torch.tensor(array) for name, array in arrays.items()})
        except (KeyError, TypeError, ValueError, RuntimeError) as error:
            raise InputError(f"{path.name} is damaged: its weights do not fit its description.") from error
        return cls(submodels, description["languages"], info._seen, dict(info.labels)), info
