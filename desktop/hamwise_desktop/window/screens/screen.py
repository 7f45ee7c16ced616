"""What the window shows to the right of its sidebar."""

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QFrame

from hamwise_desktop.window.session import Session
from hamwise_desktop.window.widgets import STRETCH, Label, column, panel, row, scrolling


class Screen(QFrame):
    def __init__(self, session: Session, name: str) -> None:
        super().__init__()
        self.session = session
        self.setAccessibleName(name)
        session.changed.connect(self._refresh_if_shown)

    def refresh(self) -> None:
        """Load what is shown. Called on coming into view, and on each change while in view."""

    def turn_to(self, account: str) -> None:
        """Called when the screen was asked for on behalf of one account."""

    def showEvent(self, event: QShowEvent) -> None:
        self.refresh()

    def _refresh_if_shown(self) -> None:
        if self.isVisible():
            self.refresh()


class Page(Screen):
    """A title over a scrolling column, `body`, that is never wider than `width`."""

    def __init__(self, session: Session, title: str, subtitle: str = "", *, width: int = 820) -> None:
        super().__init__(session, title)
        head = column(Label(title, "title"), spacing=4)
        if subtitle:
            head.addWidget(Label(subtitle, "muted", wrap=True))
        self.body = column(spacing=16)
        middle = panel(column(head, self.body, STRETCH, spacing=22))
        middle.setMaximumWidth(width)
        area = scrolling(row(middle, margins=(36, 30, 36, 36)))
        self.setLayout(column(area))
        self.setFocusProxy(area)  # so that the arrow and page keys scroll it
