"""A whole model: its experts, and which of them answers for each language."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

import torch
from torch import nn

from corpora.verse import InputError
from scoring.srn import modelfile
from scoring.srn._fingerprints import Prints
from scoring.srn._submodel import Expert


@dataclass
class Model:
    """The first expert also answers for unknown languages."""

    experts: list[Expert]
    languages: dict[str, int]
    prints: Prints

    def expert(self, language: str) -> Expert:
        return self.experts[self.languages.get(language, 0)]

    def with_experts(self, new: Mapping[str, Expert]) -> "Model":
        """Hand some languages to new experts, and drop any expert that is left without work."""
        owners = {language: self.expert(language) for language in self.languages} | dict(new)
        experts = list(dict.fromkeys([self.experts[0], *owners.values()]))
        return Model(experts, {language: experts.index(owner) for language, owner in owners.items()}, self.prints)

    def save(self, path: Path) -> None:
        arrays = {name: tensor.cpu().numpy() for name, tensor in nn.ModuleList(self.experts).state_dict().items()}
        description = {"languages": self.languages, "experts": [expert.describe() for expert in self.experts]}
        modelfile._write(path, description, arrays, self.prints)

    @classmethod
    def load(cls, path: Path) -> tuple["Model", modelfile.ModelInfo]:
        info, description, arrays = modelfile._read(path)
        try:
            experts = [Expert.from_description(data) for data in description["experts"]]
            nn.ModuleList(experts).load_state_dict({name: torch.tensor(array) for name, array in arrays.items()})
        except (KeyError, TypeError, ValueError, RuntimeError) as error:
            raise InputError(f"{path.name} is damaged: its weights do not fit its description.") from error
        return cls(experts, description["languages"], info._prints), info
