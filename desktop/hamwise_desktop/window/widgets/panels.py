"""Cards, notes and what an empty screen shows."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QWidget

from hamwise_desktop.window.widgets.basics import Button, Icon, Label, restyle
from hamwise_desktop.window.widgets.layout import STRETCH, Item, column, panel, row


class Card(QFrame):
    """A titled group on a page. More can be added to `body`."""

    def __init__(self, title: str = "", *items: Item, subtitle: str = "") -> None:
        super().__init__()
        self.setProperty("role", "card")
        self.setAccessibleName(title)
        self.body = column(*items, spacing=12, margins=20)
        if title:
            head = column(Label(title, "heading"), spacing=3)
            if subtitle:
                head.addWidget(Label(subtitle, "muted", wrap=True))
            self.body.insertLayout(0, head)
        self.setLayout(self.body)


class Note(QFrame):
    """A tinted sentence with buttons. Tones: "good" informs, "spam" warns, "unsure" is neutral."""

    def __init__(self, text: str = "", *buttons: Button, icon: str = "info", tone: str = "good") -> None:
        super().__init__()
        self.setProperty("role", "note")
        self._icon = Icon(icon)
        self.label = Label(wrap=True, copyable=True)
        self.setLayout(
            row(self._icon, self.label, *buttons, spacing=10, margins=(14, 10, 12, 10), grow=self.label)
        )
        self.set(text, icon=icon, tone=tone)

    def set(self, text: str, *, icon: str = "info", tone: str = "good") -> None:
        self.label.setText(text)
        self.setAccessibleName(text)
        self._icon.set(icon, tone)
        restyle(self, tone=tone)


class EmptyState(QWidget):
    """Says why there is nothing here, and what to do about it."""

    def __init__(self, icon: str = "mail", title: str = "", text: str = "", *buttons: Button) -> None:
        super().__init__()
        self._icon = Icon(icon, size=64)
        self.title = Label(role="heading", wrap=True)
        self.text = Label(role="muted", wrap=True)
        for label in (self.title, self.text):
            label.setAlignment(Qt.AlignmentFlag.AlignCenter)
        middle = panel(
            column(
                STRETCH,
                row(STRETCH, self._icon, STRETCH),
                8,
                self.title,
                self.text,
                8,
                row(STRETCH, *buttons, STRETCH),
                STRETCH,
                spacing=6,
            )
        )
        middle.setMaximumWidth(380)
        self.setLayout(row(middle, margins=(28, 12, 28, 40)))
        self.set(icon, title, text)

    def set(self, icon: str, title: str, text: str) -> None:
        self._icon.set(icon, "good", disc="good_soft")
        self.title.setText(title)
        self.text.setText(text)
