"""sync, watch, log, undo, status, pause and the brake, against Dovecot."""

import mailbox
import signal

import pytest

from tests.support.client_mail import good, spam
from tests.support.command import objects, wait_until


def test_new_spam_moves_and_undo_brings_it_back(hamwise, account):
    account.deliver(spam("Win").replace(b"Subject: Win", b"Subject: =?utf-8?q?=1B[2J?=[/b]Win"))
    account.deliver(good("Rehearsal"))
    assert "would move 1 to Junk" in hamwise("sync", "--dry-run").stdout
    assert account.count() == 32

    synced = hamwise("sync").stdout
    assert "2 new messages, moved 1 to Junk" in synced
    assert account.count(account.junk) == 31
    logged = hamwise("log").stdout
    assert "Moved to Junk" in logged
    assert "[/b]Win" in logged
    assert "\x1b" not in synced + logged
    assert objects(hamwise("status", "--json"))[0]["accounts"][0]["moved"] == 1

    hamwise("undo")
    assert hamwise("sync").stdout == f"{account.address}: nothing new.\n"
    assert (account.count(), account.count(account.junk)) == (32, 30)
    assert not any("\\Seen" in message.flags for message in account.messages())
    assert "nothing to undo" in hamwise("undo", status=1).stderr


def test_undo_says_when_junk_was_emptied_meanwhile(hamwise, account):
    account.deliver(spam("Win"))
    hamwise("sync")
    account.delete(account.uids(account.junk), account.junk)
    assert 'Cannot move "Win" back' in hamwise("undo", status=1).stderr


def test_undo_one_action_or_a_day(hamwise, account):
    account.load([spam("First"), spam("Second"), spam("Third")])
    hamwise("sync")
    actions = {entry["subject"]: entry["action"] for entry in objects(hamwise("log", "--json"))}
    hamwise("undo", actions["Second"])
    assert account.subjects()[30:] == ["Second"]
    hamwise("undo", "--day", "today")
    assert sorted(account.subjects()[30:]) == ["First", "Second", "Third"]


def test_a_failing_account_stops_no_other(hamwise, account, tmp_path):
    mailbox.Maildir(tmp_path / "Mail")
    hamwise("account", "add", "local@example.org", "--maildir", tmp_path / "Mail")
    account.set_password("changed")
    result = hamwise("sync", status=1)
    assert result.stderr.startswith(f"hamwise: {account.address}: The server refused")
    assert f"hamwise account add {account.address}" in result.stderr
    assert result.stdout.startswith("local@example.org: first pass")
    assert "Needs sign-in" in hamwise("status").stdout


@pytest.mark.parametrize("command", ["sync", "watch"])
def test_with_no_account_it_says_how_to_add_one(hamwise, command):
    assert "hamwise account add" in hamwise(command, status=1).stderr


def test_pause_and_resume(hamwise, account):
    hamwise("pause")
    account.deliver(spam("Waiting"))
    assert "paused" in hamwise("sync").stderr
    assert account.count() == 31
    hamwise("resume")
    hamwise("sync")
    assert account.count() == 30


@pytest.mark.parametrize(("answer", "left"), [("move", 30), ("keep", 38)])
def test_the_brake(hamwise, account, answer, left):
    account.deliver(good("Hello", From=account.address, To="friend@club.example"), account.sent)
    hamwise("sync")
    account.load(spam(f"Offer {number}", From="friend@club.example") for number in range(8))
    assert "hamwise brake" in hamwise("sync").stdout
    assert "hamwise brake" in hamwise("status").stdout
    assert account.count() == 38
    hamwise("brake", answer)
    assert account.count() == left
    assert "hamwise brake" not in hamwise("sync").stdout


@pytest.mark.parametrize("ending", [signal.SIGTERM, signal.SIGINT])
def test_watch_filters_until_a_signal(start_hamwise, account, ending):
    watching = start_hamwise("watch")
    assert watching.stdout.readline().endswith(f"{account.address}: watching.\n")
    account.deliver(spam("While watching"))
    assert "moved 1 to Junk" in watching.stdout.readline()
    assert account.count(account.junk) == 31
    watching.send_signal(ending)
    assert watching.wait(30) == 0
    assert watching.stderr.read() == ""


def test_watch_takes_up_an_account_added_later(hamwise, start_hamwise, account, new_user):
    start_hamwise("watch").stdout.readline()
    hamwise("account", "add", *new_user().add_arguments())
    wait_until(lambda: all(one["ready"] for one in objects(hamwise("status", "--json"))[0]["accounts"]))


def test_watch_ends_when_it_cannot_sign_in(hamwise, account):
    account.set_password("changed")
    (line,) = hamwise("watch", status=1).stderr.splitlines()
    assert "refused the password" in line
