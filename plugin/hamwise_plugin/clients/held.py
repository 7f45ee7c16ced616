"""Accounts that a mail client holds. It shows Hamwise the messages and carries out the moves.

The records, the learning, the decisions and the journal are those of any account. All that is added is the
client's own name for each message, its key.
"""

from collections.abc import Sequence
from email.utils import mktime_tz, parsedate_tz
from typing import NamedTuple

from hamwise_plugin.engine import Engine
from hamwise_plugin.state.messages import Record
from hamwise_plugin.state.values import Folder, LeftAlone, Place
from hamwise_plugin.sync.learning import teach_due
from hamwise_plugin.sync.locks import is_held
from hamwise_plugin.sync.plan import decide
from hamwise_plugin.sync.scoring import score
from hamwise_trainer.reading import Message
from hamwise_trainer.verdict import Label

ROLES = ("inbox", "junk", "sent")
_KEYED = "id IN (SELECT message FROM client_messages WHERE message = messages.id)"


class Held(NamedTuple):
    """One message as the client has it."""

    message: Message
    key: str
    folder: str
    date: float
    size: int
    touched: bool  # read or starred


class Order(NamedTuple):
    """A journalled move for the client to make."""

    row: int
    target: Folder
    key: str
    folder: str  # where it is, or was before it went to Junk; empty for Inbox
    automatic: bool


