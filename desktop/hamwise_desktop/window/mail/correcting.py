"""Spam, Not spam and Undo, with what each reports back."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QWidget

from hamwise_desktop.window.session import Session
from hamwise_desktop.window.widgets import Button, Dialog, Label, confirm
from hamwise_desktop.window.widgets.toast import Action
from hamwise_desktop.window.words import isolated, messages, sender_name
from hamwise_plugin.reason import percent
from hamwise_plugin.review.followups import lookalikes
from hamwise_plugin.review.lists import Row
from hamwise_plugin.state.values import Correction, Entry
from hamwise_trainer.verdict import Verdict

# "Select all" and one stray key could otherwise send a whole Inbox to Junk.
_ASK_ABOVE = 25


def answer_buttons(answer: Callable[[bool], object]) -> tuple[Button, Button]:
    """Not spam, and Spam. `answer` is told whether it was Spam."""
    return (
        Button("Not spam", lambda: answer(False), icon="good", tone="good"),
        Button("Spam", lambda: answer(True), icon="spam", tone="spam"),
    )


def correct(
    parent: QWidget, session: Session, ids: Sequence[int], *, spam: bool, then: Callable[[], object]
) -> None:
    """`then` is called as soon as the correction is under way."""

    def go_ahead() -> None:
        then()
        _apply(parent, session, ids, spam)

    if len(ids) <= _ASK_ABOVE:
        go_ahead()
        return
    text = (
        f"Hamwise will learn from them and put them in {'Junk' if spam else 'your Inbox'}. You can undo this."
    )
    confirm(parent, f"Mark {messages(len(ids))} as {_name(spam)}?", text, f"Mark as {_name(spam)}", go_ahead)


def undo(session: Session, action: int | None = None) -> None:
    """With no action, the latest."""
    session.change(lambda engine: engine.undo(action), lambda entries: report_undone(session, entries))


def report_undone(session: Session, entries: Sequence[Entry]) -> None:
    count = len({entry.message for entry in entries})
    what = f"“{isolated(entries[0].subject[:60] or 'No subject')}”" if count == 1 else messages(count)
    session.say(f"Undone for {what}.")


def _name(spam: bool) -> str:
    return "spam" if spam else "not spam"


def _apply(parent: QWidget, session: Session, ids: Sequence[int], spam: bool, *, look: bool = True) -> None:
    def done(correction: Correction) -> None:
        action = correction.action
        if action is None:
            session.say(f"Already marked as {_name(spam)}.")
            return
        text = _summary(correction, spam)
        take_back: Action = ("Undo", lambda: undo(session, action))
        session.say(text, take_back)
        if look:
            session.slow.run(
                parent,
                lambda engine: lookalikes(engine.db, ids, spam=spam),
                lambda found: offer(text, found),
            )

    def offer(text: str, found: list[Row]) -> None:
        name = "1 lookalike…" if len(found) == 1 else f"{len(found)} lookalikes…"
        if found:
            session.offered.emit(text, (name, lambda: LookalikesDialog(parent, session, found, spam).open()))

    session.change(lambda engine: engine.correct(ids, spam), done)


def _summary(correction: Correction, spam: bool) -> str:
    if len(correction.changes) != 1:
        return f"Marked {messages(len(correction.changes))} as {_name(spam)}."
    before, after = correction.changes[0].before, correction.changes[0].after
    if before is None or after is None:
        return f"Marked as {_name(spam)}."
    return marked(spam, before, after)


def marked(spam: bool, before: Verdict, after: Verdict) -> str:
    was, now = percent(before.probability), percent(after.probability)
    chance = f"is still {now}" if was == now else f"was {was} and is now {now}"
    return f"Marked as {_name(spam)}. Its chance of spam {chance}."


class LookalikesDialog(Dialog):
    def __init__(self, parent: QWidget, session: Session, found: list[Row], spam: bool) -> None:
        place = "your Inbox" if spam else "Junk"
        super().__init__(
            parent,
            f"Mark the lookalikes as {_name(spam)} too?",
            Label(
                f"These are in {place} and read almost the same. Untick any to leave alone.",
                "muted",
                wrap=True,
            ),
            width=560,
        )
        self.choices = QListWidget()
        self.choices.setAccessibleName("Lookalikes")
        self.choices.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        for row in found:
            item = QListWidgetItem(
                f"{isolated(sender_name(row.sender_name, row.sender))}  ·  {isolated(row.subject)}",
                self.choices,
            )
            item.setCheckState(Qt.CheckState.Checked)
        self.choices.setFixedHeight(self.choices.sizeHintForRow(0) * min(len(found), 8) + 4)
        self.body.addWidget(self.choices)
        self.buttons.addWidget(Button(f"Mark as {_name(spam)}", self.accept, kind="primary"))

        def apply() -> None:
            ticked = Qt.CheckState.Checked
            ids = [row.id for at, row in enumerate(found) if self.choices.item(at).checkState() == ticked]
            if ids:
                _apply(parent, session, ids, spam, look=False)

        self.accepted.connect(apply)
