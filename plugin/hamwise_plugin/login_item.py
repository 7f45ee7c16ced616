"""Starting Hamwise in the background when the user logs in."""

import os
import plistlib
import re
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import platformdirs

from hamwise_plugin.files import explaining, replacing
from hamwise_plugin.home import Home
from hamwise_plugin.launching import own_command

_AGENT = "org.hamwise.Hamwise"
_RUN_KEY, _RUN_VALUE = r"Software\Microsoft\Windows\CurrentVersion\Run", "Hamwise"
# How desktops' own lists of start-up programs turn an entry off.
_TURNED_OFF = re.compile(rb"^(Hidden *= *true|X-GNOME-Autostart-enabled *= *false)", re.MULTILINE)


def starts_at_login() -> bool:
    with suppress(OSError):
        if sys.platform == "win32":
            import winreg

            with winreg.OpenKey(winreg.HKEY_CURRENT_USER, _RUN_KEY) as key:
                return bool(winreg.QueryValueEx(key, _RUN_VALUE)[0])
        return not _TURNED_OFF.search(_file().read_bytes())
    return False


def start_at_login(home: Home, wanted: bool) -> None:
    command = [*own_command(), "--background"]
    # A login does not have the shell's variables. On Windows it has the user's, so nothing is lost.
    environment = {"HAMWISE_HOME": str(home.folder)} if os.environ.get("HAMWISE_HOME") else {}
    with explaining("change what starts at login"):
        if sys.platform == "win32":
            import winreg

            with winreg.CreateKey(winreg.HKEY_CURRENT_USER, _RUN_KEY) as key:
                if wanted:
                    winreg.SetValueEx(key, _RUN_VALUE, 0, winreg.REG_SZ, _windows_command(command))
                elif starts_at_login():
                    winreg.DeleteValue(key, _RUN_VALUE)
        elif wanted:
            _file().parent.mkdir(parents=True, exist_ok=True)
            write = _launch_agent if sys.platform == "darwin" else _desktop_entry
            with replacing(_file()) as file:
                file.write(write(command, environment))
        else:
            _file().unlink(missing_ok=True)


def _file() -> Path:
    if sys.platform == "darwin":
        return Path.home() / f"Library/LaunchAgents/{_AGENT}.plist"
    return platformdirs.user_config_path("autostart") / "hamwise.desktop"


def _windows_command(command: list[str]) -> str:
    """Python's other program opens no console window."""
    program = re.sub(r"(?i)\bpython\.exe$", "pythonw.exe", command[0])
    return subprocess.list2cmdline([program, *command[1:]])


def _launch_agent(command: list[str], environment: dict[str, str]) -> bytes:
    return plistlib.dumps(
        {"Label": _AGENT, "ProgramArguments": command, "EnvironmentVariables": environment, "RunAtLoad": True}
    )


def _desktop_entry(command: list[str], environment: dict[str, str]) -> bytes:
    if environment:
        command = ["env", *(f"{name}={value}" for name, value in environment.items()), *command]
    # Desktop Entry Specification, "The Exec key": each word is quoted, then the line escaped as a string.
    line = " ".join('"' + re.sub(r'["`$\\]', r"\\\g<0>", word) + '"' for word in command)
    line = line.replace("\\", "\\\\").replace("\n", "\\n").replace("%", "%%")
    return os.fsencode(
        f"[Desktop Entry]\nType=Application\nName=Hamwise\nIcon=hamwise\nTerminal=false\nExec={line}\n"
    )
