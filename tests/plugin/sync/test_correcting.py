"""Corrections, undo and erasing."""

from datetime import date

import pytest

from hamwise_plugin.engine import NothingToUndo
from hamwise_plugin.state import messages
from hamwise_trainer.errors import UnreadableMessage
from tests.support.stores import ago, good, spam


@pytest.fixture
def house(new_household):
    house = new_household()
    house.settle_in()
    return house


def arrive(house, raw, folder="INBOX"):
    house.user.deliver(raw, folder, when=ago(600))
    house.sync()
    return house.record(raw).id


def test_a_correction_teaches_at_once_and_its_move_follows(house):
    message_id = arrive(house, raw := spam())
    (change,) = house.engine.correct([message_id], spam=False).changes
    assert (change.before.label, change.after.label, house.taught(raw)) == ("spam", "ham", "good")
    assert (house.where(raw), house.engine.status()[0].waiting_moves) == (["junk"], 1)
    house.engine.finish_moves()
    assert house.where(raw) == ["inbox"]
    assert [entry.summary for entry in house.engine.log()] == [
        "Marked as not spam, moved to Inbox",
        "Moved to Junk",
    ]
    assert house.engine.correct([message_id], spam=False).action is None


def test_the_users_word_is_told_to_other_filters_by_keyword(new_household):
    house = new_household("dovecot")
    house.settle_in()
    message_id = arrive(house, raw := spam())
    assert house.copies(raw, "Junk")[0].flags == set()
    house.engine.correct([message_id], spam=False)
    house.sync()
    assert house.copies(raw, "INBOX")[0].flags == {"$NotJunk", "NonJunk"}


@pytest.mark.parametrize("how", ["correct", "undo"])
def test_another_copy_of_rescued_mail_is_not_junked(house, how):
    message_id = arrive(house, raw := spam())
    house.engine.undo() if how == "undo" else house.engine.correct([message_id], spam=False)
    house.sync()
    house.user.deliver(raw)
    house.sync()
    assert house.where(raw) == ["inbox", "inbox"]


def test_undo_steps_back_through_moves_and_learning(house):
    message_id = arrive(house, raw := spam())
    house.engine.correct([message_id], spam=False)
    house.sync()
    house.engine.undo()
    house.sync()
    assert (house.where(raw), house.taught(raw), house.record(raw).moved_by) == (["junk"], None, "hamwise")
    house.engine.undo()
    house.sync()
    assert (house.where(raw), house.taught(raw), house.record(raw).left_alone) == (["inbox"], None, "undone")
    with pytest.raises(NothingToUndo):
        house.engine.undo()


def test_undo_brings_back_the_weak_label_that_a_correction_replaced(house):
    message_id = arrive(house, raw := spam(), "Junk")
    action = house.engine.correct([message_id], spam=False).action
    house.engine.undo(action)
    assert (house.sync().moves, house.taught(raw), house.record(raw).user_label) == ((), "weak spam", None)


def test_an_action_that_a_later_one_replaced_cannot_be_undone(house):
    message_id = arrive(house, good())
    first = house.engine.correct([message_id], spam=True).action
    house.engine.correct([message_id], spam=False)
    with pytest.raises(NothingToUndo):
        house.engine.undo(first)


def test_undoing_a_day_leaves_what_the_user_did_elsewhere(house):
    filtered, corrected, rescued = spam(), good(), spam()
    for raw in (filtered, corrected, rescued):
        arrive(house, raw)
    house.engine.correct([house.record(corrected).id, house.record(filtered).id], spam=True)
    house.move(rescued, "Junk", "INBOX")
    house.sync()
    assert len(house.engine.undo_day(date.today())) == 3
    house.sync()
    assert [house.where(raw) for raw in (filtered, corrected, rescued)] == [["inbox"]] * 3
    assert [house.taught(raw) for raw in (filtered, corrected, rescued)] == [None, None, "good"]


def test_a_message_is_explained_with_no_mailbox(house):
    message_id = arrive(house, spam())
    house.user.root.rename(house.user.root.with_name("elsewhere"))
    message, explanation = house.engine.explain_message(message_id)
    assert (explanation.verdict.label, explanation.text) == ("spam", message.text)


def test_refreshing_brings_the_lists_up_to_date(house):
    raws = [good(sender="club@news.example") for _ in range(6)]
    ids = [arrive(house, raw) for raw in raws]
    before = house.record(raws[0]).score
    house.engine.correct(ids[1:], spam=True)
    house.engine.refresh()
    assert house.record(raws[0]).score > before


def traces(house, text):
    files = [path for path in house.home.folder.rglob("*") if path.is_file()]
    return [path.name for path in files if text.encode() in path.read_bytes()]


def test_forgetting_erases_a_message_from_the_disk(house):
    message_id = arrive(house, raw := spam(sender="secret-sender@lucky.example"))
    house.engine.correct([message_id], spam=True)
    fingerprint = house.record(raw).fingerprint
    assert traces(house, "secret-sender")
    assert house.engine.forget([raw]) == 1
    house.sync()
    assert traces(house, "secret-sender") == traces(house, fingerprint) == house.engine.log() == []
    with pytest.raises(UnreadableMessage):
        house.engine.message(message_id)


def test_removing_an_account_erases_it_and_leaves_its_mail(house):
    house.engine.remove_account(house.user.address.upper())
    assert (
        traces(house, "village.example") == traces(house, house.user.address) == house.engine.status() == []
    )
    assert (house.engine.filter.counts()[:2], len(house.user.messages())) == ((0, 0), 30)


def test_a_correction_can_leave_the_message_where_it_is(house):
    message_id = arrive(house, raw := good())
    house.engine.correct([message_id], spam=True, move=False)
    assert (house.sync().moves, house.where(raw), house.taught(raw)) == ((), ["inbox"], "spam")


def test_old_text_is_pruned_and_a_move_elsewhere_still_teaches(house, monkeypatch):
    monkeypatch.setattr(messages, "KEPT_TEXTS", 1)
    message_id = arrive(house, raw := spam())
    arrive(house, good())
    house.ahead = 3600
    house.sync()
    with pytest.raises(UnreadableMessage, match="no longer keeps"):
        house.engine.message(message_id)
    house.move(raw, "Junk", "INBOX")
    house.sync()
    assert house.taught(raw) == "good"
