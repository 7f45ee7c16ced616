import json
import re
import subprocess
import sys
import zipfile
from importlib.metadata import version
from pathlib import Path
from unittest.mock import Mock

import pytest

from hamwise_plugin.clients import installing, protocol
from hamwise_plugin.home import Home

LINUX_MANIFEST = ".mozilla/native-messaging-hosts/hamwise.json"


def launcher_named_in(manifest):
    return Path(json.loads(manifest.read_bytes())["path"])


def test_the_package_holds_every_file_that_it_names(hamwise, tmp_path):
    hamwise("thunderbird", "package", tmp_path / "a.xpi")
    installing.package(tmp_path / "b.xpi")
    assert (tmp_path / "a.xpi").read_bytes() == (tmp_path / "b.xpi").read_bytes()
    with zipfile.ZipFile(tmp_path / "a.xpi") as archive:
        assert json.loads(archive.read("manifest.json"))["version"] == version("hamwise")
        text = "".join(archive.read(name).decode() for name in archive.namelist())
        named = set(re.findall(r'"(?:\./)?(\w+\.(?:js|css|svg))"', text))
        assert named | {"manifest.json"} == set(archive.namelist())


def test_a_file_that_cannot_be_written_gets_a_sentence(hamwise, tmp_path):
    result = hamwise("thunderbird", "package", tmp_path / "missing" / "a.xpi", status=1)
    assert "Cannot write" in result.stderr


def test_the_registered_host_answers_from_an_awkward_folder(hamwise, tmp_path, monkeypatch):
    folder = tmp_path / "it's my $HOME; é"
    monkeypatch.setenv("HAMWISE_HOME", str(folder))
    (Path.home() / "Downloads").mkdir()
    addon = Path(hamwise("thunderbird", "install").stdout.splitlines()[-1])
    assert addon == Path.home() / "Downloads" / "hamwise.xpi"

    manifest = Path.home() / LINUX_MANIFEST
    with zipfile.ZipFile(addon) as archive:
        addon_id = json.loads(archive.read("manifest.json"))["browser_specific_settings"]["gecko"]["id"]
    assert json.loads(manifest.read_bytes())["allowed_extensions"] == [addon_id]

    # Thunderbird adds these two arguments, and has none of the variables of the shell that installed.
    output = subprocess.check_output(
        [launcher_named_in(manifest), manifest, addon_id],
        input=protocol.encode({"request": "moves", "account": "ann@example.org"}),
        env={"HOME": str(Path.home())},
    )
    assert output == protocol.encode({"answer": []})
    assert Home(folder).state_path.exists()


@pytest.mark.parametrize("variables", [{}, {"APPIMAGE": "/apps/Hamwise.AppImage"}])
def test_a_bundle_is_its_own_host(monkeypatch, variables):
    monkeypatch.setattr(sys, "frozen", True, raising=False)
    monkeypatch.setattr(sys, "executable", "/apps/hamwise")
    monkeypatch.delenv("APPIMAGE", raising=False)
    for name, value in variables.items():
        monkeypatch.setenv(name, value)
    installing.install(Home.default())
    script = launcher_named_in(Path.home() / LINUX_MANIFEST).read_text()
    assert script.endswith(f"exec {variables.get('APPIMAGE', '/apps/hamwise')} thunderbird host\n")


def test_macos_has_its_own_folder(monkeypatch):
    monkeypatch.setattr(installing, "sys", Mock(platform="darwin"))
    installing.install(Home.default())
    assert launcher_named_in(Path.home() / "Library/Mozilla/NativeMessagingHosts/hamwise.json").exists()


def test_windows_gets_a_batch_file_and_a_registry_key(monkeypatch):
    registry = Mock()
    monkeypatch.setitem(sys.modules, "winreg", registry)
    program = r"C:\Users\Zoë 100%\Hamwise.exe"
    monkeypatch.setattr(installing, "sys", Mock(platform="win32"))
    monkeypatch.setattr(installing, "own_command", lambda: [program])
    installing.install(Home.default())

    root, key, _, manifest = registry.SetValue.call_args.args
    assert (root, key) == (registry.HKEY_CURRENT_USER, r"Software\Mozilla\NativeMessagingHosts\hamwise")
    launcher = launcher_named_in(Path(manifest))
    assert launcher.suffix == ".bat"
    assert launcher.read_bytes().startswith(b"@echo off\r\n")
    assert launcher.read_bytes().endswith(
        '"C:\\Users\\Zoë 100%%\\Hamwise.exe" "thunderbird" "host"\r\n'.encode()
    )
