"""A `Message` as stored bytes: a zlib-compressed JSON array of its fields, in order."""

import json

from isal import isal_zlib as zlib  # the same format as the standard module's, three times as fast

from hamwise_trainer.errors import DamagedDatabase
from hamwise_trainer.reading.message import Attachment, Link, Message

_to_json = json.JSONEncoder(ensure_ascii=False, check_circular=False, separators=(",", ":")).encode


def pack(message: Message) -> bytes:
    return zlib.compress(_to_json(message).encode(errors="surrogatepass"), level=1)


def unpack(packed: bytes) -> Message:
    try:
        fingerprint, headers, subject, body, links, attachments, *shape = json.loads(zlib.decompress(packed))
    except (zlib.error, ValueError, TypeError) as error:  # type: ignore[misc]  # isal's stub is wrong
        raise DamagedDatabase("A stored message is damaged. Restore a backup.") from error
    return Message(
        fingerprint,
        tuple(map(tuple, headers)),
        subject,
        body,
        tuple(map(Link._make, links)),
        tuple(map(Attachment._make, attachments)),
        *shape,
    )
