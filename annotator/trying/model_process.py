"""Keep the model loaded in one child of the web process, and put questions to it.

The web process must not import torch, and a job would wait behind imports and leave the text in the database and the
queue. A pipe to a process of its own does neither.
"""

import threading
from concurrent.futures import BrokenExecutor, CancelledError, Executor
from contextlib import ExitStack, suppress

from django.utils.translation import gettext as _

from annotator.trying import reading
from corpora.verse import InputError
from scoring import versions
from scoring.srn import processes

_LONGEST_WAIT_SECONDS = 20
# A process that has been silent for so many waits in a row is taken to be stuck.
_MOST_SILENCES = 6
# Loading takes seconds. The web server's other threads must stay free for students' answers meanwhile.
_MOST_WAITING_FOR_START = 2
_WARM_UP = reading.Question("The harbour empties with the tide,\nand every boat lies on its side.")


class Unavailable(Exception):
    """The model cannot answer now. The message says why."""


class _ModelProcess:
    """Starts at the first question, and again after it has died."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._cleanup = ExitStack()
        self._executor: Executor | None = None
        self._is_loaded = False
        self._silences = 0
        self._waiting_for_start = threading.Semaphore(_MOST_WAITING_FOR_START)

    def ask(self, question: reading.Question) -> reading.Result:
        """Return the answer of the model in use, or raise Unavailable."""
        if self._is_loaded:
            return self.wait_for(question)
        if not self._waiting_for_start.acquire(blocking=False):
            raise Unavailable(_("The model is still loading. Try again in a few seconds."))
        try:
            return self.wait_for(question)
        finally:
            self._waiting_for_start.release()

    def wait_for(self, question: reading.Question) -> reading.Result:
        model = versions.active()
        try:
            versions.info_of(model)
        except InputError as error:
            raise Unavailable(str(error)) from error
        executor = self._started()
        try:
            future = executor.submit(reading.judge, question, versions.path_of(model))
            result = future.result(_LONGEST_WAIT_SECONDS)
        except (BrokenExecutor, CancelledError) as error:
            self.stop(only=executor)
            raise Unavailable(_("The model has stopped, perhaps for lack of memory. Try again.")) from error
        except TimeoutError as error:
            future.cancel()
            self._note_silence(executor)
            raise Unavailable(_("The server is too busy to answer. Try again in a minute.")) from error
        self._is_loaded, self._silences = True, 0
        return result

    def stop(self, *, only: Executor | None = None) -> None:
        """End the process. With `only`, leave alone one that has replaced that executor's."""
        with self._lock:
            if only in (None, self._executor):
                self._executor, self._is_loaded, self._silences = None, False, 0
                self._cleanup.close()

    def _started(self) -> Executor:
        with self._lock:
            if not self._executor:
                self._executor = self._cleanup.enter_context(processes.pool(1))
            return self._executor

    def _note_silence(self, executor: Executor) -> None:
        self._is_loaded = False
        self._silences += 1
        if self._silences >= _MOST_SILENCES:
            self.stop(only=executor)


_process = _ModelProcess()
ask = _process.ask
stop = _process.stop


def keep_ready() -> None:
    """Load the model in use now, so that nobody waits for it later. Whoever asks next is told of any fault."""
    with suppress(Unavailable):
        _process.wait_for(_WARM_UP)
