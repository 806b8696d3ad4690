"""A list in a temporary file, so that a release need not hold its corpus in memory."""

import os
import pickle
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import IO, Any, TypeVar

from django.conf import settings

T = TypeVar("T")


@contextmanager
def spool_file() -> Iterator[IO[bytes]]:
    """Open a file for any number of spools. It is in the data folder, since the system's may be in memory."""
    with tempfile.TemporaryFile(dir=settings.ABBACUS_HOME) as file:
        yield file


class Spool(Sequence[T]):
    """Items that can be added and read in any order. Each reading gives a new copy."""

    def __init__(self, file: IO[bytes], items: Iterable[T] = ()) -> None:
        self._file = file
        self._places: list[tuple[int, int]] = []
        for item in items:
            self.append(item)

    def append(self, item: T) -> None:
        start = self._file.seek(0, os.SEEK_END)
        size = self._file.write(pickle.dumps(item, pickle.HIGHEST_PROTOCOL))
        self._places.append((start, size))

    def __len__(self) -> int:
        return len(self._places)

    def __getitem__(self, index: Any) -> Any:
        start, size = self._places[index]
        self._file.seek(start)
        return pickle.loads(self._file.read(size))
