"""The way a message travelled and what is wrong with its form, for a details view. Slow to import."""

import logging
from typing import NamedTuple

import mailparser
from mailparser.utils import receiveds_parsing

from hamwise_trainer.reading.message import Message

# Its warnings quote the mail, and would reach the terminal.
logging.getLogger("mailparser").setLevel(logging.CRITICAL)

_MOST_HOPS = 50  # mail servers give up on a message long before


class Hop(NamedTuple):
    sender: str  # as the receiving server wrote it down; the whole line if it has no standard form
    receiver: str
    protocol: str
    time: str  # ISO 8601 in UTC, or empty
    delay_seconds: float  # since the hop before


def route(message: Message) -> list[Hop]:
    """From the sender to the mailbox. Hops before the user's own provider may be forged."""
    lines = [value for name, value in message.headers if name == "received"][:_MOST_HOPS]
    return [
        Hop(
            hop.get("from") or ("" if "by" in hop else hop.get("raw", "")),
            hop.get("by", ""),
            hop.get("with", ""),
            hop.get("date_utc") or "",
            float(hop.get("delay", 0)),
        )
        for hop in receiveds_parsing(lines)
    ]


def defects(raw: bytes) -> list[str]:
    """The ways in which a message breaks the standards, such as "CloseBoundaryNotFoundDefect"."""
    try:
        return sorted(mailparser.parse_from_bytes(raw).defects_categories)
    except mailparser.exceptions.MailParserError as error:
        return [type(error).__name__]


def describe(message: Message, raw: bytes | None) -> str:
    """The route for people to read, and the defects if the whole message is at hand."""
    parts = []
    for number, hop in enumerate(route(message), 1):
        time = (
            f"{hop.time}, {hop.delay_seconds:,.0f} s after the step before" if hop.delay_seconds else hop.time
        )
        facts = {"From": hop.sender, "To": hop.receiver, "With": hop.protocol, "At": time}
        parts.append(
            "\n".join([f"Step {number}", *(f"  {key:<5}{value}" for key, value in facts.items() if value)])
        )
    parts.append("Steps before your own provider may be forged." if parts else "No route is recorded.")
    if raw is not None:
        parts.append(f"Defects in its form: {', '.join(defects(raw)) or 'none'}.")
    return "\n\n".join(parts)
