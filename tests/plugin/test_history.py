"""The backtest, and the figures behind Insights and the caution preview."""

from datetime import date, datetime, timedelta

import pytest

from hamwise_plugin.review import history
from hamwise_plugin.review.backtest import backtest
from hamwise_plugin.review.history import Accuracy, Tally
from hamwise_plugin.settings import thresholds_for
from hamwise_trainer import SpamFilter
from hamwise_trainer.reading import read_message
from tests.support.stores import DAY, ago, good, spam


@pytest.fixture
def household(new_household):
    return new_household()


@pytest.fixture
def add(household):
    def add_record(place="inbox", at=0.0, **columns):
        messages = household.engine.state.messages
        number = messages.add("me", read_message(good()), place, arrived_at=at, size=1, new=False)
        messages.update(number, **{"rule": "", **columns})

    return add_record


def test_the_backtest_scores_only_the_newer_half_and_never_what_it_has_learned(household, monkeypatch):
    older, newer = ([make() for make in (good, spam) for _ in range(20)] for _ in range(2))
    for age, mail in ((1, newer), (5, older)):
        for number, raw in enumerate(mail):
            household.user.deliver(raw, "Junk" if number >= 20 else "INBOX", when=ago(age * DAY))
    household.user.deliver(newer[0], when=ago(DAY))  # a second copy must not teach the first its answer
    household.sync()
    scored, classify_many = [], SpamFilter.classify_many

    def watched(trial, mails):
        mails = list(mails)
        assert not any(trial.example(message.fingerprint) for message in mails)
        scored.extend(message.fingerprint for message in mails)
        return classify_many(trial, mails)

    monkeypatch.setattr(SpamFilter, "classify_many", watched)
    before = household.engine.filter.counts()
    result = backtest(household.engine, household.user.address)
    assert sorted(scored) == sorted(read_message(raw).fingerprint for raw in newer)
    assert (result.good, result.spam, result.mistakes) == (20, 20, ())
    assert household.engine.filter.counts() == before
    assert history.caution_preview(household.engine.db).mail == Tally(good=20, spam=20)
    assert history.accuracy(household.engine.db).share_right is None


def test_the_backtest_of_an_empty_mailbox_tells_nothing(household):
    household.sync()
    result = backtest(household.engine, household.user.address)
    assert not (result.enough_good or result.enough_spam)


def test_accuracy_counts_corrections_and_not_the_providers_catches(household, add):
    add(first_label="ham")
    add("junk", first_label="spam", moved_by="hamwise")
    add(first_label="spam", user_label="ham")
    add("junk", first_label="ham", user_label="spam")
    add(first_label="unsure", user_label="ham")
    add("junk", first_label="ham")
    add(weak_label="ham")
    found = history.accuracy(household.engine.db)
    assert found == Accuracy(right=2, good_called_spam=1, spam_called_good=1, unsure=1)
    assert found.share_right == 0.5


def test_periods_follow_local_days(household, add):
    last = date(2026, 3, 31)  # just after many countries' clocks change
    midnight = datetime(2026, 3, 31).timestamp()
    add(at=midnight, label="ham")
    add("junk", at=midnight - 1)
    add("junk", at=midnight - 1, weak_label="spam", disputed=True)
    add(at=datetime(2026, 3, 25).timestamp() - 1, label="ham")
    add(at=midnight + 2 * DAY, label="ham")
    days = history.over_time(household.engine.db, last, 7, 1)
    assert list(days) == [last - timedelta(back) for back in range(6, -1, -1)]
    assert list(days.values()) == [Tally()] * 5 + [Tally(unsure=1, spam=1), Tally(good=1)]
    assert list(history.over_time(household.engine.db, last, 2, 7).values()) == [
        Tally(good=1),
        Tally(1, 1, 1),
    ]


def test_each_caution_level_moves_what_its_threshold_would(household, add):
    scores = [step / 4 + 0.01 for step in range(-60, 60)]
    for score in scores:
        add(first_score=score, user_label="ham")
    add("junk", first_score=15.0, rule="You always block example.org")
    preview = history.caution_preview(household.engine.db)
    assert preview.mail == Tally(good=len(scores))
    for level, moved in preview.moved.items():
        assert moved.good == sum(thresholds_for(level).verdict(score).label == "spam" for score in scores)
    bins = [one.good for one in history.distribution(household.engine.db)]
    assert (sum(bins), bins[0], bins[1], bins[-1]) == (len(scores), 27, 3, 27)
