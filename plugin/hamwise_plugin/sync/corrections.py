"""The user's word, given in Hamwise or by a move in another program, and taking it back."""

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from hamwise_plugin.state.messages import Record
from hamwise_plugin.state.values import Actor, Change, Correction, Entry, Folder, Kind, Place
from hamwise_plugin.sync.learning import teach_corrections
from hamwise_plugin.sync.scoring import contents, score
from hamwise_trainer.errors import HamwiseError
from hamwise_trainer.verdict import Label

if TYPE_CHECKING:
    from hamwise_plugin.engine import Engine

MOMENTS = 60  # seconds: unread mail that leaves for Junk sooner was probably moved by another filter


class NothingToUndo(HamwiseError):
    """No action is left that can be undone."""


def correct(engine: "Engine", ids: Iterable[int], spam: bool, move: bool) -> Correction:
    state = engine.state
    label: Label = "spam" if spam else "ham"
    folder: Folder = "junk" if spam else "inbox"
    ids = list(ids)
    score(engine, state.messages.with_ids(ids))
    with state.transaction():
        before, action, news = state.messages.with_ids(ids), state.journal.next_action(), False
        for record in before:
            # Even with no move asked for, one that waits to go the wrong way is called off.
            listed = record.place in ("inbox", "junk")
            target = folder if listed and (move or record.place == folder) else record.heading
            if record.user_label != label or target != record.heading:
                _record_word(engine, record, label, "user", target, action)
                news = True
    teach_corrections(engine, state.messages.with_ids(ids))
    after = {record.id: record.verdict for record in state.messages.with_ids(ids)}
    return Correction(
        action if news else None, tuple(Change(one.id, one.verdict, after.get(one.id)) for one in before)
    )


def notice_move(engine: "Engine", record: Record, folder: Folder, touched: bool) -> bool:
    """Record, inside a transaction, that something else moved a message. Was that a new correction?"""
    state, now = engine.state, engine.state.clock()
    if record.wanted == folder:  # a mail client carried out what the journal asked for
        state.journal.settle(record.id, folder)
        return False
    state.journal.drop(record.id)
    record = record._replace(wanted=None, sending=None)
    came_at = record.placed_at
    if record.left_alone not in ("good", "undone"):
        came_at = min(came_at, record.arrived_at)  # the server's clock may be ahead
    by_a_filter = folder == "junk" and not touched and record.left_alone != "old" and now - came_at < MOMENTS
    label: Label = "spam" if folder == "junk" else "ham"
    if by_a_filter:
        state.journal.write(record, "noticed", "other", folder)
        state.messages.update(record.id, weak_label="spam", lesson_due=True)
    else:
        _record_word(engine, record, label, "other", folder)
    state.journal.settle(record.id, folder)
    return not by_a_filter and record.user_label != label


def undo(engine: "Engine", entries: Sequence[Entry]) -> list[Entry]:
    """Undo these entries, newest first, passing over any that a later one has replaced."""
    state, undone = engine.state, []
    action = state.journal.next_action()
    # Undoing a message's latest entry uncovers the one before it.
    while latest := state.journal.undoable(entries):
        _unlearn(engine, [entry for entry in latest if entry.taught])  # first: repeating it changes nothing
        with state.transaction():
            for entry in state.journal.undoable(latest):
                _take_back(engine, entry, action)
                undone.append(entry)
    if not undone:
        raise NothingToUndo("There is nothing to undo.")
    score(engine, state.messages.with_ids(entry.message for entry in undone if entry.taught))
    return undone


def _take_back(engine: "Engine", entry: Entry, action: int) -> None:
    state = engine.state
    (record,) = state.messages.with_ids([entry.message])
    state.journal.mark_undone(entry)
    target = entry.source if entry.source != entry.target else record.heading
    state.journal.write(record, "undo", "user", target, action=action)
    if entry.taught:
        earlier, weak = state.journal.earlier_label(entry)
        state.messages.set_user_label(record.fingerprint, None if weak else earlier)
        was_disputed = bool(record.weak_label) and not earlier and not record.problem
        state.messages.update(record.id, lesson_due=False, disputed=was_disputed)
    if (entry.source, entry.target) == ("inbox", "junk"):
        state.messages.update(record.id, left_alone="undone")


def _record_word(
    engine: "Engine", record: Record, label: Label, actor: Actor, target: Place, action: int | None = None
) -> None:
    state = engine.state
    earlier: tuple[Label | None, bool] = (record.user_label, False)
    if not record.user_label and (example := engine.filter.example(record.fingerprint)):
        earlier = ("spam" if example.spam else "ham", example.weak)
    kind: Kind = "corrected" if actor == "user" else "noticed"
    state.journal.write(record, kind, actor, target, action=action, taught=label, earlier=earlier)
    state.messages.set_user_label(record.fingerprint, label)
    state.messages.update(
        record.id, lesson_due=True, left_alone="good" if label == "ham" else record.left_alone
    )


def _unlearn(engine: "Engine", entries: Sequence[Entry]) -> None:
    """Give the filter back the labels that these entries replaced."""
    from hamwise_trainer import Lesson

    if not entries:
        return
    earlier = {entry.message: engine.state.journal.earlier_label(entry) for entry in entries}
    records = engine.state.messages.with_ids(earlier)
    lessons = [
        Lesson(message, earlier[record.id][0] == "spam", earlier[record.id][1], record.account)
        for record, message in contents(engine, records)
        if earlier[record.id][0]
    ]
    engine.filter.forget_many(record.fingerprint for record in records)  # a weak label replaces no correction
    engine.filter.learn_many(lessons)
