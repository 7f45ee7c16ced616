"""What each list holds, and in what order."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hamwise_plugin.review import followups, lists
from hamwise_plugin.review.followups import WEEK
from hamwise_plugin.state.schema import open_state
from hamwise_trainer.database import MEMORY


@pytest.fixture
def db():
    db = open_state(MEMORY)
    yield db
    db.close()


def add(db, subject="", **columns):
    columns = {
        **dict.fromkeys(("account", "fingerprint", "sender", "sender_name"), ""),
        **dict.fromkeys(("arrived_at", "size", "placed_at"), 0),
        "subject": subject,
        "place": "inbox",
        "last_folder": "inbox",
        **columns,
    }
    query = f"INSERT INTO messages ({', '.join(columns)}) VALUES ({', '.join('?' * len(columns))})"
    return db.execute(query, list(columns.values())).lastrowid


def subjects(db, view, order="subject", **options):
    ids = lists.message_ids(db, view, order, **options)
    return [lists.rows(db, ids)[id_].subject for id_ in ids]


def test_each_view_holds_its_own_mail_and_counts_it(db):
    add(db, "good", label="ham")
    add(db, "unsure", label="unsure")
    add(db, "answered", label="unsure", user_label="ham")
    add(db, "disputed", label="spam", disputed=True)
    add(db, "on its way back", place="junk", moved_by="hamwise", wanted="inbox")
    add(db, "filtered", place="junk", moved_by="hamwise")
    add(db, "misfiled", place="junk", disputed=True)
    add(db, "trusted", place="junk", label="ham")
    add(db, "deleted", place="gone", label="unsure")

    found = {view: subjects(db, view) for view in lists.VIEWS}

    assert found == {
        "inbox": ["answered", "disputed", "good", "on its way back", "unsure"],
        "unsure": ["disputed", "unsure"],
        "moved": ["filtered"],
        "rescue": ["misfiled", "trusted"],
        "junk": ["filtered", "misfiled", "trusted"],
    }
    assert lists.counts(db) == {view: len(listed) for view, listed in found.items()}


def test_each_sender_is_asked_about_once_before_any_twice_and_the_most_frequent_first(db):
    for subject, score in (("shop 2", 0.4), ("club", 0.1), ("shop 1", 0.3), ("bank", 1.5)):
        add(db, subject, sender=subject[:4], label="unsure", score=score)

    assert subjects(db, "unsure", "useful") == ["shop 1", "club", "bank", "shop 2"]


def test_the_least_certain_come_first_and_the_unjudged_last(db):
    for subject, score in (("unjudged", None), ("sure", 9), ("doubtful", 2.5)):
        add(db, subject, place="junk", moved_by="hamwise", score=score)

    assert subjects(db, "moved", "least_spam") == ["doubtful", "sure", "unjudged"]


def test_the_message_being_read_stays_listed(db):
    settled = add(db, "settled", label="ham")

    assert subjects(db, "unsure", keep=settled) == ["settled"]


@given(st.text("aAéÉжЖ中*?[]^-%_'\\", max_size=6), st.text("aAéÉжЖ中*?[]^-%_'\\", min_size=1, max_size=2))
def test_search_finds_exactly_the_text_in_any_case(subject, word):
    db = open_state(MEMORY)
    add(db, subject)

    assert bool(subjects(db, "inbox", search=word)) == (word.lower() in subject.lower())
    db.close()


def test_a_page_of_text_pasted_as_a_search_finds_nothing(db):
    add(db, "hello")

    assert subjects(db, "inbox", search="x" * 100_000) == []


def test_only_unseen_and_uncertain_junk_is_doubtful(db):
    add(db, place="junk", moved_by="hamwise", score=9, label="spam")
    add(db, place="junk", moved_by="hamwise", score=3, label="spam", looked_at=True)
    add(db, place="junk", moved_by="hamwise", score=3, label="spam", user_label="spam")
    assert followups.doubtful(db, WEEK) == {}

    add(db, place="junk", moved_by="hamwise", score=3, label="spam")
    add(db, place="junk", disputed=True)
    assert followups.doubtful(db, WEEK) == {"rescue": 1, "moved": 1}
    assert followups.doubtful(db, WEEK - 1) == {}
