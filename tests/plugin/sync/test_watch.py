import threading
import time
from contextlib import contextmanager

import pytest

from hamwise_plugin.sync import watch
from hamwise_plugin.sync.watch import Watcher
from tests.support.stores import spam


def until(condition):
    deadline = time.monotonic() + 30
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


@contextmanager
def watching(house, **callbacks):
    watcher = Watcher(house.home, house.user.address, **callbacks)
    thread = threading.Thread(target=watcher.run, daemon=True)
    thread.start()
    try:
        yield thread
    finally:
        watcher.stop()
        thread.join(30)
        assert not thread.is_alive()


def condition(house):
    return house.engine.status()[0].condition


@pytest.mark.parametrize("kind", ["maildir", "dovecot"])
def test_moves_new_spam_and_carries_out_corrections_made_elsewhere(new_household, kind):
    house = new_household(kind)
    house.settle_in()
    reports = []
    with watching(house, on_change=reports.append):
        until(lambda: reports and condition(house) == "watching")
        house.user.deliver(raw := spam())
        until(lambda: any(report.moves for report in reports))
        assert house.where(raw) == ["junk"]
        house.engine.correct([house.record(raw).id], spam=False)
        until(lambda: house.where(raw) == ["inbox"])
        house.engine.undo()
        until(lambda: house.where(raw) == ["junk"] and not house.engine.filter.stale)
    assert condition(house) == "idle"


def test_a_second_watcher_stands_by_and_takes_over(new_household):
    house = new_household()
    house.settle_in()
    first = Watcher(house.home, house.user.address)
    threading.Thread(target=first.run, daemon=True).start()
    until(lambda: condition(house) == "watching")
    reports = []
    with watching(house, on_change=reports.append):
        house.user.deliver(raw := spam())
        until(lambda: house.where(raw) == ["junk"] and reports)
        assert not any(report.moves for report in reports)
        first.stop()
        until(lambda: any(not report.changed for report in reports))
        house.user.deliver(spam())
        until(lambda: any(report.moves for report in reports))


def test_recovers_by_itself_and_ends_when_the_account_is_removed(new_household, monkeypatch):
    monkeypatch.setattr(watch, "RETRY_SECONDS", 0.05)
    house = new_household()
    house.sync()
    away = house.user.root.rename(house.user.root.with_name("away"))
    with watching(house) as thread:
        until(lambda: condition(house) == "error")
        away.rename(house.user.root)
        until(lambda: condition(house) == "watching")
        house.engine.remove_account(house.user.address)
        until(lambda: not thread.is_alive())
    assert house.engine.status() == []


def test_a_refused_password_waits_for_the_user(new_household, monkeypatch):
    monkeypatch.setattr(watch, "RETRY_SECONDS", 0.01)
    house = new_household("dovecot")
    house.home.update_settings(
        lambda old: old.with_account(house.user.account(password_command="echo wrong"))
    )
    reports = []
    with watching(house, on_change=reports.append):
        until(lambda: reports)
        time.sleep(0.7)
        assert [report.trouble for report in reports] == ["needs_sign_in"]
        house.home.update_settings(lambda old: old.with_account(house.user.account()))
        until(lambda: condition(house) == "watching")
