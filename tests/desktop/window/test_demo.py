"""The demo, and starting and stopping the real program."""

import os
import signal
import subprocess
import sys
import tomllib
from importlib.resources import files
from pathlib import Path

import pytest

from hamwise_desktop.window.instance import Instance
from hamwise_plugin.engine import Engine
from hamwise_plugin.home import Home
from hamwise_plugin.review.lists import VIEWS


def test_the_demo_has_filtered_mail_and_filters_what_arrives(demo, memory_keyring):
    moved, inbox = demo.subjects("moved"), demo.subjects("inbox")
    assert moved
    assert len(inbox) >= 30

    demo.session.arrive()
    demo.session.arrive()

    demo.until(lambda: "Lunch?" in demo.subjects("inbox") and len(demo.subjects("moved")) == len(moved) + 1)
    assert memory_keyring.passwords == {}


def test_the_demo_opens_with_mail_in_every_list_and_moves_nothing_good(demo):
    samples = tomllib.loads(files("hamwise_resources").joinpath("demo/mail.toml").read_text("utf-8"))[
        "message"
    ]
    assert [view for view in VIEWS if not demo.subjects(view)] == []

    while demo.session.mailbox.deliver_next():
        pass

    def judged():
        with Engine(demo.session.home) as engine:
            return engine.db.execute("SELECT count(*) FROM messages WHERE label IS NOT NULL").fetchone()[0]

    demo.until(lambda: judged() == sum(one["folder"] != "sent" for one in samples))
    assert set(demo.subjects("moved")) <= {one["subject"] for one in samples if one["spam"]}


@pytest.fixture
def start(tmp_path_factory):
    """Starts `hamwise` with a temporary folder of its own, short enough for a socket's name."""
    started = []

    def start_(*arguments, **environment):
        command = [sys.executable, "-m", "hamwise_desktop", *arguments]
        started.append(
            subprocess.Popen(command, env=os.environ | environment, stderr=subprocess.PIPE, text=True)
        )
        return started[-1]

    yield start_
    for process in started:
        process.kill()
        process.communicate()


def stop(process, how):
    process.send_signal(how)
    errors = process.communicate(timeout=60)[1]
    assert process.returncode == 0, errors
    assert "Traceback" not in errors


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGTERM])
def test_the_demo_leaves_nothing_behind(start, qtbot, tmp_path, how):
    process = start("demo", TMPDIR=str(tmp_path))
    qtbot.waitUntil(lambda: any(tmp_path.glob("*/mail/.Junk/*/*")), timeout=60_000)

    stop(process, how)

    assert list(tmp_path.iterdir()) == []
    assert not Path(os.environ["HAMWISE_HOME"]).exists()


def test_a_second_start_brings_the_first_forward_and_ends(start, qtbot):
    first = Instance(Home.default())
    assert first.claim()

    with qtbot.waitSignal(first.called, timeout=60_000):
        second = start()

    assert second.wait(60) == 0
    first.release()


def test_a_crash_does_not_keep_the_window_from_opening_again(start, qtbot):
    home = Home.default()
    crashed = start()
    qtbot.waitUntil(home.state_path.exists, timeout=60_000)
    assert not Instance(home).claim()

    crashed.kill()
    crashed.wait()

    again = Instance(home)
    assert again.claim()
    again.release()
