"""Keeps the personal model in the database as patches, so that saving a correction writes little."""

import json
import sqlite3

import numpy as np

from hamwise_trainer.database import transaction
from hamwise_trainer.errors import DamagedDatabase
from hamwise_trainer.features.letters import Indexes
from hamwise_trainer.model.personal import VERSION, PersonalModel

SCHEMA = f"""
CREATE TABLE model (
    version INTEGER NOT NULL,
    doubts INTEGER NOT NULL,  -- counts the changes that only a rebuild takes in fully
    settled INTEGER NOT NULL, -- what that count was when the last rebuild began
    edition INTEGER NOT NULL, -- goes up when the patches are replaced
    patched INTEGER NOT NULL, -- slots written since all the patches were last merged
    state TEXT NOT NULL       -- JSON: the class totals, the examples to rehearse, the current run
);
INSERT INTO model VALUES ({VERSION}, 0, 0, 0, 0, '[[0, 0], [[], []], 0]');
CREATE TABLE patches (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    checksum INTEGER NOT NULL,
    data BLOB NOT NULL        -- little-endian rows of 32 bits: the slots, then the table's values there
)
"""
_PATCH_SLOTS = 1 << 15  # small enough to load without a second copy of the model in memory
_MERGE_AFTER = 400_000  # slots; loading this many more takes about 10 ms


class SavedModel:
    """The model in memory, kept level with the one on disk. To write, `load` within a transaction."""

    def __init__(self, connection: sqlite3.Connection) -> None:
        self._connection = connection
        self._model = PersonalModel()
        self._data_version: int | None = None
        self._edition = self._last_patch = 0
        if self._read("version") != VERSION:
            with transaction(connection):
                self.replace(PersonalModel())
                self.doubt()

    @property
    def doubts(self) -> int:
        return self._read("doubts")

    @property
    def stale(self) -> bool:
        return self._read("doubts") > self._read("settled")

    def doubt(self) -> None:
        self._connection.execute("UPDATE model SET doubts = doubts + 1")

    def settle(self, doubts: int) -> None:
        self._connection.execute("UPDATE model SET settled = ?", (doubts,))

    def load(self) -> PersonalModel:
        """The model, with whatever other connections have learned since the last call."""
        (data_version,) = self._connection.execute("PRAGMA data_version").fetchone()
        if data_version != self._data_version:
            self._connection.execute("SAVEPOINT loading")  # one consistent view of both tables
            try:
                self._catch_up()
            finally:
                self._connection.execute("RELEASE loading")
            self._data_version = data_version
        return self._model

    def discard(self) -> None:
        """Let go of what is in memory, which after a failed write is ahead of the disk."""
        self._model, self._data_version, self._edition = PersonalModel(), None, -1

    def save(self) -> None:
        slots = np.flatnonzero(self._model.changed)
        patched = self._read("patched") + len(slots)
        if patched > _MERGE_AFTER:
            self.replace(self._model)
        else:
            self._write(slots, patched)

    def replace(self, model: PersonalModel) -> None:
        self._connection.execute("DELETE FROM patches")
        self._model, self._edition = model, self._read("edition") + 1
        self._write(np.flatnonzero(model.table.any(axis=0)), patched=0)

    def _write(self, slots: Indexes, patched: int) -> None:
        model = self._model
        for start in range(0, len(slots), _PATCH_SLOTS):
            part = slots[start : start + _PATCH_SLOTS]
            data = np.vstack([part.astype("<u4"), model.table.take(part, axis=1).astype("<f4").view("<u4")])
            values = (int(data.sum(dtype=np.uint32)), data.tobytes())
            added = self._connection.execute("INSERT INTO patches (checksum, data) VALUES (?, ?)", values)
            self._last_patch = added.lastrowid or 0
        self._connection.execute(
            "UPDATE model SET version = ?, edition = ?, patched = ?, state = ?",
            (VERSION, self._edition, patched, json.dumps([model.totals, model.memory, model.run])),
        )
        model.changed[slots] = False

    def _catch_up(self) -> None:
        edition, state = self._connection.execute("SELECT edition, state FROM model").fetchone()
        if edition != self._edition:
            self._model, self._edition, self._last_patch = PersonalModel(), edition, 0
        model = self._model
        query = "SELECT id, checksum, data FROM patches WHERE id > ? ORDER BY id"
        try:
            model.totals, model.memory, model.run = json.loads(state)
            for patch, checksum, blob in self._connection.execute(query, (self._last_patch,)):
                data = np.frombuffer(blob, "<u4").reshape(len(model.table) + 1, -1)
                if data.sum(dtype=np.uint32) != checksum:
                    raise ValueError("wrong checksum")
                slots = data[0].astype(np.intp)
                for row, values in zip(model.table, data[1:].view("<f4"), strict=True):
                    row[slots] = values
                self._last_patch = patch
        except (ValueError, TypeError) as error:
            self.discard()
            raise DamagedDatabase(
                "The saved model is damaged. Run `hamwise retrain` to rebuild it."
            ) from error

    def _read(self, column: str) -> int:
        return int(self._connection.execute(f"SELECT {column} FROM model").fetchone()[0])
