"""How soon the window is usable, and whether it stays smooth with a long list and during a sync.

It uses a real window where there is a display (run it under `xvfb-run`), and paints off screen otherwise.
A stall is the longest time between two turns of the window's event loop.
"""

import gc
import json
import os
import random
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from tests.benchmarks.timing import Timing, peak_mb, print_timings

ROWS_AT_SCALE_1 = 10_000
SYNCED = 1_000
SELECTED = 100


def measure(corpora: Path, scale: int) -> Iterable[Timing]:
    rows = ROWS_AT_SCALE_1 * scale
    size = f"{rows:,} messages"
    from hamwise_trainer.evaluation.corpus import read_index

    mail = [path for _, path in read_index(corpora / "trec07p-25k/index")][: SYNCED + SELECTED]
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        _build_home(folder, rows, mail[:SELECTED])
        for mode, how_many in (("demo", "60 messages"), ("window", size)):
            for runs in zip(*(_child(folder, mode) for _ in range(5)), strict=True):
                feature, seconds, peak = sorted(runs)[2]
                yield Timing(feature, "window", how_many, seconds, peak)
        (folder / "arriving.json").write_text(json.dumps([str(path) for path in mail[SELECTED:]]))
        for feature, seconds, peak in _child(folder, "use"):
            yield Timing(feature, "window", size, seconds, peak)


def _build_home(folder, rows, mail):
    """The demo's mailbox, real mail to select, and rows of made-up subjects to lengthen the list."""
    from hamwise_plugin.engine import Engine
    from hamwise_plugin.home import Home
    from hamwise_plugin.sample_mailbox import SampleMailbox

    mailbox, home = SampleMailbox(folder / "mail"), Home(folder / "data")
    home.save_settings(mailbox.settings)
    with Engine(home) as engine:
        mailbox.fill(engine)
        home.update_settings(lambda s: s.with_account(replace(s.accounts[0], move=False)))
        _deliver(folder, mail)
        engine.sync()
        home.save_settings(mailbox.settings)
        chance = random.Random(0)
        words = " ".join(row[0] for row in engine.db.execute("SELECT subject FROM messages")).split()
        made_up = (
            (
                "other@example.org",  # no watcher would find these in a mailbox
                f"{number:032x}",
                f"person{(who := chance.randrange(3000))}@example.org",
                f"Person {who}",
                " ".join(chance.choices(words, k=7)),
                time.time() - 86400 - number * 300,
                chance.uniform(-12, 0),
            )
            for number in range(rows)
        )
        with engine.state.transaction():
            engine.db.executemany(
                """INSERT INTO messages (account, fingerprint, sender, sender_name, subject, arrived_at,
                       score, label, size, place, placed_at, last_folder, weak_label)
                   VALUES (?, ?, ?, ?, ?, ?, ?, 'ham', 0, 'inbox', 0, 'inbox', 'ham')""",
                made_up,
            )


def _deliver(folder, mail):
    for path in map(Path, mail):
        (folder / "mail/tmp" / path.name).write_bytes(path.read_bytes())
    for path in map(Path, mail):
        (folder / "mail/tmp" / path.name).rename(folder / "mail/new" / path.name)


