"""A screen and a system keyring of the test's own, for processes that it starts."""

import os
import subprocess
import tempfile
from contextlib import contextmanager
from pathlib import Path

import pytest

from tests.support.command import wait_until

# With no folder of services, the bus starts no program by itself.
_BUS = """<busconfig><type>session</type><listen>unix:dir={folder}</listen>
<policy context="default"><allow own="*"/><allow send_destination="*"/><allow receive_sender="*"/></policy>
</busconfig>"""


@contextmanager
def _running(*command):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    with subprocess.Popen(command, **pipes, text=True) as process:
        try:
            yield process
        finally:
            process.terminate()


@pytest.fixture
def runtime_folder(monkeypatch):
    with tempfile.TemporaryDirectory() as folder:  # short, since a socket's name is limited
        monkeypatch.setenv("XDG_RUNTIME_DIR", folder)
        yield Path(folder)


@pytest.fixture
def x_screen(monkeypatch, runtime_folder):
    """Yields a function that says whether a window with a given title is showing."""

    def showing(title):
        search = ["xdotool", "search", "--onlyvisible", "--name", title]
        return subprocess.run(search, capture_output=True).returncode == 0

    with _running(
        "Xvfb", "-displayfd", "1", "-screen", "0", "1280x800x24", "-nolisten", "tcp", "-noreset"
    ) as xvfb:
        monkeypatch.setenv("DISPLAY", f":{int(xvfb.stdout.readline())}")
        for name in ("QT_QPA_PLATFORM", "WAYLAND_DISPLAY"):
            monkeypatch.delenv(name, raising=False)
        yield showing


@pytest.fixture
def system_keyring(monkeypatch, runtime_folder):
    """GNOME's keyring, unlocked, on a private bus. Its file is in the test's own home."""
    from jeepney import message_bus
    from jeepney.io.blocking import open_dbus_connection

    config = runtime_folder / "bus.conf"
    config.write_text(_BUS.format(folder=runtime_folder))
    with _running("dbus-daemon", f"--config-file={config}", "--print-address") as bus:
        monkeypatch.setenv("DBUS_SESSION_BUS_ADDRESS", bus.stdout.readline().strip())
        monkeypatch.delenv("PYTHON_KEYRING_BACKEND")
        monkeypatch.delenv("GNOME_KEYRING_CONTROL", raising=False)
        with (
            _running("gnome-keyring-daemon", "--foreground", "--unlock", "--components=secrets") as daemon,
            open_dbus_connection() as connection,
        ):
            daemon.stdin.write("the keyring's own password")
            daemon.stdin.close()
            question = message_bus.NameHasOwner("org.freedesktop.secrets")
            wait_until(lambda: connection.send_and_get_reply(question).body[0])
            yield Path(os.environ["HOME"], ".local/share/keyrings")
