"""The files of a Maildir as last scanned, each as "cur/name" with a lasting UID, kept outside it."""

import sqlite3
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import NamedTuple

from hamwise_trainer.database import transaction

_IN_FOLDER = "FROM maildir_uids WHERE account = ? AND folder = ?"


class Scan(NamedTuple):
    next_uid: int = 1
    new: int = 0  # when each directory had last changed; 0 if it must be scanned again
    cur: int = 0


@dataclass(frozen=True, slots=True)
class MaildirUids:
    db: sqlite3.Connection
    account: str

    def last_scan(self, folder: str) -> Scan:
        query = "SELECT next_uid, new, cur FROM maildir_scans WHERE account = ? AND folder = ?"
        return Scan(*self.db.execute(query, (self.account, folder)).fetchone() or ())

    def files(self, folder: str, start: int = 1, prefix: bytes = b"") -> dict[bytes, int]:
        """The UID of each file, in ascending order."""
        query = f"SELECT file, uid {_IN_FOLDER} AND uid >= ? AND substr(file, 1, ?) = ? ORDER BY uid"
        rows = self.db.cursor()
        rows.row_factory = None
        return dict(rows.execute(query, (self.account, folder, start, len(prefix), prefix)))

    def file(self, folder: str, uid: int) -> bytes | None:
        row = self.db.execute(f"SELECT file {_IN_FOLDER} AND uid = ?", (self.account, folder, uid)).fetchone()
        return row[0] if row else None

    def save(self, folder: str, scan: Scan, gone: Collection[int], files: Mapping[int, bytes]) -> None:
        with transaction(self.db):
            for uid in gone:
                self.retire(folder, uid)
            rows = ((self.account, folder, uid, file) for uid, file in files.items())
            self.db.executemany("REPLACE INTO maildir_uids VALUES (?, ?, ?, ?)", rows)
            self.db.execute(
                "REPLACE INTO maildir_scans VALUES (?, ?, ?, ?, ?)", (self.account, folder, *scan)
            )

    def retire(self, folder: str, uid: int) -> None:
        self.db.execute(f"DELETE {_IN_FOLDER} AND uid = ?", (self.account, folder, uid))
