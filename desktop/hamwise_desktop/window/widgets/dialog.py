"""Questions. They are opened, never exec'd, so that no second event loop runs."""

from collections.abc import Callable

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QDialog, QWidget

from hamwise_desktop.window.widgets.basics import Button, Label
from hamwise_desktop.window.widgets.layout import STRETCH, Item, column, row


class Dialog(QDialog):
    """A heading, `body` and a row of `buttons`. Call `open()`; it deletes itself when closed."""

    def __init__(self, parent: QWidget, title: str, *items: Item, dismiss: str = "Cancel", width: int = 460):
        super().__init__(parent.window())
        self.setWindowTitle("Hamwise")
        self.setAccessibleName(title)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setMinimumWidth(width)
        self.body = column(*items, spacing=12)
        self.dismiss = Button(dismiss, self.reject)
        self.buttons = row(STRETCH, self.dismiss)
        heading = Label(title, "heading", wrap=True)
        self._column = column(heading, self.body, 8, self.buttons, spacing=12, margins=24, grow=self.body)
        self.setLayout(self._column)

    def open(self) -> None:
        self.ensurePolished()
        self.resize(self.sizeHint())
        super().open()

    def sizeHint(self) -> QSize:
        # Qt would leave room for wrapped text as it falls in a narrower dialog.
        width = max(self.minimumWidth(), self.minimumSizeHint().width())
        return QSize(width, self.heightForWidth(width))

    def refit(self) -> None:
        """Take the size that the content now needs, in the middle of the window."""
        self._column.activate()
        self.resize(self.sizeHint())
        if parent := self.parentWidget():
            self.move(self.pos() + parent.geometry().center() - self.geometry().center())


def confirm(
    parent: QWidget, title: str, text: str, action: str, then: Callable[[], object], *, danger: bool = False
) -> Dialog:
    """Ask before doing something. `action` names the button; Enter and Escape both decline."""
    dialog = Dialog(parent, title, Label(text, "muted", wrap=True))
    dialog.buttons.addWidget(Button(action, dialog.accept, kind="danger" if danger else "primary"))
    dialog.dismiss.setDefault(True)
    dialog.accepted.connect(then)
    dialog.open()
    return dialog
