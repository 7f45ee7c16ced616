"""How each account stands, and how far its folders have been read."""

import sqlite3
from dataclasses import dataclass
from typing import NamedTuple

from hamwise_plugin.state.values import Trouble

_TABLES = (
    "messages",
    "forgotten",
    "folders",
    "correspondents",
    "threads",
    "maildir_uids",
    "maildir_scans",
    "client_folders",
    "client_messages",
    "accounts",
)


class Standing(NamedTuple):
    ready: bool = False
    held: bool = False
    braked: bool = False
    released_at: float = 0
    checked_at: float | None = None
    paired_to: int = 0
    trouble: Trouble | None = None
    problem: str = ""


class Bookmark(NamedTuple):
    name: str
    validity: int
    first_new: int
    next_uid: int
    renumbered: bool = False
    strikes: int = 0


@dataclass(frozen=True, slots=True)
class Accounts:
    db: sqlite3.Connection

    def names(self) -> list[str]:
        return [name for (name,) in self.db.execute("SELECT account FROM accounts ORDER BY account")]

    def standing(self, account: str) -> Standing:
        query = f"SELECT {', '.join(Standing._fields)} FROM accounts WHERE account = ?"
        return Standing(*self.db.execute(query, (account,)).fetchone() or ())

    def update(self, account: str, **columns: object) -> None:
        assignments = ", ".join(f"{name} = excluded.{name}" for name in columns)
        self.db.execute(
            f"""INSERT INTO accounts (account, {", ".join(columns)}) VALUES (?{", ?" * len(columns)})
            ON CONFLICT DO UPDATE SET {assignments}""",
            (account, *columns.values()),
        )

    def bookmark(self, account: str, role: str) -> Bookmark | None:
        query = f"SELECT {', '.join(Bookmark._fields)} FROM folders WHERE account = ? AND role = ?"
        row = self.db.execute(query, (account, role)).fetchone()
        return Bookmark(*row) if row else None

    def set_bookmark(self, account: str, role: str, bookmark: Bookmark | None) -> None:
        if bookmark:
            self.db.execute(
                "REPLACE INTO folders VALUES (?, ?, ?, ?, ?, ?, ?, ?)", (account, role, *bookmark)
            )
        else:
            self.db.execute("DELETE FROM folders WHERE account = ? AND role = ?", (account, role))

    def erase(self, account: str) -> None:
        for table in _TABLES:
            self.db.execute(f"DELETE FROM {table} WHERE account = ?", (account,))
