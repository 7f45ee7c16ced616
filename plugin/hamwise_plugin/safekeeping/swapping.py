"""Putting other files in the place of a home's own, and keeping those."""

import itertools
import shutil
import sqlite3
import tempfile
import time
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from hamwise_plugin.files import explaining
from hamwise_plugin.home import Home
from hamwise_plugin.sync.locks import holding
from hamwise_trainer.errors import HamwiseError

KEPT = "kept"  # the folder for what a restore or a repair has replaced
STAGING = ".staging-"
PATIENCE_SECONDS = 5.0


def with_logs(path: Path) -> list[Path]:
    """Those that exist of a database's files. The log may hold its latest changes."""
    files = (path.with_name(path.name + suffix) for suffix in ("-wal", "-shm", "-journal", ""))
    return [file for file in files if file.exists()]


@contextmanager
def staging(home: Home) -> Iterator[Home]:
    """A throwaway home inside this one: as private, and on the same disk."""
    with explaining(f"write in {home.folder}"), tempfile.TemporaryDirectory("", STAGING, home.folder) as name:
        yield Home(Path(name))


@contextmanager
def alone(home: Home) -> Iterator[None]:
    """Refuses while any thread or process has a database open, for it would go on with the replaced file."""
    with holding(home, "", "pass", lambda: True):  # of no account: one swap at a time
        refuse_if_open(home)
        yield


def refuse_if_open(home: Home) -> None:
    for path in (home.model_path, home.state_path):
        # A database has a log for as long as it is open, or after a crash.
        if len(with_logs(path)) > 1 and path.exists() and _is_open(path):
            raise HamwiseError(
                "Hamwise's data is in use. Close its window, `hamwise watch` and Thunderbird, then try again."
            )


def _is_open(path: Path) -> bool:
    try:
        with closing(sqlite3.connect(path, timeout=PATIENCE_SECONDS, isolation_level=None)) as connection:
            connection.executescript("PRAGMA locking_mode = EXCLUSIVE; BEGIN EXCLUSIVE; ROLLBACK")
    except sqlite3.DatabaseError as error:
        return error.sqlite_errorcode & 0xFF == sqlite3.SQLITE_BUSY
    return False


def copy_database(path: Path, target: Path) -> None:
    """Byte for byte, so that reading a damaged file cannot change it. This process must not have it open."""
    for file in with_logs(path):
        shutil.copyfile(file, target.with_name(target.name + file.name.removeprefix(path.name)))
    with suppress(FileNotFoundError):
        target.chmod(0o600)


def swap(home: Home, staged: Home, names: Iterable[str], reason: str) -> Path | None:
    """Move the staged files in, all or none. Returns the new folder that holds what they replaced."""
    refuse_if_open(home)
    names = list(names)
    old = [file for name in names for file in with_logs(home.folder / name)]
    kept = _new_folder(home, reason) if old else None
    moves = [(file, kept / file.name) for file in old if kept]
    moves += [(file, home.folder / file.name) for name in names for file in with_logs(staged.folder / name)]
    done: list[tuple[Path, Path]] = []
    try:
        for source, target in moves:
            done.append((source.rename(target), source))
    except BaseException:
        for target, source in reversed(done):
            target.rename(source)
        raise
    return kept


def _new_folder(home: Home, reason: str) -> Path:
    (home.folder / KEPT).mkdir(mode=0o700, exist_ok=True)
    stem = f"{time.strftime('%Y-%m-%d-%H%M%S')}-{reason}"
    folders = (home.folder / KEPT / f"{stem}{f'-{n}' * (n > 1)}" for n in itertools.count(1))
    folder = next(one for one in folders if not one.exists())
    folder.mkdir(mode=0o700)
    return folder
