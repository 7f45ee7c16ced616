"""The main window: the sidebar, notices, and one screen at a time."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtGui import QCloseEvent, QKeySequence, QShortcut
from PySide6.QtWidgets import QGridLayout, QStackedLayout, QWidget

from hamwise_desktop.window.activity import ActivityScreen
from hamwise_desktop.window.notices import Notices
from hamwise_desktop.window.pages import PAGES
from hamwise_desktop.window.review.correcting import undo
from hamwise_desktop.window.review.screen import ReviewScreen
from hamwise_desktop.window.review.views import VIEWS
from hamwise_desktop.window.screen import Destination, Screen
from hamwise_desktop.window.session import Session
from hamwise_desktop.window.sidebar import Sidebar
from hamwise_desktop.window.widgets import Dialog, Label, Toast, column, panel, row

_KEYS = (
    ("S", "Spam"),
    ("N", "Not spam"),
    ("Z", "Undo the latest move or correction"),
    ("J", "Next message"),
    ("K", "Previous message"),
    ("I", "Details of the message"),
    ("/", "Search"),
    ("Ctrl+A", "Select every message"),
    ("Ctrl+1", "First screen in the sidebar, and so on to 9"),
    ("F5", "Check for mail now"),
    ("Ctrl+Q", "Quit, and stop filtering"),
)


class MainWindow(QWidget):
    finished = Signal()  # the user wants to quit

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session = session
        self.stays_in_tray: Callable[[], bool] = lambda: False
        self.setWindowTitle("Hamwise")
        mail = [
            Destination(view, wording.title, wording.icon, partial(ReviewScreen, view))
            for view, wording in VIEWS.items()
        ]
        others = [Destination("activity", "Activity", "activity", ActivityScreen), *PAGES]
        self._places = {place.name: place for place in (*mail, *others)}
        self.screens: dict[str, Screen] = {}

        self.sidebar = Sidebar(session, (mail, [place for place in others if place.icon]))
        self.notices = Notices(session)
        self._stack = QStackedLayout()
        content = panel(column(self.notices, self._stack, spacing=0, grow=self._stack))
        self.setLayout(row(self.sidebar, content, spacing=0, grow=content))
        self.toast = Toast(content)
        self.setMinimumHeight(580)
        self.resize(
            QSize(1320, 820).boundedTo(self.screen().availableSize() * 0.94).expandedTo(QSize(1024, 620))
        )

        session.said.connect(self.toast.say)
        session.offered.connect(self.toast.offer)
        session.went.connect(self.go)
        self.sidebar.keys.clicked.connect(self._show_keys)
        self._bind_keys()
        self.go("inbox" if session.settings.accounts or session.demo else "add_account")

    def go(self, name: str) -> None:
        if name not in self.screens:
            self.screens[name] = self._places[name].build(self.session)
            self._stack.addWidget(self.screens[name])
        in_sidebar = self.sidebar.isAncestorOf(self.focusWidget())
        self._stack.setCurrentWidget(self.screens[name])
        self.sidebar.mark(name)
        if not in_sidebar:  # or the arrow keys could not walk down it
            self.screens[name].setFocus()

    def present(self) -> None:
        """Come to the front, from the tray or from behind other windows."""
        self.setWindowState(self.windowState() & ~Qt.WindowState.WindowMinimized)
        self.show()
        self.raise_()
        self.activateWindow()

    def closeEvent(self, event: QCloseEvent) -> None:
        """Filtering goes on in the tray. With no tray there would be no way back, so closing quits."""
        if not (self.stays_in_tray() and self.session.settings.accounts):
            self.finished.emit()

    def _bind_keys(self) -> None:
        session = self.session
        keys = {
            "Z": self._undo,
            "Ctrl+Z": self._undo,
            "F5": session.watchers.wake,
            "?": self._show_keys,
            "F1": self._show_keys,
            "Ctrl+,": partial(self.go, "settings"),
            "Ctrl+W": self.close,
            "Ctrl+Q": self.finished.emit,
        }
        keys |= {
            f"Ctrl+{n}": partial(self.go, name) for n, name in enumerate(self.sidebar.items, 1) if n < 10
        }
        for key, act in keys.items():
            QShortcut(QKeySequence(key), self, autoRepeat=False).activated.connect(act)

    def _undo(self) -> None:
        # Only where mail is in sight: elsewhere the key would move a message that nobody is looking at.
        if isinstance(self._stack.currentWidget(), ReviewScreen | ActivityScreen):
            undo(self.session)

    def _show_keys(self) -> None:
        grid = QGridLayout()
        grid.setSpacing(10)
        grid.setColumnMinimumWidth(0, 64)
        for line, (key, meaning) in enumerate(_KEYS):
            grid.addWidget(
                Label(QKeySequence(key).toString(QKeySequence.SequenceFormat.NativeText), "strong"), line, 0
            )
            grid.addWidget(Label(meaning, "muted"), line, 1)
        grid.setColumnStretch(1, 1)
        Dialog(self, "Keyboard shortcuts", grid, dismiss="Close").open()
