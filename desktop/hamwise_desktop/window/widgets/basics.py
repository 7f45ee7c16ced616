"""Labels, icons, buttons and keys."""

import html
from collections.abc import Callable, Mapping
from typing import Literal

from PySide6.QtCore import QEvent, QSize, Qt
from PySide6.QtGui import (
    QAccessible,
    QAccessibleAnnouncementEvent,
    QKeyEvent,
    QKeySequence,
    QPainter,
    QPaintEvent,
    QShortcut,
)
from PySide6.QtWidgets import QLabel, QPushButton, QSizePolicy, QWidget

from hamwise_desktop.window import icons
from hamwise_desktop.window.theme import color

Role = Literal["body", "title", "heading", "figure", "lead", "strong", "muted", "caption", "section", "error"]
Keys = str | QKeySequence.StandardKey
Kind = Literal["plain", "primary", "quiet", "danger", "toast"]

_ICON_TONES: dict[Kind, str] = {"primary": "on_accent", "danger": "danger", "toast": "on_toast"}


def tooltip(text: str) -> str:
    """Tooltips guess whether they hold markup. This makes one show `text` as it is."""
    return f"<qt>{html.escape(text)}</qt>"


def restyle(widget: QWidget, **properties: str) -> None:
    """Set properties that the style sheet selects on."""
    if all(widget.property(name) == value for name, value in properties.items()):
        return
    for name, value in properties.items():
        widget.setProperty(name, value)
    widget.style().unpolish(widget)
    widget.style().polish(widget)


def announce(widget: QWidget, text: str) -> None:
    """Have a screen reader say this now."""
    QAccessible.updateAccessibility(QAccessibleAnnouncementEvent(widget, text))


def bind(widget: QWidget, keys: Mapping[Keys, Callable[[], object]], *, focused: bool = False) -> None:
    """The keys work while `widget` is in sight or, with `focused`, only while the keyboard is on it."""
    for key, act in keys.items():
        shortcut = QShortcut(QKeySequence(key), widget, autoRepeat=False)
        if focused:
            shortcut.setContext(Qt.ShortcutContext.WidgetShortcut)
        shortcut.activated.connect(act)


class Label(QLabel):
    """Plain text. Use this, never QLabel, which would load the images that a subject line names."""

    def __init__(self, text: str = "", role: Role = "body", *, wrap: bool = False, copyable: bool = False):
        super().__init__()
        self.setTextFormat(Qt.TextFormat.PlainText)
        self.setProperty("role", role)
        self.setWordWrap(wrap)
        if wrap:
            self.setMinimumWidth(1)  # or one long word would widen the window
        if copyable:
            self.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.setText(text)


class ElidedLabel(Label):
    """One line that takes the width it is given and ends in an ellipsis if that is too little."""

    def __init__(self, text: str = "", role: Role = "body") -> None:
        super().__init__(text, role)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)

    def paintEvent(self, event: QPaintEvent) -> None:
        shown = self.fontMetrics().elidedText(self.text(), Qt.TextElideMode.ElideRight, self.width())
        with QPainter(self) as painter:
            painter.drawText(self.rect(), self.alignment() | Qt.TextFlag.TextSingleLine, shown)


class Icon(QWidget):
    """An icon by its file's name, in one of the theme's colours, on a disc if `disc` names another."""

    def __init__(self, name: str, tone: str = "muted", size: int = 20, *, disc: str = "") -> None:
        super().__init__()
        self.setFixedSize(size, size)
        self.set(name, tone, disc=disc)

    def set(self, name: str, tone: str = "muted", *, disc: str = "") -> None:
        self._name, self._tone, self._disc = name, tone, disc
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        box = self.rect()
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            if self._disc:
                painter.setPen(Qt.PenStyle.NoPen)
                painter.setBrush(color(self._disc))
                painter.drawEllipse(box)
                inset = round(box.width() * 0.23)
                box.adjust(inset, inset, -inset, -inset)
            icons.paint_icon(painter, box, self._name, self._tone)


class Button(QPushButton):
    """With `icon_only`, the text is its tooltip and its name for screen readers."""

    def __init__(
        self,
        text: str,
        on_click: Callable[[], object] | None = None,
        *,
        kind: Kind = "plain",
        icon: str = "",
        tone: str = "",
        icon_only: bool = False,
    ) -> None:
        super().__init__()
        self._icon, self._icon_only = icon, icon_only
        self._tone = tone or _ICON_TONES.get(kind, "text")
        self.setProperty("kind", kind)
        self.setAutoDefault(False)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setIconSize(QSize(18, 18))
        self.set(text, icon)
        if on_click:
            self.clicked.connect(lambda: on_click())

    def set(self, text: str, icon: str = "") -> None:
        self._icon = icon
        self.setAccessibleName(text)
        if self._icon_only:
            self.setToolTip(tooltip(text))
        else:
            # Qt has no setting for the gap after an icon, and takes "&" to mark a shortcut.
            self.setText((" " if icon else "") + text.replace("&", "&&"))
        self._draw_icon()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):  # Qt takes only the space bar
            self.click()
        else:
            super().keyPressEvent(event)

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.StyleChange:
            self._draw_icon()
        super().changeEvent(event)

    def _draw_icon(self) -> None:
        if self._icon:
            self.setIcon(icons.icon(self._icon, self._tone))
