"""Which headers the filter reads, and how much of each.

Only headers named here count. Providers write their own verdict under ever-changing names, and it would
separate Inbox from Junk perfectly while teaching nothing; so would dates: Junk holds only recent mail.
"""

import re
from collections.abc import Callable

from hamwise_trainer.reading.message import Message

VALUE_LIMIT = 200
HEADER_LIMIT = 30

_RESULTS = "authentication-results"
_NO_DIGITS = bytes.maketrans(b"123456789", b"000000000")
_QUEUE_ID = re.compile(r" id \S+")
_SIGNER = re.compile(r"\b[ds]=[^;\s]+")
_AUTHENTICATION = re.compile(r"\b(?:spf|dkim|dmarc)=[a-z]+", re.IGNORECASE)


def _pattern(value: str) -> str:
    """Identifiers often hold the time, so their digits all read the same."""
    return value.encode(errors="replace").translate(_NO_DIGITS).decode()


def _hop(value: str) -> str:
    return _QUEUE_ID.sub("", value.partition(";")[0])


def _signer(value: str) -> str:
    return " ".join(_SIGNER.findall(value))


def _authentication(value: str) -> str:
    return " ".join(_AUTHENTICATION.findall(value))


_SENDER = "The sender"
_RECIPIENTS = "The recipients"
_ROUTE = "The servers it came through"
_PROGRAM = "The program that sent it"
_FORMAT = "How the message is put together"
_LIST = "Its mailing list details"
_THREAD = "The conversation it belongs to"
_CHECKS = "The sender's identity checks"
_PRIORITY = "Its priority marking"

# Header name: its plain name in an explanation, and what is kept of its value.
READ: dict[str, tuple[str, Callable[[str], str]]] = {
    "from": (_SENDER, str),
    "sender": (_SENDER, str),
    "organization": (_SENDER, str),
    "return-path": (_SENDER, _pattern),
    "reply-to": ("Where replies go", str),
    "to": (_RECIPIENTS, str),
    "cc": (_RECIPIENTS, str),
    "delivered-to": (_RECIPIENTS, str),
    "received": (_ROUTE, _hop),
    "x-originating-ip": (_ROUTE, str),
    "message-id": (_PROGRAM, _pattern),
    "x-mailer": (_PROGRAM, str),
    "user-agent": (_PROGRAM, str),
    "x-mimeole": (_PROGRAM, str),
    "mime-version": (_FORMAT, str),
    "content-type": (_FORMAT, _pattern),
    "content-transfer-encoding": (_FORMAT, str),
    "content-disposition": (_FORMAT, str),
    "list-id": (_LIST, str),
    "list-unsubscribe": (_LIST, _pattern),
    "precedence": (_LIST, str),
    "auto-submitted": (_LIST, str),
    "in-reply-to": (_THREAD, _pattern),
    "references": (_THREAD, _pattern),
    _RESULTS: (_CHECKS, _authentication),
    "dkim-signature": (_CHECKS, _signer),
    "x-priority": (_PRIORITY, str),
    "x-msmail-priority": (_PRIORITY, str),
    "importance": (_PRIORITY, str),
}


def read_headers(message: Message) -> list[tuple[str, str]]:
    """Name and kept value of each header that counts."""
    kept = [header for header in message.headers if header[0] in READ]
    names = [name for name, _ in kept]
    if "from" not in names and "received" not in names:
        return []  # pasted text: its MIME headers say nothing about who sent it
    if names.count(_RESULTS) > 1:  # only the topmost is the receiving server's; the rest may be forged
        topmost = names.index(_RESULTS)
        kept = [header for at, header in enumerate(kept) if header[0] != _RESULTS or at == topmost]
    return [
        (name, READ[name][1](value[: VALUE_LIMIT * 5])[:VALUE_LIMIT]) for name, value in kept[:HEADER_LIMIT]
    ]
