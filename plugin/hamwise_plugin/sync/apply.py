"""Carrying out the moves that wait in the journal."""

import json
from collections.abc import Sequence

from hamwise_plugin.mailboxes.mailbox import MOVE_BATCH, NotMoved, Refused
from hamwise_plugin.state.messages import Record
from hamwise_plugin.state.values import Folder, Move
from hamwise_plugin.sync.visit import Visit, batches

_REFUSALS = 4  # in a row, after which the fault is taken to be the folder's and not one message's


def apply(visit: Visit) -> bool:
    """Was anything moved? What is refused stays in the journal for the next pass."""
    moved = len(visit.report.moves)
    waiting = [record for record in visit.engine.state.messages.wanted(visit.account) if record.uid]
    routes: tuple[tuple[Folder, Folder], ...] = (("junk", "inbox"), ("inbox", "junk"))
    for source, target in routes:
        records = [record for record in waiting if (record.place, record.wanted) == (source, target)]
        try:
            if records:
                _move_all(visit, _still_untouched(visit, source, records), source, target)
        except Refused as refusal:
            visit.note(refusal)
    return len(visit.report.moves) > moved


def _still_untouched(visit: Visit, source: Folder, records: Sequence[Record]) -> list[Record]:
    """Take back automatic moves of mail that the user has opened or marked since Hamwise read it."""
    state = visit.engine.state
    automatic = {
        record.uid: record for record in records if record.uid and state.journal.is_automatic(record.id)
    }
    stamps = visit.mailbox.stamps(visit.folders[source], list(automatic))
    taken_back = set()
    with state.transaction():
        for uid, record in automatic.items():
            touched = uid not in stamps or stamps[uid].touched
            marked = not touched and source == "inbox" and stamps[uid].marked_good
            if (touched or marked) and state.journal.is_automatic(record.id):
                state.journal.withdraw(record.id)
                state.messages.update(record.id, undecided=False, left_alone="good" if marked else "touched")
                taken_back.add(record.id)
    return [record for record in records if record.id not in taken_back]


def _move_all(visit: Visit, records: Sequence[Record], source: Folder, target: Folder) -> None:
    if records and target not in visit.folders:
        visit.folders[target] = visit.mailbox.create_junk()
    queue, refusals = list(batches(records, MOVE_BATCH))[::-1], 0
    while queue and refusals < _REFUSALS:
        batch = queue.pop()
        try:
            _move(visit, batch, source, target)
            refusals = 0
        except NotMoved as refusal:
            refusals += 1
            if len(batch) == 1 or refusals == _REFUSALS:
                visit.note(refusal)
            else:
                queue += list(batches(batch, 1))[::-1]
        visit.meter.advance(0)


def _move(visit: Visit, batch: Sequence[Record], source: Folder, target: Folder) -> None:
    state, mailbox, folder = visit.engine.state, visit.mailbox, visit.folders[source]
    labels = mailbox.labels(folder, _uids(batch)) if target == "junk" else {}
    with state.transaction():
        # The user may have changed their mind since the pass began.
        batch = [
            record for record in state.messages.with_ids(one.id for one in batch) if record.wanted == target
        ]
        for record in batch:
            kept = (
                json.dumps(labels[record.uid])
                if record.uid and labels.get(record.uid)
                else record.gmail_labels
            )
            state.messages.update(record.id, sending=target, gmail_labels=kept)
    if not batch:
        return
    # Keywords speak for the user. On Hamwise's own guess they would outlive a rescue made elsewhere.
    if asked := [record for record in batch if not state.journal.is_automatic(record.id)]:
        mailbox.mark(folder, _uids(asked), spam=target == "junk")
    mailbox.move(folder, _uids(batch), visit.folders[target])
    with state.transaction():
        for record in batch:
            state.journal.settle(record.id, target)
    visit.report.moves += tuple(Move(one.id, target, one.sender, one.subject, one.verdict) for one in batch)
    visit.report.changed = True


def _uids(records: Sequence[Record]) -> list[int]:
    return [record.uid for record in records if record.uid]
