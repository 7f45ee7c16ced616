"""Reading messages from a mailbox, so that one bad message never stops the rest."""

import re
from collections.abc import Sequence
from hashlib import blake2b
from typing import NamedTuple

from hamwise_plugin.mailboxes.mailbox import Mailbox, Stamp
from hamwise_trainer.errors import UnreadableMessage
from hamwise_trainer.reading import Message, read_message

FETCH_BATCH = 200  # at most 13 MB in memory
_WITHHELD = "The mailbox would not hand this message over."
_BLANK_LINE = re.compile(rb"\n\r?\n")


class Arrival(NamedTuple):
    uid: int
    stamp: Stamp
    message: Message  # with a problem, only what the lists need
    problem: str


def read_arrivals(mailbox: Mailbox, folder: str, uids: Sequence[int]) -> list[Arrival]:
    arrivals = []
    for uid, (stamp, raw) in sorted(mailbox.fetch(folder, uids).items()):
        message, problem = try_reading(raw)
        arrivals.append(Arrival(uid, stamp, message or _stand_in(raw or b"", stamp), problem))
    return arrivals


def withheld(uid: int, now: float) -> Arrival:
    """A message of which nothing can be learned."""
    stamp = Stamp(now, 0, frozenset())
    return Arrival(uid, stamp, _stand_in(b"", stamp), _WITHHELD)


def try_reading(raw: bytes | None) -> tuple[Message | None, str]:
    """The message, or why there is none."""
    if raw is None:
        return None, _WITHHELD
    try:
        return read_message(raw), ""
    except UnreadableMessage as error:
        return None, str(error)
    except Exception as error:  # a fault of the reader's must not keep back all later mail
        return None, f"Reading this message failed ({type(error).__name__})."


def _stand_in(raw: bytes, stamp: Stamp) -> Message:
    """Its sender and subject, if those can be read, under a fingerprint that follows it through moves."""
    head, _ = try_reading(_BLANK_LINE.split(raw, maxsplit=1)[0])
    fingerprint = blake2b(raw or repr(stamp[:2]).encode(), digest_size=16).hexdigest()
    return Message(
        fingerprint, head.headers if head else (), head.subject if head else "", "", (), (), 0, 0, 0
    )
