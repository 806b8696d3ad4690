"""Draw which poems are blind, and which make the calibration set."""

import hashlib
import hmac
import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from enum import Enum, auto
from itertools import chain, repeat

from django.conf import settings

from annotator.models import Campaign, Task


class TaskKind(Enum):
    OPEN = auto()
    BLIND = auto()
    CALIBRATION = auto()

    @classmethod
    def from_flags(cls, blind: bool, calibration: bool) -> "TaskKind":
        return cls.CALIBRATION if calibration else cls.BLIND if blind else cls.OPEN

    @property
    def fields(self) -> dict[str, bool]:
        return {"blind": self is not TaskKind.OPEN, "calibration": self is TaskKind.CALIBRATION}


@dataclass(frozen=True, slots=True)
class Candidate:
    """A poem that the draw may still decide about."""

    poem: int
    fingerprint: str


def draw(campaign: Campaign, candidates: Iterable[Candidate], settled: Mapping[TaskKind, int]) -> dict[int, TaskKind]:
    """Give each candidate a kind, so that with the settled poems the campaign comes as near to its shares as it can."""
    ranked = _ranked(campaign, candidates)
    calibration = min(len(ranked), max(0, campaign.calibration_poems - settled.get(TaskKind.CALIBRATION, 0)))
    ordinary = len(ranked) - calibration + settled.get(TaskKind.OPEN, 0) + settled.get(TaskKind.BLIND, 0)
    blind = math.ceil(ordinary * campaign.blind_percent / 100) - settled.get(TaskKind.BLIND, 0)
    kinds = chain(repeat(TaskKind.CALIBRATION, calibration), repeat(TaskKind.BLIND, blind), repeat(TaskKind.OPEN))
    return dict(zip(ranked, kinds, strict=False))


def _ranked(campaign: Campaign, candidates: Iterable[Candidate]) -> list[int]:
    """Order the poems alike for all campaigns, by a hash. Those blind elsewhere go first, since poems may be added."""
    others = Task.objects.filter(campaign__corpus=campaign.corpus_id, blind=True).exclude(campaign=campaign)
    blind_elsewhere = set(others.values_list("poem", flat=True))
    key = hashlib.sha256(f"abbacus.blind{settings.SECRET_KEY}".encode()).digest()

    def rank(candidate: Candidate) -> tuple[bool, bytes, int]:
        digest = hmac.digest(key, candidate.fingerprint.encode(), "sha256")
        return candidate.poem not in blind_elsewhere, digest, candidate.poem

    return [candidate.poem for candidate in sorted(candidates, key=rank)]
