"""The host as the add-on sees it: through its protocol."""

import io
from email.utils import formatdate

import pytest

from hamwise_plugin.clients import host, protocol
from hamwise_plugin.clients.banner import banner
from hamwise_plugin.engine import Engine
from hamwise_plugin.home import Home
from hamwise_plugin.sync.locks import holding, is_held
from hamwise_trainer.reading import read_message
from hamwise_trainer.verdict import Clue, Explanation, Verdict
from tests.support import stores
from tests.support.addon import described
from tests.support.client_mail import good, lessons, spam

ADDRESS = "robin@example.org"
PLACES = {"inbox": "inbox", "junk": "junk"}


def converse(*requests):
    """The replies of one run of the host."""
    replies = io.BytesIO()
    host.serve(Home.default(), io.BytesIO(b"".join(map(protocol.encode, requests))), replies)
    replies.seek(0)
    return list(iter(lambda: protocol.receive(replies), None))


def ask(request, account=ADDRESS, **fields):
    """Each question goes to a new host, so nothing here can depend on one staying alive."""
    (reply,) = converse({"request": request, **({"account": account} if account else {}), **fields})
    assert "error" not in reply, reply["error"]
    return reply["answer"]


def arrive(raw, key="new", pop=False, **details):
    """The moves that wait once this message has arrived."""
    ask("arrive", pop=pop, messages=[described(raw, key, **details)])
    return ask("moves")


def correct(raw, spam, folder="inbox", move=True):
    rows = ask("hold", places=PLACES, messages=[described(raw, "new", folder)])
    ask("correct", rows=rows, spam=spam, move=move)
    return ask("moves")


def carry_out(moves):
    for move in moves:
        ask("settle", row=move["row"], target=move["target"])
    return [move["target"] for move in moves]


@pytest.fixture
def engine():
    with Engine(Home.default()) as engine:
        for role, make in (("inbox", good), ("junk", spam)):
            ask("sample", role=role, messages=[described(raw, role) for raw in lessons(make, 15)])
        ask("looked", roles=["inbox", "junk"], unread=["unread before"])
        yield engine


def test_a_move_is_journalled_before_it_is_made_and_outlives_the_host(engine):
    raw = spam("Prize")
    (move,) = arrive(raw)
    assert (move["target"], move["automatic"]) == ("junk", True)
    assert [entry.state for entry in engine.log()] == ["waiting"]
    assert ask("check", None, accounts=[ADDRESS])["moving"] == [ADDRESS]
    assert arrive(raw) == [move]
    carry_out([move])
    assert [entry.state for entry in engine.log()] == ["done"]
    assert ask("moves") == []
    assert engine.filter.example(read_message(raw).fingerprint) is None


def test_an_undo_while_the_message_is_on_its_way_brings_it_back(engine):
    (move,) = arrive(spam("Prize"))
    assert ask("begin", row=move["row"], target="junk")
    engine.undo()
    assert not ask("begin", row=move["row"], target="junk")
    carry_out([move])
    assert carry_out(ask("moves")) == ["inbox"]


def test_a_repeated_message_id_is_not_the_same_message(engine):
    (move,) = arrive(spam("Prize", Message_ID="<same@example.org>"))
    other = described(good("Agenda", Message_ID="<same@example.org>"), "new")
    assert not ask("matches", None, row=move["row"], message=other)


def test_what_must_stay_in_the_inbox(engine):
    ask("sample", role="sent", messages=[described(good("Re", In_Reply_To="<answered@example.org>"), "sent")])
    ask("moved", keys=["dragged in"], source="archive", target="inbox")
    ask("moved", keys=["left Junk"], source="junk", target="gone")
    assert arrive(good("Agenda"), "good") == []
    assert arrive(spam("Read"), "read", touched=True) == []
    assert arrive(spam("Answered", Message_ID="<answered@example.org>"), "answered") == []
    assert arrive(spam("Backlog", Received=f"by mail.example; {formatdate(1e9)}"), "pop", pop=True) == []
    for key in ("unread before", "dragged in", "left Junk"):
        assert arrive(spam(key), key) == []
    assert len(arrive(spam("Fresh", Received=f"by mail.example; {formatdate()}"), pop=True)) == 1


def test_mail_brought_back_on_another_device_stays(engine):
    raw = spam("Prize")
    carry_out(arrive(raw))
    assert arrive(raw) == []


