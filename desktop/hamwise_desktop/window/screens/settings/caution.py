"""The one control over how readily mail is moved, with its effect on the user's own history."""

from dataclasses import replace

from PySide6.QtGui import QHideEvent

from hamwise_desktop.window.session import Session
from hamwise_desktop.window.widgets import STRETCH, Button, Card, Label, column, panel, row
from hamwise_desktop.window.widgets.charts import ScoreChart, threshold_text
from hamwise_desktop.window.widgets.controls import Segments
from hamwise_desktop.window.widgets.figures import Figure, side_by_side
from hamwise_plugin.review import history
from hamwise_plugin.review.history import CautionPreview, Tally
from hamwise_plugin.settings import CAUTION_SHIFTS, Caution, thresholds_for

_NO_HISTORY = (
    "Once Hamwise has judged some of your mail, you will see here what each setting would have done."
)


class CautionCard(Card):
    def __init__(self, session: Session) -> None:
        super().__init__("Caution", subtitle="How sure Hamwise must be before it moves a message to Junk.")
        self._session = session
        self._saved = session.settings.caution
        self._preview: CautionPreview | None = None
        self._scores: list[Tally] = []
        self.levels = Segments("Caution", CAUTION_SHIFTS)
        self.levels.choose(self._saved)
        self._name, self._meaning = Label(role="strong"), Label(role="muted", wrap=True)
        self._apply = Button("Use this setting", self._save, kind="primary")
        policy = self._apply.sizePolicy()
        policy.setRetainSizeWhenHidden(True)
        self._apply.setSizePolicy(policy)
        self._caught, self._moved, self._chart = Figure(), Figure(), ScoreChart(10)
        source = Label("What it would have done with your own mail", "section")
        self._effect = panel(
            column(source, side_by_side(self._caught, self._moved), 2, self._chart, spacing=10)
        )
        self._no_history = Label(_NO_HISTORY, "caption", wrap=True)
        words = column(self._name, self._meaning, spacing=2)
        ends = row(Label("Safer for good mail", "caption"), STRETCH, Label("Catches more spam", "caption"))
        self.body.addLayout(column(ends, self.levels, spacing=5, margins=(0, 6, 0, 0)))
        self.body.addLayout(row(words, self._apply, grow=words))
        self.body.addWidget(self._effect)
        self.body.addWidget(self._no_history)
        self.levels.changed.connect(self._show)
        self._show()

    @property
    def _level(self) -> Caution:
        return next(level for level in CAUTION_SHIFTS if level == self.levels.chosen)

    def read_history(self) -> None:
        def show(found: tuple[CautionPreview, list[Tally]]) -> None:
            self._preview, self._scores = found
            self._show()

        self._session.queries.run(
            self,
            lambda engine: (history.caution_preview(engine.db), history.distribution(engine.db)),
            show,
            self._session.fail,
        )

    def show_settings(self) -> None:
        if self._saved != self._session.settings.caution:
            self._saved = self._session.settings.caution
            self.levels.choose(self._saved)
            self._show()

    def hideEvent(self, event: QHideEvent) -> None:
        if not event.spontaneous():  # a setting that was only tried must not look chosen later
            self.levels.choose(self._saved)

    def _save(self) -> None:
        level = self._level
        self._session.change_settings(lambda settings: replace(settings, caution=level))

    def _show(self) -> None:
        level, preview, thresholds = self._level, self._preview, thresholds_for(self._level)
        self._name.setText(
            f"{level.capitalize()}: " + ("your setting" if level == self._saved else "a preview")
        )
        self._meaning.setText(
            f"Moves mail whose chance of spam is {threshold_text(thresholds.spam)} or more."
        )
        self._apply.setVisible(level != self._saved)
        self._effect.setVisible(bool(preview and any(preview.mail)))
        self._no_history.setVisible(bool(preview and not any(preview.mail)))
        if preview:
            mail, moved, now = preview.mail, preview.moved[level], preview.moved[self._saved]
            self._caught.set(
                f"{moved.spam:,} of {mail.spam:,}",
                f"spam messages caught{_change(moved.spam - now.spam)}",
                "good",
            )
            text = f"good messages moved{_change(moved.good - now.good)}"
            if moved.unsure:
                text += f", and {moved.unsure:,} now in Unsure"
            self._moved.set(f"{moved.good:,} of {mail.good:,}", text, "spam" if moved.good else "good")
            self._chart.show_scores(self._scores, thresholds)


def _change(by: int) -> str:
    return f" ({abs(by):,} {'more' if by > 0 else 'fewer'})" if by else ""
