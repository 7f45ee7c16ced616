"""Retakes the README's picture of the demo. With no screen, run it under `xvfb-run -a`."""

import os
import sys
import tempfile
import time
from contextlib import closing
from pathlib import Path

from hamwise_desktop.window import theme
from hamwise_desktop.window.app import application
from hamwise_desktop.window.demo import DemoSession
from hamwise_desktop.window.screens.review.screen import ReviewScreen
from hamwise_desktop.window.shell.main_window import MainWindow

PICTURE = Path(__file__).parents[1] / "docs/images/demo.png"


def main(picture: Path) -> None:
    os.environ["QT_SCALE_FACTOR"] = "2"
    app = application()
    theme.apply_theme(app, theme.LIGHT)
    with tempfile.TemporaryDirectory() as folder, closing(DemoSession(Path(folder))) as session:

        def settle(seconds: float = 0.3) -> None:
            until = time.monotonic() + seconds
            while session.busy or time.monotonic() < until:
                app.processEvents()
                time.sleep(0.01)

        session.open()
        window = MainWindow(session)
        window.setGeometry(0, 0, 1280, 740)
        window.present()
        settle()
        session.arrivals.stop()
        while session.mailbox.deliver_next():
            pass
        settle(3)
        window.toast.hide()
        window.go("moved")
        settle()
        screen = window.screens["moved"]
        assert isinstance(screen, ReviewScreen)
        screen.list.choose(len(screen.list.ids) // 2)
        settle()
        picture.parent.mkdir(parents=True, exist_ok=True)
        window.grab().save(str(picture))


if __name__ == "__main__":
    main(Path(sys.argv[1]) if sys.argv[1:] else PICTURE)
