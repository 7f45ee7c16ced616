"""The operations that the window, the command line and the mail clients share."""

import time
from collections.abc import Callable, Iterable
from contextlib import closing, nullcontext
from dataclasses import replace
from datetime import date, datetime, timedelta
from functools import cached_property
from sqlite3 import Connection, DatabaseError
from types import TracebackType
from typing import TYPE_CHECKING, Self

from hamwise_plugin.accounts import Secrets
from hamwise_plugin.home import Home
from hamwise_plugin.rules import Rules
from hamwise_plugin.settings import Account
from hamwise_plugin.state.journal import UNDOABLE
from hamwise_plugin.state.schema import open_state
from hamwise_plugin.state.store import State
from hamwise_plugin.state.values import Correction, Entry, Report, Status
from hamwise_plugin.sync import corrections, plan, scoring
from hamwise_plugin.sync.corrections import NothingToUndo
from hamwise_plugin.sync.locks import holding
from hamwise_plugin.sync.status import status_of
from hamwise_plugin.sync.visit import Progress, batches
from hamwise_trainer.database import MEMORY, plain_errors, scrub
from hamwise_trainer.errors import DamagedDatabase, UnreadableMessage
from hamwise_trainer.reading import Message, read_message
from hamwise_trainer.verdict import Explanation, Verdict

if TYPE_CHECKING:
    from hamwise_trainer import SpamFilter

__all__ = ["Engine", "NothingToUndo"]

_PATIENCE_SECONDS = 120  # for another process's pass to end: twice the longest first pass


