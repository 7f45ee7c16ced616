"""The system's keyring, and only a real one."""

import itertools
import sys
from contextlib import suppress

import keyring
from keyring.backend import KeyringBackend

from hamwise_plugin.accounts.errors import NeedsSignIn

SERVICE = "Hamwise"
# Windows holds at most 2560 bytes of UTF-16 under one name, and Microsoft's refresh tokens can be longer.
PIECE_LENGTH = 1200 if sys.platform == "win32" else sys.maxsize

# Backends raise their own errors as well as KeyringError (D-Bus, the Keychain, Windows), hence the
# broad excepts below.


def available() -> bool:
    return _backend() is not None


def read(name: str) -> str | None:
    if (backend := _backend()) is None:
        return None
    pieces: list[str] = []
    try:
        while (piece := backend.get_password(SERVICE, _piece_name(name, len(pieces)))) is not None:
            pieces.append(piece)
            if len(piece) < PIECE_LENGTH:
                break
    except Exception as error:
        raise NeedsSignIn(
            "The system keyring is locked or did not answer. Unlock it and try again."
        ) from error
    return "".join(pieces) or None


def write(name: str, secret: str) -> bool:
    """Whether the secret is now kept."""
    if (backend := _backend()) is None:
        return False
    pieces = [secret[start : start + PIECE_LENGTH] for start in range(0, len(secret), PIECE_LENGTH)]
    try:
        for index, piece in enumerate(pieces):
            backend.set_password(SERVICE, _piece_name(name, index), piece)
    except Exception:
        return False
    _delete_from(backend, name, len(pieces))
    return True


def delete(name: str) -> None:
    if (backend := _backend()) is not None:
        _delete_from(backend, name, 0)


def _delete_from(backend: KeyringBackend, name: str, first: int) -> None:
    with suppress(Exception):  # raised at the first piece that is not there
        for index in itertools.count(first):
            if backend.get_password(SERVICE, _piece_name(name, index)) is None:
                break
            backend.delete_password(SERVICE, _piece_name(name, index))


def _piece_name(name: str, index: int) -> str:
    return f"{name} (part {index + 1})" if index else name


def _backend() -> KeyringBackend | None:
    """Plain-text files, the null backend and the failing one all have a priority below 1."""
    with suppress(Exception):
        chosen = keyring.get_keyring()
        chain: list[KeyringBackend] = getattr(chosen, "backends", [chosen])
        for backend in chain:  # as a whole, a chain would fall back on plain text
            if backend.priority >= 1:
                return backend
    return None
