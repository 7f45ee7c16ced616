"""Driving the real window as a person would."""

import pytest


@pytest.fixture(scope="session")
def styled_app(qapp):
    import sys

    from hamwise_desktop.window.app import application

    interval = sys.getswitchinterval()
    application()
    sys.setswitchinterval(interval)  # the other tests in this process keep Python's own
    return qapp


@pytest.fixture
def open_window(styled_app, qtbot, monkeypatch):
    """`open_window(home)`, or `open_window(session=...)`, gives a Driver once the window has loaded."""
    from hamwise_desktop.window.session import Session
    from hamwise_desktop.window.shell.main_window import MainWindow
    from hamwise_desktop.window.widgets import toast
    from hamwise_plugin.accounts import Secrets

    monkeypatch.setattr(toast, "_SHOWN_MS", 3_600_000)  # or a slow machine could miss its buttons
    drivers = []

    def open_(home=None, session=None):
        session = session or Session(home, Secrets())
        session.open()
        driver = Driver(MainWindow(session), qtbot)
        drivers.append(driver)
        with qtbot.waitActive(driver.window, timeout=60_000):
            driver.window.present()
        driver.settle()
        return driver

    yield open_
    for driver in drivers:
        driver.close()


@pytest.fixture
def demo(open_window, tmp_path):
    """The demo, in which mail arrives only at `demo.session.arrive()`."""
    from hamwise_desktop.window.demo import DemoSession

    driver = open_window(session=DemoSession(tmp_path))
    driver.session.arrivals.stop()
    return driver


class Driver:
    def __init__(self, window, qtbot):
        self.window, self.session, self.qtbot = window, window.session, qtbot

    def until(self, condition, seconds=60):
        def met():
            try:
                return bool(condition())
            except FileNotFoundError:  # a watcher moved a Maildir's file while the test was listing them
                return False

        self.qtbot.waitUntil(met, timeout=seconds * 1000)

    def settle(self):
        """Wait until no background job is left."""
        self.until(lambda: not self.session.busy)

    def go(self, name):
        self.session.go(name)
        self.settle()
        return self.window.screens[name]

    def shown(self, kind, within=None):
        return [widget for widget in (within or self.window).findChildren(kind) if widget.isVisible()]

    @property
    def dialog(self):
        """The topmost open dialog, or None."""
        from PySide6.QtWidgets import QDialog

        return next(reversed(self.shown(QDialog)), None)

    @property
    def toast(self):
        return self.window.toast.label.text() if self.window.toast.isVisible() else ""

    def text(self, within=None):
        """All the labels in sight, one to a line."""
        from PySide6.QtWidgets import QLabel

        return "\n".join(label.text() for label in self.shown(QLabel, within))

    def button(self, name, within=None):
        """The enabled button with this name, in the open dialog if there is one; None if there is none."""
        from PySide6.QtWidgets import QAbstractButton

        buttons = self.shown(QAbstractButton, within or self.dialog)
        return next((b for b in buttons if name in (b.accessibleName(), b.text()) and b.isEnabled()), None)

    def click(self, name, within=None, settle=True):
        from PySide6.QtCore import Qt

        self.until(lambda: self.button(name, within))
        self.qtbot.mouseClick(self.button(name, within), Qt.MouseButton.LeftButton)
        if settle:
            self.settle()

    def press(self, keys):
        """Keys such as "S" or "Ctrl+A", sent to whatever has the focus."""
        from PySide6.QtGui import QKeySequence
        from PySide6.QtWidgets import QApplication

        top = self.dialog or self.window
        top.activateWindow()
        self.until(top.isActiveWindow)
        self.qtbot.keySequence(QApplication.focusWidget() or top, QKeySequence(keys))
        self.settle()

    def subjects(self, view):
        """A list of mail, from the top."""
        from hamwise_plugin.engine import Engine
        from hamwise_plugin.review import lists

        ids = self.go(view).list.ids
        with Engine(self.session.home) as engine:
            rows = lists.rows(engine.db, ids)
        return [rows[id_].subject for id_ in ids]

    def select(self, view, words):
        """Open the first message of a list whose subject has these words, waiting for it to be there."""
        self.until(lambda: any(words in subject for subject in self.subjects(view)))
        number = next(at for at, subject in enumerate(self.subjects(view)) if words in subject)
        screen = self.window.screens[view]
        screen.list.choose(number)
        screen.list.setFocus()
        self.settle()
        return screen

    def close(self):
        import gc

        from shiboken6 import delete, isValid

        if isValid(self.window):
            self.session.close()
            delete(self.window)
            gc.collect()  # here, so that no background thread is the one to free a widget
