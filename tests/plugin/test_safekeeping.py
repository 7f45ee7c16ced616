import json
import random
import sqlite3
import stat
import zipfile
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import pytest

from hamwise_plugin.accounts import Secrets
from hamwise_plugin.accounts.adding import add_account
from hamwise_plugin.engine import Engine
from hamwise_plugin.home import Home
from hamwise_plugin.safekeeping import (
    erase_everything,
    make_backup,
    repair,
    restore,
    restore_backup,
    swapping,
)
from hamwise_plugin.safekeeping.backup import MANIFEST
from hamwise_plugin.settings import Account, Settings
from hamwise_trainer.errors import DamagedDatabase, HamwiseError
from tests.support.stores import ago, good, spam


@pytest.fixture
def house(new_household):
    """With one message moved and another corrected, and its databases closed."""
    house = new_household(caution="careful", block=("lucky.example",))
    house.settle_in()
    house.moved, house.corrected = spam(), spam()
    house.user.load([house.moved, house.corrected])
    house.sync()
    house.engine.correct([house.record(house.corrected).id], spam=False)
    house.sync()
    house.engine.close()
    return house


@pytest.fixture
def backup(house, tmp_path):
    return make_backup(house.home, tmp_path / "backup.zip")


@pytest.fixture
def elsewhere(tmp_path):
    return Home(tmp_path / "elsewhere")


def snapshot(home):
    return {path.name: path.read_bytes() for path in (home.settings_path, home.model_path, home.state_path)}


def edit(backup, **members):
    """Replace or add members. A function is given the present content."""
    with zipfile.ZipFile(backup) as zip_:
        contents = {name: zip_.read(name) for name in zip_.namelist()}
    for name, change in members.items():
        contents[name] = change(contents[name]) if callable(change) else change
    with zipfile.ZipFile(backup, "w") as zip_:
        for name, data in contents.items():
            zip_.writestr(name, data)


def after_running(sql, tmp_path):
    def change(data):
        (tmp_path / "edited").write_bytes(data)
        with closing(sqlite3.connect(tmp_path / "edited")) as db:
            db.executescript(sql)
        return (tmp_path / "edited").read_bytes()

    return change


def test_a_backup_carries_on_at_another_computer(house, backup, elsewhere):
    assert stat.S_IMODE(backup.stat().st_mode) == 0o600
    assert restore_backup(elsewhere, backup).kept is None
    assert elsewhere.settings() == house.home.settings()
    assert all(stat.S_IMODE(path.stat().st_mode) & 0o077 == 0 for path in elsewhere.folder.iterdir())
    probe = good()
    with Engine(elsewhere) as engine:
        assert engine.judge(probe) == house.engine.judge(probe)
        assert engine.log() == house.engine.log()
        house.user.deliver(new := spam(), when=ago(-1))
        engine.correct([house.record(house.moved).id], spam=False)
        engine.sync()
    assert [house.where(raw) for raw in (new, house.moved, house.corrected)] == [
        ["junk"],
        ["inbox"],
        ["inbox"],
    ]


def test_mail_rescued_since_the_backup_is_not_junked_again(house, backup):
    house.user.deliver(raw := spam(), when=ago(5))
    house.sync()
    house.move(raw, house.user.junk, "INBOX")
    house.sync()
    house.engine.close()
    restore_backup(house.home, backup)
    for _ in range(2):
        assert house.sync().moves == ()


def test_what_a_restore_replaces_can_be_restored(house, backup):
    house.engine.teach(later := good(), spam=False)
    house.engine.close()
    kept = restore_backup(house.home, backup).kept
    assert house.taught(later) is None
    house.engine.close()
    restore_backup(house.home, kept)
    assert house.taught(later) == "good"


def test_a_backup_is_made_while_hamwise_runs_but_not_restored(house, tmp_path, monkeypatch):
    monkeypatch.setattr(swapping, "PATIENCE_SECONDS", 0.01)
    house.sync()
    backup = make_backup(house.home, tmp_path)
    for change in (
        lambda: restore_backup(house.home, backup),
        lambda: erase_everything(house.home, Secrets()),
    ):
        with pytest.raises(HamwiseError, match="in use"):
            change()
    assert house.taught(house.corrected) == "good"