def _child(folder, mode):
    environment = {**os.environ, "HAMWISE_HOME": str(folder / "data"), "OPENBLAS_NUM_THREADS": "1"}
    environment.pop("PYTHONDONTWRITEBYTECODE", None)
    if sys.platform == "linux" and not (os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY")):
        environment["QT_QPA_PLATFORM"] = "offscreen"
    command = [sys.executable, "-m", __spec__.name, "--child", mode, str(folder), str(time.time())]
    output = subprocess.run(command, env=environment, stdout=subprocess.PIPE, check=True, timeout=900).stdout
    return [json.loads(line) for line in output.splitlines()]


def _report(feature, seconds):
    print(json.dumps([feature, seconds, _own_peak_mb()]), flush=True)


def _own_peak_mb():
    """On Linux the usual figure starts from the parent's, which has just built the mailbox."""
    status = Path("/proc/self/status")
    if not status.exists():
        return peak_mb()
    return int(status.read_text().partition("VmHWM:")[2].split()[0]) / 1024


def _run_child(mode, folder, started):
    """Runs the product's own entry point, with a script that takes one step at each turn of its loop."""
    gc.disable()  # as the command does
    from PySide6.QtCore import Qt, QTimer

    from hamwise_desktop.window import app
    from hamwise_plugin.home import Home

    application = app.application()

    def script():
        window = next(one for one in application.topLevelWidgets() if isinstance(one, app.MainWindow))
        screen = window.screens["inbox"]
        for goal, reached in (
            ("its list of mail", lambda: screen.list.ids),
            ("its first highlights", lambda: screen.reader.opened.explanation),
        ):
            while not reached():
                yield
            window.repaint()
            if mode != "use":
                _report(f"Open the {mode}, to {goal}", time.time() - started)
        if mode == "use":
            yield from _use(window, screen, folder)

    def step():
        try:
            next(steps)
        except StopIteration:
            application.exit(0)
        except Exception:
            application.exit(1)
            raise

    steps = script()
    timer = QTimer(interval=2, timerType=Qt.TimerType.PreciseTimer)
    timer.timeout.connect(step)
    timer.start()
    return app.run_demo() if mode == "demo" else app.run(Home.default())


def _use(window, screen, folder):
    session, messages = window.session, screen.list

    def settle():
        yield
        while session.busy:
            yield

    def select(numbers):
        times = []
        for number in numbers:
            began = time.perf_counter()
            messages.choose(number)
            while not (row := screen.reader.opened.row) or row.id != messages.ids[number]:
                yield
            screen.reader.repaint()
            times.append(time.perf_counter() - began)
        return sorted(times)

    def scroll():
        bar, chance = messages.verticalScrollBar(), random.Random(0)
        for turn in range(200):
            bar.setValue(chance.randrange(bar.maximum()) if turn % 10 == 0 else bar.value() + 120)
            messages.viewport().repaint()
            yield

    def sort():
        for order in ("subject", "sender", "most_spam", "newest"):
            messages.rearrange(order, "")
            yield from settle()

    def search():
        for words in ("your", "person 12", "no such words", ""):
            messages.rearrange("newest", words)
            yield from settle()

    def select_all():
        messages.selectAll()
        messages.rearrange("oldest", "")
        yield from settle()
        messages.choose(0)
        messages.rearrange("newest", "")
        yield from settle()

    def correct():
        screen.spam.click()
        yield from settle()
        session.change(lambda engine: engine.undo())
        until = time.time() + 5  # the watcher retrains and rescores a second later
        while time.time() < until:
            yield from scroll()

    def during_sync():
        while session.statuses[0].checked_at < delivered or not waited():
            for activity in (scroll, sort, search):
                yield from activity()

    def waited():
        return len(messages.ids) != listed

    while not session.statuses or session.statuses[0].condition != "watching":
        yield
    yield from settle()
    times = yield from select(range(1, SELECTED))
    _report("Select a message and show its highlights: median", statistics.median(times))
    _report("Select a message and show its highlights: 95th percentile", times[len(times) * 95 // 100])
    for name, activity in (
        ("scroll", scroll),
        ("sort", sort),
        ("search", search),
        ("select all", select_all),
    ):
        _report(f"Longest stall: {name}", (yield from _longest_stall(activity())))

    _report("Longest stall: correct, undo and retrain", (yield from _longest_stall(correct())))
    listed = len(messages.ids)
    _deliver(folder, json.loads((folder / "arriving.json").read_text()))
    delivered = time.time()
    stall = yield from _longest_stall(during_sync())
    _report(f"Longest stall: scroll, sort and search while {SYNCED:,} new messages are filtered", stall)


def _longest_stall(steps):
    longest, last = 0.0, time.perf_counter()
    for _ in steps:
        yield
        now = time.perf_counter()
        longest, last = max(longest, now - last), now
    return longest


if __name__ == "__main__":
    if sys.argv[1:2] == ["--child"]:
        sys.exit(_run_child(sys.argv[2], Path(sys.argv[3]), float(sys.argv[4])))
    if len(sys.argv) != 2:
        sys.exit("Usage: python -m tests.benchmarks.window CORPORA_FOLDER")
    print_timings(measure(Path(sys.argv[1]), 10))
