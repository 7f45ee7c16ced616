"""What counts as a label, row by row."""

import pytest

from tests.support.stores import DAY, ago, good, spam


@pytest.fixture(params=["maildir", "dovecot"])
def house(request, new_household):
    house = new_household(request.param)
    house.settle_in()
    return house


def arrive(house, raw, folder="INBOX", **details):
    house.user.deliver(raw, folder, **details)
    house.sync()
    return raw


def test_a_first_pass_learns_weakly_and_moves_nothing(new_household):
    house = new_household(block=("lucky.example",))
    house.user.deliver(kept := good())
    house.user.deliver(stray := spam())
    house.user.deliver(junked := spam(), "Junk")
    house.user.deliver(archived := good(), "Archive")
    house.user.deliver(own := good(sender=house.user.address), "Archive")
    report = house.sync()
    assert (report.first_pass, report.moves, house.sync().moves) == (True, (), ())
    taught = [house.taught(raw) for raw in (kept, junked, archived, own, stray)]
    assert taught == ["weak good", "weak spam", "weak good", None, None]
    assert (house.record(stray).label, house.record(stray).left_alone) == ("spam", "old")


def test_a_first_pass_that_is_interrupted_is_continued(new_household):
    house = new_household()
    house.user.load([good() for _ in range(250)])
    house.user.load([spam() for _ in range(30)], "Junk")

    def interrupt(done, total):
        if done > 100:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        house.engine.sync(progress=interrupt)
    assert house.sync().first_pass
    assert house.engine.filter.counts()[:2] == (250, 30)
    assert len(house.engine.state.messages.select("1")) == 280


def test_a_few_spams_among_much_good_mail_are_all_learned(new_household):
    house = new_household()
    house.user.load([good() for _ in range(300)])
    house.user.load([spam() for _ in range(15)], "Junk")
    assert house.sync().learned_spam == 15


def test_a_move_in_another_program_is_a_correction(house):
    missed = arrive(house, good(), when=ago(600))
    rescued = arrive(house, spam())
    house.move(missed, "INBOX", "Junk")
    house.move(rescued, "Junk", "INBOX")
    assert house.sync().corrections == 2
    assert (house.taught(missed), house.taught(rescued)) == ("spam", "good")
    assert (house.where(missed), house.where(rescued)) == (["junk"], ["inbox"])
    assert [entry.actor for entry in house.engine.log()] == ["other", "other", "hamwise"]


def test_a_move_made_as_a_copy_and_a_later_delete_is_a_correction(new_household):
    house = new_household("dovecot")
    house.settle_in()
    rescued = arrive(house, spam())
    (copy,) = house.copies(rescued, "Junk")
    house.user.imap.copy([copy.uid], "INBOX")
    assert house.sync().moves == ()
    house.user.flag(copy.uid, "\\Deleted", folder="Junk")
    house.sync()
    assert (house.taught(rescued), house.record(rescued).place) == ("good", "inbox")


def test_junking_mail_from_beyond_the_sample_is_a_correction(house):
    assert house.taught(arrive(house, spam(), "Junk", when=ago(90 * DAY))) == "spam"


@pytest.mark.parametrize(("flags", "taught"), [([], "weak spam"), (["\\Seen"], "spam")])
def test_unread_mail_junked_at_once_was_probably_another_filters(new_household, flags, taught):
    house = new_household(paused=True)
    house.sync()
    raw = arrive(house, spam(), flags=flags)
    house.move(raw, "INBOX", "Junk")
    house.sync()
    assert house.taught(raw) == taught


def test_another_filter_cannot_overrule_the_user_or_start_a_tug_of_war(house):
    raw = arrive(house, spam(), when=ago(600))
    house.engine.correct([house.record(raw).id], spam=False)
    house.sync()
    house.move(raw, "INBOX", "Junk")
    assert house.sync().moves == ()
    assert (house.taught(raw), house.record(raw).disputed) == ("good", True)


