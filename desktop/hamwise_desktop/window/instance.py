"""One window for each home. A second start brings the first forward."""

import hashlib
import os
import time

from PySide6.QtCore import QLockFile, QObject, Signal
from PySide6.QtNetwork import QLocalServer, QLocalSocket

from hamwise_plugin.home import Home

_PATIENCE_SECONDS = 3  # for a first instance that is still starting


class Instance(QObject):
    called = Signal()  # someone started Hamwise again

    def __init__(self, home: Home) -> None:
        super().__init__()
        # Not a path inside the home, which may be too long for a socket's name.
        self._name = f"hamwise-{hashlib.sha256(os.fsencode(home.folder.resolve())).hexdigest()[:16]}"
        self._lock = QLockFile(str(home.folder / "window.lock"))
        self._lock.setStaleLockTime(0)  # stale only once its process is gone
        self._server = QLocalServer(self)
        self._server.setSocketOptions(QLocalServer.SocketOption.UserAccessOption)
        self._server.newConnection.connect(self._answer)

    def claim(self) -> bool:
        """Whether this process is now the only one."""
        if not self._lock.tryLock(0):
            return self._lock.error() != QLockFile.LockError.LockFailedError
        QLocalServer.removeServer(self._name)  # left by a crash
        self._server.listen(self._name)
        return True

    def call_the_first(self) -> None:
        deadline = time.monotonic() + _PATIENCE_SECONDS
        while time.monotonic() < deadline:
            socket = QLocalSocket()
            socket.connectToServer(self._name)
            if socket.waitForConnected(500):
                return
            time.sleep(0.1)

    def release(self) -> None:
        self._server.close()
        self._lock.unlock()

    def _answer(self) -> None:
        while socket := self._server.nextPendingConnection():
            socket.deleteLater()
        self.called.emit()
