"""Keeping one account filtered for as long as Hamwise runs."""

import threading
import time
from collections.abc import Callable
from contextlib import closing, suppress
from typing import NamedTuple

from hamwise_plugin.accounts import Secrets
from hamwise_plugin.engine import Engine
from hamwise_plugin.home import Home
from hamwise_plugin.mailboxes.mailbox import Dropped
from hamwise_plugin.mailboxes.opening import open_mailbox
from hamwise_plugin.settings import Settings, UnknownAccount
from hamwise_plugin.state.values import Report
from hamwise_plugin.sync.locks import Busy, holding
from hamwise_plugin.sync.passes import note_failure, run_pass
from hamwise_plugin.sync.visit import Progress
from hamwise_trainer.database import plain_errors
from hamwise_trainer.errors import DamagedDatabase, HamwiseError

PASS_SECONDS = 120.0  # IDLE tells only of Inbox, so the other folders are looked at this often
RETRY_SECONDS = 2.0  # after a failure, doubling each time
LONGEST_RETRY_SECONDS = 300.0
SIGN_IN_RETRY_SECONDS = 3600.0  # a keyring may get unlocked, but frequent refusals get an account locked
_GLANCE_SECONDS = 0.5  # how soon a change made by another thread or process is noticed
_REFRESH_DELAY_SECONDS = 1.0  # corrections come in runs, and their moves go first


class _Stopped(BaseException):
    """Unwinds a pass from its progress callback."""


class _Orders(NamedTuple):
    """All that the user can change, from any process, and that calls for a pass."""

    settings: Settings
    last_entry: int  # of the user's own in the journal
    held: bool
    released_at: float


