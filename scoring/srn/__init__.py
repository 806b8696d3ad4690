"""The Siamese recurrent network: suggest schemes, score word pairs, train. No Django; torch loads on first use."""

import os
from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from scoring.srn.pairs import PairScore
    from scoring.srn.suggestion import PoemSuggestion, StanzaSuggestion
    from scoring.srn.tagger import Tagger

__all__ = ["PairScore", "PoemSuggestion", "StanzaSuggestion", "Tagger"]

_HOMES = {"PairScore": "pairs", "PoemSuggestion": "suggestion", "StanzaSuggestion": "suggestion", "Tagger": "tagger"}

# By default torch's idle threads spin, and crawl when the web server shares their cores.
os.environ.setdefault("OMP_WAIT_POLICY", "PASSIVE")


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
