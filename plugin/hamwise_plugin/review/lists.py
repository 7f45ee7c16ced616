"""Which messages each view holds, and in what order."""

import json
import sqlite3
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from hamwise_plugin.state.values import Actor, LeftAlone, Place
from hamwise_trainer.verdict import Label, Verdict

View = Literal["inbox", "unsure", "moved", "rescue", "junk"]
Order = Literal["useful", "newest", "oldest", "most_spam", "least_spam", "sender", "subject"]


def placed(folder: str) -> str:
    """A condition: the message is in this folder, or a move that is waiting will put it there."""
    return f"coalesce(wanted, place) = '{folder}'"


VIEWS: dict[View, str] = {
    "inbox": placed("inbox"),
    "unsure": f"{placed('inbox')} AND user_label IS NULL AND rule = '' AND (label = 'unsure' OR disputed)",
    "moved": f"{placed('junk')} AND moved_by = 'hamwise'",
    "rescue": f"{placed('junk')} AND user_label IS NULL AND (disputed OR label = 'ham')",
    "junk": placed("junk"),
}

_ORDERS: dict[Order, str] = {
    # An answer teaches most where the filter is nearest to even odds, and tends to settle the rest of
    # that sender's mail. So each sender is asked about once before any is asked about twice.
    "useful": """row_number() OVER (PARTITION BY sender ORDER BY abs(score)),
                 count(*) OVER (PARTITION BY sender) DESC, abs(score)""",
    "newest": "arrived_at DESC",
    "oldest": "arrived_at",
    "most_spam": "score DESC NULLS LAST",
    "least_spam": "score NULLS LAST",
    "sender": "coalesce(nullif(sender_name, ''), sender) COLLATE NOCASE, arrived_at DESC",
    "subject": "subject COLLATE NOCASE, arrived_at DESC",
}

_LONGEST_SEARCH = 300  # characters


@dataclass(frozen=True, slots=True)
class Row:
    id: int
    account: str
    sender: str
    sender_name: str
    subject: str
    arrived_at: float
    place: Place
    wanted: Place | None
    moved_by: Actor | None
    score: float | None
    label: Label | None
    user_label: Label | None
    disputed: bool
    left_alone: LeftAlone | None
    problem: str
    looked_at: bool

    @property
    def verdict(self) -> Verdict | None:
        return None if self.label is None or self.score is None else Verdict(self.label, self.score)


def message_ids(
    db: sqlite3.Connection, view: View, order: Order, search: str = "", keep: int | None = None
) -> list[int]:
    """Every word of `search` must be in the sender or subject. `keep` is listed even if it left the view."""
    patterns = [_any_case(word) for word in search[:_LONGEST_SEARCH].split()]
    matches = " AND sender_name || ' ' || sender || ' ' || subject GLOB ?" * len(patterns)
    # One row of JSON, as Python would otherwise queue for its interpreter lock once for each id.
    query = f"""SELECT json_group_array(id) FROM (
        SELECT id FROM messages WHERE ({VIEWS[view]} OR id = ?) {matches}
        ORDER BY {_ORDERS[order]}, id DESC)"""
    ids: list[int] = json.loads(db.execute(query, (keep, *patterns)).fetchone()[0])
    return ids


def rows(db: sqlite3.Connection, ids: Sequence[int]) -> dict[int, Row]:
    query = f"SELECT {', '.join(Row.__slots__)} FROM messages WHERE id IN (SELECT value FROM json_each(?))"
    return {found[0]: Row(*found) for found in db.execute(query, (json.dumps(list(ids)),))}


def counts(db: sqlite3.Connection) -> dict[View, int]:
    sums = ", ".join(f"count(*) FILTER (WHERE {condition})" for condition in VIEWS.values())
    return dict(zip(VIEWS, db.execute(f"SELECT {sums} FROM messages").fetchone(), strict=True))


def version(db: sqlite3.Connection) -> int:
    """A number that changes when any other connection has written."""
    return int(db.execute("PRAGMA data_version").fetchone()[0])


def _any_case(word: str) -> str:
    """A GLOB pattern that finds the word in any letter case. LIKE knows only the cases of ASCII."""
    classes = []
    for letter in word:
        cases = {case for case in (letter, letter.lower(), letter.upper()) if len(case) == 1}
        classes.append(f"[{''.join(sorted(cases))}]" if len(cases) > 1 or letter in "*?[" else letter)
    return f"*{''.join(classes)}*"
