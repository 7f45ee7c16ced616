"""The reading pane: one message explained, under the buttons that act on it."""

from dataclasses import dataclass

from PySide6.QtWidgets import QFrame, QStackedLayout, QWidget

from hamwise_desktop.window.mail.correcting import undo
from hamwise_desktop.window.mail.details import DetailsDialog
from hamwise_desktop.window.mail.taught import TaughtDialog
from hamwise_desktop.window.session import Session
from hamwise_desktop.window.why import ExplanationView
from hamwise_desktop.window.widgets import (
    Button,
    ElidedLabel,
    EmptyState,
    Note,
    bind,
    column,
    panel,
    row,
    rule,
)
from hamwise_desktop.window.words import long_time
from hamwise_plugin.engine import Engine
from hamwise_plugin.review import lists
from hamwise_plugin.review.lists import Row
from hamwise_plugin.state.values import LEFT_ALONE
from hamwise_trainer.errors import HamwiseError
from hamwise_trainer.reading.message import Message
from hamwise_trainer.verdict import Explanation


@dataclass(frozen=True, slots=True)
class Opened:
    row: Row | None
    message: Message | None = None
    explanation: Explanation | None = None
    problem: str = ""


class Reader(QFrame):
    def __init__(self, session: Session, *buttons: QWidget) -> None:
        super().__init__()
        self._session = session
        self.setProperty("role", "surface")
        self.opened = Opened(None)
        self._wanted: int | None = None
        self._remark = ""
        self._loading = self._stale = False

        self.view = ExplanationView()
        self.view.word_chosen.connect(lambda word: TaughtDialog(self, session, word).open())
        self._add = Button("Add an account", lambda: session.go("add_account"), kind="primary")
        self.empty = EmptyState("mail", "", "", self._add)
        self.note = Note()
        self._notes = panel(column(self.note, margins=(16, 10, 16, 10)), "notices")
        self.where = ElidedLabel(role="caption")
        self.details = Button("Details", self._show_details, kind="quiet", icon="info", icon_only=True)
        self.toolbar = row(*buttons, 6, self.where, self.details, margins=(16, 11, 12, 11), grow=self.where)
        # Only where mail is in sight: elsewhere the key would move a message that nobody is looking at.
        bind(self, dict.fromkeys(("Z", "Ctrl+Z"), lambda: undo(session)))
        self._body = QStackedLayout()
        self._body.addWidget(self.empty)
        self._body.addWidget(self.view)
        self.setLayout(column(self.toolbar, rule(), self._notes, self._body, spacing=0, grow=self._body))

    def show_nothing(self, icon: str, title: str, text: str) -> None:
        self._wanted, self.opened = None, Opened(None)
        self.empty.set(icon, title, text)
        self._add.setVisible(not self._session.has_accounts)
        self._body.setCurrentWidget(self.empty)
        self._notes.hide()
        self.where.clear()
        self.details.hide()

    def open(self, message_id: int, remark: str = "") -> None:
        """Show a message, or what is now known of the one that is showing."""
        self._wanted, self._remark = message_id, remark
        if self._loading:  # an arrow key held down passes over messages faster than they are explained
            self._stale = True
            return
        self._loading, self._stale = True, False
        self._session.reading.run(
            self,
            lambda engine: _open(engine, message_id),
            lambda opened: self._arrived(message_id, opened),
            lambda text: self._arrived(message_id, Opened(None, problem=text)),
        )

    def _arrived(self, message_id: int, opened: Opened) -> None:
        self._loading = False
        if message_id == self._wanted:
            self._show(opened)
        if self._stale and self._wanted is not None:
            self.open(self._wanted, self._remark)

    def _show(self, opened: Opened) -> None:
        before, self.opened = self.opened, opened
        row = opened.row
        self.where.setText(_where(row) if row else "")
        remark = self._remark or (_remark(row) if row else "")
        self.note.set(remark, tone="unsure")
        self._notes.setVisible(bool(remark))
        self.details.setVisible(opened.message is not None)
        if not (row and opened.message and opened.explanation):
            self._add.hide()
            self.empty.set("warning", "This message cannot be shown", opened.problem)
            self._body.setCurrentWidget(self.empty)
            return
        self._body.setCurrentWidget(self.view)
        if (opened.message, opened.explanation) != (before.message, before.explanation):
            to = f", to {row.account}" if len(self._session.settings.accounts) > 1 else ""
            self.view.show_message(opened.message, opened.explanation, long_time(row.arrived_at) + to)
        if not row.looked_at and row.place == "junk":
            self._session.slow.run(self, lambda engine: engine.mark_looked_at([row.id]))

    def _show_details(self) -> None:
        if self.opened.message and self.opened.explanation:
            DetailsDialog(self, self._session, self.opened.message, self.opened.explanation).open()


def _open(engine: Engine, message_id: int) -> Opened:
    row = lists.rows(engine.db, [message_id]).get(message_id)
    try:
        return Opened(row, *engine.explain_message(message_id))
    except HamwiseError as error:
        return Opened(row, problem=row.problem if row and row.problem else str(error))


def _where(row: Row) -> str:
    if row.wanted:
        return f"Waiting to move to {'Junk' if row.wanted == 'junk' else 'Inbox'}"
    if row.place != "junk":
        return {"inbox": "In your Inbox", "archive": "Archived"}.get(row.place, "No longer in Inbox or Junk")
    return {
        "hamwise": "Moved to Junk by Hamwise",
        "user": "Moved to Junk by you",
        "other": "Moved to Junk in another mail program",
        None: "Put in Junk by your provider",
    }[row.moved_by]


def _remark(row: Row) -> str:
    """Why a message is not where its verdict would put it."""
    if row.wanted or row.user_label:
        return ""
    if row.place == "inbox" and row.label == "spam" and row.left_alone:
        return f"Left in your Inbox. {LEFT_ALONE[row.left_alone]}"
    if row.place == "inbox" and row.disputed:
        return "This is in your Inbox, but it looks like your spam. Please say which it is."
    if row.place == "junk" and (row.disputed or row.label == "ham"):
        return "This is in Junk, but it looks like mail that you keep. “Not spam” brings it back."
    if row.place == "junk" and row.moved_by == "hamwise" and row.label == "unsure":
        return "Hamwise took this for spam when it came, but is no longer sure."
    return ""
