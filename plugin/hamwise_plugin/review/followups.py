"""What else deserves the user's attention: near-copies of a correction, and doubtful mail in Junk."""

import json
import sqlite3
from collections.abc import Sequence

from hamwise_plugin.review.lists import VIEWS, Row, View, placed, rows
from hamwise_trainer.reading.message import Message
from hamwise_trainer.store.packing import unpack

WEEK = 7 * 24 * 3600

_RECENT = 1000  # near-copies arrive close together
_MOST_COMPARED = 5
_NEARLY_CERTAIN = 4.6  # the score of a 99% chance of spam


def lookalikes(db: sqlite3.Connection, corrected: Sequence[int], *, spam: bool) -> list[Row]:
    """Near-copies that the same correction would move, on which the user has said nothing yet."""
    from hamwise_trainer import similarity

    chosen = json.dumps(list(corrected[:_MOST_COMPARED]))
    originals = _messages(db, "id IN (SELECT value FROM json_each(?))", chosen)
    others = _messages(db, f"{placed('inbox' if spam else 'junk')} AND user_label IS NULL")
    ids, candidates = list(others), list(others.values())
    found = {
        ids[index] for message in originals.values() for index in similarity.lookalikes(message, candidates)
    }
    return sorted(rows(db, list(found)).values(), key=lambda row: -row.arrived_at)


def doubtful(db: sqlite3.Connection) -> dict[View, int]:
    """How many messages in Junk might be good and have not been seen, in each view that has any."""
    unseen = "NOT looked_at AND user_label IS NULL AND rule = ''"
    query = f"""SELECT count(*) FILTER (WHERE {VIEWS["rescue"]}),
                       count(*) FILTER (WHERE {VIEWS["moved"]} AND NOT disputed AND label != 'ham' AND score < ?)
                FROM messages WHERE {unseen}"""
    views: tuple[View, View] = ("rescue", "moved")
    found = db.execute(query, (_NEARLY_CERTAIN,)).fetchone()
    return {view: count for view, count in zip(views, found, strict=True) if count}


def _messages(db: sqlite3.Connection, condition: str, *values: str) -> dict[int, Message]:
    query = f"""SELECT id, packed FROM contents JOIN messages ON id = message
                WHERE {condition} ORDER BY message DESC LIMIT {_RECENT}"""
    return {number: unpack(packed) for number, packed in db.execute(query, values)}
