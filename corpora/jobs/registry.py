"""The kinds of job. An app registers its own in its `tasks` module, or when it is loaded."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from typing import Any, TypeVar

from django.utils.module_loading import autodiscover_modules

DEFAULT_QUEUE, TRAINING_QUEUE = QUEUES = ("default", "training")

_Handler = TypeVar("_Handler", bound=Callable[..., dict[str, Any] | None])


@dataclass(frozen=True)
class Kind:
    function: Callable[..., dict[str, Any] | None]
    title: str
    queue: str
    routine: bool
    one_off: bool = False


_kinds: dict[str, Kind] = {}
_sweepers: list[Callable[[], None]] = []


def handler(
    name: str, title: str, *, queue: str = DEFAULT_QUEUE, routine: bool = False, one_off: bool = False
) -> Callable[[_Handler], _Handler]:
    """Register `function(run, **arguments)`; what it returns becomes the job's result.

    A routine job is one that nobody asked for, and its row is dropped soon after it succeeds. A one-off job is one
    that no other work waits for, so pages soon stop reporting its failure.
    """

    def register(function: _Handler) -> _Handler:
        _kinds[name] = Kind(function, title, queue, routine, one_off)
        return function

    return register


def on_sweep(function: Callable[[], None]) -> Callable[[], None]:
    """Register a quick function that the sweep calls every few seconds."""
    _sweepers.append(function)
    return function


@cache
def _discover() -> None:
    autodiscover_modules("tasks")


def kinds() -> dict[str, Kind]:
    _discover()
    return _kinds


def sweepers() -> list[Callable[[], None]]:
    _discover()
    return _sweepers
