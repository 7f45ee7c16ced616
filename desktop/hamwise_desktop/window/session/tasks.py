"""Work done off the window's thread, with its result handed back on it."""

import logging
import threading
from collections.abc import Callable
from queue import Empty, SimpleQueue
from typing import TypeVar

from PySide6.QtCore import QObject, Qt, Signal
from shiboken6 import isValid

from hamwise_plugin.engine import Engine
from hamwise_trainer.database import plain_errors
from hamwise_trainer.errors import DamagedDatabase, HamwiseError

T = TypeVar("T")
_log = logging.getLogger(__name__)


class Tasks(QObject):
    """One background thread that does jobs in the order given. Each job is handed the thread's engine."""

    failed = Signal(str)  # a job with no `failed` of its own went wrong
    damaged = Signal()
    _posted = Signal(object)

    def __init__(self, engine: Engine, rest_seconds: float | None) -> None:
        """After `rest_seconds` without a job the engine is closed, which frees its copy of the model."""
        super().__init__()
        self._engine, self._rest_seconds = engine, rest_seconds
        self.pending = 0
        self._closed = False
        self._jobs: SimpleQueue[Callable[[], None] | None] = SimpleQueue()
        self._posted.connect(self._call, Qt.ConnectionType.QueuedConnection)
        # A daemon, so that a server that never answers cannot keep the program from quitting.
        self._thread = threading.Thread(target=self._work, daemon=True)
        self._thread.start()

    def run(
        self,
        owner: QObject,
        work: Callable[[Engine], T],
        done: Callable[[T], object] | None = None,
        failed: Callable[[str], object] | None = None,
    ) -> None:
        """Do `work`, which must touch no widget; then call `done` or `failed` unless `owner` is gone."""

        def finish(callback: Callable[[T], object] | None, value: T) -> None:
            try:
                if callback and isValid(owner):
                    callback(value)
            finally:
                self.pending -= 1

        def fail(text: str) -> None:
            self.pending -= 1
            if isValid(owner):
                (failed or self.failed.emit)(text)

        def job() -> None:
            try:
                with plain_errors(self._engine.home.state_path):
                    result = work(self._engine)
            except Exception as error:
                text = describe(error)
                self._posted.emit(lambda: fail(text))
                if isinstance(error, DamagedDatabase):
                    self.damaged.emit()
            else:
                self._posted.emit(lambda: finish(done, result))

        self.pending += 1
        self._jobs.put(job)

    def progress(self, owner: QObject, show: Callable[[int, int], object]) -> Callable[[int, int], None]:
        """A `progress` argument for long work, which calls `show` on the window's thread."""
        return lambda done, total: self._posted.emit(lambda: isValid(owner) and show(done, total))

    def close(self, timeout: float = 3) -> None:
        """Give the jobs already asked for a moment to finish. Their results are dropped."""
        self._closed = True
        self._jobs.put(None)
        self._thread.join(timeout)

    def release(self, until: threading.Event) -> threading.Event:
        """Close the engine, set the event that is returned, and do no more jobs before `until` is set."""
        released = threading.Event()

        def job() -> None:
            self._engine.close()
            released.set()
            until.wait()

        self._jobs.put(job)
        return released

    def _work(self) -> None:
        for job in iter(self._next_job, None):
            job()
        self._engine.close()

    def _next_job(self) -> Callable[[], None] | None:
        try:
            return self._jobs.get(timeout=self._rest_seconds)
        except Empty:
            self._engine.close()
            return self._jobs.get()

    def _call(self, callback: Callable[[], object]) -> None:
        if not self._closed:
            callback()


def describe(error: Exception) -> str:
    """What to tell a person about a failure. One that nobody foresaw is also logged."""
    if isinstance(error, HamwiseError):
        return str(error)
    _log.error("Unexpected failure", exc_info=error)
    return f"Something went wrong: {error}"
