from dataclasses import replace

import numpy as np
import pytest

from hamwise_trainer.errors import HamwiseError
from hamwise_trainer.lab import estimators
from hamwise_trainer.lab.catalogue import MODELS
from hamwise_trainer.lab.compare import compare
from hamwise_trainer.lab.corpus import load_corpus
from hamwise_trainer.lab.fit import fit
from hamwise_trainer.lab.results import Result
from hamwise_trainer.lab.splits import Split
from hamwise_trainer.lab.table import Table
from hamwise_trainer.lab.training import Trainer
from tests.support.lab_mail import mail, write_corpus, write_mail

LEARNERS = [name for name in MODELS if name not in ("dummy", "keywords")]


@pytest.fixture(scope="module")
def trainer(tmp_path_factory):
    return Trainer(load_corpus([write_corpus(tmp_path_factory.mktemp("corpus"), 100, 80)]))


@pytest.mark.parametrize("name", LEARNERS)
def test_every_learner_separates_an_easy_corpus_the_same_way_each_time(trainer, name):
    first, second = compare(trainer, [MODELS[name]] * 2, Split())
    assert first.measures()["accuracy"] >= 0.9
    assert first.scores.tolist() == second.scores.tolist()


@pytest.mark.parametrize("model", [model for model in MODELS.values() if model.threaded])
def test_folds_score_the_same_side_by_side_as_in_turn(trainer, model):
    together, in_turn = compare(trainer, [model, replace(model, threaded=False)], Split(folds=4))
    assert together.scores.tolist() == in_turn.scores.tolist()


def test_the_baselines(trainer):
    dummy, keywords = compare(trainer, [MODELS["dummy"], MODELS["keywords"]], Split(folds=3))
    assert dummy.confusion() == (100, 0, 80, 0)
    with_keyword = sum("casino" in message.text for message in trainer.corpus.messages)
    assert keywords.confusion() == (100, 0, 80 - with_keyword, with_keyword)


def test_every_model_runs_on_five_messages_of_each_class(tmp_path):
    results = compare(Trainer(load_corpus([write_corpus(tmp_path, 5, 5)])), list(MODELS.values()), Split())
    assert [sum(result.confusion()) for result in results] == [3] * len(MODELS)


def test_measures_at_a_plain_and_a_cautious_threshold():
    spam = np.array([False] * 6 + [True] * 4)
    result = Result(MODELS["dummy"], np.arange(10), spam, np.array([-9, -9, -9, -9, 0, 1, -1, -1, 2, 9]), 0)
    assert result.confusion() == (5, 1, 2, 2)
    assert result.measures() == pytest.approx(
        {
            "accuracy": 0.7,
            "spam_precision": 2 / 3,
            "spam_recall": 0.5,
            "ham_precision": 5 / 7,
            "ham_recall": 5 / 6,
            "f1": 4 / 7,
            "false_alarm_rate": 1 / 6,
            "total_cost_ratio": 4 / 3,
        }
    )
    assert result.confusion(0.999) == (6, 0, 3, 1)
    assert result.measures(0.7)["total_cost_ratio"] == pytest.approx(4 / (7 / 3 + 2))
    assert result.measures(0.99999)["spam_precision"] is None


def table(numbers=True, texts=False):
    spam = np.arange(200) % 2 == 1
    # One telling column beside one of noise on a far larger scale.
    values = np.random.default_rng(0).normal(size=(200, 2)) * [1, 1000] + np.outer(8 * spam - 4, [1, 0])
    words = [f"From: {'cheap pills' if label else 'team lunch'} {at}" for at, label in enumerate(spam)]
    return Table(list(range(200)), spam, values if numbers else values[:, :0], words if texts else [], [])


@pytest.mark.parametrize("name", [name for name in LEARNERS if name not in ("multinomial-nb", "hamwise")])
def test_models_fit_tables_of_numbers_with_or_without_text(name):
    for texts in (False, True):
        assert fit(table(texts=texts), MODELS[name], Split()).measures()["accuracy"] >= 0.95


@pytest.mark.parametrize("name", ["multinomial-nb", "hamwise"])
def test_models_fit_tables_of_text(name):
    assert fit(table(numbers=False, texts=True), MODELS[name], Split()).measures()["accuracy"] == 1


@pytest.mark.parametrize(
    ("name", "cause"), [("keywords", "reads text"), ("hamwise", "reads text"), ("multinomial-nb", "negative")]
)
def test_a_model_that_does_not_suit_a_table_says_why(name, cause):
    with pytest.raises(HamwiseError, match=cause):
        fit(table(), MODELS[name], Split())


def test_too_few_or_too_many_words_are_clear_errors(trainer, tmp_path, monkeypatch):
    with pytest.raises(HamwiseError, match="--min-count"):
        compare(trainer, [MODELS["logistic"].changed(min_count=10**6)], Split())
    wordless = write_mail(tmp_path, ham=[mail("", ".")], spam=[mail("", "?")])
    with pytest.raises(HamwiseError, match="no words"):
        Trainer(load_corpus([wordless])).train(MODELS["decision-tree"], np.arange(2))
    monkeypatch.setattr(estimators, "_LARGEST_DENSE", 100)
    with pytest.raises(HamwiseError, match="--vocabulary"):
        compare(trainer, [MODELS["gaussian-nb"]], Split())
