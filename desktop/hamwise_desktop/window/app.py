"""Starting the window. Everything is wired here, in this order: theme, session, window, tray."""

import ctypes
import gc
import signal
import socket
import sys
import tempfile
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from PySide6.QtCore import QSocketNotifier, QTimer
from PySide6.QtWidgets import QApplication, QSystemTrayIcon, QWidget

from hamwise_desktop.window.icons import app_icon
from hamwise_desktop.window.session import Session
from hamwise_desktop.window.shell.main_window import MainWindow
from hamwise_desktop.window.shell.tray import Tray
from hamwise_desktop.window.theme import follow_system
from hamwise_desktop.window.widgets import Dialog, Label
from hamwise_plugin.accounts import Secrets
from hamwise_plugin.home import Home
from hamwise_trainer.errors import HamwiseError

# Each call from Qt into Python waits this long for a thread that is reading mail, and painting a list
# makes a few hundred. Python's own 5 ms would freeze the window during a sync (tests/benchmarks/window.py).
_SWITCH_SECONDS = 0.0001
_M_MMAP_THRESHOLD, _M_ARENA_MAX = -3, -8  # from malloc.h


def run(home: Home, background: bool = False) -> int:
    """`background` starts in the tray, or minimised where there is none."""
    from hamwise_desktop.window.instance import Instance

    app = application()
    instance = Instance(home)
    if not instance.claim():
        if not background:
            instance.call_the_first()
        return 0
    try:
        with _quitting_on_signals(app), closing(Session(home, Secrets())) as session:
            session.open()
            window = MainWindow(session)
            instance.called.connect(window.present)
            tray = Tray(window)
            tray.show()
            window.stays_in_tray = QSystemTrayIcon.isSystemTrayAvailable
            if not (background and session.settings.accounts):
                window.show()
            elif not window.stays_in_tray():
                window.showMinimized()
            return _loop(app, window)
    except HamwiseError as error:
        _tell(error)
        raise
    finally:
        instance.release()


def run_demo() -> int:
    from hamwise_desktop.window.demo import DemoSession

    app = application()
    with (
        _quitting_on_signals(app),
        tempfile.TemporaryDirectory(prefix="hamwise-demo-", ignore_cleanup_errors=True) as folder,
        closing(DemoSession(Path(folder))) as session,
    ):
        session.open()
        window = MainWindow(session)
        window.show()
        return _loop(app, window)


def application() -> QApplication:
    """The one application, made and styled if need be."""
    app = QApplication.instance()
    if not isinstance(app, QApplication):
        app = QApplication(["hamwise"])
    sys.setswitchinterval(_SWITCH_SECONDS)
    _return_freed_memory()
    app.setApplicationName("Hamwise")
    app.setDesktopFileName("hamwise")
    app.setQuitOnLastWindowClosed(False)
    follow_system(app)
    app.setWindowIcon(app_icon())
    return app


def _return_freed_memory() -> None:
    """glibc would keep a discarded model's 20 MB for each thread: 75 MB in all after two corrections."""
    if sys.platform == "linux" and (mallopt := getattr(ctypes.CDLL(None), "mallopt", None)):
        mallopt(_M_ARENA_MAX, 1)
        mallopt(_M_MMAP_THRESHOLD, 1 << 20)


def _tell(error: HamwiseError) -> None:
    """Started from a menu, the program has no terminal in which to say why it cannot open."""
    if QApplication.platformName() != "offscreen" and not (sys.stderr and sys.stderr.isatty()):
        owner = QWidget()
        Dialog(owner, "Hamwise cannot start", Label(str(error), "muted", wrap=True), dismiss="Quit").exec()


def _loop(app: QApplication, window: MainWindow) -> int:
    gc.enable()  # the command keeps it off while starting
    gc.freeze()  # a full collection would otherwise walk all of Qt's classes, and the window would hitch
    window.finished.connect(lambda: app.exit(0))
    return app.exec()


@contextmanager
def _quitting_on_signals(app: QApplication) -> Iterator[None]:
    """Ctrl-C and a logout end the program tidily. Python would not see them while Qt waits."""

    def stop(*_: object) -> None:
        QTimer.singleShot(0, lambda: app.exit(0))  # by a timer, since the event loop may not have begun

    reader, writer = socket.socketpair()
    with reader, writer:
        writer.setblocking(False)
        notifier = QSocketNotifier(reader.fileno(), QSocketNotifier.Type.Read)
        notifier.activated.connect(lambda: reader.recv(64))
        earlier = signal.set_wakeup_fd(writer.fileno())
        names = [getattr(signal, name) for name in ("SIGINT", "SIGTERM", "SIGHUP") if hasattr(signal, name)]
        handlers = {name: signal.signal(name, stop) for name in names}
        try:
            yield
        finally:
            notifier.setEnabled(False)
            signal.set_wakeup_fd(earlier)
            for name, handler in handlers.items():
                signal.signal(name, handler)
