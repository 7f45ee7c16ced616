"""One thread for each account, which owns its connection and signals what happened."""

from collections.abc import Sequence
from threading import Thread
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Signal

from hamwise_desktop.window.session.tasks import describe
from hamwise_plugin.accounts import Secrets
from hamwise_plugin.home import Home
from hamwise_trainer.errors import DamagedDatabase

if TYPE_CHECKING:
    from hamwise_plugin.sync.watch import Watcher


class Watchers(QObject):
    reported = Signal(str, bool)  # address; whether a list of messages may look different
    progressed = Signal(str, int, int)
    failed = Signal(str)  # a watcher has ended, over something that is no one account's trouble
    damaged = Signal()

    def __init__(self, home: Home, secrets: Secrets) -> None:
        super().__init__()
        self._home, self._secrets = home, secrets
        self._running: dict[str, tuple[Watcher, Thread]] = {}

    def follow(self, addresses: Sequence[str]) -> None:
        """Watch exactly these accounts."""
        for address in self._running.keys() - set(addresses):
            self._running.pop(address)[0].stop()
        for address in addresses:
            if address not in self._running or not self._running[address][1].is_alive():
                self._start(address)

    def wake(self) -> None:
        """Check every account now."""
        for watcher, _ in self._running.values():
            watcher.wake()

    def stop(self) -> list[Thread]:
        """The threads that are now ending."""
        threads = [thread for _, thread in self._running.values()]
        self.follow(())
        return threads

    def _start(self, address: str) -> None:
        from hamwise_plugin.sync.watch import Watcher

        watcher = Watcher(
            self._home,
            address,
            self._secrets,
            on_change=lambda report: self.reported.emit(address, report.changed),
            on_progress=lambda done, total: self.progressed.emit(address, done, total),
        )
        thread = Thread(target=self._run, args=(watcher,), daemon=True)
        self._running[address] = watcher, thread
        thread.start()

    def _run(self, watcher: "Watcher") -> None:
        try:
            watcher.run()
        except Exception as error:
            self.failed.emit(describe(error))
            if isinstance(error, DamagedDatabase):
                self.damaged.emit()
