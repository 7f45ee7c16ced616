"""A short report that floats at the foot of the window and goes by itself."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import QEvent, QObject, QTimer
from PySide6.QtWidgets import QFrame, QWidget

from hamwise_desktop.window.widgets.basics import Button, Label, announce
from hamwise_desktop.window.widgets.layout import clear, row

Action = tuple[str, Callable[[], object]]

_SHOWN_MS = 10_000
_WIDEST = 760


class Toast(QFrame):
    def __init__(self, over: QWidget) -> None:
        super().__init__(over)
        self._over = over
        self.setProperty("role", "toast")
        self.label = Label(wrap=True)
        self._actions = row(spacing=2)
        close = Button("Dismiss", self.hide, kind="toast", icon="close", icon_only=True)
        self.setLayout(
            row(self.label, 8, self._actions, close, spacing=2, margins=(18, 9, 8, 9), grow=self.label)
        )
        self._timer = QTimer(self, singleShot=True, interval=_SHOWN_MS)
        self._timer.timeout.connect(self._expire)
        over.installEventFilter(self)
        self.hide()

    def say(self, text: str, actions: Sequence[Action] = ()) -> None:
        self.label.setText(text)
        clear(self._actions)
        self.show()
        for action in actions:
            self.offer(text, action)
        self._place()
        self.raise_()
        self._timer.start()
        announce(self, text)

    def offer(self, text: str, action: Action) -> None:
        """Add a button, if `text` is still what the toast says."""
        if text != self.label.text():
            return
        name, act = action
        button = Button(name, self.hide, kind="toast")
        button.clicked.connect(lambda: act())
        self._actions.addWidget(button)
        button.show()
        self._place()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize:
            self._place()
        return False

    def _expire(self) -> None:
        if self.underMouse() or any(button.hasFocus() for button in self.findChildren(Button)):
            self._timer.start()
        else:
            self.hide()

    def _place(self) -> None:
        one_line = self.label.fontMetrics().horizontalAdvance(self.label.text()) + 4
        wanted = self.sizeHint().width() - self.label.sizeHint().width() + one_line
        width = min(wanted, _WIDEST, self._over.width() - 48)
        height = max(self.heightForWidth(width), self.minimumSizeHint().height())
        self.setGeometry((self._over.width() - width) // 2, self._over.height() - height - 24, width, height)
