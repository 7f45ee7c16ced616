"""Paste or drop a message, and get its verdict with the reasons."""

from collections.abc import Callable, Sequence
from pathlib import Path

from PySide6.QtCore import QMimeData, Qt, Signal
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QPlainTextEdit, QStackedLayout

from hamwise_desktop.window.screens.check.result import Checked, ResultView
from hamwise_desktop.window.screens.check.teaching import TeachingCard
from hamwise_desktop.window.screens.screen import Page, Screen
from hamwise_desktop.window.session import Session
from hamwise_desktop.window.widgets import STRETCH, Button, Card, Label, bind, row
from hamwise_desktop.window.widgets.controls import Problem, choose_path
from hamwise_plugin.engine import Engine
from hamwise_plugin.saved_mail import Survey, survey
from hamwise_trainer.reading import read_message, read_text

_LONGEST_SHOWN = 100_000  # characters; laying out more would stall the window, so it is checked at once


class CheckScreen(Screen):
    def __init__(self, session: Session) -> None:
        super().__init__(session, "Check a message")
        self.setAcceptDrops(True)
        self.box = _PasteBox()
        self.box.diverted.connect(self._take)
        self._problem = Problem()
        self.box.textChanged.connect(self._problem.hide)
        self.teaching = TeachingCard(session)
        self.result = ResultView(session)
        self.result.closed.connect(self._start_again)
        open_file = Button(
            "Open a file…",
            lambda: choose_path(self, "Check a message", lambda one: self.open([one])),
            icon="folder",
        )
        check = Button("Check", self._check_pasted, kind="primary")
        formats = Label("Or drop one here: .eml, .emlx, .msg or text", "caption")
        self._form = Page(
            session, "Check a message", "See what Hamwise makes of any message. Nothing leaves this computer."
        )
        self._form.body.addWidget(
            Card("", self.box, self._problem, row(open_file, 4, formats, STRETCH, check))
        )
        self._form.body.addWidget(self.teaching)
        self._stack = QStackedLayout(self)
        self._stack.addWidget(self._form)
        self._stack.addWidget(self.result)
        self.setFocusProxy(self.box)
        bind(self._form, dict.fromkeys(("Ctrl+Return", "Ctrl+Enter"), self._check_pasted))

    def open(self, paths: Sequence[Path]) -> None:
        """One message is checked. More are offered for teaching."""

        def surveyed(found: Survey) -> None:
            if found.count == 1:
                self._check(found.first.read)
            else:
                self._show_form()
                self.teaching.offer(paths, found)

        self.session.slow.run(self, lambda _: survey(paths), surveyed, self._refuse)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if event.mimeData().hasText() or _files(event.mimeData()):
            _accept_a_copy(event)

    def dropEvent(self, event: QDropEvent) -> None:
        _accept_a_copy(event)
        self._take(event.mimeData())

    def _take(self, data: QMimeData) -> None:
        if paths := _files(data):
            self.open(paths)
        else:
            text = data.text()
            self._check(lambda: read_text(text))

    def _check_pasted(self) -> None:
        if (text := self.box.toPlainText()).strip():
            self._check(lambda: read_text(text))
        else:
            self._refuse("Paste a message first, or open a file.")

    def _check(self, read: Callable[[], bytes]) -> None:
        def work(engine: Engine) -> Checked:
            message = read_message(raw := read())
            return Checked(raw, message, engine.explain(message))

        self.session.reading.run(self, work, self._show_result, self._refuse)

    def _show_result(self, checked: Checked) -> None:
        self._problem.hide()
        self._stack.setCurrentWidget(self.result)
        self.result.show_checked(checked)
        self.setFocusProxy(self.result)
        if self.isVisible():
            self.setFocus()

    def _show_form(self) -> None:
        self._stack.setCurrentWidget(self._form)
        self.setFocusProxy(self.box)
        if self.isVisible():
            self.setFocus()

    def _start_again(self) -> None:
        self.box.selectAll()  # so that the next paste replaces it
        self._show_form()

    def _refuse(self, problem: str) -> None:
        self._show_form()
        self._problem.say(problem)


class _PasteBox(QPlainTextEdit):
    diverted = Signal(QMimeData)  # files, or more text than can be shown

    def __init__(self) -> None:
        super().__init__(
            placeholderText="Paste a message here, with or without its headers", tabChangesFocus=True
        )
        self.setAccessibleName("Message to check")
        self.setAcceptDrops(False)  # the screen takes them
        self.setFixedHeight(self.fontMetrics().height() * 13)

    def canInsertFromMimeData(self, source: QMimeData) -> bool:
        return source.hasText() or bool(_files(source))

    def insertFromMimeData(self, source: QMimeData) -> None:
        if _files(source) or len(source.text()) > _LONGEST_SHOWN:
            self.diverted.emit(source)
        else:
            self.insertPlainText(source.text())


def _files(data: QMimeData) -> list[Path]:
    return [Path(url.toLocalFile()) for url in data.urls() if url.isLocalFile()]


def _accept_a_copy(event: QDropEvent) -> None:
    """A mail program that proposes a move would delete the message once the drop is accepted."""
    event.setDropAction(Qt.DropAction.CopyAction)
    event.accept()