class Engine:
    """For one thread; any number may share a home. Only `sync` and `finish_moves` use the network."""

    def __init__(
        self, home: Home, secrets: Secrets | None = None, clock: Callable[[], float] = time.time
    ) -> None:
        self.home, self.secrets, self._clock = home, secrets or Secrets(), clock

    def __enter__(self) -> Self:
        return self

    def __exit__(
        self, kind: type[BaseException] | None, error: BaseException | None, _: TracebackType | None
    ) -> None:
        self.close()
        if isinstance(error, DatabaseError):
            with plain_errors(self.home.state_path):
                raise error

    def close(self) -> None:
        """Let go of the databases. They are opened again if needed."""
        if state := self.__dict__.pop("state", None):
            state.db.close()
        if spam_filter := self.__dict__.pop("filter", None):
            spam_filter.close()

    @cached_property
    def state(self) -> State:
        return State(open_state(self.home.state_path), self._clock)

    @cached_property
    def filter(self) -> "SpamFilter":
        return self.home.open_filter()

    @property
    def db(self) -> Connection:
        return self.state.db

    def rules(self, account: str = "") -> Rules:
        """The user's rules as of now. The filter's thresholds are brought up to date with them."""
        settings = self.home.settings()
        self.filter.thresholds = settings.thresholds
        chosen = settings.find_account(account)
        return Rules(
            settings,
            chosen.authserv_id if chosen else "",
            lambda address: self.state.people.is_correspondent(address),
        )

    def is_corrected(self, message: Message) -> bool:
        example = self.filter.example(message.fingerprint)
        return example is not None and not example.weak

    def judge(self, mail: bytes | Message, account: str = "") -> Verdict:
        """The filter's verdict, as the user's rules amend it."""
        message, rules = _read(mail), self.rules(account)
        return rules.verdict(message, self.filter.classify(message), self.is_corrected(message))

    def explain(self, mail: bytes | Message, account: str = "") -> Explanation:
        message, rules = _read(mail), self.rules(account)
        return rules.explain(message, self.filter.explain(message), self.is_corrected(message))

    def message(self, message_id: int) -> Message:
        """A listed message's text. Raises UnreadableMessage, with the reason, if there is none."""
        records = self.state.messages.with_ids([message_id])
        for _, message in scoring.contents(self, records):
            return message
        raise UnreadableMessage(
            (records and records[0].problem) or "Hamwise no longer keeps this message's text."
        )

    def explain_message(self, message_id: int) -> tuple[Message, Explanation]:
        message, record = self.message(message_id), self.state.messages.get(message_id)
        return message, self.explain(message, record.account if record else "")

    def correct(self, ids: Iterable[int], spam: bool, move: bool = True) -> Correction:
        """Teach at once, and queue the move for a watcher or `finish_moves`."""
        return corrections.correct(self, ids, spam, move)

    def teach(self, mail: bytes | Message, spam: bool) -> bool:
        """Correct a file or a taught example, moving nothing. Was that news to the filter?"""
        message = _read(mail)
        example = self.filter.example(message.fingerprint)
        changed = self.filter.learn(message, spam=spam, source=example.source if example else "")
        if records := self.state.messages.select("fingerprint = ?", message.fingerprint):
            self.state.messages.set_user_label(message.fingerprint, "spam" if spam else "ham")
            scoring.score(self, records)
        return changed

    def forget(self, mails: Iterable[bytes | Message | str]) -> int:
        """Erase messages, or fingerprints, from both databases. Returns how many were known."""
        known = 0
        for some in batches(
            [mail if isinstance(mail, str) else _read(mail).fingerprint for mail in mails], 1_000
        ):
            with self.state.transaction():
                listed = {one for one in some if self.state.messages.erase(one)}
            known += len(listed | {one for one in some if self.filter.example(one)})
            self.filter.forget_many(some)
        scrub(self.db)
        return known

    def undo(self, action: int | None = None) -> list[Entry]:
        """Undo an action's moves and learning. With none, the last by Hamwise or by the user in it."""
        if action is None:
            last = self.state.journal.entries(f"actor != 'other' AND {UNDOABLE}", limit=1)
            action = last[0].action if last else 0
        return corrections.undo(self, self.state.journal.entries("action = ?", action))

    def undo_day(self, day: date) -> list[Entry]:
        """Undo a local day. What the user did in other mail programs stands."""
        start, end = (
            datetime.combine(one, datetime.min.time()).timestamp() for one in (day, day + timedelta(1))
        )
        return corrections.undo(
            self, self.state.journal.entries("at >= ? AND at < ? AND actor != 'other'", start, end)
        )

    def log(self, limit: int = 100, account: str = "") -> list[Entry]:
        """Newest first."""
        return self.state.journal.entries("? IN ('', lower(account))", account.lower(), limit=limit)

    def mark_looked_at(self, ids: Iterable[int]) -> None:
        with self.state.transaction():
            for message_id in ids:
                self.state.messages.update(message_id, looked_at=True)

    def status(self) -> list[Status]:
        """Of the accounts in the settings, then of those that only a mail client filters."""
        settings = self.home.settings()
        others = [name for name in self.state.accounts.names() if not settings.find_account(name)]
        return [
            status_of(self, settings, name) for name in (*(one.address for one in settings.accounts), *others)
        ]

    def pause(self, paused: bool) -> None:
        """Stop or resume automatic moves. Learning and the user's own moves go on."""
        self.home.update_settings(lambda settings: replace(settings, paused=paused))

    def hold(self, address: str, held: bool) -> None:
        """Only flag spam in this account until the hold is lifted. The account need not be added yet."""
        chosen = self.home.settings().find_account(address)
        self.state.accounts.update(chosen.address if chosen else address, held=held)

    def answer_brake(self, address: str, move: bool) -> None:
        plan.answer_brake(self, self._known(address), move)

    def remove_account(self, address: str) -> None:
        """Erase the account's secrets, records and examples. Its mail is not touched."""
        address = self._known(address)
        with holding(self.home, address, "pass", _patience()):
            if account := self.home.settings().find_account(address):
                self.secrets.forget(account)
            self.filter.forget_source(address)
            with self.state.transaction():
                self.state.accounts.erase(address)
            scrub(self.db)
            if account:  # last, so that a removal that is cut short can be repeated
                self.home.update_settings(lambda settings: settings.without_account(address))
        if self.filter.stale:  # the model keeps traces until then, and no watcher may be left to see to it
            self.filter.retrain()

    def refresh(self, progress: Progress | None = None, account: str = "") -> None:
        """Retrain if that is due, and bring the verdicts of the newest listed mail up to date. Slow."""
        if self.filter.stale:
            self.filter.retrain(progress)
        records = scoring.newest_listed(self, account)
        for at, some in enumerate(batches(records, 100)):
            scoring.score(self, self.state.messages.with_ids(record.id for record in some))
            if progress:
                progress(100 * at + len(some), len(records))

    def sync(self, dry_run: bool = False, progress: Progress | None = None, only: str = "") -> list[Report]:
        """One pass over each account. One that fails says so in its report, and stops no other."""
        settings = self.home.settings()
        accounts = [settings.account(only)] if only else settings.accounts
        if not dry_run:
            return [self._sync(account, progress) for account in accounts]
        with Engine(self.home, self.secrets, self._clock) as rehearsal:
            rehearsal.state = State(open_state(MEMORY), self._clock)
            self.db.backup(rehearsal.db)
            return [rehearsal._sync(account, progress, dry_run=True) for account in accounts]

    def finish_moves(self) -> list[Report]:
        """Sync the accounts in which a move is waiting."""
        accounts = self.home.settings().accounts
        return [self._sync(account) for account in accounts if self.state.messages.wanted(account.address)]

    def _sync(self, account: Account, progress: Progress | None = None, dry_run: bool = False) -> Report:
        from hamwise_plugin.mailboxes.opening import open_mailbox
        from hamwise_plugin.sync.passes import note_failure, run_pass

        report = Report(account.address)
        try:
            with (
                plain_errors(self.home.state_path),
                closing(open_mailbox(account, self.secrets, self.db)) as mailbox,
                nullcontext() if dry_run else holding(self.home, account.address, "pass", _patience()),
            ):
                self.home.settings().account(account.address)  # it may have been removed meanwhile
                run_pass(self, mailbox, report, progress, dry_run)
        except DamagedDatabase:
            raise  # no one account's trouble, and the caller can repair it
        except Exception as error:
            note_failure(self, report, error)
        return report

    def _known(self, address: str) -> str:
        """The address as it is stored."""
        names = [name for name in self.state.accounts.names() if name.lower() == address.strip().lower()]
        settings = self.home.settings()
        return names[0] if names and not settings.find_account(address) else settings.account(address).address


def _read(mail: bytes | Message) -> Message:
    return mail if isinstance(mail, Message) else read_message(mail)


def _patience() -> Callable[[], bool]:
    deadline = time.monotonic() + _PATIENCE_SECONDS
    return lambda: time.monotonic() < deadline
