"""What every Mailbox promises, on a Maildir and on real servers with and without MOVE, UIDPLUS and IDLE."""

import threading
import time
from contextlib import closing

import pytest

from hamwise_plugin.accounts import Secrets
from hamwise_plugin.mailboxes.mailbox import FETCH_BYTES
from hamwise_plugin.mailboxes.opening import open_mailbox
from hamwise_plugin.state.schema import open_state
from tests.support.stores import MaildirUser, ago, good


@pytest.fixture(params=["maildir", "dovecot", "icloud", "bare"])
def user(request, new_user, tmp_path):
    return MaildirUser(tmp_path / "mail") if request.param == "maildir" else new_user(request.param)


@pytest.fixture
def mailbox(user):
    with (
        closing(open_state(":memory:")) as db,
        closing(open_mailbox(user.account(), Secrets(), db)) as opened,
    ):
        opened.folders()
        yield opened


def test_finds_its_folders(user, mailbox):
    assert mailbox.folders() == {
        "inbox": "INBOX",
        "junk": user.junk,
        "sent": user.sent,
        "archive": user.archive,
    }


def test_offers_only_folders_with_no_other_use_as_junk(user, mailbox):
    assert mailbox.junk_choices() == [user.junk]


def test_lists_in_order_of_arrival_from_a_uid_on(user, mailbox):
    assert mailbox.listing("INBOX").uids == []
    letters = [good() for _ in range(3)]
    for age, raw in zip((30, 20, 10), letters, strict=True):
        user.deliver(raw, when=ago(age))
    listing = mailbox.listing("INBOX")
    fetched = mailbox.fetch("INBOX", listing.uids)
    assert [fetched[uid].raw for uid in listing.uids] == letters
    assert mailbox.listing("INBOX", listing.uids[1]).uids == listing.uids[1:]
    assert mailbox.listing("INBOX", listing.next_uid) == listing._replace(uids=[])


def test_flags_narrow_a_listing_and_keep_uids(user, mailbox):
    own = [user.deliver(good(), when=ago(50 - age)) for age in range(5)]
    plain, read, starred, answered, _ = mailbox.listing("INBOX").uids
    for uid, flag in zip(own[1:], ["\\Seen", "\\Flagged", "\\Answered", "\\Deleted"], strict=True):
        user.flag(uid, flag)
    assert mailbox.listing("INBOX").uids == [plain, read, starred, answered]
    assert mailbox.listing("INBOX", only="read").uids == [read]
    assert mailbox.listing("INBOX", only="valued").uids == [starred, answered]
    stamps = mailbox.stamps("INBOX", [plain, read, starred, answered])
    assert [stamp.touched for stamp in stamps.values()] == [False, True, True, True]


def test_reading_takes_only_the_start_and_marks_nothing(user, mailbox):
    raw = good() + b"long line\r\n" * 50_000
    user.deliver(raw)
    (uid,) = mailbox.listing("INBOX").uids
    (fetched,) = mailbox.fetch("INBOX", [uid]).values()
    assert (fetched.raw, fetched.stamp.size) == (raw[:FETCH_BYTES], len(raw))
    assert b"To: me@example.org" in mailbox.headers("INBOX", [uid], ["to"])[0]
    assert user.messages()[0].flags == set()


def test_a_move_keeps_bytes_flags_and_date_and_purges_nothing_else(user, mailbox):
    moved, doomed = good(), good()
    user.deliver(moved, flags=["\\Flagged"], when=ago(5000))
    user.deliver(doomed, flags=["\\Deleted"])
    (uid,) = mailbox.listing("INBOX").uids
    before = mailbox.stamps("INBOX", [uid])[uid]
    mailbox.move("INBOX", [uid], user.junk)
    assert mailbox.listing("INBOX").uids == []
    assert doomed in [one.raw for one in user.messages()]
    assert [(one.raw, one.flags) for one in user.messages(user.junk)] == [(moved, {"\\Flagged"})]
    (after,) = mailbox.stamps(user.junk, mailbox.listing(user.junk).uids).values()
    assert after[:2] == before[:2]


def test_a_uid_that_is_gone_is_passed_over(user, mailbox):
    first = user.deliver(good(), when=ago(10))
    user.deliver(kept := good())
    uids = mailbox.listing("INBOX").uids
    user.delete(first)
    mailbox.listing("INBOX")
    assert [one.raw for one in mailbox.fetch("INBOX", uids).values()] == [kept]
    mailbox.move("INBOX", uids, user.junk)
    assert [one.raw for one in user.messages(user.junk)] == [kept]


def test_creates_the_chosen_junk_folder(user):
    account = user.account(junk_folder="Müll")
    with closing(open_state(":memory:")) as db, closing(open_mailbox(account, Secrets(), db)) as mailbox:
        assert "junk" not in mailbox.folders()
        assert mailbox.create_junk() == mailbox.folders()["junk"] == "Müll"


@pytest.mark.parametrize("delay", [0, 0.5])
def test_waits_for_mail_and_misses_none_that_came_since_the_listing(user, mailbox, delay):
    mailbox.listing("INBOX")
    delivery = threading.Timer(delay, user.deliver, [good()])
    delivery.start()
    if not delay:
        delivery.join()
    deadline = time.monotonic() + 20
    mailbox.wait("INBOX", lambda: time.monotonic() > deadline)
    assert time.monotonic() < deadline
    assert len(mailbox.listing("INBOX").uids) == 1
    delivery.join()
