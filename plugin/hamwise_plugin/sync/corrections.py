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
    came_at = record.placed_at if record.left_alone in ("good", "undone") else record.arrived_at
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
    for entry in entries:
        record = state.messages.get(entry.message)
        if not record or not _still_undoable(engine, entry):
            continue
        earlier, weak = state.journal.earlier_label(entry)
        if entry.taught:  # first, since doing this again after a kill changes nothing
            _unlearn(engine, record, earlier, weak)
        with state.transaction():
            if not (record := state.messages.get(entry.message)) or not _still_undoable(engine, entry):
                continue
            state.journal.mark_undone(entry)
            target = entry.source if entry.source != entry.target else record.heading
            state.journal.write(record, "undo", "user", target, action=action)
            if entry.taught:
                state.messages.set_user_label(record.fingerprint, None if weak else earlier)
                refused = bool(record.weak_label) and not earlier and not record.problem
                state.messages.update(record.id, lesson_due=False, disputed=refused)
            if target == "inbox" and entry.target == "junk":
                state.messages.update(record.id, left_alone="undone")
        undone.append(entry)
    if not undone:
        raise NothingToUndo("There is nothing to undo.")
    score(engine, state.messages.with_ids(entry.message for entry in undone if entry.taught))
    return undone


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


def _unlearn(engine: "Engine", record: Record, earlier: Label | None, weak: bool) -> None:
    kept = contents(engine, [record])
    if weak or not earlier:  # a weak label would not replace a correction
        engine.filter.forget(record.fingerprint)
    if earlier and kept:
        engine.filter.learn(kept[0][1], spam=earlier == "spam", weak=weak, source=record.account)


def _still_undoable(engine: "Engine", entry: Entry) -> bool:
    return any(one.undoable for one in engine.state.journal.entries("j.id = ?", entry.id))
