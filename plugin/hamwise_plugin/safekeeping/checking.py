"""Whether a database is whole. A newer format is no damage: it raises its own error."""

import sqlite3
from collections.abc import Callable
from contextlib import closing
from pathlib import Path

from hamwise_plugin.home import Home
from hamwise_plugin.state.schema import open_state
from hamwise_trainer import SpamFilter
from hamwise_trainer.database import plain_errors
from hamwise_trainer.errors import DamagedDatabase
from hamwise_trainer.store.packing import unpack

# Damage that SQLite does not notice surfaces as a value of the wrong kind.
DAMAGE = (DamagedDatabase, sqlite3.DatabaseError, ValueError, TypeError, LookupError)


def model_is_whole(home: Home, blank: Home) -> bool:
    """`blank` is a throwaway home, for comparison with a new database."""

    def read(path: Path) -> None:
        with SpamFilter.open(path, starter=False) as spam_filter:
            spam_filter.classify(b"Subject: Hello\n\nHello\n")
            for _ in spam_filter.examples():
                pass

    return _is_whole(home.model_path, blank.model_path, read)


def state_is_whole(home: Home, blank: Home) -> bool:
    def read(path: Path) -> None:
        with closing(open_state(path)) as state:
            for (packed,) in state.execute("SELECT packed FROM contents"):
                unpack(packed)

    return _is_whole(home.state_path, blank.state_path, read)


def _is_whole(path: Path, blank: Path, read: Callable[[Path], None]) -> bool:
    if not path.exists():
        return True
    read(blank)
    try:
        with plain_errors(path), closing(sqlite3.connect(path)) as db, closing(sqlite3.connect(blank)) as new:
            version = "PRAGMA user_version"
            # The outline comes first, so that a trigger or view from a stranger's backup never runs.
            if db.execute(version).fetchone() <= new.execute(version).fetchone() and (
                _outline(db) != _outline(new) or db.execute("PRAGMA integrity_check(1)").fetchone() != ("ok",)
            ):
                return False
            read(path)
    except DAMAGE:
        return False
    return True


def _outline(db: sqlite3.Connection) -> set[tuple[str, ...]]:
    """Tables with their columns, and any views and triggers. Indexes change no result."""
    query = """SELECT m.type, m.name, c.name FROM sqlite_master m
        LEFT JOIN pragma_table_info(iif(m.type = 'table', m.name, '')) c
        WHERE m.type != 'index' AND NOT (m.type = 'table' AND m.name GLOB 'sqlite_*')"""
    return set(db.execute(query))