class HeldAccount:
    """Only call the methods that correct or move while holding the account's pass lock."""

    def __init__(self, engine: Engine, address: str) -> None:
        self._engine, self._state, self._settings = engine, engine.state, engine.home.settings()
        self._in_app = self._settings.find_account(address)
        self.name = self._in_app.address if self._in_app else address.lower()

    @property
    def junk_folder(self) -> str:
        return self._in_app.junk_folder if self._in_app else ""

    @property
    def learns(self) -> bool:
        """The app learns from its own accounts by itself."""
        return not self._in_app

    @property
    def filters(self) -> bool:
        """Is new mail the client's to filter just now?"""
        if "inbox" not in self._looks():
            return False
        return not self._in_app or (self._state.accounts.standing(self.name).ready and not self._watched())

    def unseen(self) -> list[str]:
        return [role for role in ROLES if role not in self._looks()]

    def sample(self, role: str, messages: Sequence[Held]) -> None:
        """Take in mail that was there already. `finish_look` learns from it."""
        with self._state.transaction():
            for held in messages:
                if role == "sent":
                    self._state.people.note_sent(self.name, held.message)
                elif not self._copies(held):
                    spam = role == "junk"
                    self._add(held, "junk" if spam else "inbox", weak_label="spam" if spam else "ham")

    def finish_look(self, roles: Sequence[str], unread: Sequence[str]) -> None:
        """`unread` are the keys of mail that a client reports as new again if it rebuilds a folder."""
        if self.learns:
            teach_due(self._engine, self.name)
            unscored = "account = ? AND label IS NULL AND problem = ''"
            score(self._engine, self._state.messages.select(unscored, self.name))
        with self._state.transaction():
            self._remember(unread)
            self._state.db.executemany(
                "INSERT OR IGNORE INTO client_folders VALUES (?, ?, ?)",
                [(self.name, role, self._state.clock()) for role in roles],
            )
            if self.learns:  # this also lists the account in the app
                self._state.accounts.update(self.name, checked_at=self._state.clock())

    def arrive(self, held: Held, pop: bool) -> int:
        """Record a message that the client reports as new in Inbox, and return its row."""
        if copies := self._copies(held):
            if all(copy.uid is not None and copy.place != "inbox" for copy in copies):
                return copies[0].id  # the app has just moved it, or will see for itself that it is back
            record = self._locate(held, copies, "inbox")
            if record.place != "inbox":  # brought back on another device, or sent twice
                self._state.messages.update(record.id, left_alone="moved_in", undecided=False)
            return record.id
        # POP hands over a backlog as new mail, and may take several sittings to do so.
        backlog = pop and (_delivered_at(held.message) or float("inf")) < int(self._looks()["inbox"])
        # Clients do not tell add-ons that a message was answered, but the answer in Sent names it.
        as_reply = held.message._replace(headers=(("references", held.message.header("message-id")),))
        touched = held.touched or self._state.people.continues_thread(as_reply)
        new = not backlog and not self._is_known(held.key)
        return self._add(held, "inbox", new=new, left_alone="touched" if touched else None)

    def hold(self, held: Held, place: Place) -> int:
        """The row of a message that the user is about to correct."""
        copies = self._copies(held)
        return self._locate(held, copies, place).id if copies else self._add(held, place)

    def correct(self, rows: Sequence[int], spam: bool, move: bool) -> None:
        if spam and move:
            # The journal moves only between Inbox and Junk. The key's folder says where it really is.
            for record in self._state.messages.with_ids(rows):
                if record.place == "archive":
                    self._state.messages.update(record.id, place="inbox", last_folder="inbox")
        self._engine.correct(rows, spam, move)

    def note_move(self, keys: Sequence[str], source: Place, target: Place) -> None:
        """Follow a move by the client, whatever caused it. This teaches nothing."""
        condition = "id IN (SELECT message FROM client_messages WHERE account = ? AND key = ?)"
        with self._state.transaction():
            if target == "inbox" or source == "junk":
                self._remember(keys)
            for key in keys:
                for record in self._state.messages.select(condition, self.name, key):
                    # With a UID, the app will see the move for itself.
                    if record.place == source != target and record.uid is None and not record.wanted:
                        self._place(record, target)

    def has_work(self) -> bool:
        if self._watched():
            return False
        standing = self._state.accounts.standing(self.name)
        stopped = self._settings.paused or standing.held or standing.braked
        conditions = ["wanted IS NOT NULL"] if stopped else ["wanted IS NOT NULL", "undecided"]
        return any(
            self._state.messages.select(f"account = ? AND {condition} AND {_KEYED} LIMIT 1", self.name)
            for condition in conditions
        )

    def orders(self) -> list[Order]:
        """Decide what becomes of new mail, and return the moves that wait."""
        if self.filters:
            decide(self._engine, self.name)
        query = """SELECT id, wanted, key, folder FROM messages CROSS JOIN client_messages c ON message = id
            WHERE messages.account = ? AND wanted IS NOT NULL ORDER BY id"""
        rows = self._state.db.execute(query, (self.name,)).fetchall()
        return [Order._make((*row, self._state.journal.is_automatic(row["id"]))) for row in rows]

    def begin(self, row: int, target: Folder) -> bool:
        """Is the move still wanted? From here on, an undo waits for it instead of calling it off."""
        with self._state.transaction():
            if wanted := bool(self._state.messages.select("id = ? AND wanted = ?", row, target)):
                self._state.messages.update(row, sending=target)
        return wanted

    def settle(self, row: int, target: Folder) -> None:
        with self._state.transaction():
            self._state.journal.settle(row, target)
            query = "SELECT 1 FROM client_messages WHERE message = ? AND folder != ''"
            if target == "inbox" and self._state.db.execute(query, (row,)).fetchone():
                self._state.messages.update(row, place="archive")

    def withdraw(self, row: int, why: LeftAlone) -> None:
        """Take back an automatic move at the last moment."""
        with self._state.transaction():
            if self._state.journal.is_automatic(row):
                self._state.journal.withdraw(row)
                self._state.messages.update(row, undecided=False, sending=None, left_alone=why)

    def give_up(self, row: int) -> None:
        """The client cannot find the message. Where the app has the account, it may do better."""
        with self._state.transaction():
            self._state.db.execute("UPDATE client_messages SET message = NULL WHERE message = ?", (row,))
            if not self._in_app and (record := self._state.messages.get(row)):
                self._place(record, "gone")

    def _watched(self) -> bool:
        return (
            self._in_app is not None
            and not self._state.accounts.standing(self.name).trouble
            and is_held(self._engine.home, self.name, "watch")
        )

    def _looks(self) -> dict[str, float]:
        query = "SELECT role, looked_at FROM client_folders WHERE account = ?"
        return dict(self._state.db.execute(query, (self.name,)))

    def _copies(self, held: Held) -> list[Record]:
        return self._state.messages.copies(self.name, held.message.fingerprint)

    def _add(
        self,
        held: Held,
        place: Place,
        new: bool = False,
        weak_label: Label | None = None,
        left_alone: LeftAlone | None = None,
    ) -> int:
        now = self._state.clock()
        row = self._state.messages.add(
            self.name,
            held.message,
            place,
            arrived_at=now if new else min(now, _delivered_at(held.message) or held.date),
            size=held.size,
            new=new,
            weak_label=weak_label,
            left_alone=left_alone,
        )
        self._name(row, held, place)
        return row

    def _locate(self, held: Held, copies: Sequence[Record], place: Place) -> Record:
        """Take the likeliest of these records for the message. Returns it as it was."""
        record = min(copies, key=lambda copy: copy.place != place)
        if record.place != place:
            self._place(record, place)
        self._name(record.id, held, place)
        return record

    def _place(self, record: Record, place: Place) -> None:
        if place in ("inbox", "junk"):
            self._state.journal.settle(record.id, place)
        self._state.journal.drop(record.id)
        self._state.messages.update(
            record.id, place=place, uid=None, placed_at=self._state.clock(), undecided=False
        )

    def _name(self, row: int, held: Held, place: Place) -> None:
        self._state.db.execute("DELETE FROM client_messages WHERE message = ?", (row,))
        self._state.db.execute(
            "INSERT INTO client_messages VALUES (?, ?, ?, ?)",
            (self.name, held.key, held.folder if place == "archive" else "", row),
        )

    def _is_known(self, key: str) -> bool:
        query = "SELECT 1 FROM client_messages WHERE account = ? AND key = ?"
        return self._state.db.execute(query, (self.name, key)).fetchone() is not None

    def _remember(self, keys: Sequence[str]) -> None:
        self._state.db.executemany(
            "INSERT INTO client_messages VALUES (?, ?, '', NULL)",
            [(self.name, key) for key in keys if not self._is_known(key)],
        )


def _delivered_at(message: Message) -> float | None:
    """When the user's own server received it, by the topmost Received header."""
    parts = parsedate_tz(message.header("received").rpartition(";")[2])
    try:
        return mktime_tz(parts) if parts else None
    except (OverflowError, ValueError):
        return None
