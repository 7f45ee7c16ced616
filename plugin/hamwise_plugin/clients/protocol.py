"""Native messaging: JSON in UTF-8, each value after its length as 32 bits in the machine's byte order."""

import json
import struct
from collections.abc import Mapping
from typing import Any, BinaryIO

from hamwise_trainer.errors import HamwiseError

MAX_REPLY = 2**20  # Thunderbird drops the connection when a host sends more
MAX_REQUEST = 64 * 2**20  # far above what the add-on sends, since it cuts messages and batches them

_LENGTH = struct.Struct("=I")


class BrokenProtocol(HamwiseError):
    """The other end is not the add-on, so nothing more can be read."""

    def __init__(self) -> None:
        super().__init__("This command is for Thunderbird to run. Use 'hamwise thunderbird install'.")


def receive(stream: BinaryIO) -> dict[str, Any] | None:
    """The next object, or None once the other end has gone, even in the middle of one."""
    prefix = stream.read(_LENGTH.size)
    if len(prefix) < _LENGTH.size:
        return None
    (length,) = _LENGTH.unpack(prefix)
    if length > MAX_REQUEST:
        raise BrokenProtocol
    data = stream.read(length)
    if len(data) < length:
        return None
    try:
        value = json.loads(data)
    except (ValueError, RecursionError) as error:
        raise BrokenProtocol from error
    if not isinstance(value, dict):
        raise BrokenProtocol
    return value


def encode(value: Mapping[str, object]) -> bytes:
    data = json.dumps(value, separators=(",", ":")).encode()
    return _LENGTH.pack(len(data)) + data
