"""Private files that are written whole or not at all."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from hamwise_trainer.errors import HamwiseError


@contextmanager
def explaining(action: str) -> Iterator[None]:
    """Turn a full disk or a missing permission into a sentence. `action` follows "Cannot"."""
    try:
        yield
    except OSError as error:
        raise HamwiseError(f"Cannot {action}: {error.strerror or error}.") from error


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """A file that only the user can read, and that takes the place of `path` once it is complete."""
    with explaining(f"write {path}"):
        path = path.resolve()  # a link into someone's dotfiles stays a link
        handle, name = tempfile.mkstemp(dir=path.parent, prefix=f".{path.name}.")
        try:
            with os.fdopen(handle, "wb") as file:
                yield file
                file.flush()
                os.fsync(file.fileno())
            Path(name).replace(path)
        finally:
            Path(name).unlink(missing_ok=True)
