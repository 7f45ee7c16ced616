"""Who is at work on an account, across threads and processes. The system frees a dead process's locks."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from hashlib import blake2b
from pathlib import Path
from typing import Literal

from hamwise_plugin.files import explaining
from hamwise_plugin.home import Home
from hamwise_trainer.errors import HamwiseError

# "pass" is held while an account is read or changed, and "watch" for as long as it is watched.
# "refresh" belongs to no account, and keeps watchers from all retraining at once.
Purpose = Literal["pass", "watch", "refresh"]
_TRY_SECONDS = 0.2


class Busy(HamwiseError):
    """Another thread or process has the account."""


@contextmanager
def holding(home: Home, account: str, purpose: Purpose, keep_waiting: Callable[[], bool]) -> Iterator[None]:
    import filelock

    lock = filelock.FileLock(_path(home, account, purpose), mode=0o600)
    while not lock.is_locked:
        with explaining(f"lock {lock.lock_file}"):
            try:
                lock.acquire(timeout=_TRY_SECONDS)
            except filelock.Timeout:
                if not keep_waiting():
                    raise Busy(f"Another Hamwise is busy with {account}. Try again in a moment.") from None
    try:
        yield
    finally:
        lock.release()


def is_held(home: Home, account: str, purpose: Purpose) -> bool:
    import filelock

    try:
        with filelock.FileLock(_path(home, account, purpose), mode=0o600, timeout=0):
            return False
    except filelock.Timeout:
        return True


def _path(home: Home, account: str, purpose: Purpose) -> Path:
    folder = home.folder / "locks"
    with explaining(f"create {folder}"):
        folder.mkdir(mode=0o700, exist_ok=True)
    return folder / f"{blake2b(account.lower().encode(), digest_size=8).hexdigest()}.{purpose}"
