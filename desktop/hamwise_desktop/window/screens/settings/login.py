"""The switch that starts Hamwise at login."""

from PySide6.QtGui import QShowEvent

from hamwise_desktop.window.session import Session
from hamwise_desktop.window.widgets.controls import Switch
from hamwise_plugin.login_item import start_at_login, starts_at_login

LOGIN_TITLE = "Start Hamwise when I log in"
AWAKE_NOTE = "Hamwise filters only while this computer is awake. It catches up when the computer wakes."


class LoginSwitch(Switch):
    def __init__(self, session: Session) -> None:
        super().__init__(LOGIN_TITLE, self._change)
        self._session = session
        self.setEnabled(not session.demo)

    def showEvent(self, event: QShowEvent) -> None:
        if not self._session.demo:
            self._session.reading.run(self, lambda _: starts_at_login(), self.setChecked)

    def _change(self, wanted: bool) -> None:
        def failed(problem: str) -> None:
            self.setChecked(not wanted)
            self._session.say(problem)

        self._session.reading.run(self, lambda engine: start_at_login(engine.home, wanted), failed=failed)
