"""Telling the user's moves from deliveries that look like them, and the other way round."""

import pytest

from hamwise_plugin.sync.watch import Watcher
from hamwise_trainer.reading import read_message
from tests.support.stores import DAY, ago, good, spam


@pytest.fixture
def house(new_household):
    house = new_household(block=("lucky.example",))
    house.sync()
    return house


def received(raw, queue_id):
    return f"Received: from a.example by mx.example.org id {queue_id}\r\n".encode() + raw


def watch_one_pass(house):
    watcher = Watcher(house.home, house.user.address, on_change=lambda _: watcher.stop())
    watcher.run()


def test_a_rescue_seconds_after_delivery_to_junk_is_not_junked_again(new_household):
    house = new_household("dovecot", block=("lucky.example",))
    house.sync()
    house.user.deliver(raw := spam(), "Junk")
    house.move(raw, "Junk", "INBOX")
    assert (house.sync().moves, house.where(raw)) == ((), ["inbox"])


@pytest.mark.parametrize("flags", [[], ["\\Seen"]])
def test_a_rescue_that_a_synchroniser_downloads_afresh_is_a_correction(house, flags):
    uid = house.user.deliver(raw := received(spam(), "A1"), when=ago(300))
    house.sync()
    house.user.deliver(raw, flags=flags)
    watch_one_pass(house)
    house.user.delete(uid, "Junk")
    house.sync()
    assert (house.where(raw), house.taught(raw)) == (["inbox"], "good")


def test_spam_sent_again_is_junked_again(house):
    house.user.deliver(received(raw := spam(), "A1"), when=ago(300))
    house.sync()
    house.user.deliver(again := received(raw, "B2"))
    watch_one_pass(house)
    assert (house.where(again), house.taught(raw)) == (["junk"], None)


def test_spam_sent_again_after_junk_was_emptied_is_no_rescue(house):
    uid = house.user.deliver(received(raw := spam(), "A1"), when=ago(300))
    house.sync()
    house.user.delete(uid, "Junk")
    house.user.deliver(again := received(raw, "B2"))
    house.sync()
    assert (house.where(again), house.taught(raw)) == (["junk"], None)


def test_emptying_junk_says_nothing_of_a_duplicate_that_stayed_in_inbox(house):
    raw, when = spam(), ago(5)
    uid = house.user.deliver(raw, when=when)
    house.user.deliver(raw, flags=["\\Seen"], when=when)
    house.sync()
    house.user.delete(uid, "Junk")
    assert (house.sync().corrections, house.taught(raw)) == (0, None)


def test_emptying_junk_says_nothing_of_a_duplicate_from_the_first_pass(new_household):
    house, raw, when = new_household(), spam(), ago(5)
    house.user.deliver(raw, when=when)
    uid = house.user.deliver(raw, "Junk", when=when)
    house.sync()
    house.user.delete(uid, "Junk")
    assert house.sync().corrections == 0


def test_a_forgotten_message_can_still_be_rescued(house):
    house.user.deliver(raw := spam())
    house.sync()
    house.engine.forget([raw])
    house.sync()
    house.move(raw, "Junk", "INBOX")
    house.sync()
    assert (house.where(raw), house.taught(raw)) == (["inbox"], "good")


def test_one_recent_date_among_imported_ones_does_not_stop_filtering(new_household):
    house = new_household("dovecot", block=("lucky.example",))
    for days in (900, 0, 901, 899):
        house.user.deliver(good(), when=ago(days * DAY + 1))
    house.sync()
    house.user.deliver(spam(), when=ago(898 * DAY))
    assert len(house.sync().moves) == 1


def test_old_mail_brought_in_over_several_passes_is_all_left_alone(house):
    house.user.deliver(good(), when=ago(1))
    for _ in range(3):
        house.sync()
        for flags in ([], ["\\Seen"]) * 6:
            house.user.deliver(spam(), flags=flags, when=ago(900 * DAY))
    house.sync()
    assert house.engine.log() == []


def test_a_server_clock_that_is_ahead_does_not_weaken_a_correction(house):
    house.user.deliver(raw := good(), when=ago(-3600))
    house.sync()
    house.ahead = 600
    house.move(raw, "INBOX", "Junk")
    house.sync()
    assert house.taught(raw) == "spam"


@pytest.mark.parametrize("sign", ["answered", "answered later", "own"])
def test_the_users_thread_is_known_without_a_copy_in_sent(house, sign):
    first = good(sender=house.user.address if sign == "own" else "")
    uid = house.user.deliver(first, flags=["\\Answered"] * (sign == "answered"))
    if sign == "answered later":
        house.sync()
        house.user.flag(uid, "\\Answered")
        house.sync()
    house.user.deliver(raw := spam(headers=f"References: {read_message(first).header('message-id')}\n"))
    house.sync()
    assert (house.where(raw), house.record(raw).left_alone) == (["inbox"], "thread")


def test_forging_the_users_address_makes_no_thread_of_its_own(new_household):
    house = new_household(block=("example.org",))
    house.sync()
    house.user.deliver(raw := spam(sender=house.user.address, headers="References: <x@lucky.example>\n"))
    house.sync()
    assert house.where(raw) == ["junk"]


def test_waiting_spam_that_is_marked_not_junk_elsewhere_stays(new_household):
    house = new_household("dovecot", block=("lucky.example",), paused=True)
    house.sync()
    uid = house.user.deliver(raw := spam())
    house.sync()
    house.user.flag(uid, "$NotJunk")
    house.engine.pause(False)
    assert (house.sync().moves, house.record(raw).left_alone) == ((), "good")
