"""Lasting UIDs for the files of a Maildir, kept outside it."""

import os
import sqlite3
from collections.abc import Callable, Collection
from dataclasses import dataclass

from hamwise_trainer.database import transaction

_ONE = "account = ? AND folder = ? AND name = ?"


@dataclass(frozen=True, slots=True)
class MaildirUids:
    db: sqlite3.Connection
    account: str

    def number(
        self, folder: str, names: Collection[str], age: Callable[[str], int]
    ) -> tuple[dict[str, int], int]:
        """The UID of each name, and the next UID. Names not met before are numbered in order of `age`."""
        query = "SELECT name, uid FROM maildir_uids WHERE account = ? AND folder = ?"
        uids = {os.fsdecode(name): uid for name, uid in self.db.execute(query, (self.account, folder))}
        last = uids.pop("", 0)
        new = sorted((name for name in names if name not in uids), key=lambda name: (age(name), name))
        gone = [name for name in uids if name not in names]
        added = {name: uid for uid, name in enumerate(new, last + 1)}
        last += len(new)
        if new or gone:
            with transaction(self.db):
                for name in gone:
                    self.retire(folder, name)
                    del uids[name]
                self.db.executemany(
                    "REPLACE INTO maildir_uids VALUES (?, ?, ?, ?)",
                    [(*self._key(folder, name), uid) for name, uid in (*added.items(), ("", last))],
                )
        return uids | added, last + 1

    def has(self, folder: str, name: str) -> bool:
        return bool(
            self.db.execute(f"SELECT 1 FROM maildir_uids WHERE {_ONE}", self._key(folder, name)).fetchone()
        )

    def retire(self, folder: str, name: str) -> None:
        self.db.execute(f"DELETE FROM maildir_uids WHERE {_ONE}", self._key(folder, name))

    def _key(self, folder: str, name: str) -> tuple[str, str, bytes]:
        return self.account, folder, os.fsencode(name)