def test_starred_answered_archived_and_kept_mail_is_good_but_opened_mail_is_nothing(house):
    starred, answered, archived, deleted, opened = letters = [good() for _ in range(5)]
    uids = [house.user.deliver(raw, when=ago(100 - at)) for at, raw in enumerate(letters)]
    house.sync()
    for uid, flag in zip(uids, ["\\Flagged", "\\Answered", "\\Seen", "\\Seen", "\\Seen"], strict=True):
        house.user.flag(uid, flag)
    house.move(archived, "INBOX", "Archive")
    house.move(deleted, "INBOX", "Trash")
    house.sync()
    assert [house.taught(raw) for raw in (starred, answered, archived)] == ["weak good"] * 3
    assert house.taught(opened) is None
    house.ahead = 4 * DAY
    house.sync()
    assert (house.taught(opened), house.taught(deleted)) == ("weak good", None)


def test_flagged_spam_that_lies_in_inbox_is_listed_for_review(house):
    raw = arrive(house, spam(), flags=["\\Seen"])
    house.ahead = 4 * DAY
    house.sync()
    assert (house.taught(raw), house.record(raw).disputed) == (None, True)


def test_the_providers_junk_is_weak_spam_unless_the_model_trusts_it(house):
    caught, mistaken = arrive(house, spam(), "Junk"), arrive(house, good(), "Junk")
    assert (house.taught(caught), house.record(caught).disputed) == ("weak spam", False)
    assert (house.taught(mistaken), house.record(mistaken).disputed) == (None, True)
    assert house.where(mistaken) == ["junk"]


def test_our_own_moves_and_emptying_junk_teach_nothing(house):
    ours, theirs = arrive(house, spam()), arrive(house, spam(), "Junk")
    house.sync()
    house.move(ours, "Junk", "Trash")
    house.move(theirs, "Junk", "Trash")
    assert house.sync().corrections == 0
    assert (house.taught(ours), house.taught(theirs)) == (None, "weak spam")
    assert house.record(ours).place == "gone"


def test_a_rescue_by_way_of_trash_is_still_a_rescue(house):
    raw = arrive(house, spam())
    house.move(raw, "Junk", "Trash")
    house.sync()
    house.move(raw, "Trash", "INBOX")
    house.sync()
    assert (house.where(raw), house.taught(raw)) == (["inbox"], "good")


def test_renumbering_teaches_nothing_and_only_newer_mail_is_filtered(new_household):
    house = new_household("dovecot")
    house.settle_in()
    arrive(house, spam())
    unlabelled = arrive(house, good())
    counts = house.engine.filter.counts()
    house.user.deliver(new := spam())
    house.user.renumber("INBOX")
    house.user.renumber("Junk")
    assert [move.subject for move in house.sync().moves] == [house.record(new).subject]
    assert (house.engine.filter.counts(), house.record(unlabelled).place) == (counts, "inbox")


def test_recipients_of_sent_mail_become_known_but_not_the_user(house):
    people = house.engine.state.people
    headers = f'Cc: "Ash, Kim" <Kim@Work.example>, {house.user.address}\n'
    arrive(house, good(sender=house.user.address, headers=headers), "Sent")
    assert people.is_correspondent("kim@work.example")
    assert not people.is_correspondent(house.user.address)


def test_mail_that_came_and_was_moved_while_hamwise_was_off(new_household):
    house = new_household("dovecot")
    house.ahead = -3600
    house.settle_in()
    house.ahead = 0
    house.user.deliver(rescued := spam(), "Junk", when=ago(3000))
    house.user.deliver(missed := good(), flags=["\\Seen"], when=ago(2000))
    house.user.deliver(caught := spam(), "Junk", when=ago(1500))
    house.user.deliver(new := spam(), when=ago(1000))
    house.move(rescued, "Junk", "INBOX")
    house.move(missed, "INBOX", "Junk")
    assert house.sync().corrections == 2
    assert [house.taught(raw) for raw in (rescued, missed, caught, new)] == [
        "good",
        "spam",
        "weak spam",
        None,
    ]
    assert [house.where(raw) for raw in (rescued, new)] == [["inbox"], ["junk"]]


def test_with_little_spam_taught_plainly_good_mail_in_junk_is_still_doubted(new_household):
    house = new_household()
    house.user.load([good() for _ in range(100)])
    house.user.load([spam() for _ in range(15)], "Junk")
    house.sync()
    caught, mistaken = arrive(house, spam(), "Junk"), arrive(house, good(), "Junk")
    assert (house.taught(caught), house.taught(mistaken)) == ("weak spam", None)
    assert house.record(mistaken).disputed
