"""How good a filter's scores and verdicts were. `spam` holds the true labels; higher scores mean spam."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

from hamwise_trainer.errors import HamwiseError

LOSS_COSTS = (1, 9, 999)  # how many missed spams one lost good message is worth
_RESAMPLES = 1_000
_CALIBRATION_BINS = 10


@dataclass(frozen=True, slots=True)
class Measures:
    ham: int
    spam: int
    roca_percent: float  # (1-ROCA)%
    roca_interval: tuple[float, float]  # 95%
    missed_percent_at_tenth_percent_lost: float
    lost: int  # good mail called spam
    missed: int  # spam not called spam, the unsure included
    unsure: int
    precision: float | None  # None if nothing was called spam
    recall: float
    calibration_error: float
    brier_score: float
    total_cost_ratio: dict[int, float | None]  # by loss cost; None if there was no mistake


def measure(spam: ArrayLike, scores: ArrayLike, probabilities: ArrayLike, labels: ArrayLike) -> Measures:
    """Every measure of one run. `labels` are the verdicts: "ham", "unsure" or "spam"."""
    truth, called = np.asarray(spam, dtype=bool), np.asarray(labels) == "spam"
    spams = int(truth.sum())
    lost, caught = int((called & ~truth).sum()), int((called & truth).sum())
    missed = spams - caught
    return Measures(
        ham=len(truth) - spams,
        spam=spams,
        roca_percent=roca_percent(truth, scores),
        roca_interval=roca_interval(truth, scores),
        missed_percent_at_tenth_percent_lost=100 * missed_at_lost(truth, scores),
        lost=lost,
        missed=missed,
        unsure=int((np.asarray(labels) == "unsure").sum()),
        precision=caught / (caught + lost) if caught + lost else None,
        recall=caught / spams,
        calibration_error=calibration_error(truth, probabilities),
        brier_score=float(np.mean((np.asarray(probabilities) - truth) ** 2)),
        total_cost_ratio={cost: total_cost_ratio(spams, lost, missed, cost) for cost in LOSS_COSTS},
    )


def roca_percent(spam: ArrayLike, scores: ArrayLike) -> float:
    """The area above the ROC curve: how often a good message outscores a spam, a tie counting half."""
    return _area_above(*_ranks(spam, scores))


def roca_interval(spam: ArrayLike, scores: ArrayLike) -> tuple[float, float]:
    """A 95% bootstrap interval, resampling each class by itself. The same on every run."""
    good, junk, size = _ranks(spam, scores)
    random = np.random.default_rng(0)
    areas = [
        _area_above(random.choice(good, len(good)), random.choice(junk, len(junk)), size)
        for _ in range(_RESAMPLES)
    ]
    low, high = np.percentile(areas, [2.5, 97.5])
    return float(low), float(high)


def missed_at_lost(spam: ArrayLike, scores: ArrayLike, lost_share: float = 0.001) -> float:
    """The share of spam missed at the lowest threshold that loses at most this share of good mail."""
    good, junk, _ = _ranks(spam, scores)
    allowed = math.floor(lost_share * len(good) + 1e-9)
    return 0.0 if allowed >= len(good) else float(np.mean(junk <= np.sort(good)[-allowed - 1]))


def calibration_error(spam: ArrayLike, probabilities: ArrayLike) -> float:
    """The mean gap between the probability given and the share that was spam, over ten equal bins."""
    given = np.asarray(probabilities, dtype=float)
    bins = np.minimum((given * _CALIBRATION_BINS).astype(int), _CALIBRATION_BINS - 1)
    return float(np.abs(np.bincount(bins, given - np.asarray(spam, dtype=float))).sum() / len(given))


def total_cost_ratio(spams: int, lost: int, missed: int, loss_cost: float) -> float | None:
    """The cost of having no filter over the cost of this one. Below 1 it is better switched off."""
    cost = loss_cost * lost + missed
    return spams / cost if cost else None


def _ranks(spam: ArrayLike, scores: ArrayLike) -> tuple[NDArray[np.intp], NDArray[np.intp], int]:
    """The good mail's and the spam's places among the distinct scores, and how many of those there are."""
    truth = np.asarray(spam, dtype=bool)
    if truth.all() or not truth.any():
        raise HamwiseError("Measuring a filter takes both good mail and spam. Add some of each.")
    distinct, ranks = np.unique(np.asarray(scores, dtype=float), return_inverse=True)
    return ranks[~truth], ranks[truth], len(distinct)


def _area_above(good: NDArray[np.intp], junk: NDArray[np.intp], size: int) -> float:
    at = np.bincount(junk, minlength=size)
    outscored = np.cumsum(at) - at / 2
    return float(100 * outscored[good].sum() / (len(good) * len(junk)))
