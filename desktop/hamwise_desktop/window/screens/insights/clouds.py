"""Word clouds, drawn in a process of their own: their libraries would stay in the window's memory."""

import multiprocessing
from collections.abc import Mapping, Sequence
from contextlib import suppress
from multiprocessing.connection import Connection
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, QTimer, Signal

if TYPE_CHECKING:
    from multiprocessing.process import BaseProcess

_SIZE = (900, 520)
_INKS = ("#000000ff", "#000000d8", "#000000b0")  # only the opacity counts: the window tints them
_POLL_MS = 50


class Clouds(QObject):
    drawn = Signal(int, bytes)  # the number of a set of words, and its PNG
    failed = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._process: BaseProcess | None = None
        self._waiting: list[int] = []
        self._poll = QTimer(self, interval=_POLL_MS)
        self._poll.timeout.connect(self._collect)

    def draw(self, weights: Sequence[Mapping[str, float]]) -> None:
        """Any earlier drawing is given up."""
        if self._process and self._poll.isActive():
            self._process.terminate()
        context = multiprocessing.get_context("spawn")  # a fork would copy the locks of Qt's threads
        self._reader, writer = context.Pipe(duplex=False)
        self._process = context.Process(target=_draw, args=(weights, writer), daemon=True)
        self._waiting = list(range(len(weights)))
        with writer:
            self._process.start()
        self._poll.start()

    def _collect(self) -> None:
        try:
            if self._reader.poll():
                png = self._reader.recv_bytes()
                self.drawn.emit(self._waiting.pop(0), png)
        except (EOFError, OSError):
            if self._process and self._process.is_alive():  # asking is what reaps it once it has ended
                return
            self._poll.stop()
            if self._waiting:
                self.failed.emit()


def _draw(weights: Sequence[Mapping[str, float]], writer: Connection) -> None:
    from hamwise_trainer.word_cloud import word_cloud

    with suppress(BrokenPipeError, KeyboardInterrupt):  # the window has gone
        for words in weights:
            writer.send_bytes(word_cloud(words, _INKS, _SIZE))
