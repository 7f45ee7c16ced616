"""What must work however Hamwise was installed. scripts/check-install and scripts/bundle run these too.

The "portable" ones need no server, and are what a macOS or Windows build runs.
"""

import json
import os
import subprocess
import zipfile
from base64 import b64encode
from io import BytesIO
from pathlib import Path

import pytest

from hamwise_plugin.clients.protocol import encode, receive
from tests.support.client_mail import good, lessons, spam
from tests.support.command import objects, wait_until, write_mbox


def test_portable_version_and_every_command(hamwise):
    assert hamwise("--version").stdout.startswith("hamwise 0.")
    assert "thunderbird" in hamwise("completion", "bash").stdout  # which imports them all


def test_portable_starter(hamwise):
    (junk,) = objects(hamwise("classify", "--json", "-", stdin=spam("You are our winner").decode()))
    (note,) = objects(hamwise("classify", "--json", "-", stdin=good("Tuesday's agenda").decode()))
    assert note["label"] == "ham"
    assert junk["probability"] > 0.5


def test_portable_parallel_workers(hamwise, tmp_path):
    first = spam("Prize NUMBER")
    mbox = write_mbox(tmp_path / "many", (first.replace(b"NUMBER", b"%d" % n) for n in range(4000)))
    paths = [one["path"] for one in objects(hamwise("classify", "--json", mbox))]
    assert paths == [f"{mbox}:{number}" for number in range(1, 4001)]


def test_portable_lab(hamwise, tmp_path):
    for label, make in (("ham", good), ("spam", spam)):
        (tmp_path / label).mkdir()
        write_mbox(tmp_path / label / "mail", lessons(make))
    results = objects(hamwise("lab", "compare", "--json", tmp_path))
    assert {"neural-net", "hamwise"} <= {one["model"] for one in results}
    hamwise("lab", "report", tmp_path, "--output", tmp_path / "report.html")
    assert "data:image/png" in (tmp_path / "report.html").read_text(encoding="utf-8")


def test_portable_addon_package(hamwise, tmp_path):
    hamwise("thunderbird", "package", tmp_path / "hamwise.xpi")
    with zipfile.ZipFile(tmp_path / "hamwise.xpi") as addon:
        scripts = json.loads(addon.read("manifest.json"))["background"]["scripts"]
        assert {*scripts, "icon.svg"} <= set(addon.namelist())


def test_portable_window_stays_open(start_hamwise, monkeypatch):
    monkeypatch.setenv("QT_QPA_PLATFORM", "offscreen")
    with pytest.raises(subprocess.TimeoutExpired):
        start_hamwise("demo").wait(4)


def test_thunderbird_can_start_the_host(hamwise):
    hamwise("thunderbird", "install")
    manifest = json.loads((Path.home() / ".mozilla/native-messaging-hosts/hamwise.json").read_text())
    message = {"raw": b64encode(spam("A prize")).decode()}
    request = encode(
        {"request": "explain", "account": "robin@example.org", "message": message, "asked": True}
    )
    host = subprocess.run(manifest["path"], input=request, capture_output=True, env={}, cwd="/", timeout=60)
    assert receive(BytesIO(host.stdout))["answer"], host.stderr


def test_demo_opens_and_leaves_nothing(start_hamwise, x_screen, tmp_path, monkeypatch):
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    demo = start_hamwise("demo")
    wait_until(lambda: demo.poll() is not None or x_screen("^Hamwise"))
    wait_until(lambda: demo.poll() is not None or any(tmp_path.glob("hamwise-demo-*/**/model.sqlite")))
    demo.terminate()
    assert demo.communicate(timeout=60) == ("", "")  # Qt reports a missing icon or plugin here
    assert not any(tmp_path.iterdir())
    assert not Path(os.environ["HAMWISE_HOME"]).exists()


def test_keyring_then_sync_then_window(hamwise, start_hamwise, mail_user, x_screen, system_keyring):
    mail_user.load(lessons(good))
    mail_user.load(lessons(spam), mail_user.junk)
    added = hamwise("account", "add", *mail_user.add_arguments()[:-2], stdin=mail_user.password + "\n")
    assert added.stderr == ""

    hamwise("sync")
    mail_user.deliver(spam("For the command"))
    hamwise("sync")
    assert mail_user.subjects(mail_user.junk)[-1] == "For the command"

    window = start_hamwise()
    wait_until(lambda: window.poll() is not None or x_screen("^Hamwise$"))
    mail_user.deliver(spam("For the window"))
    wait_until(lambda: window.poll() is not None or mail_user.find("For the window", mail_user.junk))
    window.terminate()
    assert window.communicate(timeout=60) == ("", "")
    assert window.returncode == 0
    assert mail_user.count() == 30
    for file in filter(Path.is_file, Path.home().rglob("*")):
        assert mail_user.password.encode() not in file.read_bytes(), file
