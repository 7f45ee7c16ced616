"""The frame of each step, and the trail that shows how far the user has come."""

from PySide6.QtCore import QRect, QRectF, Qt
from PySide6.QtGui import QFont, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QFrame, QWidget

from hamwise_desktop.window.icons import paint_icon
from hamwise_desktop.window.theme import color, font
from hamwise_desktop.window.widgets import Label, column

STAGES = ("Address", "Sign in", "Learn", "Ready")
_DISC = 22


class Step(QFrame):
    """A card with a title and a sentence over `body`. `stage` is its place in STAGES."""

    def __init__(self, stage: int, title: str, text: str = "") -> None:
        super().__init__()
        self.stage = stage
        self.setProperty("role", "card")
        self.setAccessibleName(title)
        self.title, self.text = Label(title, "title", wrap=True), Label(text, "lead", wrap=True)
        self.body = column(column(self.title, self.text, spacing=6), 2, spacing=16, margins=(36, 32, 36, 30))
        self.setLayout(self.body)


class Trail(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.setFixedHeight(max(_DISC, self.fontMetrics().height()) + 4)
        self.reach(0)

    def reach(self, stage: int) -> None:
        self._stage = stage
        self.setAccessibleName(f"Step {stage + 1} of {len(STAGES)}: {STAGES[stage]}")
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setFont(font(0.92, QFont.Weight.Medium))
            widths = [_DISC + 8 + painter.fontMetrics().horizontalAdvance(name) for name in STAGES]
            gap = max(24, min(64, (self.width() - sum(widths)) // (len(STAGES) - 1)))
            left = (self.width() - sum(widths) - gap * (len(STAGES) - 1)) // 2
            middle = self.height() // 2
            for stage, width in enumerate(widths):
                if stage:
                    painter.setPen(QPen(color("accent" if stage <= self._stage else "outline"), 1.5))
                    painter.drawLine(left - gap + 10, middle, left - 10, middle)
                self._paint_stage(painter, stage, QRect(left, middle - _DISC // 2, _DISC, _DISC))
                left += width + gap

    def _paint_stage(self, painter: QPainter, stage: int, disc: QRect) -> None:
        reached = stage <= self._stage
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(color("accent" if reached else "hover"))
        painter.drawEllipse(QRectF(disc))
        if stage < self._stage:
            paint_icon(painter, disc.adjusted(4, 4, -4, -4), "check", "on_accent")
        else:
            painter.setPen(color("on_accent" if reached else "muted"))
            painter.drawText(disc, Qt.AlignmentFlag.AlignCenter, str(stage + 1))
        painter.setPen(color("text" if stage == self._stage else "muted"))
        words = QRect(disc.right() + 9, 0, self.width(), self.height())
        painter.drawText(words, Qt.AlignmentFlag.AlignVCenter, STAGES[stage])
