"""Folders that change under Hamwise, and messages that look alike."""

import re

import pytest

from tests.support.stores import good, spam


@pytest.mark.parametrize("profile", ["dovecot", "courier"])
def test_a_missing_junk_is_created_where_the_server_wants_it(wired, profile):
    house = wired(profile)
    house.settle_in()
    house.user.imap.select_folder("INBOX")
    house.user.imap.delete_folder(house.user.junk)
    (raw,) = house.deliver(spam())
    house.sync()
    assert house.contents(f"{house.user.profile.prefix}Junk") == {raw: 1}
    assert house.engine.filter.counts().corrections == 0


def test_with_only_an_inbox_corrections_still_have_somewhere_to_go(wired):
    house = wired("inbox-only")
    raw, _ = house.deliver(spam(), good())
    house.sync()
    house.engine.correct([house.record(raw).id], spam=True)
    house.sync()
    assert house.contents("Junk") == {raw: 1}


def test_trash_is_never_taken_for_junk(wired):
    house = wired("gmail-russian")
    user = house.user
    user.load(thrown_away := [good() for _ in range(5)], user.trash)
    house.settle_in()
    user.imap.select_folder("INBOX")
    user.imap.delete_folder(user.junk)
    house.deliver(spam())
    assert len(house.sync().moves) == 1
    assert user.count(user.trash) == 5
    assert [house.taught(raw) for raw in thrown_away] == [None] * 5


def test_a_renamed_junk_is_followed_and_nothing_is_relearned(wired):
    house = wired("outlook")
    house.settle_in()
    (earlier,) = house.deliver(spam())
    house.sync()
    counts = house.engine.filter.counts()
    house.user.imap.select_folder("INBOX")
    house.user.imap.rename_folder(house.user.junk, "Courrier indésirable")
    house.user.junk = "Courrier indésirable"
    (later,) = house.deliver(spam())
    house.sync()
    assert [house.where(raw) for raw in (earlier, later)] == [["junk"], ["junk"]]
    assert house.engine.filter.counts() == counts
    house.engine.correct([house.record(earlier).id], spam=False)
    house.sync()
    assert house.where(earlier) == ["inbox"]


def test_the_users_own_junk_folder_may_have_any_name(wired):
    house = wired("courier", junk_folder='Müll "1"')
    house.user.load([spam() for _ in range(30)] + [good() for _ in range(30)])
    house.sync()
    house.engine.correct([1], spam=True)
    house.sync()
    assert house.user.count('INBOX.Müll "1"') == 1


@pytest.mark.parametrize("profile", ["dovecot", "bare"])
def test_new_uidvalidity_relearns_and_refilters_nothing(wired, profile):
    house = wired(profile)
    user = house.user
    (old,) = house.deliver(spam())
    house.settle_in()
    house.block_spam()
    moved, rescued = house.deliver(spam(), spam())
    house.sync()
    house.move(rescued, user.junk, "INBOX")
    house.sync()
    counts, log = house.engine.filter.counts(), house.engine.log()
    user.renumber("INBOX")
    user.renumber(user.junk)
    assert house.sync().moves == ()
    assert (house.engine.filter.counts(), house.engine.log()) == (counts, log)
    (new,) = house.deliver(spam())
    house.engine.correct([house.record(moved).id], spam=False)
    house.sync()
    assert [house.where(raw) for raw in (old, moved, rescued, new)] == [["inbox"]] * 3 + [["junk"]]


def test_new_uidvalidity_just_before_a_move_moves_no_other_message(wired):
    house = wired()
    house.settle_in()
    before = house.contents("INBOX")
    (raw,) = house.deliver(spam())
    house.proxy.before("SELECT", lambda: house.user.renumber("INBOX"))
    house.try_sync()
    house.sync()
    assert house.contents("INBOX") == before
    assert house.where(raw) == ["junk"]


@pytest.mark.parametrize("header", [b"", b"Message-ID: <same@example.org>\r\n"], ids=["missing", "repeated"])
@pytest.mark.parametrize("profile", ["dovecot", "bare"])
def test_message_id_is_not_what_tells_messages_apart(wired, profile, header):
    house = wired(profile)
    house.settle_in()
    wanted, first, second = house.deliver(
        *(re.sub(rb"Message-ID: .*\n", header, raw) for raw in (good(), spam(), spam()))
    )
    house.sync()
    house.engine.correct([house.record(second).id], spam=False)
    house.sync()
    assert [house.where(raw) for raw in (wanted, first, second)] == [["inbox"], ["junk"], ["inbox"]]
    assert [house.taught(raw) for raw in (wanted, first, second)] == [None, None, "good"]


@pytest.mark.parametrize("profile", ["dovecot", "gmail"])
def test_emptying_junk_into_trash_teaches_nothing(wired, profile):
    house = wired(profile)
    user = house.user
    house.settle_in()
    house.deliver(spam())
    house.sync()
    counts = house.engine.filter.counts()
    user.move(user.uids(user.junk), user.junk, user.trash)
    assert house.sync().corrections == 0
    assert house.engine.filter.counts() == counts


def test_a_filter_that_keeps_bringing_a_message_back_gets_no_fight(wired):
    house = wired()
    house.settle_in()
    (raw,) = house.deliver(spam())
    moves = 0
    for _ in range(4):
        moves += len(house.sync().moves)
        if house.where(raw) == ["junk"]:
            house.move(raw, house.user.junk, "INBOX")
    assert (moves, house.where(raw)) == (1, ["inbox"])


def test_a_filter_that_keeps_junking_a_rescued_message_gets_no_fight(wired):
    house = wired()
    house.settle_in()
    (raw,) = house.deliver(spam())
    house.sync()
    house.engine.correct([house.record(raw).id], spam=False)
    moves = 0
    for _ in range(4):
        moves += len(house.sync().moves)
        if house.where(raw) == ["inbox"]:
            house.move(raw, "INBOX", house.user.junk)
    assert (moves, house.taught(raw)) == (1, "good")


@pytest.mark.parametrize("folder", ["Sent", "Archive"])
def test_a_folder_that_will_not_open_stops_no_filtering(wired, folder):
    house = wired()
    house.proxy.refuse(f'EXAMINE "{folder}"', "NO [NOPERM] Permission denied")
    house.user.load([good() for _ in range(30)])
    house.user.load([spam() for _ in range(30)], house.user.junk)
    assert folder in house.try_sync().problem
    (raw,) = house.deliver(spam())
    house.try_sync()
    assert house.where(raw) == ["junk"]
