"""The switch that starts Hamwise at login."""

from PySide6.QtGui import QShowEvent

from hamwise_desktop.window.session import Session
from hamwise_desktop.window.widgets.controls import Switch
from hamwise_plugin.engine import Engine

LOGIN_TITLE = "Start Hamwise when I log in"
AWAKE_NOTE = "Hamwise filters only while it is running and this computer is awake. It catches up afterwards."


class LoginSwitch(Switch):
    """`login_item` is slow to import, so that too is done off the window's thread."""

    def __init__(self, session: Session) -> None:
        super().__init__(LOGIN_TITLE, self._change)
        self._session = session
        self.setEnabled(not session.demo)

    def showEvent(self, event: QShowEvent) -> None:
        def read(_: Engine) -> bool:
            from hamwise_plugin.login_item import starts_at_login

            return starts_at_login()

        if not self._session.demo:
            self._session.reading.run(self, read, self.setChecked)

    def _change(self, wanted: bool) -> None:
        def change(engine: Engine) -> None:
            from hamwise_plugin.login_item import start_at_login

            start_at_login(engine.home, wanted)

        def failed(problem: str) -> None:
            self.setChecked(not wanted)
            self._session.say(problem)

        self._session.reading.run(self, change, failed=failed)
