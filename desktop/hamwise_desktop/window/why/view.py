"""The message beside the reasons for its verdict."""

from PySide6.QtCore import Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QFrame

from hamwise_desktop.window.theme import TONES
from hamwise_desktop.window.why.chart import ClueChart
from hamwise_desktop.window.why.text import MessageText
from hamwise_desktop.window.widgets import STRETCH, Icon, Label, column, panel, restyle, row, rule
from hamwise_desktop.window.words import isolated, sender
from hamwise_plugin.reason import VERDICT_NAMES, percent, reason
from hamwise_trainer.reading.message import Message
from hamwise_trainer.verdict import Explanation


class ExplanationView(QFrame):
    """Needs about 560 by 420 pixels. `word_chosen` gives the word that was clicked, in text or chart."""

    word_chosen = Signal(str)

    def __init__(self) -> None:
        super().__init__()
        self.text = MessageText()
        self.chart = ClueChart()
        self.verdict = Label(role="heading")
        self.reason = Label(wrap=True)
        self._chance = Label(role="caption", wrap=True)
        self._icon = Icon("unsure", size=40)
        self.text.word_chosen.connect(self.word_chosen)
        self.chart.word_chosen.connect(self.word_chosen)

        good, spam = Label("← Good", "section"), Label("Spam →", "section")
        restyle(good, tone="good")
        restyle(spam, tone="spam")
        self.hint = Label("Click a word to learn more.", "caption", wrap=True)
        self.hint.setContentsMargins(8, 4, 8, 8)
        words = column(self.verdict, self._chance, spacing=0)
        summary = column(
            row(self._icon, words, spacing=12, grow=words),
            self.reason,
            2,
            rule(),
            row(good, STRETCH, spam),
            spacing=12,
            margins=(8, 0, 8, 0),
        )
        self._aside = panel(
            column(summary, self.chart, self.hint, spacing=4, margins=(12, 22, 12, 8), grow=self.chart),
            "aside",
        )
        self.setProperty("role", "surface")
        self.setLayout(row(self.text, self._aside, spacing=0, grow=self.text))

    def show_message(self, message: Message, explanation: Explanation, when: str = "") -> None:
        verdict = explanation.verdict
        tone = TONES[verdict.label]
        self._icon.set(tone, tone, disc=f"{tone}_soft")
        self.verdict.setText(VERDICT_NAMES[verdict.label])
        restyle(self.verdict, tone=tone)
        self._chance.setText(f"{percent(verdict.probability).capitalize()} chance of spam")
        self.reason.setText(reason(explanation))
        self.chart.show_clues(explanation)
        who = "  ·  ".join(map(isolated, filter(None, sender(message))))
        byline = "\n".join(filter(None, (who, when)))
        self.text.show_message(message, explanation, byline)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._aside.setFixedWidth(max(230, min(340, int(self.width() * 0.38))))