def test_mail_that_the_app_has_just_moved_keeps_its_record(new_household, monkeypatch):
    household = new_household()
    monkeypatch.setenv("HAMWISE_HOME", str(household.home.folder))
    household.settle_in()
    raw = stores.spam()
    household.user.deliver(raw)
    household.sync()
    moved = household.record(raw)
    ask("arrive", household.user.address, pop=False, messages=[described(raw, "new")])
    assert (household.record(raw), moved.place) == (moved, "junk")


def test_the_brake_stops_the_addon_and_says_so(engine):
    engine.state.accounts.update(ADDRESS, braked=True)
    assert arrive(spam("Prize")) == []
    assert "stopped" in ask("check", None, accounts=[ADDRESS])["problem"]
    engine.answer_brake(ADDRESS, move=True)
    assert ask("check", None, accounts=[ADDRESS]) == {"moving": [ADDRESS], "problem": ""}


def test_the_users_word_wins(engine):
    raw = spam("Prize")
    assert carry_out(arrive(raw)) == ["junk"]
    assert carry_out(correct(raw, False, "junk")) == ["inbox"]
    assert arrive(raw) == []
    assert ask("explain", message=described(raw, "new"), asked=False) is None


def test_thunderbirds_own_mark_teaches_without_moving(engine):
    raw = good("Agenda")
    assert correct(raw, True, move=False) == []
    assert [entry.summary for entry in engine.log()] == ["Marked as spam"]
    assert engine.judge(raw).label == "spam"


def test_a_move_waits_out_a_pause_and_is_withdrawn_once_the_message_is_read(engine):
    engine.pause(True)
    assert arrive(spam("Prize")) == []
    assert ask("check", None, accounts=[ADDRESS])["moving"] == []
    engine.pause(False)
    assert ask("check", None, accounts=[ADDRESS])["moving"] == [ADDRESS]
    (move,) = ask("moves")
    ask("withdraw", row=move["row"], why="touched")
    assert (ask("moves"), engine.log()) == ([], [])


def test_a_message_that_stays_missing_is_given_up(engine, monkeypatch):
    (move,) = arrive(spam("Prize"))
    ask("missing", row=move["row"])
    assert ask("moves") == [move]
    monkeypatch.setattr(host, "_SEARCH_SECONDS", 0)
    ask("missing", row=move["row"])
    assert ask("moves") == []
    assert engine.log()[0].state == "dropped"


def test_one_unreadable_message_does_not_stop_the_others(engine):
    nested = b"".join(b'Content-Type: multipart/mixed; boundary="%d"\n\n--%d\n' % (n, n) for n in range(500))
    rows = ask("arrive", pop=False, messages=[described(nested, "bad"), described(spam("Prize"), "new")])
    assert [None, *(move["row"] for move in ask("moves"))] == rows


def test_the_lock_keeps_the_app_and_the_addon_apart():
    home = Home.default()
    with holding(home, ADDRESS, "pass", lambda: False):
        assert ask("lock") is False
    assert ask("lock") is True
    assert not is_held(home, ADDRESS, "pass")  # that host has ended


def test_folders_are_found_by_their_use_or_their_name():
    folders = [
        {"id": "1", "path": "/Posteingang", "uses": ["inbox"]},
        {"id": "2", "path": "/Junk food", "uses": []},
        {"id": "3", "path": "/Spamverdacht", "uses": []},
        {"id": "4", "path": "/[Gmail]/Out", "uses": ["sent"]},
    ]
    assert ask("folders", folders=folders).items() >= {"inbox": "1", "junk": "3", "sent": "4"}.items()


def test_a_bad_request_gets_an_error_and_the_next_an_answer():
    *bad, fine = converse(
        {}, {"request": "__init__"}, {"request": "explain"}, {"request": "undo"}, {"request": "limits"}
    )
    assert all(reply.keys() == {"error"} for reply in bad)
    assert bad[-1]["error"] == "There is nothing to undo."
    assert fine["answer"]["bytes"] > 0


@pytest.mark.parametrize("data", [b"hello\n", b"\x02\0\0\0[]", b"\x01\0\0\0\xff"])
def test_another_caller_is_told_what_the_command_is_for(hamwise, data):
    assert b"for Thunderbird to run" in hamwise("thunderbird", "host", stdin=data, status=1).stderr


def test_a_banner_fits_in_a_reply_whatever_the_message():
    words = [f"{number:05}" + "\U0001f4b0" * 70 for number in range(5_000)]
    clues = tuple(Clue(word, 1.0, ((76 * at, 76 * at + 75),)) for at, word in enumerate(words))
    shown = banner(Explanation(Verdict("spam", 9.0), " ".join(words), clues))
    assert shown["strong"][0] == words[0]
    assert len(protocol.encode(shown)) < protocol.MAX_REPLY / 4
