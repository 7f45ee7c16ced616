"""One person's model: logistic regression and naive Bayes over the same features. `learning` changes it.

The constants come from online replays (`tests.benchmarks.accuracy`); docs/figures.md says of which corpora.
"""

import numpy as np

from hamwise_trainer.features.extract import SLOTS, Features, Group
from hamwise_trainer.features.letters import Indexes
from hamwise_trainer.model.sums import Doubles, Floats, group_sums, total

# Raise this with any change to features or learning: stored models are then rebuilt from their examples.
VERSION = 1

# The table's rows. `copies` and `senders` write the notes.
WEIGHT, SQUARES, HAM_COUNT, SPAM_COUNT, NOTES = range(5)

# Each group's say, in the order of `Group`. Naive Bayes skips fragments, which overlap too much for it.
LOGISTIC_GROUPS = (1.0, 1.0, 1.5, 0.5, 0.3, 0.8, 1.0, 1.0)
_BAYES_GROUPS = (0.5, 1.0, 0.15, 0.15, 0.15, 0.7)
WITH_HEADERS = 1.5  # evidence is averaged over text and headers, so that absent headers are no evidence
_SCALE = 0.82  # puts the spam threshold where about 1 good message in 1,000 is lost
_NOVELTY = 0.25  # how far a message made of never-seen features is drawn toward unsure
_SMOOTHING = 0.02

_LOGISTIC_COLUMN, _BAYES_COLUMN = np.array(LOGISTIC_GROUPS)[:, None], np.array(_BAYES_GROUPS)[:, None]
_BODY = np.isin(list(Group), [Group.WORDS, Group.PAIRS, Group.FRAGMENTS])[:, None]
_PADDED_WORDS = 150
_MATURE = 50  # examples of each class, before headers may overrule text


class PersonalModel:
    def __init__(self) -> None:
        # Only a block above 32 MB is sure to go back to the system when freed. Unused rows take no memory.
        self.table: Floats = np.zeros((9, SLOTS), np.float32)[:5]
        self.changed = np.zeros(SLOTS, np.bool_)  # since it was saved
        self.totals = [0.0, 0.0]  # good mail and spam learned, a weak example counting less
        self.memory: list[list[int]] = [[], []]  # the examples of each class that may be rehearsed
        self.run = 0  # how many spams in a row were just learned or, below zero, good messages

    def scores(self, features: Features) -> Doubles:
        by_group = _by_group(self._evidence(features), features.sizes)
        return total(by_group * self._unpadding(by_group, features.sizes))

    def weights(self, features: Features) -> Doubles:
        """What each feature of one message adds to its score."""
        evidence, sizes = self._evidence(features), features.sizes
        weights = np.zeros(len(features.slots))
        for values, scales in evidence:
            weights[: len(values)] += values * scales.repeat(sizes[: len(scales), 0])
        weights *= self._unpadding(_by_group(evidence, sizes), sizes).repeat(sizes[:, 0])
        return weights

    def _evidence(self, features: Features) -> list[tuple[Floats, Doubles]]:
        """For each model: a value for each feature, and a scale for each group of each message."""
        slots, sizes = features.slots.astype(np.intp), features.sizes
        counted = sizes[: Group.FRAGMENTS]
        counted_slots = slots[: counted.sum()]
        in_ham, in_spam = (
            self.table[HAM_COUNT].take(counted_slots),
            self.table[SPAM_COUNT].take(counted_slots),
        )
        familiar = total(group_sums(np.sign(in_ham + in_spam), counted)) / counted.sum(axis=0)
        scale = _SCALE * (1 - _NOVELTY + _NOVELTY * familiar)
        scale[sizes[Group.HEADER_WORDS] > 0] /= WITH_HEADERS

        ham, spam = self.totals[0] + 3, self.totals[1] + 3
        even = (ham + spam) / 2  # as if both classes were this common: how much spam Junk keeps says nothing
        ratios = (in_spam * (even / spam) + _SMOOTHING) / (in_ham * (even / ham) + _SMOOTHING)
        return [
            (self.table[WEIGHT].take(slots), scale * _LOGISTIC_COLUMN / np.sqrt(sizes + 1)),
            (np.log(ratios), scale * _BAYES_COLUMN / (counted + 5)),
        ]

    def _unpadding(self, by_group: Doubles, sizes: Indexes) -> Doubles:
        """Factors that discount a long, innocent body if subject, headers and links alone say spam.

        Anyone can paste in good words (`tests.benchmarks.disguises`).
        """
        body, rest = total(by_group * _BODY), total(by_group * ~_BODY)
        padded = (body < 0) & (sizes[Group.WORDS] >= _PADDED_WORDS) & (min(self.totals) >= _MATURE)
        padded &= sizes[Group.HEADER_WORDS] > 0  # a subject alone is too little to go on
        how_surely = padded * np.minimum(np.maximum(2 * (rest - 1.3), 0), 1)
        factors: Doubles = 1 + how_surely * np.where(_BODY, -1, 0.5)  # the rest makes up for the lost body
        return factors


def _by_group(evidence: list[tuple[Floats, Doubles]], sizes: Indexes) -> Doubles:
    by_group = np.zeros(sizes.shape)
    for values, scales in evidence:
        by_group[: len(scales)] += group_sums(values, sizes[: len(scales)]) * scales
    return by_group
