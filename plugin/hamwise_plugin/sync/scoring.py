"""The verdicts of listed messages: the filter's, as the user's rules amend them."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from hamwise_plugin.state.messages import Record
from hamwise_plugin.sync.visit import batches
from hamwise_trainer.reading import Message

if TYPE_CHECKING:
    from hamwise_plugin.engine import Engine

RESCORED = 2_000  # the newest in each of Inbox and Junk; older ones keep the verdict they had
_BATCH = 200


def contents(engine: "Engine", records: Sequence[Record]) -> list[tuple[Record, Message]]:
    """The records whose text is still kept, here or as one of the filter's examples."""
    found = []
    for record in records:
        message = engine.state.messages.content(record.id)
        if not message and not record.problem and (example := engine.filter.example(record.fingerprint)):
            message = example.message
        if message:
            found.append((record, message))
    return found


def score(engine: "Engine", records: Sequence[Record]) -> None:
    """Store each one's verdict as of now. A new message's first is also kept, as the honest one."""
    for some in batches(records, _BATCH):
        readable = contents(engine, some)
        rules = {account: engine.rules(account) for account in {record.account for record in some}}
        verdicts = engine.filter.classify_many([message for _, message in readable])
        updates = []
        for (record, message), verdict in zip(readable, verdicts, strict=True):
            own = rules[record.account]
            final, rule = own.decide(message, verdict)
            if rule and engine.is_corrected(message):
                final, rule = verdict, ""
            known = own.known_correspondent(message)
            columns = {"score": final.score, "label": final.label, "rule": rule, "known": known}
            if record.undecided and not record.first_label:
                columns |= {"first_score": final.score, "first_label": final.label}
            updates.append((record.id, columns))
        with engine.state.transaction():
            for message_id, columns in updates:
                engine.state.messages.update(message_id, **columns)


def newest_listed(engine: "Engine", account: str) -> list[Record]:
    query = "place = ? AND ? IN ('', account) AND problem = '' ORDER BY arrived_at DESC LIMIT ?"
    places = ("inbox", "junk")
    return [
        record for place in places for record in engine.state.messages.select(query, place, account, RESCORED)
    ]
