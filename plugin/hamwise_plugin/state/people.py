"""Whom the user writes to, and which conversations they take part in."""

import json
import re
import sqlite3
from dataclasses import dataclass

from hamwise_trainer.reading.message import Message

_RECIPIENT_HEADERS = ("to", "cc", "bcc")
_THREAD_HEADERS = ("message-id", "in-reply-to", "references")
SENT_HEADERS = _RECIPIENT_HEADERS + _THREAD_HEADERS

_ADDRESS = re.compile(r"""(?<![^\s<>(),;:"])[^\s<>(),;:"@]+@[\w.-]+""")
_MESSAGE_ID = re.compile(r"<([^<>\s]+)>")


@dataclass(frozen=True, slots=True)
class People:
    db: sqlite3.Connection

    def note_sent(self, account: str, message: Message) -> None:
        # A note to oneself must not vouch for spam that forges one's own address.
        addresses = {one.lower() for one in _found(_ADDRESS, message, _RECIPIENT_HEADERS)} - {account.lower()}
        self.db.executemany(
            "INSERT OR IGNORE INTO correspondents VALUES (?, ?)", [(one, account) for one in addresses]
        )
        self.note_thread(account, message)

    def note_thread(self, account: str, message: Message, forgeable: bool = False) -> None:
        """The user wrote or answered this. What is `forgeable` vouches only for replies to itself."""
        ids = _found(_MESSAGE_ID, message, ("message-id",) if forgeable else _THREAD_HEADERS)
        self.db.executemany("INSERT OR IGNORE INTO threads VALUES (?, ?)", [(one, account) for one in ids])

    def is_correspondent(self, address: str) -> bool:
        query = "SELECT 1 FROM correspondents WHERE address = ?"
        return self.db.execute(query, (address.lower(),)).fetchone() is not None

    def continues_thread(self, message: Message) -> bool:
        ids = replies_to(message)
        query = "SELECT 1 FROM threads WHERE message_id IN (SELECT value FROM json_each(?))"
        return bool(ids) and self.db.execute(query, (json.dumps(ids),)).fetchone() is not None


def replies_to(message: Message) -> list[str]:
    """The Message-IDs of the messages before this one in its thread."""
    own = _found(_MESSAGE_ID, message, ("message-id",))[:1]
    return [one for one in _found(_MESSAGE_ID, message, ("in-reply-to", "references")) if one not in own]


def _found(pattern: re.Pattern[str], message: Message, headers: tuple[str, ...]) -> list[str]:
    return [one for name, value in message.headers if name in headers for one in pattern.findall(value)]