def test_a_backup_overwrites_only_a_backup(house, backup, tmp_path):
    assert make_backup(house.home, backup) == backup
    (tmp_path / "thesis.txt").write_text("years of work")
    for path in (tmp_path / "thesis.txt", house.home.model_path):
        with pytest.raises(HamwiseError, match="left alone"):
            make_backup(house.home, path)
    with pytest.raises(HamwiseError, match="Cannot write"):
        make_backup(house.home, tmp_path / "missing" / "backup.zip")


def test_no_secret_is_in_a_backup_but_the_authority_is(mail_user, tmp_path, elsewhere):
    home, ca_file = Home(tmp_path / "home"), tmp_path / "ca.pem"
    ca_file.write_text(
        Path(mail_user.server.ca_file).read_text() + (mail_user.server.folder / "server.pem").read_text()
    )
    add_account(home, mail_user.account(ca_file=str(ca_file)), Secrets())  # its command is `echo PASSWORD`
    backup = make_backup(home, tmp_path / "backup.zip")
    with zipfile.ZipFile(backup) as zip_:
        everything = b"".join(map(zip_.read, zip_.namelist()))
    assert mail_user.password.encode() not in everything
    assert b"PRIVATE KEY" not in everything
    ca_file.unlink()
    restored = restore_backup(elsewhere, backup)
    assert f"Sign in again to {mail_user.address}" in restored.notes[0]
    assert add_account(elsewhere, restored.settings.accounts[0], Secrets(), mail_user.password)


def test_a_password_command_comes_back_only_with_consent(tmp_path, elsewhere):
    account = Account("a@example.org", "imap.example.org", password_command="pass show mail")
    (home := Home(tmp_path / "home")).save_settings(Settings((account,)))
    backup = make_backup(home, tmp_path / "backup.zip")
    assert restore_backup(home, backup).settings.accounts == (account,)
    restored = restore_backup(elsewhere, backup)
    assert restored.settings.accounts == (replace(account, password_command=""),)
    assert "command was left out" in restored.notes[0]
    assert restore_backup(elsewhere, backup, may_run=lambda _: True).settings.accounts == (account,)


def test_a_backup_cannot_change_whom_a_stored_password_is_trusted_to(tmp_path, elsewhere):
    account = Account("a@example.org", "imap.example.org")
    elsewhere.save_settings(Settings((account,)))
    (home := Home(tmp_path / "home")).save_settings(Settings((replace(account, certificate="a stranger's"),)))
    assert restore_backup(elsewhere, make_backup(home, tmp_path)).settings.accounts == (account,)


def test_a_backup_cannot_bring_a_path(backup, elsewhere, tmp_path):
    edit(backup, **{"../smuggled": b"x", str(tmp_path / "smuggled"): b"x", "thunderbird/smuggled": b"x"})
    restore_backup(elsewhere, backup)
    assert list(tmp_path.rglob("smuggled")) == []


