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


def doubtful(db: sqlite3.Connection, now: float) -> dict[View, int]:
    """How many unseen messages in Junk might be good, by view. None until the oldest has waited a week."""
    query = f"""SELECT iif({VIEWS["rescue"]}, 'rescue', 'moved') AS view, count(*), min(arrived_at)
        FROM messages
        WHERE NOT looked_at AND user_label IS NULL AND rule = ''
            AND ({VIEWS["rescue"]} OR {VIEWS["moved"]} AND score < ?)
        GROUP BY view ORDER BY view DESC"""
    found = db.execute(query, (_NEARLY_CERTAIN,)).fetchall()
    if all(now - oldest < WEEK for _, _, oldest in found):
        return {}
    return {view: count for view, count, _ in found}


def _messages(db: sqlite3.Connection, condition: str, *values: str) -> dict[int, Message]:
    query = f"""SELECT id, packed FROM contents JOIN messages ON id = message
                WHERE {condition} ORDER BY message DESC LIMIT {_RECENT}"""
    return {number: unpack(packed) for number, packed in db.execute(query, values)}
