import pytest

from hamwise_trainer import Lesson, SpamFilter, Thresholds
from hamwise_trainer.reading import read_message
from hamwise_trainer.similarity import lookalikes
from tests.support.letters import history, made_up, mail, newsletter, promotion, receipt, sign_in_code


@pytest.fixture(params=["untaught", "taught"])
def spam_filter(request):
    return request.getfixturevalue(request.param)


def test_one_correction_settles_a_message_and_its_near_copies(spam_filter):
    spam_filter.learn(promotion(), spam=True)
    assert spam_filter.classify(promotion()).label == "spam"
    assert spam_filter.classify(promotion("Sam", 45)).label == "spam"
    spam_filter.learn(promotion("Kim", 20), spam=False)
    assert spam_filter.classify(promotion("Sam", 45)).label == "ham"
    assert spam_filter.classify(promotion()).label == "spam"


@pytest.mark.parametrize("knows_receipts", [False, True])
def test_junking_a_promotion_spares_the_shops_receipts_and_codes(spam_filter, knows_receipts):
    if knows_receipts:
        spam_filter.learn(receipt(1), spam=False, weak=True)
    spam_filter.learn(promotion(), spam=True)
    assert "spam" not in [spam_filter.classify(raw).label for raw in (receipt(), sign_in_code())]


def test_a_correction_holds_at_any_caution(taught):
    taught.learn(made_up(False, 500), spam=True)
    taught.thresholds = Thresholds(spam=0.9999)
    assert taught.classify(made_up(False, 500)).label == "spam"


@pytest.mark.parametrize("unwanted", [False, True])
def test_each_person_gets_their_own_answer_about_a_newsletter(taught, unwanted):
    for issue in range(3):
        taught.learn(newsletter(issue), spam=unwanted)
    assert taught.classify(newsletter(7)).label == ("spam" if unwanted else "ham")


def test_a_change_of_mind_wins_over_a_long_habit():
    with SpamFilter.open(":memory:") as spam_filter:
        spam_filter.learn_many(Lesson(raw, spam) for raw, spam in history(60))
        spam_filter.learn_many(Lesson(newsletter(issue), False, weak=True) for issue in range(30))
        for issue in range(30, 33):
            spam_filter.learn(newsletter(issue), spam=True)
        assert spam_filter.classify(newsletter(40)).label == "spam"


def test_near_copies_are_not_siblings_replies_or_the_real_mail_behind_a_fake():
    text = read_message(promotion())
    reply = mail(f"Re: {text.subject}", f"Seen this?\n{text.body}", "kim@village.example")
    verified = b"Authentication-Results: mx.postbox.example; dmarc=pass\n" + promotion()
    others = [receipt(), promotion("Sam", 45), sign_in_code(), reply, verified]
    assert lookalikes(text, [read_message(raw) for raw in others]) == [1]


def test_junking_every_promotion_still_spares_receipts_until_one_is_junked_too(taught):
    for percent in range(10, 16):
        taught.learn(promotion(percent=percent), spam=True)
    assert "spam" not in [taught.classify(raw).label for raw in (receipt(), sign_in_code())]
    taught.learn(receipt(1), spam=True)
    assert taught.classify(receipt()).label == "spam"


def test_one_slip_does_not_junk_the_near_copies_of_mail_called_good(taught):
    for number in range(10):
        taught.learn(receipt(number), spam=False)
    taught.learn(receipt(10), spam=True)
    assert taught.classify(receipt(20)).label == "ham"
    taught.learn(receipt(11), spam=True)
    assert taught.classify(receipt(20)).label == "spam"
