"""One identity for a message, wherever its copy came from."""

from collections.abc import Mapping
from hashlib import blake2b

# Stores change line ends, fold headers anew and put ">" or a space before a "From " line.
_UNSTABLE = b" \t\r\n>"
# A Message-ID, with the other headers, all but identifies a message, so a little of the body is enough and
# any fetch that reaches 2 KB into it agrees with the whole. Without one, more must be compared.
_BODY_BYTES_WITH_ID = 1_000
_BODY_BYTES_WITHOUT_ID = 16_000


def fingerprint(fields: Mapping[str, str], subject: str, data: bytes, body_start: int) -> str:
    """A hash of the headers that the sender wrote and of the beginning of the body."""
    get = fields.get
    message_id, date = get("message-id", ""), get("date", "")
    length = _BODY_BYTES_WITH_ID if message_id else _BODY_BYTES_WITHOUT_ID
    head = "\0".join((message_id, date, get("from", ""), get("to", ""), subject, ""))
    body = data[body_start : body_start + 2 * length].translate(None, _UNSTABLE)
    if len(body) < length:
        body = data[body_start : body_start + 16 * length].translate(None, _UNSTABLE)
    stable = head.encode(errors="replace").translate(None, _UNSTABLE) + body[:length]
    return blake2b(stable, digest_size=16).hexdigest()
