"""`watch`: a watcher for each account, until a signal ends it."""

import signal
import sys
import threading
import time
from argparse import ArgumentParser, Namespace
from contextlib import suppress
from queue import Empty, Queue

from hamwise_desktop.cli.asking import ask_password
from hamwise_desktop.cli.output import warn
from hamwise_desktop.cli.reports import NO_ACCOUNTS, news, problem
from hamwise_plugin.accounts import Secrets
from hamwise_plugin.home import Home
from hamwise_plugin.state.values import Report
from hamwise_plugin.sync.watch import Watcher
from hamwise_trainer.errors import HamwiseError

_LOOK_FOR_ACCOUNTS_SECONDS = 2.0
_SECONDS_TO_STOP = 5.0  # a watcher that waits on a silent server is left behind: its moves are journalled


def define_watch(parser: ArgumentParser) -> None:
    parser.epilog = (
        "It reconnects by itself, and ends on Ctrl-C or SIGTERM, or if no account lets it sign in."
    )
    parser.set_defaults(run=watch)


def watch(arguments: Namespace) -> int:
    # A service manager's pipe may stay open and silent, so only a terminal is asked for a password.
    home, secrets = Home.default(), Secrets(ask_password if sys.stdin.isatty() else None)
    if not (accounts := home.settings().accounts):
        raise HamwiseError(NO_ACCOUNTS)
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    watchers = _Watchers(home, secrets)
    try:
        for account in accounts:
            if not (account.maildir or account.oauth or account.password_command):
                with suppress(HamwiseError):  # its watcher will say what is wrong
                    secrets.get(account)
        while not watchers.all_refused():
            watchers.start_missing()
            watchers.print_next_report()
        return 1
    except KeyboardInterrupt:
        return 0
    finally:
        watchers.stop()


class _Watchers:
    """Watchers report through a queue, so that only the main thread prints."""

    def __init__(self, home: Home, secrets: Secrets) -> None:
        self._home, self._secrets = home, secrets
        self._running: dict[str, tuple[Watcher, threading.Thread]] = {}
        self._reports: Queue[Report | Exception] = Queue()
        self._latest: dict[str, Report] = {}
        self._has_worked = False

    def start_missing(self) -> None:
        """Accounts may be added meanwhile. A removed account's watcher ends by itself."""
        try:
            accounts = self._home.settings().accounts
        except HamwiseError:  # the running watchers report it
            return
        self._running = {address: pair for address, pair in self._running.items() if pair[1].is_alive()}
        for address in (account.address for account in accounts if account.address not in self._running):
            watcher = Watcher(self._home, address, self._secrets, self._reports.put)
            thread = threading.Thread(target=self._run, args=[watcher], daemon=True)
            self._running[address] = watcher, thread
            self._latest.pop(address, None)
            thread.start()

    def _run(self, watcher: Watcher) -> None:
        try:
            watcher.run()
        except Exception as error:
            self._reports.put(error)

    def print_next_report(self) -> None:
        try:
            report = self._reports.get(timeout=_LOOK_FOR_ACCOUNTS_SECONDS)
        except Empty:
            return
        if isinstance(report, Exception):
            raise report
        before, self._latest[report.account] = self._latest.get(report.account), report
        lines = list(news(report))
        if not report.trouble:
            self._has_worked = True
            if not before or before.trouble:
                lines.append(f"{report.account}: watching.")
        elif not before or before.problem != report.problem:
            warn(problem(report))
        for line in lines:
            print(time.strftime("%Y-%m-%d %H:%M:%S"), line, flush=True)

    def all_refused(self) -> bool:
        """Whether nothing has worked since the start, and only the user can change that."""
        refused = {address for address, report in self._latest.items() if report.trouble == "needs_sign_in"}
        return not self._has_worked and bool(refused) and refused >= self._running.keys()

    def stop(self) -> None:
        for watcher, _ in self._running.values():
            watcher.stop()
        deadline = time.monotonic() + _SECONDS_TO_STOP
        for _, thread in self._running.values():
            if thread.is_alive():
                thread.join(deadline - time.monotonic())
