"""From a message's bytes to a `Message`."""

import re

from hamwise_trainer.errors import UnreadableMessage
from hamwise_trainer.reading import limits
from hamwise_trainer.reading.content import Content
from hamwise_trainer.reading.decoding import BYTE_ORDER_MARKS, decode_text
from hamwise_trainer.reading.fingerprint import fingerprint
from hamwise_trainer.reading.headers import (
    decode_headers,
    decode_words,
    find_body,
    parse_headers,
    plain_subject,
    shorten,
)
from hamwise_trainer.reading.message import Message
from hamwise_trainer.reading.mime import PartReader

_PREAMBLE = re.compile(rb"\s*(?:>?From [^:\n][^\n]*\n)?")  # blank lines, and an mbox's envelope line
_MAIL_HEADERS = frozenset({"subject", "received", "message-id", "content-type", "mime-version"})


def read_message(raw: bytes, keep_markup: bool = False) -> Message:
    """Reads mail, whole or cut short, or text with no headers. Raises only `UnreadableMessage`.

    With `keep_markup` the body of HTML mail is its source, for experiments that want the tags.
    """
    check_size(len(raw))
    data = _normalise(raw)
    preamble = _PREAMBLE.match(data)
    start = preamble.end() if preamble else 0
    headers_end, body_start = find_body(data, start, len(data))
    block = data[start:headers_end]
    headers = parse_headers(block)
    fields = dict(reversed(headers))
    if _MAIL_HEADERS.isdisjoint(fields) and "@" not in fields.get("from", "") + fields.get("to", ""):
        _check_is_text(data)  # a note, even if its first line has a colon
        block, headers, fields, body_start = b"", [], {}, 0

    parts = PartReader(keep_markup)
    contents = parts.read((fields, data, body_start, len(data)))
    content = contents[0] if len(contents) == 1 else _join(contents)

    # The fingerprint comes first: a copy that was cut short may not show the body's charset.
    subject = _subject(fields)
    identity = fingerprint(fields, subject, data, body_start)
    if parts.charset and not block.isascii():
        headers = parse_headers(block, parts.charset)
        subject = _subject(dict(reversed(headers)))
    if len(block) > limits.HEADER_CHARACTERS:
        headers = shorten(headers)
    if b"?" in block:
        headers = decode_headers(headers)
    return Message(
        identity,
        tuple(headers),
        subject,
        content.text,
        tuple(dict.fromkeys(content.links))[: limits.LINKS],
        tuple(parts.attachments[: limits.ATTACHMENTS]),
        content.html_tags,
        content.images,
        content.hidden_characters,
    )


def read_text(pasted: str) -> bytes:
    """Pasted text, with or without headers, as the bytes of a message."""
    return _normalise(pasted.encode(errors="replace")).lstrip()


def check_size(size: int) -> None:
    if size > limits.MESSAGE_BYTES:
        raise UnreadableMessage(f"This message is larger than {limits.MESSAGE_BYTES >> 20} MB.")


def _normalise(data: bytes) -> bytes:
    """Undoes what saving a message in an editor or on another system does to it."""
    if data.startswith(BYTE_ORDER_MARKS):
        data = decode_text(data).encode(errors="replace")
    if b"\r" in data:
        return data.replace(b"\r", b"" if b"\n" in data[:2000] else b"\n")
    return data


def _check_is_text(data: bytes) -> None:
    if not data or data.isspace():
        raise UnreadableMessage("This message is empty.")
    if b"\0" in data[:2000] or data.startswith(b"%PDF-"):
        raise UnreadableMessage("This is neither mail nor text. Save the message as an .eml file.")


def _subject(fields: dict[str, str]) -> str:
    subject = fields.get("subject", "")
    return plain_subject(decode_words(subject) if "=?" in subject else subject)


def _join(contents: list[Content]) -> Content:
    return Content(
        "\n\n".join(content.text for content in contents if content.text)[: limits.BODY_CHARACTERS],
        [link for content in contents for link in content.links],
        sum(content.html_tags for content in contents),
        sum(content.images for content in contents),
        sum(content.hidden_characters for content in contents),
    )