class Watcher:
    """`run` blocks, and calls back on its own thread or a helper's. `stop` and `wake` are for any thread."""

    def __init__(
        self,
        home: Home,
        address: str,
        secrets: Secrets | None = None,
        on_change: Callable[[Report], None] = lambda _: None,
        on_progress: Progress | None = None,
    ) -> None:
        self._home, self._address, self._secrets = home, address, secrets or Secrets()
        self._on_change, self._on_progress = on_change, on_progress
        self._stopped, self._woken = threading.Event(), threading.Event()
        self._report = Report(address)  # of the pass under way
        self._failures = 0
        self._data_version = 0
        self._refresher: threading.Thread | None = None
        self._refreshed_for: object = None

    def stop(self) -> None:
        self._stopped.set()

    def wake(self) -> None:
        """Check now, even after a failure."""
        self._woken.set()

    def run(self) -> None:
        """Watch until stopped, or until the account is removed. While another watcher has it, stand by.

        Raises DamagedDatabase, for the caller to repair. Any other failure is reported and tried again.
        """
        with suppress(_Stopped, Busy, UnknownAccount), Engine(self._home, self._secrets) as engine:
            self._address = self._home.settings().account(self._address).address
            try:
                with holding(self._home, self._address, "watch", lambda: self._stand_by(engine)):
                    self._watch(engine)
            finally:
                self._stopped.set()
                if self._refresher:
                    self._refresher.join()

    def _stand_by(self, engine: Engine) -> bool:
        self._home.settings().account(self._address)
        version = engine.db.execute("PRAGMA data_version").fetchone()[0]
        if version != self._data_version:
            self._data_version = version
            self._on_change(Report(self._address, changed=True))
        return not self._stopped.wait(_GLANCE_SECONDS)

    def _watch(self, engine: Engine) -> None:
        while not self._stopped.is_set():
            self._report = Report(self._address)
            self._woken.clear()
            try:
                with plain_errors(self._home.state_path):
                    self._stay_connected(engine)
            except (UnknownAccount, DamagedDatabase):
                raise
            except Exception as error:
                if isinstance(error, Dropped) and not self._failures and not self._report.changed:
                    self._failures = 1  # servers end healthy connections, Gmail hourly: no cause for alarm
                    continue
                note_failure(engine, self._report, error)
                self._on_change(self._report)
                self._rest(engine)

    def _stay_connected(self, engine: Engine) -> None:
        """Returns when the watcher is stopped or the account's own settings change."""
        account = self._home.settings().account(self._address)
        with closing(open_mailbox(account, self._secrets, engine.db)) as mailbox:
            while not self._stopped.is_set():
                with holding(self._home, self._address, "pass", self._carry_on):
                    self._woken.clear()
                    orders = self._orders(engine)
                    if orders.settings.account(self._address) != account:
                        return
                    run_pass(engine, mailbox, self._report, self._progress, prompt=True)
                report, self._report = self._report, Report(self._address)
                self._on_change(report)
                if not report.first_pass:
                    engine.filter.rest()
                    began = time.monotonic()
                    try:
                        mailbox.wait("INBOX", self._alarm(engine, PASS_SECONDS, self._orders, orders))
                    finally:
                        # A link that fails as soon as it waits is no more healthy than one that never opens.
                        if time.monotonic() - began > RETRY_SECONDS:
                            self._failures = 0

    def _rest(self, engine: Engine) -> None:
        if self._report.trouble == "needs_sign_in":
            rang = self._alarm(engine, SIGN_IN_RETRY_SECONDS, self._sign_in_signs)
        else:
            seconds = min(LONGEST_RETRY_SECONDS, RETRY_SECONDS * 2 ** min(self._failures, 20))
            rang = self._alarm(engine, seconds, self._orders)
            self._failures += 1
        while not rang():
            self._stopped.wait(0.1)

    def _alarm(
        self, engine: Engine, seconds: float, glance: Callable[[Engine], object], seen: object = None
    ) -> Callable[[], bool]:
        """A test of whether to stop waiting: the time is up, or `glance` no longer gives what was `seen`."""
        began, glanced_at = time.time(), 0.0  # the wall clock, which runs on while a laptop sleeps

        def rang() -> bool:
            nonlocal seen, glanced_at
            now = time.time()
            if abs(now - glanced_at) >= _GLANCE_SECONDS:
                glanced_at = now
                with suppress(HamwiseError, OSError), plain_errors(self._home.state_path):  # a pass will say
                    latest = glance(engine)
                    seen = seen or latest
                    if latest != seen:
                        self._woken.set()
                    self._refresh_soon(engine)
            return self._stopped.is_set() or self._woken.is_set() or abs(now - began) >= seconds

        return rang

    def _sign_in_signs(self, engine: Engine) -> object:
        """Signing in again, in any process, saves the settings."""
        return self._home.settings_path.stat().st_mtime_ns, engine.state.accounts.standing(
            self._address
        ).trouble

    def _orders(self, engine: Engine) -> _Orders:
        standing = engine.state.accounts.standing(self._address)
        last = engine.state.journal.last_entry("user")
        return _Orders(self._home.settings(), last, standing.held, standing.released_at)

    def _refresh_soon(self, engine: Engine) -> None:
        """After corrections or new settings, retrain and rescore without holding up new mail."""
        if self._refresher and self._refresher.is_alive():
            return
        journal = engine.state.journal
        cause = (self._home.settings(), journal.last_entry("user"), journal.last_entry("other"))
        if self._refreshed_for not in (None, cause) or engine.filter.stale:
            self._refresher = threading.Thread(target=self._refresh, name="hamwise-refresh", daemon=True)
            self._refresher.start()
        self._refreshed_for = cause

    def _refresh(self) -> None:
        with suppress(_Stopped):
            self._stopped.wait(_REFRESH_DELAY_SECONDS)
            self._check_stop()
            try:
                with holding(self._home, "", "refresh", self._carry_on), Engine(self._home) as engine:
                    engine.refresh(self._check_stop, self._address)
            except HamwiseError:  # whatever ails the databases, a pass reports it
                self._stopped.wait(LONGEST_RETRY_SECONDS)
            else:
                self._on_change(Report(self._address, changed=True))

    def _progress(self, done: int, total: int) -> None:
        self._check_stop()
        if self._on_progress:
            self._on_progress(done, total)

    def _check_stop(self, *_: int) -> None:
        if self._stopped.is_set():
            raise _Stopped

    def _carry_on(self) -> bool:
        self._check_stop()
        return True
