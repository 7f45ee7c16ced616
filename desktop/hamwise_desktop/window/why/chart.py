"""The clues as steps that add up, from where every message starts to this one's verdict."""

from dataclasses import dataclass

from PySide6.QtCore import QModelIndex, QPointF, QRect, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QFont, QFontMetrics, QPainter, QPen, QResizeEvent
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QStyle, QStyledItemDelegate, QStyleOptionViewItem

from hamwise_desktop.window.theme import TONES, color, font
from hamwise_desktop.window.widgets import tooltip
from hamwise_desktop.window.widgets.lines import Index
from hamwise_desktop.window.words import chance, isolated
from hamwise_plugin.reason import is_everyday
from hamwise_trainer.verdict import Clue, Explanation

_FEWEST_NAMED, _MOST_NAMED = 2, 8  # between these, as many as leave the last step in sight
_OTHER_STEPS = 3  # the start, the smaller clues and the verdict


@dataclass(frozen=True, slots=True)
class Step:
    name: str
    start: float  # scores
    end: float
    word: str = ""  # set where the step is one word of the message
    tone: str = ""  # set on the first and last step, which are points, not moves

    @property
    def chance(self) -> str:
        return chance(self.end)


def _steps(explanation: Explanation, named: int) -> list[Step]:
    total = sum(clue.weight for clue in explanation.clues if clue.kind == "prior")
    clues = [clue for clue in explanation.clues if clue.kind != "prior" and not is_everyday(clue)]
    if everyday := [clue.weight for clue in explanation.clues if is_everyday(clue)]:
        clues.append(Clue("Everyday words, together", sum(everyday), kind="shape"))
        clues.sort(key=lambda clue: -abs(clue.weight))
    result = [Step("Before reading it", total, total, tone="muted")]
    for clue in clues[:named]:
        word = clue.name if clue.kind == "word" else ""
        result.append(Step(f"“{isolated(word)}”" if word else clue.name, total, total + clue.weight, word))
        total += clue.weight
    if rest := clues[named:]:
        name = f"{len(rest):,} smaller clues, together" if len(rest) > 1 else "1 smaller clue"
        result.append(Step(name, total, total + sum(clue.weight for clue in rest)))
    verdict = explanation.verdict
    return [*result, Step("Chance of spam", verdict.score, verdict.score, tone=TONES[verdict.label])]


class ClueChart(QListWidget):
    """A list underneath, which gives the keyboard and screen readers each step."""

    word_chosen = Signal(str)

    def __init__(self) -> None:
        super().__init__()
        self.steps: list[Step] = []
        self._explanation: Explanation | None = None
        self._named = _MOST_NAMED
        self.setAccessibleName("Clues")
        self.setItemDelegate(_StepPainter(self))
        self.setMouseTracking(True)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setVerticalScrollMode(QListWidget.ScrollMode.ScrollPerPixel)
        self.clicked.connect(self._choose)
        self.activated.connect(self._choose)

    def show_clues(self, explanation: Explanation) -> None:
        self.clear()
        self._explanation, self.steps = explanation, _steps(explanation, self._named)
        for step in self.steps:
            way = "" if step.tone else "towards spam, to " if step.end > step.start else "towards good, to "
            item = QListWidgetItem(f"{step.name}: {way}{step.chance}", self)
            item.setToolTip(tooltip(item.text()))

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        room = self.viewport().height() // _step_height() - _OTHER_STEPS
        named = max(_FEWEST_NAMED, min(_MOST_NAMED, room))
        if named != self._named:
            self._named = named
            if self._explanation:
                self.show_clues(self._explanation)

    def _choose(self, index: QModelIndex) -> None:
        if word := self.steps[index.row()].word:
            self.word_chosen.emit(word)


def _step_height() -> int:
    return QFontMetrics(font()).height() + 22


class _StepPainter(QStyledItemDelegate):
    def __init__(self, chart: ClueChart) -> None:
        super().__init__(chart)
        self._chart = chart

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return QSize(100, _step_height())

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        step = self._chart.steps[index.row()]
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        focused = option.state & QStyle.StateFlag.State_HasFocus
        if focused or (step.word and option.state & QStyle.StateFlag.State_MouseOver):
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(color("hover"))
            painter.drawRoundedRect(option.rect, 6, 6)
        box = option.rect.adjusted(8, 3, -8, -16)
        self._paint_words(painter, box, step)
        self._paint_bar(painter, QRectF(box.left(), box.bottom() + 4, box.width(), 8), step)
        painter.restore()

    def _paint_words(self, painter: QPainter, box: QRect, step: Step) -> None:
        last = step is self._chart.steps[-1]
        painter.setFont(font(0.95, QFont.Weight.DemiBold if last else QFont.Weight.Normal))
        metrics = painter.fontMetrics()
        figure = step.chance if step.tone else ""
        painter.setPen(color(step.tone or "text"))
        painter.drawText(box, Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter, figure)
        room = box.width() - metrics.horizontalAdvance(figure)
        name = metrics.elidedText(step.name, Qt.TextElideMode.ElideRight, room)
        painter.drawText(box, Qt.AlignmentFlag.AlignVCenter | Qt.TextFlag.TextSingleLine, name)

    def _paint_bar(self, painter: QPainter, track: QRectF, step: Step) -> None:
        ends = [each.end for each in self._chart.steps]
        low, high = min(-1.0, *ends), max(1.0, *ends)

        def x(score: float) -> float:
            return track.left() + 5 + (score - low) / (high - low) * (track.width() - 10)

        top, middle, bottom = track.top(), track.center().y(), track.bottom()
        painter.setPen(QPen(color("line"), 2, c=Qt.PenCapStyle.RoundCap))
        painter.drawLine(QPointF(track.left(), middle), QPointF(track.right(), middle))
        painter.setPen(QPen(color("outline"), 1))
        painter.drawLine(QPointF(x(0), top), QPointF(x(0), bottom))  # even odds
        painter.setPen(Qt.PenStyle.NoPen)
        if step.tone:
            painter.setBrush(color(step.tone))
            painter.drawEllipse(QPointF(x(step.end), middle), 4.5, 4.5)
            return
        # An arrow, so that its direction says what its colour says.
        way = 1 if step.end > step.start else -1
        tail = x(step.start)
        tip = tail + way * max(abs(x(step.end) - tail), 4)
        neck = tip - way * 4
        painter.setBrush(color("spam_mark" if way > 0 else "good_mark"))
        corners = ((tail, top), (neck, top), (tip, middle), (neck, bottom), (tail, bottom))
        painter.drawPolygon([QPointF(*corner) for corner in corners])
