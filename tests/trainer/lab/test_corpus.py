import numpy as np
import pytest

from hamwise_trainer.errors import HamwiseError
from hamwise_trainer.lab.corpus import load_corpus
from hamwise_trainer.lab.splits import Split
from hamwise_trainer.reading import read_message
from tests.support.lab_mail import mail, write_corpus, write_mail


def fingerprints(corpus, rows):
    return {corpus.messages[row].fingerprint for row in rows}


@pytest.mark.parametrize("split", [Split(), Split(folds=3), Split(by_time=True)])
def test_an_index_and_its_folders_are_split_alike(tmp_path, split):
    listed, found = load_corpus([write_corpus(tmp_path)]), load_corpus([tmp_path])
    for (train, test), (_, same) in zip(split.parts(listed), split.parts(found), strict=True):
        assert fingerprints(listed, test) == fingerprints(found, same)
        assert sorted([*train, *test]) == list(range(70))


def test_each_split_tests_what_it_should(tmp_path):
    corpus = load_corpus([write_corpus(tmp_path)])
    ((_, test),) = Split().parts(corpus)
    assert np.bincount(corpus.spam[test]).tolist() == [12, 9]
    assert set(test) != set(Split(seed=1).parts(corpus)[0][1])
    assert sorted(row for _, test in Split(folds=4).parts(corpus) for row in test) == list(range(70))
    assert Split(by_time=True).parts(corpus)[0][1].tolist() == list(range(49, 70))


def test_inputs_are_merged_and_copies_count_once_under_the_last_label(tmp_path):
    index = write_corpus(tmp_path / "a", 5, 5)
    write_corpus(tmp_path / "deep" / "b", 4, 3, seed=1)
    (tmp_path / "deep/b/spam").rename(tmp_path / "deep/b/Spam")
    corrected = read_message(next((tmp_path / "a/ham").iterdir()).read_bytes())
    corpus = load_corpus([index, tmp_path], [(corrected, True)])
    assert str(corpus) == "8 good messages and 9 spam"
    assert corpus.notes == ["Copies of other messages, left out: 11."]
    assert len(load_corpus([index, index], keep_copies=True).messages) == 20


def test_an_unreadable_message_is_reported_and_passed_over(tmp_path):
    corpus = load_corpus([write_mail(tmp_path, ham=[mail("a", "b"), b"\0\1\2"], spam=[mail("c", "d")])])
    assert len(corpus.messages) == 2
    assert "given1.eml" in corpus.notes[0]


@pytest.mark.parametrize(
    ("good", "spam", "split", "cause"),
    [
        (0, 0, Split(), "empty"),
        (9, 0, Split(), "9 good messages and 0 spam.* both"),
        (0, 9, Split(), "both"),
        (9, 1, Split(), "Use more mail"),
        (9, 3, Split(), "Use more mail"),
        (9, 9, Split(folds=10), "Use more mail"),
        (9, 9, Split(test_ratio=0.001, by_time=True), "Use more mail"),
    ],
)
def test_too_little_mail_is_a_clear_error(tmp_path, good, spam, split, cause):
    write_corpus(tmp_path, good, spam)
    with pytest.raises(HamwiseError, match=cause):
        split.parts(load_corpus([tmp_path]))


def test_folders_need_both_names_and_a_split_by_time_needs_dates(tmp_path):
    with pytest.raises(HamwiseError, match="no folders named ham and spam"):
        load_corpus([tmp_path])
    write_mail(tmp_path, ham=[mail("a", "b")], spam=[mail("c", "d")])
    with pytest.raises(HamwiseError, match="no dates"):
        Split(by_time=True).parts(load_corpus([tmp_path]))
