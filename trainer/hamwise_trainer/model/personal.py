"""One person's model: logistic regression and naive Bayes over the same features, learned one at a time.

The constants come from online replays (`tests.benchmarks.accuracy`); docs/figures.md says on which corpora.
"""

import math
from collections.abc import Callable, Sequence
from itertools import accumulate
from random import Random
from typing import NamedTuple

import numpy as np

from hamwise_trainer.features.extract import SLOTS, Features, Group
from hamwise_trainer.features.sender import Sender
from hamwise_trainer.model.sums import Doubles, Floats, group_sums, total

# Raise this with any change to features or learning: stored models are then rebuilt from their examples.
VERSION = 1

# The table's rows. `copies` and `senders` write the notes.
WEIGHT, SQUARES, HAM_COUNT, SPAM_COUNT, NOTES = range(5)

# Each group's say, in the order of `Group`. Naive Bayes skips fragments, which overlap too much for it.
_LOGISTIC_GROUPS = (1.0, 1.0, 1.5, 0.5, 0.3, 0.8, 1.0, 1.0)
_BAYES_GROUPS = (0.5, 1.0, 0.15, 0.15, 0.15, 0.7)
_LOGISTIC_PADDING, _BAYES_PADDING = 1, 5  # added to a group's size, so that a few features say less
_SCALE = 0.85  # puts the spam threshold where about 1 good message in 1,000 is lost
_WITH_HEADERS = 1.5  # evidence is averaged over text and headers, so that absent headers are no evidence
_NOVELTY = 0.25  # how far a message made of never-seen features is drawn toward unsure
_SMOOTHING = 0.02

_RATE, _RATE_FLOOR = 0.45, 0.0002  # of AdaGrad
_ALONE = 0.3  # of each step makes a group right by itself, in case the others are missing or disguised
_SETTLED = 5.3  # past this margin a step is skipped: as accurate, and several times faster
_SURPRISE = 2.0
_RUN = 8
_MEMORY = 2048  # with 256, teaching all the good mail and then all the spam loses 1 to 2% of good mail
_WEAK = 0.75  # at 0.5, a first pass of 400 of each class left twice as much spam unsure
_LEAST_TRUST = (0.1, 0.05)  # in a good label and a spam label: a wrong spam label does more harm


class Taught(NamedTuple):
    features: Features
    sender: Sender
    essential: bool  # spam that poses as a receipt or a code
    spam: bool
    weak: bool


Recall = Callable[[Sequence[int]], list[Taught]]


