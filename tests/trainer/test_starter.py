import subprocess
import sys
from importlib.resources import files

import numpy as np
import pytest

from hamwise_trainer import Lesson, SpamFilter
from hamwise_trainer.model.starter import FILE
from hamwise_trainer.reading import read_message
from hamwise_trainer.starter_build.fit import Trainer
from hamwise_trainer.starter_build.samples import Sample
from tests.support.letters import history, made_up, mail, newsletter, promotion, receipt, sign_in_code

NOTES = [
    mail("Hi", "Hello!"),
    mail("", "ok"),
    mail("Friday", "Are you free for a coffee on Friday? I can come to you."),
    mail("Thanks", "Thank you so much for your help yesterday, you saved my day."),
    mail("Money for the tickets", "I sent you the 40 I owed. Let me know it arrived."),
    mail("Dear Gran", "Happy birthday! I hope you have a wonderful day. Love, Sam"),
    mail("Question", "Can you call me when you get this? It's about the car."),
    mail("Morgen", "Kommst du morgen zum Essen? Wir fangen um sieben an."),
]
GOOD = [*NOTES, promotion(), receipt(), sign_in_code(), newsletter(1)]
SCAMS = [
    mail(
        "Your unclaimed funds",
        "Dear beneficiary, I am a barrister holding $8.5 million left by my late client. Kindly send your "
        "full name, address and bank details so that the funds can be released to you. Keep it confidential.",
    ),
    mail(
        "Mailbox closure: final warning",
        "Dear user, your mailbox will be deactivated within 24 hours. Click here to validate your account "
        "immediately, or your messages will be permanently deleted. Webmail administrator",
    ),
]


def labels(spam_filter, mails):
    return [verdict.label for verdict in spam_filter.classify_many(mails)]


def test_untaught_it_passes_ordinary_mail_and_catches_plain_scams(untaught):
    assert labels(untaught, GOOD) == ["ham"] * len(GOOD)
    assert labels(untaught, SCAMS) == ["spam"] * len(SCAMS)


@pytest.mark.parametrize(("good", "spam"), [(1000, 0), (1000, 15), (0, 1000), (15, 1000)])
def test_lopsided_teaching_is_no_worse_than_none(good, spam):
    with SpamFilter.open(":memory:") as spam_filter:
        for label, count in ((False, good), (True, spam)):
            spam_filter.learn_many(Lesson(made_up(label, number), label) for number in range(count))
        assert "spam" not in labels(spam_filter, GOOD)
        assert labels(spam_filter, SCAMS) == ["spam"] * len(SCAMS)


def test_the_shipped_starter_is_small_and_holds_only_numbers():
    file = files("hamwise_resources") / FILE
    assert len(file.read_bytes()) < 5_000_000
    assert np.load(file, allow_pickle=False).dtype.names == ("slot", "weight")


def test_a_word_from_only_one_source_gets_no_weight():
    samples = [
        Sample(corpus, f"{corpus} {number % 6}", spam, read_message(raw))
        for corpus in ("modern-ham", "spamassassin")
        for number, (raw, spam) in enumerate(history(30))
    ]
    samples += [Sample("spamassassin", "one", True, read_message(mail("", "zanzibarquux casino")))] * 9
    with SpamFilter(":memory:", Trainer(samples).fit(np.ones(len(samples), bool))) as spam_filter:
        weights = {clue.name: clue.weight for clue in spam_filter.explain(mail("", "zanzibarquux")).clues}
        assert "zanzibarquux" not in weights
        assert any(clue.name == "casino" for clue in spam_filter.explain(mail("", "casino")).clues)


def test_the_build_names_a_missing_corpus(tmp_path, pytestconfig):
    command = [sys.executable, "-m", "hamwise_trainer.starter_build", tmp_path, "--output", tmp_path / FILE]
    result = subprocess.run(command, capture_output=True, text=True, cwd=pytestconfig.rootpath)
    assert result.returncode == 1
    assert "has no corpus named modern-ham" in result.stderr
