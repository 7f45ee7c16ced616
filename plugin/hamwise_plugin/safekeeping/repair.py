"""Recovering from a damaged database. The damaged file is kept as it was found."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, suppress
from itertools import islice
from pathlib import Path

from hamwise_plugin.home import Home
from hamwise_plugin.safekeeping.checking import DAMAGE, model_is_whole, state_is_whole
from hamwise_plugin.safekeeping.swapping import alone, copy_database, staging, swap
from hamwise_plugin.state.schema import open_state
from hamwise_trainer import Lesson, SpamFilter
from hamwise_trainer.database import transaction
from hamwise_trainer.store.examples import Example, Examples
from hamwise_trainer.store.packing import unpack

_PAGE = 500
_HIGHEST_ID = 1_000_000  # searched up to, when the damage hides the number of the last example


def repair(home: Home) -> list[str]:
    """Rebuild what is damaged, and say in a sentence or two what was done. With no damage, nothing is.

    Close this process's databases first.
    """
    with alone(home), staging(home) as found, staging(home) as blank, staging(home) as rebuilt:
        copy_database(home.model_path, found.model_path)
        copy_database(home.state_path, found.state_path)
        notes, replaced = [], []
        if not state_is_whole(found, blank):
            notes.append(_rebuild_state(found.state_path, rebuilt.state_path))
            replaced.append(home.state_path.name)
        if not model_is_whole(found, blank):
            state = rebuilt.state_path if replaced else found.state_path
            notes.append(_rebuild_model(found.model_path, state, rebuilt.model_path))
            replaced.append(home.model_path.name)
        if replaced:
            notes.append(f"The damaged data is kept in {swap(home, rebuilt, replaced, 'damaged')}.")
        return notes


def _open_damaged(path: Path) -> sqlite3.Connection:
    connection = sqlite3.connect(path)
    connection.execute("PRAGMA writable_schema = ON")  # also reads a file that was cut short
    return connection


def _rebuild_model(damaged: Path, state: Path, path: Path) -> str:
    """From the examples that can still be read, and then from the labelled mail in the state database."""
    with SpamFilter.open(path, starter=False) as spam_filter, closing(_open_damaged(damaged)) as connection:
        salvaged = (Lesson(one.message, one.spam, one.weak, one.source) for one in _readable(connection))
        for lessons in (salvaged, _recorded_lessons(state)):
            while some := list(islice(lessons, _PAGE)):
                spam_filter.learn_many(some)
        if spam_filter.stale:
            spam_filter.retrain()
        counts = spam_filter.counts()
    if not (total := counts.ham + counts.spam):
        return "What Hamwise had learned was damaged beyond repair. Restore a backup, or let it learn afresh."
    return (
        f"What Hamwise had learned was damaged. It has been rebuilt from the {total:,} examples that could "
        f"still be read, {counts.corrections:,} of them your corrections."
    )


def _readable(connection: sqlite3.Connection) -> Iterator[Example]:
    examples, highest = Examples(connection), _HIGHEST_ID
    try:
        connection.execute("SELECT id FROM examples LIMIT 0")
    except DAMAGE:
        return
    for query in ("SELECT seq FROM sqlite_sequence WHERE name = 'examples'", "SELECT max(id) FROM examples"):
        with suppress(*DAMAGE):
            highest = min(int(connection.execute(query).fetchone()[0] or 0), 100 * _HIGHEST_ID)
            break
    for start in range(1, highest + 1, _PAGE):
        ids = list(range(start, min(start + _PAGE, highest + 1)))
        try:
            yield from examples.numbered(ids)
        except DAMAGE:
            for one in ids:
                with suppress(*DAMAGE):
                    yield from examples.numbered([one])


def _recorded_lessons(state: Path) -> Iterator[Lesson]:
    # By fingerprint, which mixes the labels: an online model leans to whatever it saw last.
    query = """SELECT packed, coalesce(user_label, weak_label) = 'spam', user_label IS NULL, account
        FROM messages JOIN contents ON message = id
        WHERE user_label IS NOT NULL OR (weak_label IS NOT NULL AND NOT disputed AND NOT lesson_due)
        ORDER BY fingerprint"""
    with closing(open_state(state)) as db:
        for packed, spam, weak, account in db.execute(query):
            yield Lesson(unpack(packed), bool(spam), bool(weak), account)


def _rebuild_state(damaged: Path, path: Path) -> str:
    """All of the records or none: with gaps in them, old mail could pass for new and be moved."""
    with closing(open_state(path)) as db, closing(_open_damaged(damaged)) as source:
        db.execute("PRAGMA foreign_keys = OFF")
        query = """SELECT name FROM sqlite_master
            WHERE type = 'table' AND name NOT IN ('contents', 'sqlite_sequence')"""
        try:
            with transaction(db):
                for (table,) in db.execute(query).fetchall():
                    rows = source.execute(f"SELECT * FROM {table} NOT INDEXED")
                    db.executemany(
                        f"INSERT INTO {table} VALUES ({', '.join('?' * len(rows.description))})", rows
                    )
        except DAMAGE:
            return (
                "Hamwise's record of your mailboxes was damaged and has been started afresh. Your mail is "
                "untouched, and the next check reads it again and moves nothing. Earlier moves can no longer "
                "be undone from Hamwise."
            )
        with transaction(db):
            for (message,) in db.execute("SELECT id FROM messages").fetchall():
                with suppress(*DAMAGE):
                    (packed,) = source.execute(
                        "SELECT packed FROM contents WHERE message = ?", (message,)
                    ).fetchone()
                    unpack(packed)
                    db.execute("INSERT INTO contents VALUES (?, ?)", (message, packed))
    return "Hamwise's record of your mailboxes was damaged and has been rebuilt, with its log."
