"""The Python interface, as a hurried programmer calls it."""

from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from hamwise_trainer import HamwiseError, SpamFilter
from tests.support.letters import history, promotion


@pytest.mark.parametrize("form", [bytes.decode, bytearray, memoryview])
def test_text_and_buffers_are_the_same_message(taught, form):
    raw = promotion()
    assert taught.explain(form(raw)) == taught.explain(raw)
    assert taught.learn(raw, spam=True)
    assert not taught.learn(form(raw), spam=True)
    assert taught.forget(form(raw))


def test_what_is_no_message_or_no_label_is_refused(untaught):
    with pytest.raises(TypeError, match="bytes"):
        untaught.classify(Path("message.eml"))
    for label in ("ham", None):
        with pytest.raises(TypeError, match="True or False"):
            untaught.learn(promotion(), spam=label)
    assert untaught.counts() == (0, 0, 0)


def test_a_path_that_cannot_be_a_database_says_why(tmp_path):
    with pytest.raises(HamwiseError, match="is a folder"):
        SpamFilter.open(tmp_path)
    (tmp_path / "file").touch()
    with pytest.raises(HamwiseError, match="Could not create"):
        SpamFilter.open(tmp_path / "file/filter.sqlite")


def test_use_after_closing_says_so(untaught):
    untaught.close()
    for call in (untaught.classify, untaught.explain, untaught.forget, lambda raw: untaught.learn(raw, True)):
        with pytest.raises(HamwiseError, match="closed"):
            call(promotion())


def test_forgetting_takes_effect_with_no_call_to_retrain(taught, database):
    before = taught.classify(promotion())
    taught.learn(promotion(), spam=True)
    taught.forget(promotion())
    assert taught.classify(promotion()) == before

    with SpamFilter.open(database) as other:
        other.learn(promotion(), spam=True)
        other.forget(promotion())
    assert taught.classify(promotion()) == before


def test_threads_may_share_one_filter(untaught):
    def use(raw, spam):
        untaught.learn(raw, spam)
        why = untaught.explain(raw)
        assert sum(clue.weight for clue in why.clues) == pytest.approx(why.verdict.score)

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(use, *zip(*history(30), strict=True)))
    learned = untaught.classify(promotion())
    untaught.retrain()
    assert untaught.counts() == (30, 30, 60)
    assert untaught.classify(promotion()) == learned