def test_a_bad_backup_changes_nothing(house, backup, tmp_path, monkeypatch):
    whole, before = backup.read_bytes(), snapshot(house.home)
    trigger = "CREATE TRIGGER t AFTER INSERT ON journal BEGIN DELETE FROM journal; END"
    newer_settings = json.dumps({"format": 99})
    for spoil, cause in [
        (lambda: backup.write_bytes(b""), "not a Hamwise backup"),
        (lambda: backup.write_bytes(whole[: len(whole) // 2]), "cut short"),
        (lambda: backup.write_bytes(whole[:5000] + bytes(100) + whole[5100:]), "damaged"),
        (backup.unlink, "No such file"),
        (lambda: edit(backup, **{MANIFEST: b"[]"}), "damaged"),
        (lambda: edit(backup, **{MANIFEST: b'{"format": 99}'}), "newer Hamwise"),
        (lambda: edit(backup, **{"settings.json": b"{"}), "cannot be read"),
        (lambda: edit(backup, **{"settings.json": newer_settings}), "newer Hamwise"),
        (lambda: edit(backup, **{"model.sqlite": lambda data: data[:20_000]}), "damaged"),
        (
            lambda: edit(backup, **{"model.sqlite": after_running("PRAGMA user_version = 99", tmp_path)}),
            "newer",
        ),
        (lambda: edit(backup, **{"state.sqlite": b""}), "damaged"),
        (lambda: edit(backup, **{"state.sqlite": after_running(trigger, tmp_path)}), "damaged"),
        (lambda: monkeypatch.setattr(restore, "MAX_DATABASE_BYTES", 1000), "over the limit"),
    ]:
        backup.write_bytes(whole)
        spoil()
        with pytest.raises(HamwiseError, match=cause):
            restore_backup(house.home, backup)
        assert snapshot(house.home) == before
    assert not list(house.home.folder.glob(f"{swapping.STAGING}*"))


def test_a_restore_mends_a_home_in_ruins(house, backup):
    for path in (house.home.settings_path, house.home.model_path, house.home.state_path):
        path.write_bytes(b"ruins" * 1000)
    kept = restore_backup(house.home, backup).kept
    assert set(snapshot(Home(kept)).values()) == {b"ruins" * 1000}
    assert house.taught(house.corrected) == "good"


def overwrite_page(path, name):
    with closing(sqlite3.connect(path)) as db:
        (page,) = db.execute("SELECT rootpage FROM sqlite_master WHERE name = ?", (name,)).fetchone()
        (size,) = db.execute("PRAGMA page_size").fetchone()
    data = bytearray(path.read_bytes())
    data[(page - 1) * size : page * size] = random.Random(0).randbytes(size)
    path.write_bytes(data)


HARM = {
    "header": lambda path, _: path.write_bytes(bytes(100) + path.read_bytes()[100:]),
    "cut short": lambda path, _: path.write_bytes(path.read_bytes()[: path.stat().st_size // 2 + 7]),
    "page": overwrite_page,
}


@pytest.mark.parametrize(
    ("harm", "table"), [("header", ""), ("cut short", ""), ("page", "examples"), ("page", "patches")]
)
def test_a_damaged_model_is_rebuilt_and_kept(house, backup, harm, table):
    counts, earlier = house.engine.filter.counts(), backup.read_bytes()
    house.engine.close()
    HARM[harm](house.home.model_path, table)
    evidence = house.home.model_path.read_bytes()
    with pytest.raises(DamagedDatabase):
        make_backup(house.home, backup)
    assert backup.read_bytes() == earlier

    said, where = repair(house.home)
    (kept,) = house.home.folder.glob("kept/*/model.sqlite")
    assert "rebuilt from the 61 examples" in said
    assert str(kept.parent) in where
    assert kept.read_bytes() == evidence
    assert repair(house.home) == []
    assert house.engine.filter.counts() == counts
    assert house.taught(house.corrected) == "good"
    assert house.engine.filter.classify(spam()).label != "ham"


@pytest.mark.parametrize(
    ("harm", "table", "log_kept"),
    [
        ("header", "", False),
        ("page", "messages", False),
        ("page", "messages_by_uid", True),
        ("page", "contents", True),
    ],
)
def test_a_damaged_state_is_rebuilt_or_begun_again_and_moves_nothing_old(house, harm, table, log_kept):
    HARM[harm](house.home.state_path, table)
    evidence = house.home.state_path.read_bytes()
    assert ("with its log" if log_kept else "afresh") in repair(house.home)[0]
    assert next(house.home.folder.glob("kept/*/state.sqlite")).read_bytes() == evidence
    assert bool(house.engine.log()) == log_kept
    assert house.sync().moves == house.sync().moves == ()
    assert house.taught(house.corrected) == "good"
    house.user.deliver(new := spam())
    house.sync()
    assert house.where(new) == ["junk"]


def test_a_newer_database_is_not_taken_for_a_damaged_one(house):
    with closing(sqlite3.connect(house.home.model_path)) as db:
        db.execute("PRAGMA user_version = 99")
    before = snapshot(house.home)
    with pytest.raises(HamwiseError, match="newer Hamwise"):
        repair(house.home)
    assert snapshot(house.home) == before


def test_erasing_leaves_mail_and_other_files_and_nothing_else(house, backup, memory_keyring):
    account = Account("a@example.org", "imap.example.org")
    house.home.update_settings(lambda settings: settings.with_account(account))
    Secrets().remember(account, "secret")
    restore_backup(house.home, backup)  # which leaves that account only among what is kept
    (house.home.folder / "notes.txt").write_text("mine")
    erase_everything(house.home, Secrets())
    assert [path.name for path in house.home.folder.rglob("*") if path.is_file() and path.stat().st_size] == [
        "notes.txt"
    ]
    assert memory_keyring.passwords == {}
    assert house.where(house.moved) == ["junk"]
