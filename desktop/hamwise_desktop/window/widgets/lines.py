"""A list whose rows are an icon and two lines of text, quick at any length."""

from collections.abc import Callable
from typing import NamedTuple

from PySide6.QtCore import (
    QAbstractTableModel,
    QItemSelectionModel,
    QModelIndex,
    QPersistentModelIndex,
    QRect,
    Qt,
)
from PySide6.QtGui import QFocusEvent, QFont, QFontMetrics, QKeyEvent, QPainter
from PySide6.QtWidgets import QHeaderView, QStyle, QStyledItemDelegate, QStyleOptionViewItem, QTableView

from hamwise_desktop.window.icons import paint_icon
from hamwise_desktop.window.theme import color, font

Index = QModelIndex | QPersistentModelIndex
_ROOT = QModelIndex()
_ONE_LINE = Qt.AlignmentFlag.AlignVCenter | Qt.AlignmentFlag.AlignAbsolute | Qt.TextFlag.TextSingleLine
_LEFT, _RIGHT = _ONE_LINE | Qt.AlignmentFlag.AlignLeft, _ONE_LINE | Qt.AlignmentFlag.AlignRight
_LONGEST = 200  # characters; measuring more than can be seen only takes time


class Line(NamedTuple):
    title: str
    text: str = ""
    icon: str = ""  # with none, the row is a heading
    tone: str = "unsure"
    when: str = ""  # right of the title
    badge: str = ""  # right of the text
    faded: bool = False
    spoken: str = ""  # what the icon says, for screen readers


class LineModel(QAbstractTableModel):
    """`line` gives a row by its number, or None while it is still being fetched."""

    def __init__(self, line: Callable[[int], Line | None]) -> None:
        super().__init__()
        self.line = line
        self.count = 0

    def reset(self, count: int) -> None:
        self.beginResetModel()
        self.count = count
        self.endResetModel()

    def rowCount(self, parent: Index = _ROOT) -> int:
        return self.count

    def columnCount(self, parent: Index = _ROOT) -> int:
        return 1

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> str | None:
        if role == Qt.ItemDataRole.AccessibleTextRole and (line := self.line(index.row())):
            return ", ".join(filter(None, (line.spoken, line.title, line.text, line.when, line.badge)))
        return None


class LineList(QTableView):
    """A table of one column, because Qt's list view asks its model about every row at each reset."""

    def __init__(self, name: str, line: Callable[[int], Line | None]) -> None:
        super().__init__()
        self.lines = LineModel(line)
        self.setAccessibleName(name)
        self.setModel(self.lines)
        self.setItemDelegate(_LinePainter(self))
        self.setShowGrid(False)
        self.setMouseTracking(True)
        self.setTabKeyNavigation(False)
        self.setSelectionMode(QTableView.SelectionMode.SingleSelection)
        self.setVerticalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.verticalScrollBar().setSingleStep(20)
        self.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.line_height = QFontMetrics(font()).height() * 2 + 28
        self.verticalHeader().setDefaultSectionSize(self.line_height)
        for header in (self.horizontalHeader(), self.verticalHeader()):
            header.hide()
            # A header asks about every row to see whether it is wholly selected, even when hidden.
            header.setSelectionModel(QItemSelectionModel(self.lines, self))
        self.setStyleSheet("QTableView { selection-background-color: transparent; }")

    @property
    def current(self) -> int:
        """The number of the row that the keyboard is on, or -1."""
        return self.currentIndex().row()

    def choose(self, number: int) -> None:
        self.setCurrentIndex(self.lines.index(number, 0))

    def reset_lines(self, count: int) -> None:
        """Other rows, at the same scroll position."""
        position = self.verticalScrollBar().value()
        self.lines.reset(count)
        self.updateGeometries()
        self.verticalScrollBar().setValue(position)

    def focusInEvent(self, event: QFocusEvent) -> None:
        self.viewport().update()

    def focusOutEvent(self, event: QFocusEvent) -> None:
        self.viewport().update()

    def keyboardSearch(self, search: str) -> None:
        """Letters are shortcuts here."""

    def keyPressEvent(self, event: QKeyEvent) -> None:
        last = self.lines.count - 1
        jumps: dict[int, int] = {
            Qt.Key.Key_J: min(self.current + 1, last),
            Qt.Key.Key_K: max(self.current - 1, 0),
            Qt.Key.Key_Home: 0,
            Qt.Key.Key_End: last,
        }
        if event.key() in jumps and not event.modifiers():
            self.choose(jumps[event.key()])
        else:
            super().keyPressEvent(event)


class _LinePainter(QStyledItemDelegate):
    def __init__(self, view: LineList) -> None:
        super().__init__(view)
        self._view = view

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        line = self._view.lines.line(index.row())
        if line is None:
            return
        state, box = option.state, option.rect.adjusted(8, 1, -8, -1)
        painter.save()
        painter.setLayoutDirection(Qt.LayoutDirection.LayoutDirectionAuto)  # each text's own
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(Qt.PenStyle.NoPen)
        if state & (QStyle.StateFlag.State_Selected | QStyle.StateFlag.State_MouseOver):
            focused = self._view.window().focusWidget() is self._view
            selected = "selected" if focused else "hover"
            painter.setBrush(color(selected if state & QStyle.StateFlag.State_Selected else "canvas"))
            painter.drawRoundedRect(box, 9, 9)
        if line.icon:
            _paint_line(painter, box, line)
        else:
            _paint_pair(
                painter, box.adjusted(12, 0, -12, 0), line.title, "muted", line.when, "muted", bold=True
            )
        painter.restore()


def _paint_line(painter: QPainter, box: QRect, line: Line) -> None:
    disc = QRect(box.left() + 10, box.center().y() - 15, 32, 32)
    painter.setBrush(color(f"{line.tone}_soft"))
    painter.drawEllipse(disc)
    paint_icon(painter, disc.adjusted(7, 7, -7, -7), line.icon, line.tone)
    upper = QRect(box.left() + 53, box.top() + 10, box.width() - 65, (box.height() - 20) // 2)
    _paint_pair(painter, upper, line.title, "muted" if line.faded else "text", line.when, "muted", bold=True)
    _paint_pair(painter, upper.translated(0, upper.height()), line.text, "muted", line.badge, line.tone)


def _paint_pair(
    painter: QPainter, box: QRect, text: str, tone: str, aside: str, aside_tone: str, *, bold: bool = False
) -> None:
    room = box.width()
    if aside:
        painter.setFont(font(0.88, QFont.Weight.Normal if bold else QFont.Weight.DemiBold))
        painter.setPen(color(aside_tone))
        painter.drawText(box, _RIGHT, aside)
        room -= painter.fontMetrics().horizontalAdvance(aside) + 10
    painter.setFont(font(1.0, QFont.Weight.DemiBold if bold else QFont.Weight.Normal))
    painter.setPen(color(tone))
    shown = painter.fontMetrics().elidedText(text[:_LONGEST], Qt.TextElideMode.ElideRight, room)
    painter.drawText(box, _LEFT, shown)
