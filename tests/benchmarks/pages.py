"""The first run, Check a message, Insights and Settings: how long each takes, and its longest stall.

It uses a real window where there is a display (run it under `xvfb-run`), and paints off screen otherwise.
"""

import gc
import os
import shutil
import sys
import tempfile
import time
from collections.abc import Iterable
from concurrent.futures import ProcessPoolExecutor
from contextlib import closing
from multiprocessing import get_context
from pathlib import Path

from tests.benchmarks.timing import Timing, print_timings
from tests.benchmarks.window import ROWS_AT_SCALE_1, _build_home, _own_peak_mb

FIRST_RUN_AT_SCALE_1 = 100  # in each of Inbox and Junk; a first pass reads at most ten times as many
TAUGHT_AT_SCALE_1 = 500


def measure(corpora: Path, scale: int) -> Iterable[Timing]:
    from hamwise_trainer.evaluation.corpus import read_index

    index = read_index(corpora / "trec07p-25k/index")
    good, spam = ([path for is_spam, path in index if is_spam == kind] for kind in (False, True))
    each, taught, rows = (scale * size for size in (FIRST_RUN_AT_SCALE_1, TAUGHT_AT_SCALE_1, ROWS_AT_SCALE_1))
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        for maildir, mail in (
            ("new-user", good[:each]),
            ("new-user/.Junk", spam[:each]),
            ("saved", spam[-taught:]),
        ):
            for part in ("cur", "new", "tmp"):
                (folder / maildir / part).mkdir(parents=True)
            for path in mail:
                shutil.copy(path, folder / maildir / "cur")
        _build_history(folder, rows, good[-100:])
        for script, home, sizes in ((_first_run, "first", (2 * each,)), (_pages, "data", (rows, taught))):
            with ProcessPoolExecutor(1, get_context("spawn")) as process:
                yield from process.submit(_in_window, script, folder, home, sizes).result()


def _build_history(folder, rows, mail):
    from hamwise_plugin.engine import Engine
    from hamwise_plugin.home import Home

    _build_home(folder, rows, mail)
    with Engine(Home(folder / "data")) as engine:
        engine.db.execute("UPDATE messages SET first_score = score, first_label = label WHERE size = 0")


def _in_window(script, folder, home, sizes):
    os.environ["OPENBLAS_NUM_THREADS"] = "1"
    if sys.platform == "linux" and not (os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY")):
        os.environ["QT_QPA_PLATFORM"] = "offscreen"
    from hamwise_desktop.window import app
    from hamwise_plugin.accounts import Secrets
    from hamwise_plugin.home import Home

    application, timings = app.application(), []

    def timed(feature, count, start, finished=lambda: not session.busy):
        began = last = time.perf_counter()
        start()
        longest = 0.0
        while True:
            application.processEvents()
            now = time.perf_counter()
            longest, last = max(longest, now - last), now
            if finished():
                break
            if now - began > 600:
                raise TimeoutError(feature)
            time.sleep(0.002)
        if feature:
            size = f"{count:,} message{'s' * (count != 1)}"
            timings.append(Timing(feature, "window", size, now - began, _own_peak_mb()))
            timings.append(Timing(f"{feature}: longest stall", "window", size, longest))

    with closing(app.Session(Home(folder / home), Secrets())) as session:
        session.open()
        window = app.MainWindow(session)
        timed("", 0, window.show)
        gc.freeze()  # as the program does
        script(window, timed, folder, *sizes)
    return timings


def _first_run(window, timed, folder, count):
    from hamwise_plugin.review.introduction import introduce
    from hamwise_plugin.settings import Account

    screen, account = (
        window.screens["add_account"],
        Account("me@example.org", maildir=str(folder / "new-user")),
    )
    timed(
        "First run: learn and backtest",
        count,
        lambda: window.session.slow.run(
            screen, lambda engine: introduce(engine, account), screen.step.added.emit
        ),
        lambda: screen.step.stage == 3,
    )


def _pages(window, timed, folder, rows, taught):
    from hamwise_desktop.window.widgets import Button, Dialog

    session = window.session
    timed("Open Settings, with the caution preview", rows, lambda: session.go("settings"))
    levels = window.screens["settings"].caution.levels
    timed("Preview another caution level", rows, lambda: levels.choose("bold"), lambda: True)
    timed("Open Insights, to its charts and word lists", rows, lambda: session.go("insights"))
    clouds = [card.cloud for card in window.screens["insights"].words]
    timed(
        "Draw both word clouds", rows, lambda: None, lambda: not any(one.picture.isNull() for one in clouds)
    )
    timed("", 0, lambda: session.go("check"))
    check = window.screens["check"]
    timed("Check a file", 1, lambda: check.open([next((folder / "saved/cur").iterdir())]))
    timed("", 0, lambda: check.open([folder / "saved"]))
    spam = next(
        one for one in window.findChild(Dialog).findChildren(Button) if one.accessibleName() == "Spam"
    )
    timed("Teach from a Maildir", taught, spam.click)


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit("Usage: python -m tests.benchmarks.pages CORPORA_FOLDER")
    print_timings(measure(Path(sys.argv[1]), 10))
