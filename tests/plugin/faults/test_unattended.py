"""A watcher rides out what networks and servers do, and shares its home with other processes."""

import time
from collections import Counter

import pytest

from hamwise_plugin.accounts import Secrets, tls
from hamwise_plugin.accounts.adding import add_account
from hamwise_plugin.mailboxes import imap
from hamwise_plugin.sync import watch
from tests.support.command import wait_until
from tests.support.stores import good, spam
from tests.support.wired import WiredHousehold


@pytest.fixture(autouse=True)
def _hurried(monkeypatch):
    monkeypatch.setattr(watch, "RETRY_SECONDS", 0.05)
    monkeypatch.setattr(imap, "ROUND_SECONDS", 0.4)
    monkeypatch.setattr(imap, "POLL_SECONDS", 0.3)


@pytest.fixture
def house(wired):
    house = wired()
    house.settle_in()
    return house


def assert_filters(house):
    (raw,) = house.deliver(spam())
    wait_until(lambda: house.where(raw) == ["junk"], 30)


def test_idle_dies_silently(house, monkeypatch):
    monkeypatch.setattr(tls, "READ_SECONDS", 1)
    with house.watching():
        house.proxy.wait_for("IDLE")
        house.proxy.go_silent()
        assert_filters(house)


def test_the_laptop_sleeps_and_wakes_without_a_network(house, monkeypatch):
    monkeypatch.setattr(imap, "ROUND_SECONDS", 3600)
    monkeypatch.setattr(tls, "READ_SECONDS", 1)
    with house.watching() as reports:
        house.proxy.wait_for("IDLE", 2)
        house.proxy.offline = True
        house.proxy.go_silent()
        now = time.time
        monkeypatch.setattr(time, "time", lambda: now() + 8 * 3600)
        wait_until(lambda: reports[-1].trouble == "offline", 30)
        assert house.engine.status()[0].condition == "offline"
        house.proxy.offline = False
        assert_filters(house)
        wait_until(lambda: house.engine.status()[0].condition == "watching", 30)


@pytest.mark.parametrize("farewell", ["Session expired, please login again.", ""])
def test_the_server_ends_the_connection_again_and_again(house, farewell):
    with house.watching():
        for _ in range(3):
            house.proxy.wait_for("IDLE")
            house.proxy.reset()
            house.proxy.disconnect(farewell)
            assert_filters(house)


@pytest.mark.parametrize("fault", ["chatter", "refusal", "hang-up"])
def test_an_idle_that_ends_at_once_does_not_spin(house, monkeypatch, fault):
    """The waits grow, so that the count stays small however slow this machine is."""
    if fault == "chatter":
        house.proxy.rewrite_reply = lambda line: b"* OK Still here\r\n" * line.startswith(b"+") + line
    elif fault == "refusal":
        house.proxy.refuse("IDLE", "NO Not now")
    else:
        house.proxy.drop_before("IDLE", times=10**6)
    began = time.monotonic()
    with house.watching():
        house.proxy.wait_for("IDLE", 3)
        assert_filters(house)
    assert house.proxy.commands.count("IDLE") < 5 + 5 * (time.monotonic() - began)


def test_a_server_without_idle_is_polled(wired):
    house = wired("bare")
    house.settle_in()
    with house.watching():
        assert_filters(house)


@pytest.mark.parametrize("command", ["LOGIN", "EXAMINE", "UID FETCH", "UID MOVE"])
def test_throttling_is_waited_out(house, command):
    house.proxy.throttle(command, times=3)
    with house.watching() as reports:
        assert_filters(house)
    assert house.proxy.faults_struck == 3
    assert {report.trouble for report in reports} - {None} == {"offline"}
    assert house.engine.status()[0].unreadable == 0


def test_oauth_outlasts_hourly_cuts_and_asks_once_when_the_grant_ends(
    oauth_user, token_server, new_proxy, tmp_path
):
    token_server.rotate = True
    proxy = new_proxy(oauth_user)
    house = WiredHousehold(oauth_user, proxy, tmp_path, oauth=token_server.client, password_command="")
    (account,) = house.home.settings().accounts
    add_account(house.home, account, Secrets(), browse=token_server.browse)
    house.settle_in()
    with house.engine, house.watching() as reports:
        token_server.access_tokens.clear()
        proxy.disconnect("Session expired, please login again.")
        assert_filters(house)

        token_server.access_tokens.clear()
        token_server.refresh_tokens.clear()
        proxy.disconnect()
        wait_until(lambda: house.engine.status()[0].condition == "needs_sign_in", 30)
        add_account(house.home, account, Secrets(), browse=token_server.browse)
        assert_filters(house)
    assert [report.trouble for report in reports].count("needs_sign_in") == 1


def test_watch_repairs_a_damaged_model_and_goes_on(house, start_hamwise, monkeypatch):
    house.engine.close()
    house.home.model_path.write_bytes(b"damage" * 1000)
    monkeypatch.setenv("HAMWISE_HOME", str(house.home.folder))
    process = start_hamwise("watch")
    assert_filters(house)
    process.terminate()
    assert "rebuilt from the 60 examples" in process.communicate()[1]


def test_two_watchers_and_commands_share_one_account(wired, start_hamwise, monkeypatch, tmp_path):
    house = wired("bare")  # where a move made twice would show as a second copy
    house.settle_in()
    monkeypatch.setenv("HAMWISE_HOME", str(house.home.folder))
    (tmp_path / "good.eml").write_bytes(good())
    new = list(house.deliver(*(spam() for _ in range(10))))
    other = start_hamwise("watch")
    commands = [start_hamwise("sync"), start_hamwise("learn", "--ham", tmp_path / "good.eml")]
    with house.watching():
        while any(command.poll() is None for command in commands):
            new += house.deliver(spam())
            house.engine.teach(good(), spam=False)
            time.sleep(0.1)
        assert [command.returncode for command in commands] == [0, 0]
        other.kill()
        assert_filters(house)
    junk = Counter(one.raw for one in house.user.messages(house.user.junk))
    assert [junk[raw] for raw in new] == [1] * len(new)
    assert len(house.engine.log(limit=10_000)) == len(new) + 1
