import os
import time

import pytest

from hamwise_plugin.mailboxes.folder_names import choose_folders
from hamwise_plugin.mailboxes.maildir import MaildirMailbox
from hamwise_plugin.state.maildir_uids import MaildirUids
from hamwise_plugin.state.schema import open_state
from hamwise_trainer.errors import HamwiseError


@pytest.mark.parametrize(
    ("folders", "junk"),
    [
        ({"Spam": [], "Quarantäne": ["\\junk"]}, "Quarantäne"),
        ({"[Gmail]/Корзина": ["\\trash"], "[Gmail]/Спам": []}, "[Gmail]/Спам"),
        ({"[Gmail]/Корзина": []}, None),
        ({"INBOX.spam": []}, "INBOX.spam"),
        ({"Courrier indésirable": []}, "Courrier indésirable"),
        ({"Junk food": [], "Projects/Spam": []}, None),
        ({"Junk": ["\\trash"]}, None),
        ({"Junk": ["\\noselect"], "Bulk Mail": []}, "Bulk Mail"),
    ],
)
def test_junk_is_found_by_its_mark_or_its_whole_name(folders, junk):
    assert choose_folders("INBOX", {"INBOX": []} | folders).get("junk") == junk


def test_the_users_choice_wins_but_is_never_inbox():
    folders = {"INBOX": [], "Junk": ["\\junk"], "INBOX.Mine": []}
    assert choose_folders("INBOX", folders, "mine")["junk"] == "INBOX.Mine"
    assert "junk" not in choose_folders("INBOX", folders, "INBOX")


def maildir(root, *folders):
    for folder in folders:
        (root / folder / "cur").mkdir(parents=True)
    return MaildirMailbox(root, MaildirUids(open_state(":memory:"), "me@example.org"))


@pytest.mark.parametrize(
    ("folders", "junk"),
    [
        (["", ".&BCEEPwQwBDw-"], "Спам"),
        (["Inbox", "[Gmail]/Spam"], "[Gmail]/Spam"),
        (["INBOX", "Junk"], "Junk"),
    ],
)
def test_maildir_layouts(tmp_path, folders, junk):
    assert maildir(tmp_path, *folders).folders() == {"inbox": "INBOX", "junk": junk}


def test_a_folder_that_is_no_maildir_is_refused(tmp_path):
    with pytest.raises(HamwiseError, match="not a Maildir"):
        maildir(tmp_path).folders()


def test_only_a_maildirs_changed_directory_is_read_again(tmp_path, monkeypatch):
    mailbox = maildir(tmp_path, "")
    (tmp_path / "new").mkdir()
    (tmp_path / "cur" / "no message").mkdir()
    (tmp_path / "cur" / "1:2,S").write_text("read")
    later, listdir, read = time.time_ns() + 10**10, os.listdir, []
    monkeypatch.setattr(time, "time_ns", lambda: later)
    mailbox.folders()
    assert mailbox.listing("INBOX").uids == [1]
    monkeypatch.setattr(os, "listdir", lambda path: read.append(path[-3:]) or listdir(path))
    assert (mailbox.listing("INBOX").uids, read) == ([1], [])
    (tmp_path / "new" / "2").write_text("fresh")
    os.utime(tmp_path / "new", ns=(later - 5 * 10**9,) * 2)
    assert (mailbox.listing("INBOX").uids, read) == ([1, 2], [b"new"])


def test_a_maildir_move_overwrites_nothing_and_leaves_mbsyncs_uid_behind(tmp_path):
    mailbox = maildir(tmp_path, "", ".Junk")
    (tmp_path / "cur" / "1.host,U=7:2,").write_text("moved")
    (tmp_path / ".Junk" / "cur" / "1.host:2,").write_text("there before")
    mailbox.folders()
    mailbox.move("INBOX", mailbox.listing("INBOX").uids, "Junk")
    files = list((tmp_path / ".Junk" / "cur").iterdir())
    assert sorted(file.read_text() for file in files) == ["moved", "there before"]
    assert not any("U=" in file.name for file in files)
