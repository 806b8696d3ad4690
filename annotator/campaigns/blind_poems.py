"""Which poems are blind, and which make the calibration set."""

import hashlib
import hmac
import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from enum import Enum, auto
from itertools import chain, repeat

from django.conf import settings

from annotator.models import Campaign, Task


class Kind(Enum):
    OPEN = auto()
    BLIND = auto()
    CALIBRATION = auto()

    @classmethod
    def of(cls, blind: bool, calibration: bool) -> "Kind":
        return cls.CALIBRATION if calibration else cls.BLIND if blind else cls.OPEN

    @property
    def fields(self) -> dict[str, bool]:
        return {"blind": self is not Kind.OPEN, "calibration": self is Kind.CALIBRATION}


@dataclass(frozen=True, slots=True)
class Lot:
    """A poem that the draw may still decide about."""

    poem: int
    fingerprint: str


def draw(campaign: Campaign, lots: Iterable[Lot], settled: Mapping[Kind, int]) -> dict[int, Kind]:
    """Decide the lots so that, with the settled poems, the campaign comes as near to its shares as it can."""
    ranked = _ranked(campaign, lots)
    calibration = min(len(ranked), max(0, campaign.calibration_poems - settled.get(Kind.CALIBRATION, 0)))
    ordinary = len(ranked) - calibration + settled.get(Kind.OPEN, 0) + settled.get(Kind.BLIND, 0)
    blind = math.ceil(ordinary * campaign.blind_percent / 100) - settled.get(Kind.BLIND, 0)
    kinds = chain(repeat(Kind.CALIBRATION, calibration), repeat(Kind.BLIND, blind), repeat(Kind.OPEN))
    return dict(zip(ranked, kinds, strict=False))


def _ranked(campaign: Campaign, lots: Iterable[Lot]) -> list[int]:
    """The hash gives every campaign one order. Going by the others' choice keeps that so when poems come later."""
    others = Task.objects.filter(campaign__corpus=campaign.corpus_id, blind=True).exclude(campaign=campaign)
    blind_elsewhere = set(others.values_list("poem", flat=True))
    key = hashlib.sha256(f"abbacus.blind{settings.SECRET_KEY}".encode()).digest()

    def rank(lot: Lot) -> tuple[bool, bytes, int]:
        return lot.poem not in blind_elsewhere, hmac.digest(key, lot.fingerprint.encode(), "sha256"), lot.poem

    return [lot.poem for lot in sorted(lots, key=rank)]
