"""What is moved unasked, and what holds it back."""

from dataclasses import replace

import pytest

from hamwise_plugin.settings import Account
from hamwise_plugin.sync.plan import BRAKE_MESSAGES
from hamwise_trainer.reading import read_message
from tests.support.stores import DAY, ago, good, spam


@pytest.fixture
def house(new_household):
    house = new_household()
    house.settle_in()
    return house


def condition(house):
    return house.engine.status()[0].condition


def test_new_spam_is_moved_and_good_mail_stays(house):
    house.user.load([bad := spam(), fine := good()])
    report = house.sync()
    assert (report.new, len(report.moves), report.flagged) == (2, 1, 0)
    assert (house.where(bad), house.where(fine)) == (["junk"], ["inbox"])
    assert (house.record(bad).moved_by, house.engine.status()[0].moved) == ("hamwise", 1)
    assert not house.sync().changed


def test_identical_copies_are_each_moved_once_and_teach_nothing(house):
    raw = spam()
    house.user.load([raw, raw])
    house.sync()
    house.user.deliver(raw, when=ago(-5))
    house.sync()
    assert (house.where(raw), house.taught(raw)) == (["junk"] * 3, None)


@pytest.mark.parametrize("flag", ["\\Seen", "\\Flagged", "\\Answered"])
def test_touched_spam_is_only_flagged(house, flag):
    house.user.deliver(raw := spam(), flags=[flag])
    assert house.sync().flagged == 1
    assert (house.where(raw), house.record(raw).left_alone) == (["inbox"], "touched")


def test_a_reply_in_the_users_thread_is_only_flagged(house):
    house.user.deliver(mine := good(sender=house.user.address), "Sent")
    house.user.deliver(raw := spam(headers=f"References: {read_message(mine).header('message-id')}\n"))
    house.sync()
    assert (house.where(raw), house.record(raw).left_alone) == (["inbox"], "thread")


def test_old_mail_brought_to_inbox_is_only_flagged(house):
    house.user.deliver(raw := spam(), when=ago(10 * DAY))
    house.sync()
    assert (house.where(raw), house.record(raw).left_alone) == (["inbox"], "moved_in")


def test_mail_rescued_before_hamwise_saw_it_in_junk_is_only_flagged(new_household):
    house = new_household("dovecot")
    house.settle_in()
    house.user.deliver(raw := spam(), "Junk", when=ago(3600))
    house.move(raw, "Junk", "INBOX")
    house.sync()
    assert (house.where(raw), house.record(raw).left_alone) == (["inbox"], "moved_in")


def test_an_account_that_only_flags_still_moves_on_request(house):
    house.home.update_settings(lambda settings: settings.with_account(house.user.account(move=False)))
    house.user.deliver(raw := spam())
    assert (house.sync().flagged, condition(house)) == (1, "flagging")
    house.engine.correct([house.record(raw).id], spam=True)
    house.engine.finish_moves()
    assert house.where(raw) == ["junk"]


@pytest.mark.parametrize("stop", ["paused", "flagging"])
def test_after_a_pause_or_hold_what_is_still_untouched_is_moved(house, stop):
    switch = house.engine.pause if stop == "paused" else lambda on: house.engine.hold(house.user.address, on)
    switch(True)
    house.user.deliver(waiting := spam())
    uid = house.user.deliver(opened := spam())
    assert (house.sync().moves, condition(house)) == ((), stop)
    house.user.flag(uid, "\\Seen")
    switch(False)
    house.sync()
    assert (house.where(waiting), house.where(opened)) == (["junk"], ["inbox"])
    assert len(house.engine.log()) == 1


@pytest.mark.parametrize("move", [True, False])
def test_the_brake_stops_a_run_on_known_correspondents_and_asks(house, move):
    house.user.deliver(good(sender=house.user.address, headers="Cc: kim@work.example\n"), "Sent")
    house.user.load([spam(sender="kim@work.example") for _ in range(BRAKE_MESSAGES - 1)])
    assert len(house.sync().moves) == BRAKE_MESSAGES - 1
    known = [spam(sender="kim@work.example") for _ in range(BRAKE_MESSAGES)]
    house.user.load([*known, stranger := spam()])
    report = house.sync()
    assert (report.braked, report.moves, house.sync().moves, condition(house)) == (True, (), (), "braked")
    house.engine.answer_brake(house.user.address, move)
    assert not house.sync().braked
    assert [house.where(raw) for raw in known] == [["junk" if move else "inbox"]] * len(known)
    assert house.where(stranger) == ["junk"]


