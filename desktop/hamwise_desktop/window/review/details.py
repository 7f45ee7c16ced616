"""The technical view of a message: every clue with its weight, the route it took, and its headers."""

from PySide6.QtGui import QFontDatabase
from PySide6.QtWidgets import QPlainTextEdit, QWidget

from hamwise_desktop.window.session import Session
from hamwise_desktop.window.widgets import STRETCH, Button, Dialog, row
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
        self.tabs = {name: Button(name, kind="quiet") for name in self._texts}
        for tab in self.tabs.values():
            tab.setCheckable(True)
            tab.setAutoExclusive(True)
            tab.toggled.connect(self._show)
        self.body.addLayout(row(*self.tabs.values(), STRETCH, spacing=4))
        self.body.addWidget(self.text)
        self.tabs["Clues"].setChecked(True)
        session.slow.run(self, lambda _: _route(message, raw), self._routed, self._routed)

    def _routed(self, text: str) -> None:
        self._texts["Route"] = text
        if self.tabs["Route"].isChecked():
            self._show()

    def _show(self) -> None:
        for name, tab in self.tabs.items():
            if tab.isChecked():
                self.text.setAccessibleName(name)
                self.text.setPlainText(self._texts[name])


def _clues(explanation: Explanation) -> str:
    lines = [f"{clue.weight:+8.3f}  {clue.kind:<10}  {clue.name}" for clue in explanation.clues]
    head = (
        f"{explanation.verdict.score:+8.3f}  The score: the log-odds of spam, and the sum of these weights."
    )
    return "\n".join([head, "", *lines])


def _headers(message: Message) -> str:
    return "\n".join(f"{name.title()}: {value}" for name, value in message.headers)


def _route(message: Message, raw: bytes | None) -> str:
    from hamwise_trainer.reading import details

    parts = []
    for number, hop in enumerate(details.route(message), 1):
        time = (
            f"{hop.time}, {hop.delay_seconds:,.0f} s after the step before" if hop.delay_seconds else hop.time
        )
        facts = {"From": hop.sender, "To": hop.receiver, "With": hop.protocol, "At": time}
        parts.append(
            "\n".join([f"Step {number}", *(f"  {key:<5}{value}" for key, value in facts.items() if value)])
        )
    parts.append("Steps before your own provider may be forged." if parts else "No route is recorded.")
    if raw is not None:
        parts.append(f"Defects in its form: {', '.join(details.defects(raw)) or 'none'}.")
    return "\n\n".join(parts)
