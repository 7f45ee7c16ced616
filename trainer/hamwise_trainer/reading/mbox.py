"""Finds the messages of an mbox without holding it in memory."""

import re
from collections.abc import Callable, Iterator
from typing import BinaryIO

# "From sender Sat Jan  2 13:00:00 2027". Thunderbird writes "From - date", or only "From ". The next
# line must be a header, so that a sentence which was not quoted as ">From " does not split a message.
_ENVELOPE = rb"From (?:-? *|[^\r\n]{0,300}\d:\d\d[^\r\n]{0,60})(?:\r\n?|\n)(?=[!-9;-~]{1,100}:)"
_FIRST_ENVELOPE = re.compile(rb"(?:\xef\xbb\xbf)?\s*" + _ENVELOPE)
_NEXT_ENVELOPE = {end: re.compile(end + _ENVELOPE) for end in (b"\n", b"\r")}
_STATUS = re.compile(rb"^X-Mozilla-Status: ([0-9a-fA-F]{4})\r?$|^\r?$", re.MULTILINE)
_EXPUNGED = 0x0008  # deleted in Thunderbird, and in the file until the folder is compacted
_QUOTED_FROM = re.compile(rb">(?<=[\r\n]>)(>*From )")
_CHUNK = 1 << 20
_LOOKAHEAD = 1 << 12  # holds an envelope line and the status that follows it


def is_mbox(head: bytes) -> bool:
    return _FIRST_ENVELOPE.match(head) is not None


def message_ranges(head: bytes, read: Callable[[int], bytes]) -> Iterator[tuple[int, int]]:
    """The start and end of each message, without its envelope line. `head` has been read already."""
    chunk = head + read(_CHUNK + _LOOKAHEAD - len(head))
    first = _FIRST_ENVELOPE.match(chunk)
    start = first.end() if first else 0
    wanted = not _expunged(chunk, start)
    next_envelope = _NEXT_ENVELOPE[b"\r" if chunk.endswith(b"\r", 0, start) else b"\n"]
    offset = 0
    while True:
        for envelope in next_envelope.finditer(chunk, max(0, start - offset)):
            if envelope.start() >= _CHUNK:
                break
            if wanted:
                yield start, offset + envelope.start() + 1
            start = offset + envelope.end()
            wanted = not _expunged(chunk, envelope.end())
        if len(chunk) <= _CHUNK:
            break
        offset += _CHUNK
        chunk = chunk[_CHUNK:] + read(_CHUNK)
    if wanted:
        yield start, offset + len(chunk)


def piped_messages(head: bytes, pipe: BinaryIO) -> Iterator[bytes]:
    """The messages themselves, for an mbox that can be read only once."""
    held, held_from = bytearray(head), 0

    def read(size: int) -> bytes:
        chunk = pipe.read(size)
        held.extend(chunk)
        return chunk

    for start, end in message_ranges(head, read):
        yield unquote(bytes(held[start - held_from : end - held_from]))
        del held[: end - held_from]
        held_from = end


def _expunged(chunk: bytes, start: int) -> bool:
    status = _STATUS.search(chunk, start, start + _LOOKAHEAD // 4)
    return bool(status and status[1] and int(status[1], 16) & _EXPUNGED)


def unquote(message: bytes) -> bytes:
    return _QUOTED_FROM.sub(rb"\1", message)
