"""A checked message with its explanation, and the buttons that teach it."""

from functools import partial
from typing import NamedTuple

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFrame

from hamwise_desktop.window.mail.correcting import answer_buttons, marked
from hamwise_desktop.window.mail.details import DetailsDialog
from hamwise_desktop.window.mail.taught import TaughtDialog
from hamwise_desktop.window.session import Session
from hamwise_desktop.window.why import ExplanationView
from hamwise_desktop.window.widgets import STRETCH, Button, Label, bind, column, row, rule
from hamwise_plugin.engine import Engine
from hamwise_plugin.saved_mail import is_unknown
from hamwise_trainer.reading import Message
from hamwise_trainer.verdict import Explanation


class Checked(NamedTuple):
    raw: bytes
    message: Message
    explanation: Explanation


class ResultView(QFrame):
    closed = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.checked: Checked
        self.setProperty("role", "surface")
        self.why = ExplanationView()
        self.why.word_chosen.connect(lambda word: TaughtDialog(self, session, word).open())
        back = Button("Check another", self.closed.emit, icon="back")
        good, spam = answer_buttons(self._teach)
        details = Button("Details", self._details, kind="quiet", icon="info", icon_only=True)
        tools = row(
            back, STRETCH, Label("Teach Hamwise:", "muted"), good, spam, details, margins=(16, 11, 12, 11)
        )
        self.setLayout(column(tools, rule(), self.why, spacing=0, grow=self.why))
        self.setFocusProxy(back)
        bind(self, {"Esc": back.click, "N": good.click, "S": spam.click, "I": details.click})

    def show_checked(self, checked: Checked) -> None:
        self.checked = checked
        self.why.show_message(checked.message, checked.explanation)

    def _teach(self, spam: bool) -> None:
        checked = self.checked

        def teach(engine: Engine) -> tuple[bool, Explanation]:
            unknown = is_unknown(engine, checked.message)
            engine.teach(checked.message, spam)
            return unknown, engine.explain(checked.message)

        def taught(result: tuple[bool, Explanation]) -> None:
            unknown, after = result
            self._update(checked, after)
            text = marked(spam, checked.explanation.verdict, after.verdict)
            self._session.say(text, *([("Undo", partial(self._forget, checked))] if unknown else []))

        self._session.change(teach, taught)

    def _forget(self, checked: Checked) -> None:
        def forget(engine: Engine) -> Explanation:
            engine.forget([checked.message])
            return engine.explain(checked.message)

        def forgotten(after: Explanation) -> None:
            self._update(checked, after)
            self._session.slow.run(self, Engine.refresh)  # with no account, no watcher would retrain

        self._session.change(forget, forgotten)

    def _update(self, checked: Checked, explanation: Explanation) -> None:
        if checked.message is self.checked.message:
            self.show_checked(checked._replace(explanation=explanation))

    def _details(self) -> None:
        raw, message, explanation = self.checked
        DetailsDialog(self, self._session, message, explanation, raw).open()
