"""A number that matters, large, over what it counts."""

from PySide6.QtWidgets import QFrame, QHBoxLayout, QSizePolicy, QWidget

from hamwise_desktop.window.widgets import STRETCH, Label, column, restyle, row


class Figure(QFrame):
    """The tones are those of a Note. With `card` it stands on the page, and only the number is coloured."""

    def __init__(self, value: str = "", text: str = "", tone: str = "good", *, card: bool = False) -> None:
        super().__init__()
        self.setProperty("role", "card" if card else "note")
        self._value, self._text = Label(role="figure"), Label(role="muted", wrap=True)
        self.setLayout(column(self._value, self._text, STRETCH, spacing=0, margins=(18, 12, 18, 14)))
        self.set(value, text, tone)

    def set(self, value: str, text: str, tone: str) -> None:
        self._value.setText(value)
        self._text.setText(text)
        self.setAccessibleName(f"{value} {text}")
        restyle(self, tone=tone)
        restyle(self._value, tone=tone)


def side_by_side(*widgets: QWidget, spacing: int = 12) -> QHBoxLayout:
    """A row in which each takes the same width."""
    layout = row(spacing=spacing)
    for widget in widgets:
        policy = widget.sizePolicy()
        policy.setHorizontalPolicy(QSizePolicy.Policy.Ignored)
        widget.setSizePolicy(policy)
        layout.addWidget(widget, 1)
    return layout
