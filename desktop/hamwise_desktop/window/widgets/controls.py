"""Fields, switches and file choosers."""

from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Literal

from PySide6.QtCore import QPoint, QRectF, QSize, Qt, QTimer, Signal
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import (
    QCheckBox,
    QFileDialog,
    QFrame,
    QHBoxLayout,
    QLineEdit,
    QProgressBar,
    QScrollArea,
    QWidget,
)

from hamwise_desktop.window.theme import color
from hamwise_desktop.window.widgets import Button, Icon, Label, Note, announce, column, row
from hamwise_desktop.window.widgets.layout import Item

_WHITE = QColor("white")
_LAID_OUT_MS = 50  # a scrolling page learns its new height over several turns of the event loop


class Field(QWidget):
    """A line of text under its name."""

    def __init__(self, name: str, placeholder: str = "", *beside: QWidget, secret: bool = False) -> None:
        super().__init__()
        self.edit = QLineEdit(placeholderText=placeholder)
        if secret:
            self.edit.setEchoMode(QLineEdit.EchoMode.Password)
        self._label = Label(role="section")
        self.setLayout(column(self._label, row(self.edit, *beside), spacing=5))
        self.setFocusProxy(self.edit)
        self.rename(name)

    def rename(self, name: str) -> None:
        self._label.setText(name)
        self.edit.setAccessibleName(name)

    @property
    def text(self) -> str:
        return self.edit.text().strip()


class Switch(QCheckBox):
    """A setting that takes effect at once. `on_change` is called only when the user flips it."""

    def __init__(self, name: str, on_change: Callable[[bool], object]) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setFixedSize(self.sizeHint())
        self.clicked.connect(lambda: on_change(self.isChecked()))

    def sizeHint(self) -> QSize:
        return QSize(46, 28)

    def hitButton(self, pos: QPoint) -> bool:
        return self.rect().contains(pos)

    def paintEvent(self, event: QPaintEvent) -> None:
        track = QRectF(self.rect()).adjusted(3, 3, -3, -3)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setOpacity(1 if self.isEnabled() else 0.45)
            if self.hasFocus():
                painter.setPen(QPen(color("good_mark"), 1.5))
                painter.drawRoundedRect(track.adjusted(-2, -2, 2, 2), 13, 13)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(color("accent" if self.isChecked() else "outline"))
            painter.drawRoundedRect(track, 11, 11)
            painter.setBrush(_WHITE)
            painter.drawEllipse(QRectF(track.left() + (21 if self.isChecked() else 3), 6, 16, 16))


class Problem(Note):
    """What went wrong, hidden until something has."""

    def __init__(self) -> None:
        super().__init__()
        self.hide()

    def say(self, text: str) -> None:
        self.set(text, icon="warning", tone="spam")
        self.show()
        announce(self, text)
        QTimer.singleShot(_LAID_OUT_MS, self, self._come_into_view)

    def _come_into_view(self) -> None:
        parent = self.parentWidget()
        while parent and not isinstance(parent, QScrollArea):
            parent = parent.parentWidget()
        if isinstance(parent, QScrollArea) and self.isVisible():
            parent.ensureWidgetVisible(self, 0, 70)


class Progress(QProgressBar):
    def __init__(self, name: str) -> None:
        super().__init__(textVisible=False)
        self.setAccessibleName(name)
        self.advance(0, 0)

    def advance(self, done: int, total: int) -> None:
        """With no total, it shows only that work goes on."""
        self.setRange(0, total)
        self.setValue(done)


class Segments(QFrame):
    """One of a few choices, side by side. The arrow keys move along them."""

    changed = Signal(str)

    def __init__(self, name: str, choices: Iterable[str]) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setStyleSheet("QPushButton { background: transparent; padding: 6px 12px; }")
        self._buttons = {choice: Button(choice.capitalize(), kind="quiet") for choice in choices}
        self.setLayout(row(*self._buttons.values(), spacing=2, margins=3))
        for button in self._buttons.values():
            button.setCheckable(True)
            button.setAutoExclusive(True)
            button.toggled.connect(self._toggled)
        self.choose(next(iter(self._buttons)))

    @property
    def chosen(self) -> str:
        return next(choice for choice, button in self._buttons.items() if button.isChecked())

    def choose(self, choice: str) -> None:
        self._buttons[choice].setChecked(True)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(color("sidebar"))
            painter.drawRoundedRect(self.rect(), 10, 10)
            painter.setPen(color("outline"))
            painter.setBrush(color("control"))
            thumb = QRectF(self._buttons[self.chosen].geometry())
            painter.drawRoundedRect(thumb.adjusted(0.5, 0.5, -0.5, -0.5), 8, 8)

    def _toggled(self, checked: bool) -> None:
        if checked:
            for button in self._buttons.values():  # Tab stops only at the choice, as with radio buttons
                button.setFocusPolicy(
                    Qt.FocusPolicy.TabFocus if button.isChecked() else Qt.FocusPolicy.NoFocus
                )
            self.update()
            self.changed.emit(self.chosen)


def described(title: str, text: str | Label, *controls: QWidget, icon: str = "") -> QHBoxLayout:
    """A name over its explanation, with controls to the right."""
    caption = Label(text, "muted", wrap=True) if isinstance(text, str) else text
    words = column(Label(title, "strong", wrap=True), caption, spacing=2)
    mark: list[Item] = [Icon(icon, "good", 36, disc="good_soft"), 6] if icon else []
    return row(*mark, words, 12, *controls, grow=words)


def link(text: str, on_click: Callable[[], object], icon: str = "") -> Button:
    """A lesser way forward, beside the main button."""
    return Button(text, on_click, kind="quiet", icon=icon, tone="muted")


def choose_path(
    parent: QWidget,
    title: str,
    then: Callable[[Path], object],
    kind: Literal["file", "folder", "save"] = "file",
    *,
    name: str = "",
    only: str = "",
) -> None:
    """The system's own chooser. `name` is suggested for saving, and `only` filters by name."""
    dialog = QFileDialog(parent.window(), title, str(Path.home() / name), only)
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    modes = QFileDialog.FileMode
    dialog.setFileMode({"file": modes.ExistingFile, "folder": modes.Directory, "save": modes.AnyFile}[kind])
    if kind == "save":
        dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.fileSelected.connect(lambda path: then(Path(path)))
    dialog.open()
