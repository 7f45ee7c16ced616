"""How the command starts, reports and ends."""

import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from hamwise_desktop.cli.parser import COMMANDS
from tests.support.client_mail import spam
from tests.support.command import PROGRAM, write_mbox


@pytest.fixture
def many(tmp_path):
    return write_mbox(tmp_path / "many.mbox", [spam("Prize")] * 5000)


def test_help_lists_every_command(hamwise):
    assert set(COMMANDS) <= set(hamwise("--help").stdout.split())


@pytest.mark.parametrize(
    "words", [["nonsense"], ["account"], ["learn", "x"], ["undo", "--day", "soon"], ["log", "--limit", "0"]]
)
def test_wrong_usage_exits_2(hamwise, words):
    assert hamwise(*words, status=2).stderr.startswith("usage: hamwise")


def test_classify_imports_nothing_slow(hamwise, monkeypatch):
    monkeypatch.setenv("PYTHONPROFILEIMPORTTIME", "1")
    report = hamwise("classify", "-", stdin="Hello").stderr
    imported = {line.rpartition("|")[2].strip() for line in report.splitlines()}
    assert "numpy" in imported
    assert not imported & {"PySide6", "imapclient", "joblib", "keyring", "rich", "scipy", "sklearn"}


def test_a_reader_that_leaves_ends_it_quietly(start_hamwise, many):
    process = start_hamwise("classify", many)
    process.stdout.readline()
    process.stdout.close()
    assert process.stderr.read() == ""
    assert process.wait() == 141


def test_ctrl_c_ends_it_and_its_workers(start_hamwise, many):
    process = start_hamwise("classify", many)
    process.stdout.readline()
    os.killpg(process.pid, signal.SIGINT)
    assert process.communicate(timeout=60)[1] == "hamwise: Interrupted.\n"
    assert process.returncode == 130


def test_no_worker_outlives_a_killed_command(start_hamwise, many):
    process = start_hamwise("classify", many)
    process.stdout.readline()
    process.kill()
    process.communicate(timeout=30)  # a worker would hold the pipes open


def test_a_full_disk_is_one_sentence():
    with Path("/dev/full").open("w") as full:
        result = subprocess.run([*PROGRAM, "--version"], stdout=full, stderr=subprocess.PIPE, text=True)
    assert (result.returncode, result.stderr) == (1, "hamwise: No space left on device.\n")


def test_a_home_that_is_a_file_is_one_sentence(hamwise):
    Path(os.environ["HAMWISE_HOME"]).touch()
    assert hamwise("status", status=1).stderr.startswith("hamwise: Cannot keep Hamwise's data in")


def test_the_window_says_when_there_is_no_screen(hamwise, monkeypatch):
    for name in ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"):
        monkeypatch.delenv(name, raising=False)
    assert "no screen" in hamwise(status=1).stderr


def test_bash_completes_commands_and_options(hamwise):
    script = hamwise("completion", "bash").stdout
    for words, expected in [
        ("cla", "classify"),
        ("account add --star", "--starttls"),
        ("explain /de", "/dev"),
    ]:
        ask = f"""COMP_WORDS=(hamwise {words}); COMP_CWORD={len(words.split())}
            _shtab_hamwise; echo "${{COMPREPLY[@]}}" """
        shell = subprocess.run(["bash"], input=f"{script}\n{ask}", capture_output=True, text=True)
        assert shell.stdout.split() == [expected]


def test_long_work_shows_progress_on_standard_error(at_terminal):
    script = """
from hamwise_desktop.cli import progress as module
module._SECONDS_BEFORE_BAR = module._SECONDS_BETWEEN_LINES = 0
with module.progress("[red]Learning") as report:
    report(1500, 2000)
"""
    logged = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert (logged.stdout, logged.stderr) == ("", "[red]Learning: 1,500 of 2,000\n")
    _, screen = at_terminal("-c", script, program=[sys.executable])
    assert all(text in screen for text in ("[red]Learning", "━", "1,500 of 2,000"))
