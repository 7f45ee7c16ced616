"""The journal: every move and correction, written before it is carried out.

A message's `wanted` is where its latest entry sends it, and `sending` is set just before the server is
asked. Whoever next finds `sending` set knows that a move was cut short, and looks for how far it got.
"""

import json
import sqlite3
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace

from hamwise_plugin.state.messages import Messages, Record
from hamwise_plugin.state.values import Actor, Entry, Folder, Kind, Place
from hamwise_trainer.verdict import Label

# Only a message's latest standing entry can be undone, since each records what the one before left.
_STANDING = "NOT {0}.undone AND {0}.kind != 'undo'"
UNDOABLE = f"""({_STANDING.format("j")} AND (j.taught IS NOT NULL OR m.place IN ('inbox', 'junk'))
    AND NOT EXISTS (SELECT 1 FROM journal later
        WHERE later.message = j.message AND later.id > j.id AND {_STANDING.format("later")}))"""


@dataclass(frozen=True, slots=True)
class Journal:
    """Call the methods that write inside a transaction, with records read in it."""

    db: sqlite3.Connection
    messages: Messages
    clock: Callable[[], float]

    def next_action(self) -> int:
        query = "SELECT coalesce(max(seq), 0) + 1 FROM sqlite_sequence WHERE name = 'journal'"
        return int(self.db.execute(query).fetchone()[0])

    def last_entry(self, actor: Actor) -> int:
        return int(
            self.db.execute("SELECT coalesce(max(id), 0) FROM journal WHERE actor = ?", (actor,)).fetchone()[
                0
            ]
        )

    def write(
        self,
        record: Record,
        kind: Kind,
        actor: Actor,
        target: Place,
        *,
        action: int | None = None,
        taught: Label | None = None,
        earlier: tuple[Label | None, bool] = (None, False),
    ) -> None:
        """Note an action and queue its move. `earlier` is what `taught` replaces: (label, weak)."""
        source = record.heading
        if record.place not in ("inbox", "junk") or target not in ("inbox", "junk"):
            target = source
        self.db.execute(
            """INSERT INTO journal (action, at, message, kind, actor, source, target, state, score, rule,
                taught, earlier_label, earlier_weak) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)""",
            (
                *(action or self.next_action(), self.clock(), record.id, kind, actor, source, target),
                *("done" if source == target else "waiting", record.score, record.rule, taught, *earlier),
            ),
        )
        self.messages.update(record.id, undecided=False, wanted=record.wanted if source == target else target)
        if source != target and not record.sending and target == record.place:
            self.settle(record.id, record.last_folder)
        self._credit(record.id)

    def settle(self, message_id: int, place: Folder, uid: int | None = None) -> None:
        """The message is now in `place`. Without a UID, it is expected there."""
        if not (record := self.messages.get(message_id)):
            return
        if place != record.place:
            self.messages.update(message_id, place=place, last_folder=place, uid=uid, placed_at=self.clock())
        self.messages.update(message_id, sending=None)
        self.db.execute(
            "UPDATE journal SET state = 'done' WHERE message = ? AND state = 'waiting' AND target = ?",
            (message_id, place),
        )
        if record.wanted == place:
            self.drop(message_id)

    def drop(self, message_id: int) -> None:
        """Give up whatever move the message waits for."""
        self.messages.update(message_id, wanted=None, sending=None)
        self.db.execute(
            "UPDATE journal SET state = 'dropped' WHERE message = ? AND state = 'waiting'", (message_id,)
        )
        self._credit(message_id)

    def is_automatic(self, message_id: int) -> bool:
        """Is the move that this message waits for Hamwise's own idea?"""
        query = "SELECT actor, state FROM journal WHERE message = ? ORDER BY id DESC LIMIT 1"
        return tuple(self.db.execute(query, (message_id,)).fetchone() or ()) == ("hamwise", "waiting")

    def withdraw(self, message_id: int) -> None:
        """Take back an automatic move that was never made, so that it is decided afresh."""
        self.db.execute("DELETE FROM journal WHERE message = ? AND state = 'waiting'", (message_id,))
        self.messages.update(message_id, wanted=None, undecided=True, moved_by=None)

    def earlier_label(self, entry: Entry) -> tuple[Label | None, bool]:
        query = "SELECT earlier_label, earlier_weak FROM journal WHERE id = ?"
        label, weak = self.db.execute(query, (entry.id,)).fetchone()
        return label, bool(weak)

    def mark_undone(self, entry: Entry) -> None:
        self.db.execute("UPDATE journal SET undone = 1 WHERE id = ?", (entry.id,))

    def entries(self, condition: str = "1", *values: object, limit: int = -1) -> list[Entry]:
        """Newest first. In `condition`, j is the entry and m its message."""
        rows = self.db.execute(
            f"""SELECT j.id, action, at, account, message, sender, subject, kind, actor, source, target,
                state, j.score, j.rule, taught, undone, {UNDOABLE} AS undoable
            FROM journal j CROSS JOIN messages m ON m.id = j.message
            WHERE {condition} ORDER BY j.id DESC LIMIT ?""",
            (*values, limit),
        )
        return [
            replace(Entry(*row), undone=bool(row["undone"]), undoable=bool(row["undoable"])) for row in rows
        ]

    def undoable(self, entries: Iterable[Entry]) -> list[Entry]:
        """Those of these entries that can be undone now."""
        ids = json.dumps([entry.id for entry in entries])
        return self.entries(f"j.id IN (SELECT value FROM json_each(?)) AND {UNDOABLE}", ids)

    def _credit(self, message_id: int) -> None:
        self.db.execute(
            f"""UPDATE messages SET moved_by = (
                SELECT actor FROM journal j WHERE message = messages.id AND {_STANDING.format("j")}
                AND source != target AND state != 'dropped' ORDER BY id DESC LIMIT 1) WHERE id = ?""",
            (message_id,),
        )
