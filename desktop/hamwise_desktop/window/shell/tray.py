"""The tray icon: how the accounts stand, pause, and the rare notification."""

from PySide6.QtCore import QRect, Qt
from PySide6.QtGui import QIcon, QPainter
from PySide6.QtWidgets import QMenu, QSystemTrayIcon

from hamwise_desktop.window.icons import app_icon, paint_icon
from hamwise_desktop.window.shell.main_window import MainWindow
from hamwise_desktop.window.theme import color
from hamwise_plugin.state.values import CONDITIONS

# Some desktops read a notification as markup and others do not, so no escape suits them all.
_HARMLESS = str.maketrans("<>&", "‹›＆")


class Tray(QSystemTrayIcon):
    def __init__(self, window: MainWindow) -> None:
        super().__init__(window)
        self._window, self._session = window, window.session
        self.menu = QMenu(window)
        self.setContextMenu(self.menu)
        self.activated.connect(self._clicked)
        self.messageClicked.connect(window.present)
        window.notices.raised.connect(self._notify)
        self._session.status_changed.connect(self._update)
        self._showing: object = None
        self._update()

    def _update(self) -> None:
        session = self._session
        lines = [f"{status.account}: {CONDITIONS[status.condition]}" for status in session.statuses]
        if (lines, session.settings.paused) == self._showing:
            return
        self._showing = lines, session.settings.paused
        needed = any(status.condition in ("needs_sign_in", "braked", "error") for status in session.statuses)
        self.setIcon(_badged("warning" if needed else "pause" if session.settings.paused else ""))
        self.setToolTip("\n".join(["Hamwise", *lines]).translate(_HARMLESS))
        self.menu.clear()
        for line in lines or ["No account yet"]:
            self.menu.addAction(line.replace("&", "&&")).setEnabled(False)
        self.menu.addSeparator()
        self.menu.addAction("Open Hamwise", self._window.present)
        self.menu.addAction("Check for mail now", session.watchers.wake)
        self.menu.addAction(
            "Resume filtering" if session.settings.paused else "Pause filtering", session.toggle_pause
        )
        self.menu.addSeparator()
        self.menu.addAction("Quit", self._window.finished.emit)

    def _clicked(self, reason: QSystemTrayIcon.ActivationReason) -> None:
        if reason == QSystemTrayIcon.ActivationReason.Trigger:
            self._window.present()

    def _notify(self, text: str) -> None:
        if not self._window.isActiveWindow():
            self.showMessage("Hamwise", text.translate(_HARMLESS), app_icon())


def _badged(badge: str) -> QIcon:
    pixmap = app_icon().pixmap(64, 64)
    if badge:
        with QPainter(pixmap) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(color("surface"))
            painter.drawEllipse(QRect(26, 26, 38, 38))
            paint_icon(painter, QRect(30, 29, 30, 30), badge, "spam" if badge == "warning" else "text")
    return QIcon(pixmap)
