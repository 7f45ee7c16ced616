"""The messages that Hamwise has met, and their text."""

import json
import sqlite3
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from email.utils import parseaddr
from typing import NamedTuple

from hamwise_plugin.state.values import Actor, Folder, LeftAlone, Place
from hamwise_trainer.reading.message import Message
from hamwise_trainer.store.packing import pack, unpack
from hamwise_trainer.verdict import Label, Verdict

DAY = 86_400
KEPT_TEXTS = 20_000  # older messages stay in the lists, without their text
_KEPT_AFTER_LEAVING = 30 * DAY
_LISTED_AFTER_LEAVING = 365 * DAY
_LISTED_CHARACTERS = 300


class Record(NamedTuple):
    """One copy of a message. The schema says what each field means."""

    id: int
    account: str
    fingerprint: str
    sender: str
    subject: str
    arrived_at: float
    size: int
    place: Place
    uid: int | None
    placed_at: float
    last_folder: Folder
    moved_by: Actor | None
    wanted: Folder | None
    sending: Folder | None
    gmail_labels: str | None
    score: float | None
    label: Label | None
    rule: str
    first_label: Label | None
    known: bool
    user_label: Label | None
    weak_label: Label | None
    disputed: bool
    undecided: bool
    approved: bool
    left_alone: LeftAlone | None
    problem: str

    @property
    def verdict(self) -> Verdict | None:
        return None if self.label is None or self.score is None else Verdict(self.label, self.score)

    @property
    def heading(self) -> Place:
        """Where it will be once the journal has been carried out."""
        return self.wanted or self.place


