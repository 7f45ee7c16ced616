"""The `hamwise` command as a real process. HAMWISE_PROGRAM names an installed one to try instead."""

import json
import os
import subprocess
import sys
import time

import pytest

_INSTALLED = os.environ.get("HAMWISE_PROGRAM")
PROGRAM = [_INSTALLED] if _INSTALLED else [sys.executable, "-m", "hamwise_desktop"]


@pytest.fixture
def hamwise():
    """Runs a command with no terminal and checks its exit status. Output is text unless `stdin` is bytes."""

    def run(*arguments, stdin="", status=0):
        result = subprocess.run(
            [*PROGRAM, *map(str, arguments)],
            input=stdin,
            capture_output=True,
            encoding=None if isinstance(stdin, bytes) else "utf-8",
            start_new_session=True,
            timeout=300,
        )
        assert result.returncode == status, result.stderr
        assert "Traceback" not in str(result.stderr), result.stderr
        return result

    return run


@pytest.fixture
def start_hamwise():
    """Starts a command and returns its Popen, with both outputs piped. It is killed when the test ends."""
    started = []

    def start(*arguments):
        pipes = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        command = [*PROGRAM, *map(str, arguments)]
        started.append(subprocess.Popen(command, **pipes, encoding="utf-8", start_new_session=True))
        return started[-1]

    yield start
    for process in started:
        with process:
            process.kill()


def objects(result):
    """What a command printed with --json."""
    return [json.loads(line) for line in result.stdout.splitlines()]


def wait_until(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "It did not happen in time"
        time.sleep(0.05)
    return value


def write_mbox(path, messages):
    """No line of the messages may begin with "From "."""
    with path.open("wb") as file:
        for raw in messages:
            file.write(b"From - Mon Jan  4 09:00:00 2027\n" + raw.replace(b"\r\n", b"\n") + b"\n")
    return path
