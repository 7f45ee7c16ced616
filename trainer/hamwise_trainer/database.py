"""How every Hamwise database is opened: private, durable, versioned, and shared between processes."""

import os
import sqlite3
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from hamwise_trainer.errors import DamagedDatabase, HamwiseError

MEMORY = ":memory:"
BUSY_SECONDS = 60


def connect(path: str | os.PathLike[str], schema: str, version: int) -> sqlite3.Connection:
    """An autocommit connection. A new file gets `schema`; a file of another version is refused untouched."""
    if os.fspath(path) != MEMORY:
        _create_private(Path(path))
    with plain_errors(path):
        connection = sqlite3.connect(
            path, timeout=BUSY_SECONDS, isolation_level=None, check_same_thread=False
        )
        try:
            _prepare(connection, path, schema, version)
        except BaseException:
            connection.close()
            raise
    return connection


@contextmanager
def transaction(connection: sqlite3.Connection) -> Iterator[None]:
    """All or nothing, holding the write lock from the start. Inside another transaction it joins that one."""
    if connection.in_transaction:
        yield
        return
    connection.execute("BEGIN IMMEDIATE")
    try:
        yield
        connection.commit()
    except BaseException:
        connection.rollback()
        raise


def scrub(connection: sqlite3.Connection) -> None:
    """Empty the write-ahead log, which would otherwise keep copies of erased rows."""
    connection.execute("PRAGMA wal_checkpoint(TRUNCATE)")


@contextmanager
def plain_errors(path: str | os.PathLike[str]) -> Iterator[None]:
    """Reword SQLite's failures that a person can act on. Any other is a bug, and passes through."""
    try:
        yield
    except sqlite3.DatabaseError as error:
        match getattr(error, "sqlite_errorcode", 0) & 0xFF:
            case sqlite3.SQLITE_CORRUPT | sqlite3.SQLITE_NOTADB:
                raise damaged(path) from error
            case sqlite3.SQLITE_FULL | sqlite3.SQLITE_IOERR:
                raise HamwiseError(
                    f"Could not write to {path}. Free some disk space and try again."
                ) from error
            case sqlite3.SQLITE_BUSY:
                raise HamwiseError(f"Another program is holding {path}. Try again in a moment.") from error
            case sqlite3.SQLITE_CANTOPEN | sqlite3.SQLITE_READONLY:
                raise HamwiseError(f"Could not open {path} for writing. Check its permissions.") from error
        raise


def damaged(path: str | os.PathLike[str]) -> DamagedDatabase:
    return DamagedDatabase(
        f"{path} is damaged or is not a Hamwise database. Restore a backup, or move it aside."
    )


def _create_private(path: Path) -> None:
    # Closing any descriptor of a file drops this process's locks on it, so an existing one is not opened.
    try:
        if not path.exists():
            path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            path.touch(mode=0o600)
    except OSError as error:
        raise HamwiseError(f"Could not create {path}: {error.strerror}. Choose another place.") from error
    if path.is_dir():
        raise HamwiseError(f"{path} is a folder. Name a database file, such as {path / 'filter.sqlite'}.")


def _prepare(connection: sqlite3.Connection, path: str | os.PathLike[str], schema: str, version: int) -> None:
    found, tables = _version_and_tables(connection)
    if found > version:
        raise HamwiseError(f"{path} was written by a newer Hamwise. Upgrade Hamwise to open it.")
    if found != version and tables:
        raise damaged(path)
    connection.execute("PRAGMA secure_delete = ON")
    connection.execute("PRAGMA synchronous = FULL")
    connection.execute("PRAGMA journal_size_limit = 4000000")
    _use_write_ahead_log(connection)
    if not tables:
        try:
            connection.executescript(f"BEGIN IMMEDIATE; {schema}; PRAGMA user_version = {version}; COMMIT")
        except sqlite3.OperationalError:
            connection.rollback()
            if _version_and_tables(connection)[0] != version:  # otherwise another process got there first
                raise


def _version_and_tables(connection: sqlite3.Connection) -> tuple[int, int]:
    query = "SELECT user_version, (SELECT count(*) FROM sqlite_master) FROM pragma_user_version"
    version, tables = connection.execute(query).fetchone()
    return version, tables


def _use_write_ahead_log(connection: sqlite3.Connection) -> None:
    # SQLite does not wait on its busy timeout when two connections switch a new file's mode at once.
    deadline = time.monotonic() + BUSY_SECONDS
    while True:
        try:
            connection.execute("PRAGMA journal_mode = WAL")
        except sqlite3.OperationalError as error:
            if error.sqlite_errorcode & 0xFF != sqlite3.SQLITE_BUSY or time.monotonic() > deadline:
                raise
            time.sleep(0.01)
        else:
            return
