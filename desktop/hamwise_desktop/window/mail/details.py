"""The technical view of a message: every clue with its weight, the route it took, and its headers."""

from PySide6.QtGui import QFontDatabase
from PySide6.QtWidgets import QPlainTextEdit, QWidget

from hamwise_desktop.window.session import Session
from hamwise_desktop.window.widgets import STRETCH, Dialog, row
from hamwise_desktop.window.widgets.controls import Segments
from hamwise_trainer.reading.message import Message
from hamwise_trainer.verdict import Explanation


class DetailsDialog(Dialog):
    def __init__(
        self,
        parent: QWidget,
        session: Session,
        message: Message,
        explanation: Explanation,
        raw: bytes | None = None,
    ) -> None:
        """Defects can be told only from `raw`, the whole message, which is not kept of listed mail."""
        super().__init__(parent, "Details", dismiss="Close", width=720)
        self._texts = {"Clues": _clues(explanation), "Route": "Reading…", "Headers": _headers(message)}
        self.text = QPlainTextEdit(readOnly=True, tabChangesFocus=True)
        self.text.setFont(QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont))
        self.text.setMinimumHeight(380)
        self._tabs = Segments("Kind of detail", self._texts)
        self._tabs.changed.connect(self._show)
        self.body.addLayout(row(self._tabs, STRETCH))
        self.body.addWidget(self.text)
        self._show()
        session.slow.run(self, lambda _: _route(message, raw), self._routed, self._routed)

    def _routed(self, text: str) -> None:
        self._texts["Route"] = text
        if self._tabs.chosen == "Route":
            self._show()

    def _show(self) -> None:
        self.text.setAccessibleName(self._tabs.chosen)
        self.text.setPlainText(self._texts[self._tabs.chosen])


def _clues(explanation: Explanation) -> str:
    lines = [f"{clue.weight:+8.3f}  {clue.kind:<10}  {clue.name}" for clue in explanation.clues]
    head = (
        f"{explanation.verdict.score:+8.3f}  The score: the log-odds of spam, and the sum of these weights."
    )
    return "\n".join([head, "", *lines])


def _headers(message: Message) -> str:
    return "\n".join(f"{name.title()}: {value}" for name, value in message.headers)


def _route(message: Message, raw: bytes | None) -> str:
    from hamwise_trainer.reading.details import describe  # slow to import

    return describe(message, raw)
