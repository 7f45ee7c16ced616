"""The taught messages that contain a word, where a wrong label can be put right."""

from typing import NamedTuple

from PySide6.QtWidgets import QWidget
from shiboken6 import isValid

from hamwise_desktop.window.session import Session
from hamwise_desktop.window.widgets import Button, Dialog, Label, bind, confirm, rule
from hamwise_desktop.window.widgets.lines import Line, LineList
from hamwise_desktop.window.words import messages, sender, sender_name
from hamwise_plugin.engine import Engine
from hamwise_trainer.reading.message import Message

_MOST = 200
_AROUND = 110  # characters shown on each side of the word


class Taught(NamedTuple):
    message: Message
    spam: bool
    weak: bool


class TaughtDialog(Dialog):
    def __init__(self, parent: QWidget, session: Session, word: str) -> None:
        self.summary = Label("Looking…", "muted", wrap=True)
        super().__init__(parent, f"What “{word}” was learned from", self.summary, dismiss="Close", width=600)
        self._session, self._word = session, word
        self.found: list[Taught] = []
        self.list = LineList("Taught messages", lambda number: _line(self.found[number]))
        self.list.selectionModel().currentChanged.connect(self._show_current)
        self._excerpt = Label(role="muted", wrap=True)
        self._excerpt.setFixedHeight(self.fontMetrics().height() * 4)
        self.relabel = Button("Mark as spam", self._relabel)
        self.forget = Button("Forget…", self._forget)
        self._parts: tuple[QWidget, ...] = (self.list, rule(), self._excerpt, self.relabel, self.forget)
        part: QWidget
        for part in self._parts[:3]:
            self.body.addWidget(part)
        self.buttons.insertWidget(0, self.relabel)
        self.buttons.insertWidget(1, self.forget)
        for part in self._parts:
            part.hide()
        bind(self, {"S": lambda: self._teach(True), "N": lambda: self._teach(False)})
        self._load()

    def _load(self) -> None:
        word = self._word

        def look(engine: Engine) -> list[Taught]:
            examples = engine.filter.examples(containing=word, limit=_MOST)
            return [Taught(example.message, example.spam, example.weak) for example in examples]

        self._session.slow.run(self, look, self._show, self.summary.setText)

    def _show(self, found: list[Taught]) -> None:
        before = self.found[self.list.current].message.fingerprint if self.list.current >= 0 else ""
        self.found = found
        self.list.reset_lines(len(found))
        self.list.setFixedHeight(self.list.line_height * min(len(found), 5) + 2)
        for part in self._parts:
            part.setVisible(bool(found))
        if found:
            spam = sum(one.spam for one in found)
            where = (
                f"Of the latest {_MOST} messages with it"
                if len(found) == _MOST
                else f"It is in {messages(len(found))}"
            )
            self.summary.setText(
                f"{where}: {spam} spam and {len(found) - spam} good. Changing a label here moves nothing."
            )
            prints = [one.message.fingerprint for one in found]
            self.list.choose(prints.index(before) if before in prints else 0)
            self.list.setFocus()
        else:
            self.summary.setText("None of your mail has taught this word. Hamwise knew it from the start.")
        self.refit()

    def _show_current(self) -> None:
        if self.list.current >= 0:
            taught = self.found[self.list.current]
            self.relabel.set("Mark as not spam" if taught.spam else "Mark as spam")
            self._excerpt.setText(_excerpt(taught.message.text, self._word))

    def _relabel(self) -> None:
        self._teach(not self.found[self.list.current].spam)

    def _teach(self, spam: bool) -> None:
        if self.list.current >= 0:
            message = self.found[self.list.current].message
            self._session.change(lambda engine: engine.teach(message, spam), self._changed, self._failed)

    def _forget(self) -> None:
        message = self.found[self.list.current].message
        confirm(
            self,
            "Forget this message?",
            "Hamwise erases its own copy and what it learned from it. The message stays in your mailbox.",
            "Forget",
            lambda: self._session.change(
                lambda engine: engine.forget([message]), self._changed, self._failed
            ),
            danger=True,
        )

    def _changed(self, _: object) -> None:
        if isValid(self):
            self._load()

    def _failed(self, text: str) -> None:
        (self.summary.setText if isValid(self) else self._session.say)(text)


def _line(taught: Taught) -> Line:
    tone = "spam" if taught.spam else "good"
    return Line(
        sender_name(*sender(taught.message)),
        taught.message.subject or "No subject",
        tone,
        tone,
        "from your mailbox" if taught.weak else "you said so",
        tone.capitalize(),
    )


def _excerpt(text: str, word: str) -> str:
    text = " ".join(text.split())
    at = max(text.lower().find(word.lower()), 0)
    start, end = max(at - _AROUND, 0), at + len(word) + _AROUND
    excerpt = text[start:end]
    if start:
        excerpt = "…" + excerpt.split(" ", 1)[-1]
    return excerpt.rsplit(" ", 1)[0] + "…" if end < len(text) else excerpt
