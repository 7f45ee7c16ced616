"""How the mail divides, how often the filter was right, and which words tell."""

import math
from datetime import date
from typing import NamedTuple

from PySide6.QtGui import QShowEvent

from hamwise_desktop.window.mail.taught import TaughtDialog
from hamwise_desktop.window.screens.insights.clouds import Clouds
from hamwise_desktop.window.screens.insights.words import WordsCard
from hamwise_desktop.window.screens.screen import Page
from hamwise_desktop.window.session import Session
from hamwise_desktop.window.widgets import STRETCH, Button, Card, EmptyState, Icon, Label, column, panel, row
from hamwise_desktop.window.widgets.charts import ScoreChart, TimeChart
from hamwise_desktop.window.widgets.controls import Segments
from hamwise_desktop.window.widgets.figures import Figure, side_by_side
from hamwise_desktop.window.words import messages
from hamwise_plugin.engine import Engine
from hamwise_plugin.review import history
from hamwise_plugin.review.history import Accuracy, Ranking, Tally

_SPANS = {"30 days": (30, 1), "6 months": (26, 7)}  # how many bars, of how many days
_CLOUD_WORDS = 50
_OUTCOMES = (
    ("check", "ok", "Right, or not corrected"),
    ("rescue", "danger", "Good mail taken for spam"),
    ("spam", "spam", "Spam taken for good mail"),
    ("unsure", "unsure", "Unsure, and left to you"),
)


class _Numbers(NamedTuple):
    periods: dict[date, Tally]
    scores: list[Tally]
    accuracy: Accuracy
    taught: int


class InsightsPage(Page):
    def __init__(self, session: Session) -> None:
        super().__init__(session, "Insights", width=1000)
        self._ranked: tuple[Ranking, Ranking] | None = None
        self._figures = [Figure(card=True) for _ in range(3)]
        self.words = (
            WordsCard("Spam words", "spam", "They appear once Hamwise has learned from some spam."),
            WordsCard("Good words", "good", "They appear once Hamwise has learned from some good mail."),
        )
        for card in self.words:
            card.word_chosen.connect(lambda word: TaughtDialog(self, session, word).open())
        self._clouds = Clouds(self)
        self._clouds.drawn.connect(lambda number, png: self.words[number].cloud.show_picture(png))
        self._clouds.failed.connect(self._miss_clouds)
        self._content = panel(
            column(
                side_by_side(*self._figures, spacing=16),
                self._time_card(),
                side_by_side(self._accuracy_card(), self._score_card(), spacing=16),
                side_by_side(*self.words, spacing=16),
                spacing=16,
            )
        )
        self._empty = EmptyState(
            "insights",
            "Nothing to show yet",
            "Once Hamwise has seen some mail, this page shows how much was spam and how well it did.",
            Button("Add an account", lambda: session.go("add_account"), kind="primary"),
        )
        self._empty.setMinimumHeight(420)
        for part in (self._content, self._empty):
            self.body.addWidget(part)
            part.hide()

    def _time_card(self) -> Card:
        self.over_time = TimeChart()
        self._span = Segments("Period", _SPANS)
        self._span.changed.connect(self.refresh)
        return Card("", row(Label("Your mail over time", "heading"), STRETCH, self._span), self.over_time)

    def _accuracy_card(self) -> Card:
        self._counts = [Label(role="strong") for _ in _OUTCOMES]
        rows = [
            row(Icon(icon, tone, 30, disc="canvas"), Label(text), STRETCH, count, spacing=10)
            for (icon, tone, text), count in zip(_OUTCOMES, self._counts, strict=True)
        ]
        text = (
            "New mail, judged by your own corrections. A mistake that you have not corrected counts as right."
        )
        return Card("How often it was right", 2, *rows, STRETCH, subtitle=text)

    def _score_card(self) -> Card:
        self.scores = ScoreChart(12)
        self._no_scores = Label("This fills in as new mail arrives.", "muted", wrap=True)
        text = "Each message's chance of spam, before Hamwise learned from it."
        return Card("How sure it was", self.scores, self._no_scores, STRETCH, subtitle=text)

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        # Only on coming into view: it reads thousands of messages, and one more hardly changes the words.
        self.session.slow.run(
            self, lambda engine: history.telling_words(engine.filter, _CLOUD_WORDS), self._show_words
        )

    def refresh(self) -> None:
        periods, days = _SPANS[self._span.chosen]

        def read(engine: Engine) -> _Numbers:
            db, taught = engine.db, engine.filter.counts()
            over_time = history.over_time(db, date.today(), periods, days)
            return _Numbers(
                over_time, history.distribution(db), history.accuracy(db), taught.ham + taught.spam
            )

        self.session.queries.run(self, read, self._show_numbers, self.session.fail)

    def _show_numbers(self, numbers: _Numbers) -> None:
        anything = bool(numbers.taught or self.session.statuses)
        self._content.setVisible(anything)
        self._empty.setVisible(not anything)
        self.over_time.show_periods(numbers.periods, weeks=_SPANS[self._span.chosen][1] > 1)
        self.scores.show_scores(numbers.scores, self.session.settings.thresholds)
        scored = any(map(any, numbers.scores))
        self.scores.setVisible(scored)
        self._no_scores.setVisible(not scored)
        found = numbers.accuracy
        counts = (found.right, found.good_called_spam, found.spam_called_good, found.unsure)
        for label, count in zip(self._counts, counts, strict=True):
            label.setText(f"{count:,}")

        moved, right, taught = self._figures
        moved.set(f"{sum(status.moved for status in self.session.statuses):,}", "spam moved to Junk", "spam")
        taught.set(f"{numbers.taught:,}", "messages learned from", "")
        if found.share_right is None:
            right.set("–", "no new mail judged yet", "")
        else:
            rounded_down = math.floor(found.share_right * 1000 + 1e-9) / 10  # one mistake is never 100%
            right.set(f"{rounded_down:g}%", f"right, of {messages(sum(counts[:3]))} decided", "good")

    def _show_words(self, ranked: tuple[Ranking, Ranking]) -> None:
        if ranked == self._ranked:
            return
        self._ranked = ranked
        for card, words in zip(self.words, ranked, strict=True):
            card.show_words(words)
        if any(ranked):
            self._clouds.draw([dict(one) for one in ranked])

    def _miss_clouds(self) -> None:
        self._ranked = None  # so that the next visit tries again
        for card in self.words:
            card.cloud.wait("The word cloud could not be drawn.")
