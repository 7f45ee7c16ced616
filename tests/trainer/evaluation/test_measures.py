import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from hamwise_trainer import HamwiseError
from hamwise_trainer.evaluation.measures import (
    calibration_error,
    measure,
    missed_at_lost,
    roca_interval,
    roca_percent,
)

SCORES = st.lists(st.integers(-3, 3), min_size=1, max_size=20)


@given(SCORES, SCORES)
def test_the_area_is_the_share_of_pairs_in_the_wrong_order(good, junk):
    wrong = [(g > j) + (g == j) / 2 for g in good for j in junk]
    assert roca_percent([0] * len(good) + [1] * len(junk), good + junk) == pytest.approx(100 * np.mean(wrong))


def test_the_interval_holds_the_area_and_narrows_with_more_mail():
    widths = []
    for size in (100, 1_600):
        spam = np.arange(size) % 2
        scores = np.random.default_rng(1).normal(spam)
        low, high = roca_interval(spam, scores)
        assert low < roca_percent(spam, scores) < high
        widths.append(high - low)
    assert widths[0] / widths[1] == pytest.approx(4, rel=0.3)


def test_a_tenth_of_a_percent_of_2000_allows_two_lost():
    scores = [*range(2_000), 5, 1_997, 1_997.5, 3_000]
    assert missed_at_lost([False] * 2_000 + [True] * 4, scores) == 0.5


def test_calibration():
    assert calibration_error([1, 0, 0, 0], [0.25] * 4) == 0
    assert calibration_error([1, 0], [0.0, 1.0]) == 1


def test_counts_and_costs():
    probabilities = [0.1, 0.95, 0.6, 0.99, 0.99, 0.99]
    labels = ["ham", "spam", "unsure", "spam", "spam", "spam"]
    result = measure([0, 0, 1, 1, 1, 1], probabilities, probabilities, labels)
    assert (result.lost, result.missed, result.unsure, result.precision, result.recall) == (
        1,
        1,
        1,
        0.75,
        0.75,
    )
    assert result.total_cost_ratio == {1: 2, 9: 0.4, 999: 0.004}


def test_one_class_cannot_be_measured():
    with pytest.raises(HamwiseError, match="both"):
        roca_percent([True, True], [1, 2])
