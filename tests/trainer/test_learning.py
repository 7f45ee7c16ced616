import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hamwise_trainer import Lesson, SpamFilter
from hamwise_trainer.reading import read_message
from hamwise_trainer.store import examples
from tests.support.letters import history, made_up, mail

UNSEEN = [made_up(spam, number) for spam in (False, True) for number in range(900, 920)]


def scores(spam_filter):
    return [verdict.score for verdict in spam_filter.classify_many(UNSEEN)]


def labels(spam_filter):
    return [verdict.label for verdict in spam_filter.classify_many(UNSEEN)]


def test_with_no_starter_and_no_examples_nothing_is_known():
    with SpamFilter.open(":memory:", starter=False) as spam_filter:
        verdict = spam_filter.classify(UNSEEN[0])
    assert (verdict.label, verdict.probability, verdict.score) == ("unsure", 0.5, 0)


@pytest.mark.parametrize("starter", [False, True])
@pytest.mark.parametrize("order", ["mixed", "good first", "spam first"])
def test_it_learns_in_any_order(starter, order):
    lessons = history(80)
    if order != "mixed":
        lessons.sort(key=lambda lesson: lesson[1], reverse=order == "spam first")
    with SpamFilter.open(":memory:", starter=starter) as spam_filter:
        for raw, spam in lessons:
            spam_filter.learn(raw, spam=spam)
        assert labels(spam_filter) == ["ham"] * 20 + ["spam"] * 20


def test_a_message_scores_the_same_alone_and_in_a_batch(taught):
    mails = [*UNSEEN, mail("a b", "c"), mail("", "d e f "), mail("x", "")] * 2
    assert taught.classify_many(mails) == [taught.classify(raw) for raw in mails]


def test_learning_again_changes_nothing(taught):
    before = scores(taught), taught.counts()
    assert not taught.learn(made_up(True, 3), spam=True)
    assert not taught.learn(made_up(True, 3).replace(b"\n", b"\r\n"), spam=True)
    assert (scores(taught), taught.counts()) == before
    assert not taught.stale


def test_the_other_label_replaces_the_first(taught):
    assert taught.learn(made_up(True, 3), spam=False)
    assert taught.counts() == (41, 39, 80)
    assert taught.classify(made_up(True, 3)).label == "ham"
    assert taught.stale


def test_a_weak_label_pins_nothing_and_never_replaces_a_correction(taught):
    assert not taught.learn(made_up(True, 3), spam=False, weak=True)
    assert taught.learn(UNSEEN[0], spam=True, weak=True)
    assert taught.classify(UNSEEN[0]).label == "ham"
    assert taught.learn(UNSEEN[0], spam=True)
    assert taught.classify(UNSEEN[0]).label == "spam"


def test_a_weak_label_counts_less():
    moved = []
    for weak in (True, False):
        with SpamFilter.open(":memory:", starter=False) as spam_filter:
            spam_filter.learn(made_up(True, 1), spam=True, weak=weak)
            moved.append(spam_filter.classify(made_up(True, 2)).score)
    assert 0 < moved[0] < moved[1]


@settings(max_examples=12, deadline=None)
@given(
    st.lists(st.tuples(st.integers(0, 9), st.sampled_from(["spam", "good", "weak", "forget"])), max_size=25)
)
def test_retraining_depends_only_on_the_examples_that_remain(steps):
    with SpamFilter.open(":memory:") as used, SpamFilter.open(":memory:") as fresh:
        for number, step in steps:
            raw = made_up(number % 2 == 0, number)
            if step == "forget":
                used.forget(raw)
            else:
                used.learn(raw, spam=step != "good", weak=step == "weak")
        used.retrain()
        for example in reversed(list(used.examples())):
            fresh.learn(example.message, example.spam, example.weak)
        assert scores(used) == scores(fresh)
        assert not used.stale


def test_forget_then_retrain_leaves_no_trace(taught, database):
    before = scores(taught)
    secret = mail("About the zanzibarquux", "The zanzibarquux is in the shed.", "a@b.example")
    taught.learn(secret, spam=True)
    fingerprint = read_message(secret).fingerprint.encode()
    assert any(fingerprint in file.read_bytes() for file in database.parent.iterdir())
    assert taught.forget(secret)
    assert not taught.forget(secret)
    assert not any(fingerprint in file.read_bytes() for file in database.parent.iterdir())
    taught.retrain()
    assert scores(taught) == before


def test_an_accounts_examples_go_with_it(untaught):
    untaught.learn_many(Lesson(raw, spam, source="spam" * spam) for raw, spam in history(5))
    assert untaught.forget_source("spam") == 5
    assert untaught.counts() == (5, 0, 5)


def test_a_full_store_drops_old_weak_examples_and_never_corrections(untaught, monkeypatch):
    monkeypatch.setattr(examples, "LIMIT", 5)
    for number in range(9):
        untaught.learn(made_up(False, number), spam=False, weak=number not in (0, 2))
    kept = [example.message for example in untaught.examples()]
    assert kept == [read_message(made_up(False, number)) for number in (8, 7, 6, 2, 0)]
    untaught.learn_many(Lesson(made_up(True, number), True) for number in range(6))
    assert untaught.counts() == (2, 6, 8)


def test_taught_mail_can_be_searched_by_whole_word(taught):
    taught.learn(mail("Tea", "Bring the Teapot."), spam=False)
    assert [example.message.subject for example in taught.examples(containing="teapot")] == ["Tea"]
    assert not list(taught.examples(containing="teapo"))
    assert len(list(taught.examples(containing="casino", limit=3))) == 3


def test_top_words_tell_the_classes_apart(taught):
    spam, good = (dict(ranking) for ranking in taught.top_words(30))
    assert spam["casino"] > 0 > good["picnic"]
    assert "the" not in spam | good


def test_good_words_do_not_save_mail_whose_headers_and_subject_are_spam():
    def blasted(number):
        route = b"Received: from bulk.blaster.test (unknown [192.0.2.9])\nX-Mailer: Blaster 9\n"
        return route + made_up(True, number).replace(b"Subject: ", b"Subject: WIN CASH NOW!!! ")

    padding = " ".join(f"minutes{number} picnic" for number in range(200))
    with SpamFilter.open(":memory:", starter=False) as spam_filter:
        spam_filter.learn(mail("Notes", padding, "friend1@village.example"), spam=False)
        for number in range(100):
            spam_filter.learn_many([Lesson(made_up(False, number), False), Lesson(blasted(number), True)])
        spam = blasted(900)
        for padded in (spam + padding.encode(), spam.replace(b"\n\n", f"\n\n{padding} ".encode())):
            why = spam_filter.explain(padded)
            assert why.verdict.label == "spam"
            assert sum(clue.weight for clue in why.clues) == pytest.approx(why.verdict.score)
