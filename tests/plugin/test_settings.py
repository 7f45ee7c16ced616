import json
import os
import stat
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest

from hamwise_plugin import rules
from hamwise_plugin.home import Home
from hamwise_plugin.settings import (
    CAUTION_SHIFTS,
    Account,
    OAuthClient,
    Settings,
    UnknownAccount,
    thresholds_for,
)
from hamwise_plugin.settings_file import BadSettings
from hamwise_trainer.errors import HamwiseError
from hamwise_trainer.verdict import Thresholds

ACCOUNT = Account(
    "Änn@example.org", "imap.example.org", oauth=OAuthClient("id", "https://a", "https://t", "mail")
)
SETTINGS = Settings((ACCOUNT,), "careful", ("example.org",), paused=True)


@pytest.fixture
def home(tmp_path):
    return Home(tmp_path / "home")


def test_settings_are_kept_privately(home):
    assert home.settings() == Settings()
    home.save_settings(SETTINGS)
    assert Home(home.folder).settings() == SETTINGS
    assert all(
        stat.S_IMODE(path.stat().st_mode) & 0o077 == 0 for path in [home.folder, *home.folder.iterdir()]
    )


def test_the_environment_chooses_the_folder(tmp_path, monkeypatch):
    monkeypatch.setenv("HAMWISE_HOME", str(tmp_path / "chosen"))
    assert Home.default().folder == tmp_path / "chosen"
    (tmp_path / "file").touch()
    monkeypatch.setenv("HAMWISE_HOME", str(tmp_path / "file"))
    with pytest.raises(HamwiseError, match="Cannot keep Hamwise's data"):
        Home.default()


def test_caution_levels_are_in_order_around_the_filters_own_thresholds():
    spam = [thresholds_for(level).spam for level in CAUTION_SHIFTS]
    assert spam == sorted(set(spam), reverse=True)
    assert min(spam) > Thresholds().ham
    assert Settings().thresholds == Thresholds()


def test_accounts_are_found_in_any_letter_case():
    assert SETTINGS.account("änn@EXAMPLE.org") is ACCOUNT
    assert SETTINGS.with_account(replace(ACCOUNT, move=False)).accounts == (replace(ACCOUNT, move=False),)
    with pytest.raises(UnknownAccount, match=f"knows {ACCOUNT.address}"):
        SETTINGS.without_account("other@example.org")


def test_threads_and_processes_lose_none_of_each_others_changes(home):
    program = (
        "import sys, pathlib; from hamwise_plugin import home, rules\n"
        "place = home.Home(pathlib.Path(sys.argv[1]))\n"
        "for n in range(15):\n"
        "    place.update_settings(lambda s: rules.block(s, f'{n}.{sys.argv[2]}'))"
    )
    processes = [subprocess.Popen([sys.executable, "-c", program, home.folder, name]) for name in "ab"]
    with ThreadPoolExecutor(3) as threads:
        list(threads.map(lambda n: home.update_settings(lambda s: rules.block(s, f"{n}.c")), range(15)))
    assert [process.wait() for process in processes] == [0, 0]
    assert len(home.settings().block) == 45


def test_a_full_disk_leaves_the_earlier_settings(home, monkeypatch):
    def full(_):
        raise OSError(28, "No space left on device")

    home.save_settings(SETTINGS)
    before = set(home.folder.iterdir())
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(HamwiseError, match="No space left"):
        home.save_settings(Settings())
    assert (home.settings(), set(home.folder.iterdir())) == (SETTINGS, before)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_the_file_may_be_saved_by_any_editor(home, encoding):
    home.save_settings(SETTINGS)
    edited = json.dumps(json.loads(home.settings_path.read_text()), indent="\t", ensure_ascii=False)
    home.settings_path.write_bytes(
        edited.replace("\n", "\r\n").replace("careful", "Careful").encode(encoding)
    )
    assert home.settings() == SETTINGS


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "it is empty"),
        ('{"format": 1,\n"paused": true,}', "line 2"),
        ("[]", '"format"'),
        ('{"format": 2, "anything": 1}', "newer Hamwise"),
        ('{"format": 1, "pasued": true}', "did you mean 'paused'"),
        ('{"format": 1, "paused": "false"}', "true or false"),
        ('{"format": 1, "allow": "example.org"}', "must be a list"),
        ('{"format": 1, "allow": [], "allow": []}', "given twice"),
        ('{"format": 1, "caution": "high"}', '"very careful"'),
        ('{"format": 1, "accounts": [{}]}', "needs 'address'"),
        ('{"format": 1, "accounts": [{"address": "a@b.c", "port": 0}]}', "from 1 to 65535"),
        ('{"format": 1, "accounts": [{"address": "a@b.c"}, {"address": "A@b.c"}]}', "listed twice"),
        pytest.param("[" * 100_000, "nested too deeply", id="deep"),
    ],
)
def test_a_damaged_file_is_explained_and_never_overwritten(home, text, cause):
    home.settings_path.write_text(text)
    with pytest.raises(BadSettings, match=cause):
        home.settings()
    with pytest.raises(BadSettings):
        home.save_settings(SETTINGS)
    assert home.settings_path.read_text() == text


@pytest.mark.parametrize("folder", ["../elsewhere", "/elsewhere", "INBOX"])
def test_junk_cannot_be_inbox_or_outside_the_maildir(home, folder):
    with pytest.raises(HamwiseError, match="not saved: the junk folder"):
        home.save_settings(Settings((Account("a@example.org", maildir="/mail", junk_folder=folder),)))
    assert not home.settings_path.exists()
