"""The real sync against Dovecot shaped like each provider."""

import re
from collections import Counter

import pytest

from tests.support.profiles import PROFILES
from tests.support.stores import good, spam
from tests.support.wired import add_gmail_labels


@pytest.mark.parametrize("profile", [name for name, profile in PROFILES.items() if profile.junk])
def test_filters_undoes_and_learns_from_the_phone(wired, profile):
    house = wired(profile)
    user = house.user
    user.deliver(b"From: me@example.org\r\nTo: Ann <ann@village.example>\r\n\r\nHello\r\n", user.sent)
    folders = {name for _, _, name in user.imap.list_folders()}
    assert house.settle_in().moves == ()
    assert house.engine.state.people.is_correspondent("ann@village.example")

    wanted, rescued, undone, junk = house.deliver(good(), spam(), spam(), spam())
    assert len(house.sync().moves) == 3
    assert [house.where(raw) for raw in (wanted, junk)] == [["inbox"], ["junk"]]

    house.move(rescued, user.junk, "INBOX")
    house.engine.correct([house.record(undone).id], spam=False)
    house.sync()
    assert house.sync().moves == ()
    assert [house.where(raw) for raw in (rescued, undone, junk)] == [["inbox"], ["inbox"], ["junk"]]
    assert [house.taught(raw) for raw in (rescued, undone, junk)] == ["good", "good", None]
    assert not any("\\Seen" in one.flags for folder in ("INBOX", user.junk) for one in user.messages(folder))
    assert {name for _, _, name in user.imap.list_folders()} == folders


def promotion(number):
    words = [
        "sale",
        "boots",
        "jackets",
        "points",
        "members",
        "delivery",
        "weekend",
        "offers",
        "new",
        "season",
    ]
    body = " ".join(words[(number * step) % len(words)] for step in range(1, 25))
    return (
        f"From: news@shop{number % 20}.example\r\nSubject: Offers {number}\r\n"
        f"List-Unsubscribe: <https://shop.example/leave>\r\n\r\n{body}\r\n"
    ).encode()


def test_a_typical_gmail(wired):
    """Thousands of unread promotions in Inbox, the good mail archived, and hardly anything in Spam."""
    house = wired("gmail")
    user = house.user
    archived, junked = [good() for _ in range(100)], [spam() for _ in range(15)]
    user.load(archived, user.archive, ["\\Seen"], age_days=40)
    user.load(map(promotion, range(2000)), age_days=3)
    user.load(junked, user.junk, age_days=3)
    assert house.sync().moves == ()
    assert Counter(map(house.taught, archived)) == {"weak good": 100}
    assert Counter(map(house.taught, junked)) == {"weak spam": 15}

    wanted = house.deliver(*(good() for _ in range(10)), *map(promotion, range(2000, 2010)))
    unwanted = house.deliver(*(spam() for _ in range(10)))
    house.sync()
    in_spam = house.contents(user.junk)
    assert not any(in_spam[raw] for raw in wanted)
    assert all(in_spam[raw] == 1 for raw in unwanted)


def test_gmails_archiving_is_no_correction(wired):
    house = wired("gmail")
    house.settle_in()
    (raw,) = house.deliver(good())
    house.sync()
    house.move(raw, "INBOX", house.user.archive)
    assert house.sync().corrections == 0
    assert house.taught(raw) == "weak good"
    assert house.engine.log() == []


def test_undoing_a_move_on_gmail_restores_the_labels(wired):
    house = wired("gmail")
    labels = add_gmail_labels(house.proxy)
    house.settle_in()
    labels[house.user.deliver(raw := spam())] = r'"\\Important" "Club/Summer trip" Gr&APwA3w-e 2027'
    house.sync()
    assert house.where(raw) == ["junk"]
    house.engine.undo()
    house.sync()
    (back,) = house.copies(raw, "INBOX")
    restored = [quoted or plain for quoted, plain in re.findall(r'"([^"]*)"|(\S+)', labels[back.uid])]
    assert restored == [r"\\Important", "Club/Summer trip", "Gr&APwA3w-e", "2027"]


def test_outlook_takes_no_keywords(wired):
    house = wired("outlook")
    house.proxy.rewrite_reply = lambda line: line.replace(rb" \*)]", b")]")
    house.settle_in()
    (raw,) = house.deliver(good())
    house.sync()
    house.engine.correct([house.record(raw).id], spam=True)
    house.sync()
    assert [one.flags for one in house.copies(raw, house.user.junk)] == [frozenset()]


def test_yahoos_window_of_recent_mail_and_its_mispaired_copyuid(wired):
    house = wired("yahoo")
    user, hidden = house.user, set()

    def reply(line):
        if line.startswith(b"* SEARCH"):
            return b" ".join(word for word in line.split() if word not in hidden) + b"\r\n"
        return re.sub(rb"(COPYUID \d+ \S+ )(\d+):(\d+)", rb"\1\3,\2", line)

    house.proxy.rewrite_reply = reply
    user.load([good() for _ in range(30)], age_days=20)
    user.load([spam() for _ in range(30)], user.junk, age_days=20)
    old = user.deliver(old_spam := spam())
    user.load([good()])
    hidden.add(b"%d" % old)
    house.sync()
    hidden.clear()  # it comes into view as newer mail leaves
    first, second = house.deliver(spam(), spam())
    house.sync()
    house.engine.correct([house.record(first).id], spam=False)
    house.sync()
    assert [house.where(raw) for raw in (old_spam, first, second)] == [["inbox"], ["inbox"], ["junk"]]
    assert max(map(len, house.proxy.commands)) < 1000


def test_courier_gives_no_uidnext(wired):
    house = wired("courier")
    house.proxy.rewrite_reply = lambda line: b"" if b"[UIDNEXT" in line else line
    house.settle_in()
    (raw,) = house.deliver(spam())
    house.sync()
    assert house.sync().moves == ()
    assert house.where(raw) == ["junk"]


def test_unsolicited_replies_are_not_taken_for_mail(wired):
    house = wired()
    noise = b"* 1 FETCH (FLAGS (\\Seen))\r\n* 2 FETCH (UID 2 FLAGS ())\r\n"
    house.proxy.rewrite_reply = lambda line: noise + line if b" OK Fetch completed" in line else line
    report = house.settle_in()
    assert (report.learned_ham, report.learned_spam, report.unreadable) == (30, 30, 0)
    (raw,) = house.deliver(spam())
    house.sync()
    assert house.where(raw) == ["junk"]
