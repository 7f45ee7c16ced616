"""Stacked bars of good mail, unsure mail and spam."""

import math
from collections.abc import Mapping, Sequence
from datetime import date

from PySide6.QtCore import QEvent, QPointF, QRectF, Qt
from PySide6.QtGui import (
    QColor,
    QFont,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QPen,
)
from PySide6.QtWidgets import QWidget

from hamwise_desktop.window.theme import color, font
from hamwise_desktop.window.widgets import announce
from hamwise_desktop.window.words import chance, short_date
from hamwise_plugin.review.history import SCORE_REACH, SCORE_STEP, Tally
from hamwise_trainer.verdict import Thresholds, log_odds

_KINDS = (("Good", "good_mark"), ("Unsure", "muted"), ("Spam", "spam_mark"))  # in a Tally's order
_LEAST_HEIGHT = 3  # so that one message can be seen beside thousands
_Align = Qt.AlignmentFlag


class _Bars(QWidget):
    """Pointing at a bar, or reaching it with the arrow keys, gives its numbers."""

    def __init__(self, name: str, lines: int) -> None:
        super().__init__()
        self.bars: Sequence[Tally] = ()
        self._names: Sequence[str] = ()
        self._current: int | None = None
        self._line = self.fontMetrics().height()
        self._headroom = 0  # above the tallest bar, for a subclass's own words
        self.setAccessibleName(name)
        self.setFixedHeight(self._line * lines)
        self.setMouseTracking(True)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)

    def _set(self, bars: Sequence[Tally], names: Sequence[str]) -> None:
        if len(bars) != len(self.bars):
            self._current = None
        self.bars, self._names = bars, names
        self.setAccessibleDescription(". ".join(self._reading(at) for at, bar in enumerate(bars) if any(bar)))
        self.update()

    def _reading(self, number: int) -> str:
        counts = zip(self.bars[number], _KINDS, strict=True)
        said = ", ".join(f"{count:,} {name.lower()}" for count, (name, _) in counts if count)
        return f"{self._names[number]}: {said or 'no mail'}"

    def _plot(self) -> QRectF:
        left = self.fontMetrics().horizontalAdvance(f"{self._ceiling():,}") + 8
        return QRectF(self.rect()).adjusted(left, self._line * 2, -1, -self._line * 1.4)

    def _ceiling(self) -> int:
        """A round number with a whole half, no less than the tallest bar."""
        tallest = max(2, max(map(sum, self.bars), default=0))
        power: int = 10 ** int(math.log10(tallest))
        steps = (round(power * step) for step in (1, 1.2, 1.6, 2, 3, 4, 5, 6, 8, 10))
        return next(step for step in steps if step >= tallest and step % 2 == 0)

    def _point_at(self, number: int | None) -> None:
        self._current = None if number is None or not self.bars else max(0, min(len(self.bars) - 1, number))
        self.update()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        plot = self._plot()
        self._point_at(int((event.position().x() - plot.left()) / plot.width() * len(self.bars)))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        steps: dict[int, int] = {Qt.Key.Key_Left: -1, Qt.Key.Key_Right: 1}
        if event.key() in steps and self.bars:
            self._point_at((self._current or 0) + steps[event.key()])
            announce(self, self._reading(self._current or 0))
        else:
            super().keyPressEvent(event)

    def event(self, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.Leave, QEvent.Type.FocusOut):
            self._point_at(None)
        elif event.type() == QEvent.Type.FocusIn:
            self._point_at(len(self.bars))
        return super().event(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        if not self.bars:
            return
        plot, ceiling = self._plot(), self._ceiling()
        scale = (plot.height() - self._headroom) / ceiling
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setFont(font(0.88))
            self._paint_key(painter)
            self._paint_axis(painter, plot)
            for count in (0, ceiling // 2, ceiling):
                y = round(plot.bottom() - count * scale) + 0.5
                painter.setPen(color("line" if count else "outline"))
                painter.drawLine(QPointF(plot.left(), y), QPointF(plot.right(), y))
                painter.setPen(color("muted"))
                words = QRectF(0, y - self._line, plot.left() - 8, 2 * self._line)
                painter.drawText(words, _Align.AlignRight | _Align.AlignVCenter, f"{count:,}")
            for number in range(len(self.bars)):
                self._paint_bar(painter, plot, number, scale)

    def _paint_key(self, painter: QPainter) -> None:
        top = QRectF(0, 0, self.width(), self._line)
        if self._current is not None:
            painter.setPen(color("text"))
            painter.drawText(top, _Align.AlignVCenter, self._reading(self._current))
            return
        for name, tone in _KINDS:
            _fill(painter, QRectF(top.left(), top.center().y() - 5, 10, 10), color(tone), radius=3)
            painter.setPen(color("muted"))
            painter.drawText(top.adjusted(16, 0, 0, 0), _Align.AlignVCenter, name)
            top.setLeft(top.left() + painter.fontMetrics().horizontalAdvance(name) + 32)

    def _paint_bar(self, painter: QPainter, plot: QRectF, number: int, scale: float) -> None:
        slot = plot.width() / len(self.bars)
        left, width = plot.left() + slot * (number + 0.16), slot * 0.68
        if number == self._current:
            shade = QColor(color("text"))
            shade.setAlpha(18)
            _fill(painter, QRectF(plot.left() + slot * number, plot.top(), slot, plot.height()), shade)
        bottom = plot.bottom()
        for count, (_, tone) in zip(self.bars[number], _KINDS, strict=True):
            if count:
                height = max(_LEAST_HEIGHT, count * scale)
                _fill(painter, QRectF(left, bottom - height, width, height - 0.8), color(tone), radius=2)
                bottom -= height

    def _paint_axis(self, painter: QPainter, plot: QRectF) -> None:
        raise NotImplementedError

    def _label(self, painter: QPainter, x: float, text: str) -> None:
        """Under the plot, centred on `x` as far as the widget's edges allow."""
        width = painter.fontMetrics().horizontalAdvance(text) + 2
        left = max(0, min(self.width() - width, x - width / 2))
        painter.drawText(
            QRectF(left, self.height() - self._line, width, self._line), _Align.AlignCenter, text
        )


class TimeChart(_Bars):
    def __init__(self) -> None:
        super().__init__("Spam and good mail over time", 13)
        self._days: list[str] = []

    def show_periods(self, periods: Mapping[date, Tally], *, weeks: bool) -> None:
        self._days = [short_date(day) for day in periods]
        self._set(list(periods.values()), [f"Week from {day}" if weeks else day for day in self._days])

    def _paint_axis(self, painter: QPainter, plot: QRectF) -> None:
        painter.setPen(color("muted"))
        for number in range(len(self.bars) - 1, -1, -5):
            self._label(
                painter, plot.left() + plot.width() * (number + 0.5) / len(self.bars), self._days[number]
            )


class ScoreChart(_Bars):
    """Mail by its chance of spam, over the three zones that the thresholds make."""

    def __init__(self, lines: int) -> None:
        super().__init__("Mail by its chance of spam", lines)
        self.thresholds = Thresholds()
        self._headroom = round(self._line * 1.6)

    def show_scores(self, bars: Sequence[Tally], thresholds: Thresholds) -> None:
        self.thresholds = thresholds
        middles = ((at + 0.5) * SCORE_STEP - SCORE_REACH for at in range(len(bars)))
        self._set(bars, [f"Chance of spam {chance(middle)}" for middle in middles])

    def _paint_axis(self, painter: QPainter, plot: QRectF) -> None:
        limits = self.thresholds.ham, self.thresholds.spam
        low, high = (
            plot.center().x() + plot.width() / 2 * max(-1, min(1, log_odds(limit) / SCORE_REACH))
            for limit in limits
        )
        painter.setFont(font(0.88, QFont.Weight.DemiBold))
        for name, tone, left, right in (
            ("Good", "good", plot.left(), low),
            ("Unsure", "unsure", low, high),
            ("Moved to Junk", "spam", high, plot.right()),
        ):
            zone = QRectF(left, plot.top(), right - left, plot.height())
            _fill(painter, zone, color(f"{tone}_soft"))
            painter.setPen(color(tone))
            if painter.fontMetrics().horizontalAdvance(name) + 4 < zone.width():
                painter.drawText(zone.adjusted(0, 4, 0, 0), _Align.AlignHCenter, name)
        painter.setFont(font(0.88))
        painter.setPen(QPen(color("muted"), 1, Qt.PenStyle.DashLine))
        for x in (low, high):
            painter.drawLine(QPointF(x, plot.top()), QPointF(x, plot.bottom()))
        painter.setPen(color("muted"))
        self._label(painter, plot.left() + self._line * 2, "Surely good")
        self._label(painter, plot.right(), "Surely spam")
        if high - low > self._line * 2.2:
            self._label(painter, low, threshold_text(limits[0]))
        self._label(painter, high, threshold_text(limits[1]))


def _fill(painter: QPainter, box: QRectF, ink: QColor, radius: int = 0) -> None:
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(ink)
    painter.drawRoundedRect(box, radius, radius)


def threshold_text(probability: float) -> str:
    return f"{probability:.1%}" if probability > 0.985 else f"{probability:.0%}"
