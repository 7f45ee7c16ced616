"""The real window, filter and sync, on a sample mailbox in a throwaway folder."""

from pathlib import Path

from PySide6.QtCore import QTimer

from hamwise_desktop.window.session import Session
from hamwise_plugin.accounts import Secrets
from hamwise_plugin.engine import Engine
from hamwise_plugin.home import Home
from hamwise_plugin.sample_mailbox import SampleMailbox

_ARRIVAL_MS = 15_000


class DemoSession(Session):
    def __init__(self, folder: Path) -> None:
        self.mailbox = SampleMailbox(folder / "mail")
        home = Home(folder / "data")
        home.save_settings(self.mailbox.settings)
        super().__init__(home, Secrets(), demo=True)
        self.arrivals = QTimer(self, interval=_ARRIVAL_MS)
        self.arrivals.timeout.connect(self.arrive)

    def open(self) -> None:
        def fill(engine: Engine) -> None:
            with engine:
                self.mailbox.fill(engine)

        # On the thread that loads lists, so that none is shown half filled.
        self.queries.run(self, fill, self._filled)

    def arrive(self) -> None:
        self.queries.run(self, lambda _: self.mailbox.deliver_next(), self._arrived)

    def close(self) -> None:
        self.arrivals.stop()
        super().close()

    def _arrived(self, more: bool) -> None:
        if not more:
            self.arrivals.stop()

    def _filled(self, _: None) -> None:
        self.start()
        self.arrivals.start()
        self.say(
            "This is sample mail, and more will arrive. Try “Spam” and “Not spam”: nothing here is kept."
        )
