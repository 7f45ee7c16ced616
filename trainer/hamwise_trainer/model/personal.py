"""One person's model: logistic regression and naive Bayes over the same hashed features, learned a message at a time."""

import math
from collections.abc import Callable, Sequence
from random import Random
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from hamwise_trainer.features.extract import SLOTS, Features, Group
from hamwise_trainer.features.letters import Codes, Indexes

Floats = NDArray[np.float32]
Doubles = NDArray[np.float64]

# Raise this with any change to the features or to learning: stored models are then rebuilt from their examples.
VERSION = 1

# The rows of the table.
WEIGHT, SQUARES, HAM_COUNT, SPAM_COUNT, OWNER = range(5)

_LOGISTIC_GROUPS = np.array([1, 1, 0.5, 0.5, 0.5, 1, 1, 1])[:, None]
_BAYES_GROUPS = np.array([0.7, 0.7, 0, 0, 0, 0.7])[:, None]
_LOGISTIC_SHARE = 0.7
_RATE = 0.35
_SMOOTHING = 0.1
_WEAK = 0.5
_SETTLED = 4.6
_SURPRISE = 2.0
_REHEARSALS = 8
_MEMORY = 256


class Taught(NamedTuple):
    features: Features
    spam: bool
    weak: bool


Recall = Callable[[Sequence[int]], list[Taught]]


class PersonalModel:
    def __init__(self) -> None:
        self.table: Floats = np.zeros((5, SLOTS), np.float32)
        self.changed = np.zeros(SLOTS, np.bool_)
        self.totals = [0.0, 0.0]  # good mail and spam learned, a weak example counting less
        self.memory: list[list[int]] = [[], []]  # the examples of each class that may be rehearsed

    def scores(self, features: Features) -> Doubles:
        slots, sizes = features
        counted = sizes[: Group.FRAGMENTS]
        logistic = group_sums(self.table[WEIGHT].take(slots), sizes) * _logistic_scales(sizes)
        bayes = group_sums(self._log_ratios(slots[: counted.sum()]), counted) * _bayes_scales(counted)
        scores: Doubles = _LOGISTIC_SHARE * logistic.sum(axis=0) + bayes.sum(axis=0)
        return scores

    def weights(self, features: Features) -> Doubles:
        """What each feature of one message adds to its score."""
        slots, sizes = features
        counted = sizes[: Group.FRAGMENTS]
        weights = (
            _LOGISTIC_SHARE * self.table[WEIGHT].take(slots) * _logistic_scales(sizes).repeat(sizes[:, 0])
        )
        end = counted.sum()
        weights[:end] += self._log_ratios(slots[:end]) * _bayes_scales(counted).repeat(counted[:, 0])
        return weights

    def learn(self, example: int, taught: Taught, recall: Recall) -> None:
        self.count(taught, 1)
        margin = self._step(taught)
        chance = Random(int(taught.features.slots.sum()))
        if margin < _SURPRISE:
            # Without this, a run of one class would drag every score its way.
            pools = [self.memory[not taught.spam], self.memory[taught.spam]] * (_REHEARSALS // 2)
            for earlier in recall([chance.choice(pool) for pool in pools if pool]):
                self._step(earlier)
        pool = self.memory[taught.spam]
        if len(pool) < _MEMORY:
            pool.append(example)
        elif chance.random() < max(_MEMORY / self.totals[taught.spam], 0.1):
            pool[chance.randrange(_MEMORY)] = example

    def count(self, taught: Taught, times: int) -> None:
        """Add an example to naive Bayes's counts, or with -1 take it out."""
        slots = taught.features.slots[: taught.features.sizes[: Group.FRAGMENTS].sum()].astype(np.intp)
        amount = times * (_WEAK if taught.weak else 1.0)
        counts = self.table[HAM_COUNT + taught.spam]
        counts[slots] = np.maximum(counts.take(slots) + amount, 0)
        self.totals[taught.spam] = max(self.totals[taught.spam] + amount, 0)
        self.changed[slots] = True

    def _step(self, taught: Taught) -> float:
        """One AdaGrad step. Returns how far on the right side the example was before it."""
        slots, sizes = taught.features.slots.astype(np.intp), taught.features.sizes
        values = _logistic_scales(sizes).astype(np.float32).repeat(sizes[:, 0])
        weights = self.table[WEIGHT].take(slots)
        sign = 1 if taught.spam else -1
        margin = sign * float((weights * values).sum())
        if margin < _SETTLED:
            gradient = values * (sign * (0.5 - 0.5 * math.tanh(margin / 2)))
            squares = self.table[SQUARES].take(slots) + gradient * gradient
            self.table[SQUARES][slots] = squares
            self.table[WEIGHT][slots] = weights + _RATE * (_WEAK if taught.weak else 1) * gradient / np.sqrt(
                squares + 1e-3
            )
            self.changed[slots] = True
        return margin

    def _log_ratios(self, slots: Codes) -> Floats:
        ham, spam = (total + 1 for total in self.totals)
        even = (ham + spam) / 2
        in_spam = self.table[SPAM_COUNT].take(slots) * (even / spam) + _SMOOTHING
        in_ham = self.table[HAM_COUNT].take(slots) * (even / ham) + _SMOOTHING
        return np.log(in_spam / in_ham)


def group_sums(values: Floats, sizes: Indexes) -> Doubles:
    """Sums of consecutive runs of `values`, in the shape of the runs' `sizes`."""
    sums = np.zeros(sizes.shape)
    filled = sizes > 0
    lengths = sizes[filled]
    sums[filled] = np.add.reduceat(values, lengths.cumsum() - lengths, dtype=np.float64)
    return sums


def _logistic_scales(sizes: Indexes) -> Doubles:
    return _LOGISTIC_GROUPS / np.sqrt(sizes + 5)


def _bayes_scales(sizes: Indexes) -> Doubles:
    return _BAYES_GROUPS / (sizes + 10)
