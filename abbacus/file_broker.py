"""A Celery transport over the files of one folder, for sites without Redis.

Kombu's own lets a worker read a message that is half written, ends the worker on a damaged one, and keeps every copy
of a message that is sent again. Here a file appears whole, and a task that waits has only one.
"""

import logging
from contextlib import suppress
from pathlib import Path
from queue import Empty
from typing import Any
from uuid import uuid4

from kombu.transport import virtual
from kombu.utils import json

logger = logging.getLogger(__name__)


class Channel(virtual.Channel):
    """The methods with an underscore are those that Kombu asks of a transport."""

    def _put(self, queue: str, message: dict[str, Any], **options: Any) -> None:
        path = self._folder() / f"{message['headers']['id']}.{queue}.msg"
        if path.exists():  # it keeps its place in the queue
            return
        path.parent.mkdir(parents=True, exist_ok=True)
        draft = path.with_name(f"{uuid4().hex}.draft")
        try:
            draft.write_text(json.dumps(message), encoding="utf-8")
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)

    def _get(self, queue: str, timeout: float | None = None) -> Any:
        for path in self._oldest_first(queue):
            try:
                content = path.read_bytes()
                path.unlink()
            except OSError:  # another worker has it
                continue
            try:
                message = json.loads(content)
                self.message_to_python(message).decode()
            except Exception:
                logger.warning("The message %s was damaged and is dropped. Its job will be sent again.", path.name)
            else:
                return message
        raise Empty

    def _size(self, queue: str) -> int:
        return len(self._oldest_first(queue))

    def _purge(self, queue: str) -> int:
        paths = self._oldest_first(queue)
        for path in paths:
            path.unlink(missing_ok=True)
        return len(paths)

    def _oldest_first(self, queue: str) -> list[Path]:
        dated = []
        for path in self._folder().glob(f"*.{queue}.msg"):
            with suppress(OSError):
                dated.append((path.stat().st_mtime_ns, path))
        return [path for _, path in sorted(dated)]

    def _folder(self) -> Path:
        client: Any = self.connection.client
        return Path(client.transport_options["folder"])


class Transport(virtual.Transport):
    Channel = Channel
    driver_type = driver_name = "files"
