"""One identity for a message, wherever its copy came from."""

from collections.abc import Mapping
from hashlib import blake2b

# Stores change line ends, fold headers anew and put ">" or a space before a "From " line.
_UNSTABLE = b" \t\r\n>"
# Delivered mail is told apart mostly by its headers, so a little of the body is enough, and any fetch
# that reaches 2 KB into the body agrees with the whole. Other text has only its body, and comes whole.
_DELIVERED_BYTES = 1_000
_UNDELIVERED_BYTES = 32_000


def fingerprint(fields: Mapping[str, str], subject: str, data: bytes, body_start: int) -> str:
    """A hash of the headers that the sender wrote and of the beginning of the body."""
    get = fields.get
    message_id, date = get("message-id", ""), get("date", "")
    length = _DELIVERED_BYTES if message_id or date else _UNDELIVERED_BYTES
    head = "\0".join((message_id, date, get("from", ""), get("to", ""), subject, ""))
    body = data[body_start : body_start + 2 * length].translate(None, _UNSTABLE)
    if len(body) < length:
        body = data[body_start : body_start + 16 * length].translate(None, _UNSTABLE)
    stable = head.encode(errors="replace").translate(None, _UNSTABLE) + body[:length]
    return blake2b(stable, digest_size=16).hexdigest()
