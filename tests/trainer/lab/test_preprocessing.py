import numpy as np
import pytest
from scipy import sparse
from sklearn.feature_selection import mutual_info_classif

from hamwise_trainer.lab import signs
from hamwise_trainer.lab.catalogue import MODELS, Preprocessing
from hamwise_trainer.lab.corpus import load_corpus
from hamwise_trainer.lab.preprocessing import Vocabulary, mutual_information, tokeniser
from hamwise_trainer.lab.training import Trainer
from hamwise_trainer.reading import read_message
from tests.support.lab_mail import mail, write_mail

TEXT = "The Offers don't cost $1,200: www.x.example/a me@x.example"


@pytest.mark.parametrize(
    ("steps", "terms"),
    [
        ({}, "the offer don't cost <dollar> <number> <url> <address>"),
        ({"lower_case": False}, "The Offer don't cost <dollar> <number> <url> <address>"),
        ({"stem": False}, "the offers don't cost <dollar> <number> <url> <address>"),
        ({"drop_stop_words": True}, "offer cost <dollar> <number> <url> <address>"),
        ({"normalise": False}, "the offer don't cost 200 www exampl me exampl"),
    ],
)
def test_each_step_can_be_switched(steps, terms):
    assert tokeniser(Preprocessing(**steps))(TEXT) == terms.split()


def test_markup_is_counted_only_when_it_is_kept(tmp_path):
    page = mail("", "<font color=red>hello hello</font>", "Content-Type: text/html\n")
    trainer = Trainer(load_corpus([write_mail(tmp_path, spam=[page])], markup=True))
    assert trainer.features(Preprocessing()).terms == ["hello"]
    kept = trainer.features(Preprocessing(strip_html=False))
    assert dict(zip(kept.terms, kept.matrix.toarray()[0], strict=True)) == {
        "color": 1, "font": 2, "hello": 2, "red": 1,
    }  # fmt: skip


COUNTS = sparse.csr_matrix([[9, 1, 1, 0], [9, 2, 0, 0], [9, 0, 0, 0], [9, 0, 0, 0]])
SPAM = np.array([True, True, False, False])


@pytest.mark.parametrize(
    ("steps", "first_row"),
    [
        ({"presence": False}, [9, 1]),
        ({"presence": True}, [1, 1]),
        ({"presence": False, "min_count": 1}, [9, 1, 1]),
        ({"presence": False, "vocabulary": 1}, [9]),
        ({"presence": False, "vocabulary": 1, "rank": "information"}, [1]),
    ],
)
def test_the_vocabulary_keeps_what_was_asked_for(steps, first_row):
    kept = Vocabulary(Preprocessing(**steps)).fit(COUNTS, SPAM).transform(COUNTS)
    assert kept.toarray()[0].tolist() == first_row


def test_mutual_information_agrees_with_scikit_learn():
    chance = np.random.default_rng(0)
    counts, spam = sparse.csr_matrix(chance.poisson(0.4, (60, 12))), chance.random(60) < 0.3
    assert mutual_information(counts, spam) == pytest.approx(mutual_info_classif(counts.sign(), spam))


@pytest.mark.parametrize("name", ["multinomial-nb", "bernoulli-nb", "logistic"])
def test_the_test_part_has_no_say_in_training(tmp_path, name):
    good = [mail("", f"tea cake {word}") for word in ("aa", "bb", "cc")]
    spam = [mail("", f"win cash {word}") for word in ("dd", "ee", "ff")]
    rows, model = np.arange(6), MODELS[name]
    alone = Trainer(load_corpus([write_mail(tmp_path / "a", ham=good, spam=spam)])).train(model, rows)
    loud = mail("", "aa leak leak leak 123!!! " * 50)
    beside = Trainer(load_corpus([write_mail(tmp_path / "b", ham=good, spam=[*spam, loud])])).train(
        model, rows
    )
    assert alone.names == beside.names
    assert alone.scores(rows) == pytest.approx(beside.scores(rows))


def test_phrases_header_features_and_shape():
    headers = "From: win@prizes.example\nDate: 1 Jan 2026 03:00 +0900\n"
    message = read_message(mail("RE: FREE!", "Click\nhere for 25!", headers))
    assert signs.phrases(message) == ['phrase: "click here"', 'phrase: "free!"']
    assert [name.removeprefix("header: ") for name in signs.header_features(message)] == [
        "sender in .example", "sender has no name", "sent at night", "no recipient shown", "is a reply",
        "subject full of symbols", "subject in capitals",
    ]  # fmt: skip
    assert signs.shape(message) == [1, 0, 0, 2, 6, 2]