class PersonalModel:
    def __init__(self) -> None:
        self.table: Floats = np.zeros((5, SLOTS), np.float32)
        self.changed = np.zeros(SLOTS, np.bool_)  # since it was saved
        self.totals = [0.0, 0.0]  # good mail and spam learned, a weak example counting less
        self.memory: list[list[int]] = [[], []]  # the examples of each class that may be rehearsed
        self.run = 0  # how many spams in a row were just learned or, below zero, good messages

    def scores(self, features: Features) -> Doubles:
        (logistic, logistic_scales), (bayes, bayes_scales) = self._evidence(features)
        sizes = features.sizes
        return total(group_sums(logistic, sizes) * logistic_scales) + total(
            group_sums(bayes, sizes[: Group.FRAGMENTS]) * bayes_scales
        )

    def weights(self, features: Features) -> Doubles:
        """What each feature of one message adds to its score."""
        weights = np.zeros(len(features.slots))
        for values, scales in self._evidence(features):
            weights[: len(values)] += values * scales.repeat(features.sizes[: len(scales), 0])
        return weights

    def _evidence(self, features: Features) -> list[tuple[Floats, Doubles]]:
        """For each model: a value for each feature, and a scale for each group of each message."""
        slots, sizes = features.slots.astype(np.intp), features.sizes
        counted = sizes[: Group.FRAGMENTS]
        in_ham, in_spam = (self.table[row].take(slots[: counted.sum()]) for row in (HAM_COUNT, SPAM_COUNT))
        familiar = total(group_sums(np.sign(in_ham + in_spam), counted)) / counted.sum(axis=0)
        scale = _SCALE * (1 - _NOVELTY + _NOVELTY * familiar)
        scale[sizes[Group.HEADER_WORDS] > 0] /= _WITH_HEADERS

        ham, spam = self.totals[0] + 3, self.totals[1] + 3
        even = (ham + spam) / 2  # as if both classes were this common: how much spam Junk keeps says nothing
        ratios = (in_spam * (even / spam) + _SMOOTHING) / (in_ham * (even / ham) + _SMOOTHING)
        logistic_scales = np.array(_LOGISTIC_GROUPS)[:, None] / np.sqrt(sizes + _LOGISTIC_PADDING)
        bayes_scales = np.array(_BAYES_GROUPS)[:, None] / (counted + _BAYES_PADDING)
        return [
            (self.table[WEIGHT].take(slots), logistic_scales * scale),
            (np.log(ratios), bayes_scales * scale),
        ]

    def learn(self, example: int, taught: Taught, confirmed: bool, recall: Recall) -> bool:
        """Returns whether the example may be rehearsed later.

        A label that a mature model flatly disputes may be a slip, and counts less unless `confirmed`.
        """
        experience = min(self.totals) + 0.3 * sum(self.totals)
        margin, trust = self._step(taught, doubt=0 if confirmed else experience / (experience + 30))
        self.count(taught, 1, trust)
        chance = Random(int(taught.features.slots.sum()))  # seeded by the message, so a rebuild repeats it
        if due := self._to_rehearse(taught.spam, margin, chance):
            for earlier in recall(due):
                self._step(earlier, doubt=0)
        return trust > 0.5 and self._keep_in_mind(example, taught.spam, chance)

    def _to_rehearse(self, spam: bool, margin: float, chance: Random) -> list[int]:
        """Earlier examples that hold the rest in place: after a surprise, and all through a run of one class."""
        self.run = max(self.run, 0) + 1 if spam else min(self.run, 0) - 1
        others, run = self.memory[not spam], abs(self.run)
        due = (
            [chance.choice(pool) for pool in [others, self.memory[spam]] * 2 if pool]
            if margin < _SURPRISE
            else []
        )
        # One for one until each of the other class has had its turn, then less often.
        if others and run % (_RUN if run <= len(others) else _RUN**2) == 0:
            start = run + round(self.totals[not spam])
            due += [others[(start + step) % len(others)] for step in range(_RUN)]
        return due

    def _keep_in_mind(self, example: int, spam: bool, chance: Random) -> bool:
        """A sample of everything learned, which never stops taking in recent mail."""
        pool = self.memory[spam]
        if len(pool) < _MEMORY:
            pool.append(example)
        elif chance.random() < max(_MEMORY / (self.totals[spam] + 1), 0.05):
            pool[chance.randrange(_MEMORY)] = example
        else:
            return False
        return True

    def count(self, taught: Taught, times: int, trust: float = 1) -> None:
        """Add an example to naive Bayes's counts, or with -1 take it out."""
        slots = taught.features.slots[: taught.features.sizes[: Group.FRAGMENTS].sum()].astype(np.intp)
        amount = times * (_WEAK if taught.weak else 1)
        counts = self.table[HAM_COUNT + taught.spam]
        counts[slots] = np.maximum(counts.take(slots) + trust * amount, 0)
        self.totals[taught.spam] = max(self.totals[taught.spam] + amount, 0)
        self.changed[slots] = True

    def _step(self, taught: Taught, doubt: float) -> tuple[float, float]:
        """One AdaGrad step. Returns how far on the right side the example was, and the trust put in it."""
        slots, sizes = taught.features.slots.astype(np.intp), taught.features.sizes[:, 0].tolist()
        sign = 1 if taught.spam else -1
        values = [
            sign * say / math.sqrt(size + _LOGISTIC_PADDING)
            for say, size in zip(_LOGISTIC_GROUPS, sizes, strict=True)
        ]
        weights = self.table[WEIGHT].take(slots)
        starts = [end - size for end, size in zip(accumulate(sizes), sizes, strict=True) if size]
        sums = iter(np.add.reduceat(weights, starts).tolist())
        margins = [value * next(sums) if size else 0.0 for value, size in zip(values, sizes, strict=True)]
        margin = sum(margins)
        stretch = _WITH_HEADERS if sizes[Group.HEADER_WORDS] else 1
        as_pasted = stretch * (margin - margins[Group.HEADER_WORDS] - margins[Group.HEADER_FRAGMENTS])
        if min(margin, as_pasted) >= _SETTLED:
            return margin, 1.0

        trust = 1 - (1 - _LEAST_TRUST[taught.spam]) * _error(1.5 * doubt * margin / stretch + 3)
        # Headers alone often settle a message, but the text must also learn to stand without them.
        errors = [(_error(margin) + _error(as_pasted)) / 2] * len(sizes)
        errors[Group.HEADER_WORDS] = errors[Group.HEADER_FRAGMENTS] = _error(margin)
        by_group = [
            trust * value * ((1 - _ALONE) * error + _ALONE * _error(4 * alone))
            for value, error, alone in zip(values, errors, margins, strict=True)
        ]
        gradient = np.array(by_group, np.float32).repeat(sizes)
        squares = self.table[SQUARES].take(slots) + gradient * gradient
        rate = _RATE * (_WEAK if taught.weak else 1)
        self.table[SQUARES][slots] = squares
        self.table[WEIGHT][slots] = weights + rate * gradient / np.sqrt(squares + _RATE_FLOOR)
        self.changed[slots] = True
        return margin, trust


def _error(margin: float) -> float:
    return 0.5 - 0.5 * math.tanh(margin / 2)