def test_a_block_rule_says_so_and_trips_no_brake(new_household):
    house = new_household(block=("kim@work.example",))
    house.user.deliver(good(sender=house.user.address, headers="Cc: kim@work.example\n"), "Sent")
    house.sync()
    house.user.load([good(sender="kim@work.example") for _ in range(2 * BRAKE_MESSAGES)])
    assert len(house.sync().moves) == 2 * BRAKE_MESSAGES
    assert "always block" in house.engine.log()[0].rule


def test_trusted_mail_is_restored_once_and_only_if_the_user_turns_that_on(house):
    house.home.update_settings(lambda settings: replace(settings, restore_automatically=True))
    house.user.deliver(raw := good(), "Junk")
    house.sync()
    assert (house.where(raw), house.taught(raw)) == (["inbox"], None)
    house.engine.undo()
    house.sync()
    assert (house.sync().moves, house.where(raw)) == ((), ["junk"])


def test_a_dry_run_tells_the_moves_and_changes_nothing(house):
    house.user.load([raw := spam(), good()])
    house.user.deliver(spam(), "Junk")

    def everything():
        return list(house.engine.db.iterdump()), house.engine.filter.counts(), house.user.messages()

    before = everything()
    planned = house.sync(dry_run=True)
    assert everything() == before
    assert [move.subject for move in planned.moves] == [move.subject for move in house.sync().moves]
    assert house.where(raw) == ["junk"]


def test_an_unreadable_message_stays_with_its_reason_and_stops_nothing(house):
    nested = "".join(f"Content-Type: multipart/mixed; boundary=b{n}\n\n--b{n}\n" for n in range(5000))
    house.user.load([f"Subject: Deep\n{nested}".encode(), b"", raw := spam()])
    assert (house.sync().unreadable, house.where(raw)) == (2, ["junk"])
    (record,) = house.engine.state.messages.select("subject = 'Deep'")
    assert (record.place, record.left_alone, bool(record.problem)) == ("inbox", "unreadable", True)


def test_one_failing_account_stops_no_other(house, tmp_path):
    broken = Account("gone@example.org", maildir=str(tmp_path / "unplugged"))
    house.home.update_settings(lambda settings: replace(settings, accounts=(broken, *settings.accounts)))
    house.user.deliver(spam())
    failed, fine = house.engine.sync()
    assert "unplugged" in failed.problem
    assert len(fine.moves) == 1
    assert [status.condition for status in house.engine.status()] == ["error", "idle"]


def test_waiting_spam_that_went_to_junk_and_was_brought_back_stays(new_household):
    house = new_household("dovecot", paused=True)
    house.settle_in()
    house.user.deliver(raw := spam())
    house.sync()
    house.move(raw, "INBOX", "Junk")
    house.move(raw, "Junk", "INBOX")
    house.engine.pause(False)
    assert (house.sync().moves, house.where(raw)) == ((), ["inbox"])


def test_mail_that_all_bears_old_dates_is_still_filtered(new_household):
    house = new_household(block=("lucky.example",))
    house.user.deliver(good(), when=ago(900 * DAY))
    house.user.deliver(spam(), "Junk", when=ago(-900 * DAY))
    house.sync()
    house.user.deliver(spam(), when=ago(950 * DAY))
    assert len(house.sync().moves) == 1


def test_a_message_that_makes_the_server_hang_up_is_passed_over_in_the_end(new_household, new_proxy):
    house = new_household("dovecot", block=("lucky.example",))
    proxy = new_proxy(house.user)
    house.home.update_settings(lambda settings: settings.with_account(house.user.account(port=proxy.port)))
    house.sync()
    house.user.load([first := spam(), damaged := spam(), last := spam()])
    proxy.drop_before(r"UID FETCH (1:3|2) .*BODY", times=4)
    assert [house.engine.sync()[0].trouble for _ in range(5)] == ["offline"] * 4 + [None]
    assert [house.where(raw) for raw in (first, damaged, last)] == [["junk"], ["inbox"], ["junk"]]


@pytest.mark.parametrize("folder", ["Sent", "Archive"])
def test_such_a_message_in_another_folder_does_not_stop_the_first_pass(new_household, new_proxy, folder):
    house = new_household("dovecot")
    proxy = new_proxy(house.user)
    house.home.update_settings(lambda settings: settings.with_account(house.user.account(port=proxy.port)))
    house.user.load(letters := [good(headers=f"Cc: {name}@work.example\n") for name in "abc"], folder)
    proxy.drop_before(r"UID FETCH (1:3|2) .*BODY", times=99)
    assert [house.engine.sync()[0].trouble for _ in range(5)] == ["offline"] * 4 + [None]
    if folder == "Sent":
        read = [house.engine.state.people.is_correspondent(f"{name}@work.example") for name in "abc"]
    else:
        read = [bool(house.taught(raw)) for raw in letters]
    assert read == [True, False, True]