@dataclass(frozen=True, slots=True)
class Messages:
    db: sqlite3.Connection
    clock: Callable[[], float]

    def add(
        self,
        account: str,
        message: Message,
        place: Place,
        *,
        arrived_at: float,
        size: int,
        new: bool,
        uid: int | None = None,
        weak_label: Label | None = None,
        left_alone: LeftAlone | None = None,
        problem: str = "",
    ) -> int:
        """Only a `new` message is ever moved unasked. With a `problem`, it could not be read."""
        name, address = _sender(message)
        said = self.select("fingerprint = ? AND user_label IS NOT NULL LIMIT 1", message.fingerprint)
        columns = {
            "account": account,
            "fingerprint": message.fingerprint,
            "sender": address,
            "sender_name": name,
            "subject": message.subject[:_LISTED_CHARACTERS],
            "arrived_at": arrived_at,
            "size": size,
            "place": place,
            "uid": uid,
            "placed_at": self.clock(),
            "last_folder": "junk" if place == "junk" else "inbox",
            "user_label": said[0].user_label if said else None,
            "weak_label": weak_label,
            "lesson_due": bool(weak_label) and not problem,
            "undecided": new and not problem,
            "left_alone": "unreadable" if problem else left_alone or (None if new else "old"),
            "problem": problem,
        }
        insert = f"INSERT INTO messages ({', '.join(columns)}) VALUES ({', '.join('?' * len(columns))})"
        message_id = self.db.execute(insert, list(columns.values())).lastrowid or 0
        if not problem:
            self.keep_content(message_id, message)
        return message_id

    def keep_content(self, message_id: int, message: Message) -> None:
        self.db.execute("INSERT OR IGNORE INTO contents VALUES (?, ?)", (message_id, pack(message)))

    def update(self, message_id: int, **columns: object) -> None:
        assignments = ", ".join(f"{name} = ?" for name in columns)
        self.db.execute(f"UPDATE messages SET {assignments} WHERE id = ?", (*columns.values(), message_id))

    def set_user_label(self, fingerprint: str, label: Label | None) -> None:
        """The user's word holds for every copy, in every account."""
        self.db.execute(
            "UPDATE messages SET user_label = ?, disputed = 0 WHERE fingerprint = ?", (label, fingerprint)
        )

    def delete(self, message_id: int) -> None:
        self.db.execute("DELETE FROM messages WHERE id = ?", (message_id,))

    def erase(self, fingerprint: str) -> bool:
        """Remove every copy with its text and journal. Was there any?"""
        self.db.execute(
            """INSERT OR IGNORE INTO forgotten SELECT account, last_folder, arrived_at, size FROM messages
            WHERE fingerprint = ?""",
            (fingerprint,),
        )
        return self.db.execute("DELETE FROM messages WHERE fingerprint = ?", (fingerprint,)).rowcount > 0

    def take_forgotten(self, account: str, folder: Folder, arrived_at: float, size: int) -> bool:
        """Was such a message erased while in this folder? Each is answered for once."""
        query = "DELETE FROM forgotten WHERE (account, folder, arrived_at, size) = (?, ?, ?, ?)"
        return self.db.execute(query, (account, folder, arrived_at, size)).rowcount > 0

    def select(self, condition: str, *values: object) -> list[Record]:
        query = f"SELECT {', '.join(Record._fields)} FROM messages WHERE {condition}"
        return [Record(*row) for row in self.db.execute(query, values)]

    def get(self, message_id: int) -> Record | None:
        return next(iter(self.select("id = ?", message_id)), None)

    def with_ids(self, ids: Iterable[int]) -> list[Record]:
        return self.select("id IN (SELECT value FROM json_each(?)) ORDER BY id", json.dumps(list(ids)))

    def copies(self, account: str, fingerprint: str) -> list[Record]:
        return self.select("fingerprint = ? AND +account = ? ORDER BY id", fingerprint, account)

    def wanted(self, account: str) -> list[Record]:
        """Those that wait to be moved."""
        return self.select("account = ? AND wanted IS NOT NULL ORDER BY id", account)

    def uids(self, account: str, place: Folder) -> dict[int, int]:
        """The id of the message at each UID."""
        query = "SELECT uid, id FROM messages WHERE account = ? AND place = ? AND uid IS NOT NULL"
        return dict(self.db.execute(query, (account, place)))

    def latest_arrival(self, account: str, before: float, up_to_id: int) -> float:
        query = "place = ? AND arrived_at <= ? AND +account = ? AND +id <= ? ORDER BY arrived_at DESC LIMIT 1"
        latest = [self.select(query, place, before, account, up_to_id) for place in ("inbox", "junk")]
        return max((found[0].arrived_at for found in latest if found), default=0)

    def usual_arrival(self, account: str, up_to_id: int) -> float | None:
        """The median date of the last few messages that were there at first or are taken as delivered."""
        query = """id <= ? AND +account = ? AND +place != 'archive'
            AND (left_alone IS NULL OR (first_label IS NULL AND moved_by IS NULL)) ORDER BY id DESC LIMIT 9"""
        dates = sorted(record.arrived_at for record in self.select(query, up_to_id, account))
        return dates[len(dates) // 2] if dates else None

    def content(self, message_id: int) -> Message | None:
        row = self.db.execute("SELECT packed FROM contents WHERE message = ?", (message_id,)).fetchone()
        return unpack(row[0]) if row else None

    def prune(self) -> None:
        """Drop what is kept of messages that left long ago, and the oldest texts beyond KEPT_TEXTS."""
        self.db.execute(
            "DELETE FROM messages WHERE place IN ('gone', 'archive') AND placed_at < ?",
            (self.clock() - _LISTED_AFTER_LEAVING,),
        )
        self.db.execute(
            """DELETE FROM contents WHERE message IN (
                SELECT id FROM messages WHERE place IN ('gone', 'archive') AND placed_at < ?
                UNION SELECT * FROM (
                    SELECT message FROM contents ORDER BY message DESC LIMIT -1 OFFSET ?))""",
            (self.clock() - _KEPT_AFTER_LEAVING, KEPT_TEXTS),
        )


def _sender(message: Message) -> tuple[str, str]:
    written = message.header("from")[:_LISTED_CHARACTERS]  # parseaddr recurses on nested comments
    name, address = parseaddr(written)
    return name, (address or written).lower()
