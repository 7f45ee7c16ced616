"""The allow and block lists."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QListWidget, QWidget

from hamwise_desktop.window.session import Session
from hamwise_desktop.window.widgets import STRETCH, Button, Card, Label, bind, column, row
from hamwise_desktop.window.widgets.controls import Field
from hamwise_desktop.window.widgets.figures import side_by_side
from hamwise_plugin import rules
from hamwise_plugin.settings import Settings

_ROWS_SHOWN = 6


class SendersCard(Card):
    def __init__(self, session: Session) -> None:
        self._session = session
        self.allowed = _SenderList(session, "Always allow", rules.allow)
        self.blocked = _SenderList(session, "Always block", rules.block)
        super().__init__(
            "Allowed and blocked senders",
            side_by_side(self.allowed, self.blocked, spacing=24),
            subtitle="These outrank the filter. A domain, such as example.org, covers everyone there.",
        )

    def show_settings(self) -> None:
        self.allowed.show_entries(self._session.settings.allow)
        self.blocked.show_entries(self._session.settings.block)


class _SenderList(QWidget):
    def __init__(self, session: Session, title: str, put: Callable[[Settings, str], Settings]) -> None:
        super().__init__()
        self._session, self._put = session, put
        self._entries: Sequence[str] | None = None
        add = Button("Add", self._add)
        add.setAccessibleName(f"Add to {title}")
        self.field = Field(title, "Address or domain", add)
        self.field.edit.returnPressed.connect(self._add)
        self._problem, self._empty = Label(role="error", wrap=True), Label("No one yet.", "caption")
        self._problem.hide()
        self.field.edit.textEdited.connect(self._problem.hide)
        self.list = QListWidget()
        self.list.setUniformItemSizes(True)
        self.list.setAccessibleName(f"{title}: the list")
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._remove = Button("Remove", self._remove_chosen, kind="quiet", icon="trash", tone="muted")
        self._remove.setAccessibleName(f"Remove from {title}")
        self.list.currentRowChanged.connect(lambda number: self._remove.setEnabled(number >= 0))
        bind(self.list, {QKeySequence.StandardKey.Delete: self._remove_chosen}, focused=True)
        self.setLayout(
            column(self.field, self._problem, self._empty, self.list, row(self._remove, STRETCH), STRETCH)
        )

    def show_entries(self, entries: Sequence[str]) -> None:
        if entries == self._entries:
            return
        self._entries = entries
        self.list.clear()
        self.list.addItems(entries)
        self.list.setFixedHeight(max(0, self.list.sizeHintForRow(0)) * min(len(entries), _ROWS_SHOWN) + 2)
        self._empty.setVisible(not entries)
        self.list.setVisible(bool(entries))
        self._remove.setVisible(bool(entries))
        self._remove.setEnabled(False)

    def _add(self) -> None:
        def refused(problem: str) -> None:
            self._problem.setText(problem)
            self._problem.show()

        def added(_: Settings) -> None:
            if self.field.text == text:
                self.field.edit.clear()

        if text := self.field.text:
            self._session.change(
                lambda engine: engine.home.update_settings(lambda old: self._put(old, text)), added, refused
            )
        self.field.setFocus()

    def _remove_chosen(self) -> None:
        if self.list.currentRow() < 0:
            return
        session, put, entry = self._session, self._put, self.list.currentItem().text()
        session.change_settings(lambda old: rules.remove(old, entry))
        session.say(
            f"Removed {entry}.", ("Undo", lambda: session.change_settings(lambda old: put(old, entry)))
        )
