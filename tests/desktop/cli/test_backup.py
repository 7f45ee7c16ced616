"""backup and restore, and the repair of a damaged database."""

import os
from pathlib import Path

import pytest

from tests.support.client_mail import spam
from tests.support.command import objects


def damage(name):
    path = Path(os.environ["HAMWISE_HOME"], name)
    path.write_bytes(b"scribbled" * 1000)
    return path


def test_a_backup_carries_on_elsewhere(hamwise, account, tmp_path, monkeypatch):
    (tmp_path / "password").write_text(account.password)
    hamwise("account", "add", account.address, "--password-command", f"cat {tmp_path}/password")
    hamwise("backup", tmp_path / "saved.zip")

    monkeypatch.setenv("HAMWISE_HOME", str(tmp_path / "wary"))
    assert "--keep-commands" in hamwise("restore", tmp_path / "saved.zip").stdout
    assert objects(hamwise("account", "list", "--json"))[0]["sign_in"] == "password"

    monkeypatch.setenv("HAMWISE_HOME", str(tmp_path / "trusting"))
    assert "1 account" in hamwise("restore", tmp_path / "saved.zip", "--keep-commands").stdout
    hamwise("sync")
    account.deliver(spam("After the move"))
    assert "moved 1 to Junk" in hamwise("sync").stdout


@pytest.mark.parametrize("command", ["backup", "restore"])
def test_another_file_is_refused_and_left_alone(hamwise, tmp_path, command):
    (thesis := tmp_path / "thesis.txt").write_text("Chapter one")
    (line,) = hamwise(command, thesis, status=1).stderr.splitlines()
    assert "thesis.txt" in line
    assert thesis.read_text() == "Chapter one"


@pytest.mark.parametrize("name", ["model.sqlite", "state.sqlite"])
def test_watch_repairs_damage_and_carries_on(start_hamwise, account, name):
    path = damage(name)
    account.deliver(spam("Meanwhile"))
    watching = start_hamwise("watch")
    assert "damaged data is kept" in watching.stderr.readline()
    assert any(line.endswith("watching.\n") for line in watching.stdout)
    assert [kept.read_bytes() for kept in path.parent.glob(f"*/**/{name}")] == [b"scribbled" * 1000]


def test_a_command_that_reads_a_pipe_asks_to_be_run_again(hamwise):
    hamwise("status")
    damage("model.sqlite")
    assert "Run the command again" in hamwise("classify", "-", stdin="Hello", status=1).stderr
    assert hamwise("classify", "-", stdin="Hello").stdout
