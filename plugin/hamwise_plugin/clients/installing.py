"""Packs the Thunderbird add-on, and tells Thunderbird how to start its host."""

import json
import os
import shlex
import sys
import zipfile
from importlib.metadata import version
from importlib.resources import files
from pathlib import Path
from typing import Any

import platformdirs

from hamwise_plugin.files import explaining, replacing
from hamwise_plugin.home import Home
from hamwise_plugin.launching import own_command

HOST_NAME = "hamwise"  # addon/host.js connects to this name
NEXT_STEP = (
    "In Thunderbird, open Add-ons and Themes, click the gear, choose Install Add-on From File and pick"
)

_ADDON = files("hamwise_plugin.clients") / "addon"


def install(home: Home) -> Path:
    """Registers the host for this user and returns the add-on's file. Running it again repairs both."""
    folder = home.folder / "thunderbird"
    launcher = folder / ("host.bat" if sys.platform == "win32" else "host.sh")
    _write(launcher, _launcher_text(home))
    with explaining(f"make {launcher} executable"):
        launcher.chmod(0o700)

    manifest = {
        "name": HOST_NAME,
        "description": "Hamwise spam filter",
        "path": str(launcher),
        "type": "stdio",
        "allowed_extensions": [_addon_manifest()["browser_specific_settings"]["gecko"]["id"]],
    }
    _register(json.dumps(manifest, indent=2), folder)

    # File choosers hide the data folder, and open on Downloads.
    downloads = platformdirs.user_downloads_path()
    addon = (downloads if downloads.is_dir() else folder) / "hamwise.xpi"
    package(addon)
    return addon


def package(path: Path) -> None:
    """Writes the add-on as an .xpi file: the same bytes every time, numbered like this Hamwise."""
    contents = {entry.name: entry.read_bytes() for entry in _ADDON.iterdir()}
    contents["icon.svg"] = (files("hamwise_resources") / "icons" / "hamwise.svg").read_bytes()
    contents["manifest.json"] = json.dumps({**_addon_manifest(), "version": version("hamwise")}).encode()
    with replacing(path) as file, zipfile.ZipFile(file, "w") as archive:
        for name, data in sorted(contents.items()):
            archive.writestr(zipfile.ZipInfo(name), data, zipfile.ZIP_DEFLATED)


def _addon_manifest() -> dict[str, Any]:
    return dict(json.loads((_ADDON / "manifest.json").read_bytes()))


def _launcher_text(home: Home) -> str:
    """Thunderbird starts a host with its own environment and no way to add arguments, hence a script."""
    command = [*own_command(), "thunderbird", "host"]
    if sys.platform == "win32":
        quoted = " ".join(f'"{word}"' for word in command)
        # Code page 65001 makes cmd.exe read the following lines as UTF-8.
        script = f'@echo off\r\nchcp 65001 >nul <nul\r\nset "HAMWISE_HOME={home.folder}"\r\n{quoted}\r\n'
        return script.replace("%", "%%")
    return f"#!/bin/sh\nexport HAMWISE_HOME={shlex.quote(str(home.folder))}\nexec {shlex.join(command)}\n"


def _register(manifest: str, own_folder: Path) -> None:
    name = f"{HOST_NAME}.json"
    if sys.platform == "win32":
        import winreg

        _write(own_folder / name, manifest)
        key = rf"Software\Mozilla\NativeMessagingHosts\{HOST_NAME}"
        with explaining("register the add-on's host"):
            winreg.SetValue(winreg.HKEY_CURRENT_USER, key, winreg.REG_SZ, str(own_folder / name))
    elif sys.platform == "darwin":
        _write(Path.home() / "Library/Mozilla/NativeMessagingHosts" / name, manifest)
    else:
        _write(Path.home() / ".mozilla/native-messaging-hosts" / name, manifest)


def _write(path: Path, text: str) -> None:
    with explaining(f"create {path.parent}"):
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    with replacing(path) as file:
        file.write(os.fsencode(text))
