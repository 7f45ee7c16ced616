"""A move that is cut short or refused loses and doubles nothing."""

import itertools
import resource
import signal
import subprocess
from collections import Counter

import pytest

from tests.support.command import PROGRAM
from tests.support.stores import good, spam

# With MOVE; with only UIDPLUS; with neither.
SERVERS = ["dovecot", "icloud", "bare"]


def assert_once_each(house, inbox, junk):
    in_inbox, in_junk = house.contents("INBOX"), house.contents(house.user.junk)
    assert [(in_inbox[raw], in_junk[raw]) for raw in inbox] == [(1, 0)] * len(inbox)
    assert [(in_inbox[raw], in_junk[raw]) for raw in junk] == [(0, 1)] * len(junk)


@pytest.mark.parametrize("profile", SERVERS)
def test_mail_that_another_program_flagged_as_deleted_is_not_purged(wired, profile):
    house = wired(profile)
    house.settle_in()
    house.user.deliver(flagged := good(), flags=["\\Deleted"])
    (raw,) = house.deliver(spam())
    for _ in range(3):
        house.sync()
    assert flagged in [one.raw for one in house.user.messages()]
    assert [one.raw for one in house.user.messages(house.user.junk)].count(raw) == 1
    assert house.where(raw) == ["junk"]


@pytest.mark.parametrize("fault", ["drop_before", "drop_after"])
@pytest.mark.parametrize("profile", SERVERS)
def test_the_connection_may_drop_at_any_command_that_changes_mail(wired, profile, fault):
    """And at the commands next to those. Each pass moves spam one way and a rescue the other."""
    house = wired(profile)
    house.settle_in()
    house.block_spam()
    (rescued,) = house.deliver(spam())
    house.sync()
    for skip in itertools.count():
        house.engine.correct([house.record(rescued).id], spam=False)
        new = house.deliver(spam(), spam())
        house.proxy.faults_struck = 0
        getattr(house.proxy, fault)("SELECT|UID (MOVE|COPY|STORE|EXPUNGE)", skip)
        report = house.try_sync()
        if not house.proxy.faults_struck:
            break
        assert report.trouble == "offline"
        house.sync()
        assert_once_each(house, inbox=[rescued], junk=new)
        assert [house.taught(raw) for raw in (rescued, *new)] == ["good", None, None]
        rescued = new[0]
    assert skip >= 5


@pytest.mark.parametrize("profile", SERVERS)
def test_the_connection_may_drop_at_every_other_command_too(wired, profile):
    house = wired(profile)
    house.settle_in()
    new = []
    for skip in itertools.count():
        new += house.deliver(spam())
        house.proxy.faults_struck = 0
        house.proxy.drop_after("LIST|EXAMINE|UID (SEARCH|FETCH)", skip)
        house.try_sync()
        if not house.proxy.faults_struck:
            break
        house.sync()
    assert_once_each(house, inbox=[], junk=new)
    assert Counter(entry.state for entry in house.engine.log()) == {"done": len(new)}
    assert house.engine.filter.counts().corrections == 0


@pytest.mark.parametrize(
    ("profile", "command"),
    [("dovecot", "UID MOVE"), ("icloud", "UID COPY"), ("icloud", "UID STORE"), ("icloud", "UID EXPUNGE")],
)
def test_a_kill_as_the_server_carries_out_a_command(wired, start_hamwise, monkeypatch, profile, command):
    house = wired(profile)
    house.settle_in()
    (raw,) = house.deliver(spam())
    monkeypatch.setenv("HAMWISE_HOME", str(house.home.folder))
    house.proxy.before(command, lambda: process.kill())
    process = start_hamwise("sync")
    assert process.wait(60) == -signal.SIGKILL
    house.sync()
    assert_once_each(house, inbox=[], junk=[raw])
    house.engine.undo()
    house.sync()
    assert_once_each(house, inbox=[raw], junk=[])


@pytest.mark.parametrize("profile", SERVERS)
def test_over_quota_mail_stays_and_moves_once_there_is_room(wired, profile):
    house = wired(profile)
    house.settle_in()
    new = house.deliver(*(spam() for _ in range(20)))
    house.proxy.over_quota()
    assert "Make room" in house.try_sync().problem
    assert house.proxy.faults_struck < 10
    assert_once_each(house, inbox=new, junk=[])
    house.proxy.reset()
    house.sync()
    assert_once_each(house, inbox=[], junk=new)


@pytest.mark.parametrize("refused", ["UID STORE", "UID EXPUNGE"])
def test_an_original_that_cannot_be_removed_is_not_copied_again(wired, refused):
    house = wired("icloud")
    house.settle_in()
    (raw,) = house.deliver(spam())
    house.proxy.refuse(refused, "NO [NOPERM] Permission denied")
    for _ in range(3):
        house.try_sync()
    assert house.contents(house.user.junk)[raw] == 1
    house.proxy.reset()
    house.sync()
    assert_once_each(house, inbox=[], junk=[raw])


@pytest.mark.parametrize("profile", SERVERS)
def test_the_user_deletes_a_message_as_it_is_moved(wired, profile):
    house = wired(profile)
    house.settle_in()
    deleted, other = house.user.deliver(spam()), spam()
    house.deliver(other)
    house.proxy.before("UID (MOVE|COPY)", lambda: house.user.delete(deleted))
    house.try_sync()
    house.sync()
    assert_once_each(house, inbox=[], junk=[other])
    assert house.engine.status()[0].waiting_moves == 0


def test_with_a_full_disk_nothing_is_moved_unrecorded(wired, monkeypatch):
    house = wired()
    house.settle_in()
    new = house.deliver(*(spam() for _ in range(20)))
    monkeypatch.setenv("HAMWISE_HOME", str(house.home.folder))
    result = subprocess.run(
        [*PROGRAM, "sync"],
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000)),
        capture_output=True,
        text=True,
    )
    assert result.returncode == 1
    assert "disk space" in result.stdout + result.stderr
    assert "Traceback" not in result.stderr
    assert_once_each(house, inbox=new, junk=[])
    house.sync()
    assert_once_each(house, inbox=[], junk=new)


@pytest.mark.parametrize(
    ("profile", "command"), [("dovecot", "UID MOVE"), ("icloud", "UID EXPUNGE"), ("bare", "UID STORE")]
)
def test_a_rescue_counts_even_if_hamwise_never_heard_that_its_move_was_made(wired, profile, command):
    house = wired(profile)
    house.settle_in()
    (raw,) = house.deliver(spam())
    house.proxy.drop_after(command)
    house.try_sync()
    house.move(raw, house.user.junk, "INBOX")
    assert house.sync().moves == house.sync().moves == ()
    assert (house.where(raw), house.taught(raw)) == (["inbox"], "good")
