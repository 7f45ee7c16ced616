"""Start at login, as each system reads it. Each entry is checked for its form; no login takes place."""

import os
import plistlib
import re
import sys
from contextlib import nullcontext
from pathlib import Path
from types import SimpleNamespace

import pytest

from hamwise_plugin.home import Home
from hamwise_plugin.login_item import start_at_login, starts_at_login
from hamwise_trainer.errors import HamwiseError


@pytest.fixture
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path / "config"))
    monkeypatch.setenv("HAMWISE_HOME", str(tmp_path / 'my "data" $5 100% \\ é'))
    return Home.default()


@pytest.fixture
def entry(tmp_path):
    return tmp_path / "config/autostart/hamwise.desktop"


def command_of(entry):
    """Read as the Desktop Entry Specification says: the string's escapes, the quoting, then field codes."""
    line = re.search("^Exec=(.*)$", entry.read_text(), re.MULTILINE)[1].replace("\\\\", "\\")
    words = re.findall(r'"((?:\\.|[^"\\`$])*)"', line)
    return [re.sub(r"\\(.)", r"\1", word).replace("%%", "%") for word in words]


def test_linux_starts_this_installation_on_this_data(home, entry):
    start_at_login(home, True)
    assert starts_at_login()
    python = [sys.executable, "-m", "hamwise_desktop"]
    assert command_of(entry) == ["env", f"HAMWISE_HOME={home.folder}", *python, "--background"]
    for _ in range(2):
        start_at_login(home, False)
    assert not starts_at_login()


def test_a_bundle_is_started_by_its_own_file(home, entry, monkeypatch):
    monkeypatch.delenv("HAMWISE_HOME")
    monkeypatch.setattr(sys, "frozen", True, raising=False)
    monkeypatch.setenv("APPIMAGE", "/opt/My Apps/Hamwise.AppImage")
    start_at_login(home, True)
    assert command_of(entry) == ["/opt/My Apps/Hamwise.AppImage", "--background"]


def test_an_entry_turned_off_in_the_desktop_counts_as_off(home, entry):
    start_at_login(home, True)
    entry.write_text(f"{entry.read_text()}Hidden=true\n")
    assert not starts_at_login()


def test_a_folder_that_cannot_be_written_is_explained(home, tmp_path):
    (tmp_path / "config").write_text("")
    with pytest.raises(HamwiseError, match="Cannot change what starts at login"):
        start_at_login(home, True)


def test_macos_gets_a_launch_agent(home, monkeypatch):
    monkeypatch.setattr(sys, "platform", "darwin")
    start_at_login(home, True)
    agent = plistlib.loads((Path.home() / "Library/LaunchAgents/org.hamwise.Hamwise.plist").read_bytes())
    assert agent["RunAtLoad"]
    assert agent["ProgramArguments"][-1] == "--background"
    assert agent["EnvironmentVariables"] == {"HAMWISE_HOME": os.environ["HAMWISE_HOME"]}
    assert starts_at_login()


def test_windows_gets_a_run_value_that_opens_no_console(home, monkeypatch):
    values = {}

    def query(key, name):
        if name not in values:
            raise FileNotFoundError
        return values[name], 1

    registry = SimpleNamespace(HKEY_CURRENT_USER=0, REG_SZ=1, QueryValueEx=query)
    registry.OpenKey = registry.CreateKey = lambda *_: nullcontext()
    registry.SetValueEx = lambda key, name, _, kind, value: values.update({name: value})
    registry.DeleteValue = lambda key, name: values.pop(name)
    monkeypatch.setitem(sys.modules, "winreg", registry)
    monkeypatch.setattr(sys, "platform", "win32")
    monkeypatch.setattr(sys, "executable", r"C:\Program Files\Python\python.exe")
    start_at_login(home, True)
    assert values == {"Hamwise": r'"C:\Program Files\Python\pythonw.exe" -m hamwise_desktop --background'}
    for _ in range(2):
        start_at_login(home, False)
    assert not starts_at_login()
