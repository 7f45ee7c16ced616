"""The main window: the sidebar, notices, and one screen at a time."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtGui import QCloseEvent, QKeySequence
from PySide6.QtWidgets import QGridLayout, QStackedLayout, QWidget
from shiboken6 import delete

from hamwise_desktop.window.screens.screen import Screen
from hamwise_desktop.window.session import Session
from hamwise_desktop.window.shell.destinations import DESTINATIONS
from hamwise_desktop.window.shell.notices import Notices
from hamwise_desktop.window.shell.sidebar import Sidebar
from hamwise_desktop.window.widgets import Dialog, Label, Toast, bind, column, panel, row
from hamwise_desktop.window.widgets.basics import Keys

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
        self.screens: dict[str, Screen] = {}

        self.sidebar = Sidebar(session)
        self.notices = Notices(session)
        self._stack = QStackedLayout()
        screens = panel(self._stack)  # apart from the toast, or each screen would be raised over it
        content = panel(column(self.notices, screens, spacing=0, grow=screens))
        self.setLayout(row(self.sidebar, content, spacing=0, grow=content))
        self.toast = Toast(content)
        self.setMinimumHeight(580)
        self.resize(
            QSize(1320, 820).boundedTo(self.screen().availableSize() * 0.94).expandedTo(QSize(1024, 620))
        )

        session.said.connect(self.toast.say)
        session.offered.connect(self.toast.offer)
        session.went.connect(self.go)
        session.replacing.connect(self._discard_hidden_screens)
        self.sidebar.keys.clicked.connect(self._show_keys)
        self._bind_keys()
        self.go("inbox" if session.settings.accounts or session.demo else "add_account")

    def go(self, name: str, account: str = "") -> None:
        if name not in self.screens:
            self.screens[name] = DESTINATIONS[name].build(self.session)
            self._stack.addWidget(self.screens[name])
        in_sidebar = self.sidebar.isAncestorOf(self.focusWidget())
        self._stack.setCurrentWidget(self.screens[name])
        if account:
            self.screens[name].turn_to(account)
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

    def _discard_hidden_screens(self) -> None:
        """The mail that they show goes with them, and so does their unfinished work, such as teaching."""
        self.session.introducing = ""
        for name, screen in list(self.screens.items()):
            if screen is not self._stack.currentWidget():
                delete(self.screens.pop(name))  # at once, before a finished job can ask for the next

    def _bind_keys(self) -> None:
        session = self.session
        keys: dict[Keys, Callable[[], object]] = {
            "F5": session.watchers.wake,
            "?": self._show_keys,
            "F1": self._show_keys,
            "Ctrl+,": partial(self.go, "settings"),
            "Ctrl+W": self.close,
            "Ctrl+Q": self.finished.emit,
        }
        for number, name in enumerate(self.sidebar.items, 1):
            keys[f"Ctrl+{number}"] = partial(self.go, name)
        bind(self, keys)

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
