"""The labelled examples: the source of truth that the model is derived from."""

import json
import sqlite3
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from hamwise_trainer.reading.message import Message
from hamwise_trainer.store.packing import unpack

LIMIT = 60_000  # past this, the oldest weak examples make room

SCHEMA = """
CREATE TABLE examples (
    id INTEGER PRIMARY KEY AUTOINCREMENT,  -- the order of learning
    fingerprint TEXT NOT NULL UNIQUE,
    spam INTEGER NOT NULL,
    weak INTEGER NOT NULL,
    source TEXT NOT NULL,                  -- an account's address, or empty
    message BLOB NOT NULL
);
CREATE INDEX examples_by_kind ON examples (weak, spam)
"""
_PAGE = 480
_COLUMNS = "message, spam, weak, source, id"


class Example(NamedTuple):
    message: Message
    spam: bool
    weak: bool
    source: str
    id: int


class Counts(NamedTuple):
    ham: int
    spam: int
    corrections: int


class Examples:
    def __init__(self, connection: sqlite3.Connection) -> None:
        self._execute = connection.execute

    def add(self, fingerprint: str, spam: bool, weak: bool, source: str, packed: bytes) -> int:
        query = "INSERT INTO examples (fingerprint, spam, weak, source, message) VALUES (?, ?, ?, ?, ?)"
        return self._execute(query, (fingerprint, spam, weak, source, packed)).lastrowid or 0

    def remove(self, example: Example) -> None:
        self._execute("DELETE FROM examples WHERE id = ?", (example.id,))

    def make_room(self) -> None:
        (span,) = self._execute("SELECT coalesce(max(id), 0) FROM examples").fetchone()
        if (
            span > LIMIT
            and (excess := self._execute("SELECT count(*) FROM examples").fetchone()[0] - LIMIT) > 0
        ):
            oldest = "SELECT id FROM examples INDEXED BY examples_by_kind WHERE weak = 1 ORDER BY id LIMIT ?"
            self._execute(f"DELETE FROM examples WHERE id IN ({oldest})", (excess,))

    def label(self, fingerprint: str) -> tuple[bool, bool] | None:
        """Whether it is spam, and whether weakly."""
        row = self._execute(
            "SELECT spam, weak FROM examples WHERE fingerprint = ?", (fingerprint,)
        ).fetchone()
        return row and (bool(row[0]), bool(row[1]))

    def pinned(self, fingerprints: Sequence[str]) -> dict[str, bool]:
        """Those of the messages that the user marked, and whether as spam."""
        query = """SELECT fingerprint, spam FROM json_each(?) CROSS JOIN examples ON fingerprint = value
            WHERE NOT weak"""
        return {found: bool(spam) for found, spam in self._execute(query, (json.dumps(fingerprints),))}

    def find(self, fingerprint: str) -> Example | None:
        return next(iter(self._select("fingerprint = ?", fingerprint)), None)

    def numbered(self, ids: Sequence[int]) -> list[Example]:
        return self._select("id IN (SELECT value FROM json_each(?))", json.dumps(ids))

    def fingerprints_from(self, source: str) -> list[str]:
        return [
            row[0] for row in self._execute("SELECT fingerprint FROM examples WHERE source = ?", (source,))
        ]

    def page_after(self, last_id: int) -> list[Example]:
        return self._select("id > ? ORDER BY id LIMIT ?", last_id, _PAGE)

    def newest_first(self, spam: bool | None = None) -> Iterator[Example]:
        """Reads a page at a time, so that no lock is held while the caller works."""
        before = 1 << 62
        while page := self._select(
            "id < ? AND spam = coalesce(?, spam) ORDER BY id DESC LIMIT ?", before, spam, _PAGE
        ):
            yield from page
            before = page[-1].id

    def counts(self) -> Counts:
        query = "SELECT total(NOT spam), total(spam), total(NOT weak) FROM examples"
        return Counts(*map(int, self._execute(query).fetchone()))

    def _select(self, where: str, *values: object) -> list[Example]:
        rows = self._execute(f"SELECT {_COLUMNS} FROM examples WHERE {where}", values).fetchall()
        return [
            Example(unpack(packed), bool(spam), bool(weak), source, id_)
            for packed, spam, weak, source, id_ in rows
        ]
