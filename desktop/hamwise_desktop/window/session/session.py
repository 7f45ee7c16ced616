"""What all screens share: the user's data, the background threads, and news of changes."""

import threading
from collections.abc import Callable
from typing import TypeVar

from PySide6.QtCore import QObject, QTimer, Signal

from hamwise_desktop.window.session.tasks import Tasks, describe
from hamwise_desktop.window.session.watchers import Watchers
from hamwise_desktop.window.widgets.toast import Action
from hamwise_plugin.accounts import Secrets
from hamwise_plugin.engine import Engine
from hamwise_plugin.home import Home
from hamwise_plugin.review import lists
from hamwise_plugin.settings import Account, Settings
from hamwise_plugin.state.values import Status

T = TypeVar("T")

# Watchers report by themselves. This only notices what a command changed, such as a new account.
_POLL_MS = 5000
# A busy sync reports many times a second; lists are reloaded once for all of them.
_GATHER_MS = 200


class Session(QObject):
    """Screens never open a database. They give a function of an `Engine` to one of three threads."""

    changed = Signal()  # messages, examples or settings may be different
    status_changed = Signal()  # `settings`, `statuses` or `progress` is different
    said = Signal(str, object)
    offered = Signal(str, object)  # one more action for the toast with this text, if it still shows
    went = Signal(str, str)
    replacing = Signal()  # the data is about to be erased or replaced
    _finished = Signal(object)

    def __init__(self, home: Home, secrets: Secrets, *, demo: bool = False) -> None:
        super().__init__()
        self.home, self.secrets, self.demo = home, secrets, demo
        self.settings = home.settings()
        self.introducing = ""  # the held account that the setup screen is explaining itself
        self.problem = ""  # why the user's data cannot be read, for as long as that lasts
        self.repairs: list[str] = []  # what was done about damaged data, until the user has read it
        self.statuses: list[Status] = []
        self.progress: dict[str, tuple[int, int]] = {}  # by address: done and total of a long pass

        # The selected message, and changes in the order asked for. One thread, as each that uses the
        # filter holds its own copy of the model.
        self.reading = self._thread()
        self.queries = self._thread()  # lists, counts and statistics
        self.slow = self._thread(rest_seconds=1)  # the network and training
        self._threads = (self.reading, self.queries, self.slow)

        self.watchers = Watchers(home, secrets)
        self.watchers.reported.connect(self._reported)
        self.watchers.progressed.connect(self._progressed)
        self.watchers.failed.connect(self.fail)
        self.watchers.damaged.connect(self._repair)
        self._watching = self._repair_tried = False
        self._glanced: object = None
        self._finished.connect(self._call)
        self._poll = QTimer(self, interval=_POLL_MS)
        self._poll.timeout.connect(self._glance)
        self._gather = QTimer(self, interval=_GATHER_MS, singleShot=True)
        self._gather.timeout.connect(self.refresh)

    def open(self) -> None:
        # The model loads while the window is built.
        self.reading.run(self, lambda engine: engine.filter.scorer(), failed=self.fail)
        self.start()

    def start(self) -> None:
        """From now on every account in the settings is watched, also one that is added later."""
        self._watching = True
        self._poll.start()
        self.refresh()

    def refresh(self) -> None:
        """Tell every screen to look again."""
        self.changed.emit()
        self._read_status()

    def change(
        self,
        work: Callable[[Engine], T],
        done: Callable[[T], object] | None = None,
        failed: Callable[[str], object] | None = None,
    ) -> None:
        """Make a change, then refresh the screens. Watchers find its moves in the journal by themselves."""

        def finished(result: T) -> None:
            if done:
                done(result)
            self.refresh()

        self.reading.run(self, work, finished, failed)

    def change_settings(self, change: Callable[[Settings], Settings]) -> None:
        self.change(lambda _: self.home.update_settings(change))

    def change_account(self, address: str, change: Callable[[Account], Account]) -> None:
        self.change_settings(lambda old: old.with_account(change(old.account(address))))

    def start_moving(self, address: str) -> None:
        """End the hold under which a new account only flags spam."""
        self.change(lambda engine: engine.hold(address, False))

    def toggle_pause(self) -> None:
        paused = self.settings.paused
        self.change(lambda engine: engine.pause(not paused))

    def with_files_closed(self, work: Callable[[], T], done: Callable[[T], object]) -> None:
        """For restoring and erasing: `work` runs in the background while nothing here has a database open."""
        self._watching = False
        self.replacing.emit()
        resume = threading.Event()
        watching = self.watchers.stop()
        released = [thread.release(resume) for thread in self._threads]

        def job() -> None:
            for watcher in watching:
                watcher.join()
            for event in released:
                event.wait()
            try:
                result = work()
                self._finished.emit(lambda: done(result))
            except Exception as error:
                self.said.emit(describe(error), ())
            resume.set()
            self._finished.emit(self.start)

        threading.Thread(target=job, daemon=True).start()

    def say(self, text: str, *actions: Action) -> None:
        """Show a toast. An action is a button's name and what it does."""
        self.said.emit(text, actions)

    def fail(self, problem: str) -> None:
        """Report that the data cannot be read. It is shown until it can be."""
        self.problem = problem
        self.status_changed.emit()

    def go(self, screen: str, account: str = "") -> None:
        self.went.emit(screen, account)

    @property
    def has_accounts(self) -> bool:
        """Counting those that only a mail client filters."""
        return bool(self.settings.accounts or self.statuses)

    @property
    def busy(self) -> bool:
        return self._gather.isActive() or any(thread.pending for thread in self._threads)

    def close(self) -> None:
        self._watching = False
        self._poll.stop()
        self._gather.stop()
        watching = self.watchers.stop()
        for thread in self._threads:
            thread.close()
        for watcher in watching:
            watcher.join(2)  # one that is cut short loses nothing: its moves are in the journal

    def _thread(self, rest_seconds: float | None = None) -> Tasks:
        tasks = Tasks(Engine(self.home, self.secrets), rest_seconds)
        tasks.failed.connect(self.say)
        tasks.damaged.connect(self._repair)
        return tasks

    def _call(self, callback: Callable[[], object]) -> None:
        callback()

    def _repair(self) -> None:
        """Once in a run: if the damage comes back, the user is told and nothing more is set aside."""

        def repair() -> list[str]:
            from hamwise_plugin import safekeeping

            return safekeeping.repair(self.home)

        def repaired(notes: list[str]) -> None:
            self.repairs = notes
            self.status_changed.emit()

        if not self._repair_tried:
            self._repair_tried = True
            self.with_files_closed(repair, repaired)

    def _glance(self) -> None:
        def compare(seen: object) -> None:
            before, self._glanced = self._glanced, seen
            if seen != before or self.problem:
                self.refresh()

        self.queries.run(
            self, lambda engine: (self.home.settings(), lists.version(engine.db)), compare, self.fail
        )

    def _read_status(self) -> None:
        self.queries.run(
            self, lambda engine: (self.home.settings(), engine.status()), self._show_status, self.fail
        )

    def _show_status(self, found: tuple[Settings, list[Status]]) -> None:
        different = found != (self.settings, self.statuses) or self.problem
        self.problem = ""
        self.settings, self.statuses = found
        if self._watching:
            self.watchers.follow([account.address for account in self.settings.accounts])
        if different:
            self.status_changed.emit()

    def _reported(self, address: str, changed: bool) -> None:
        if self.progress.pop(address, None):
            self.status_changed.emit()
        if not changed:
            self._read_status()
        elif not self._gather.isActive():
            self._gather.start()

    def _progressed(self, address: str, done: int, total: int) -> None:
        if address not in self.progress:
            self._read_status()
        self.progress[address] = done, total
        self.status_changed.emit()
