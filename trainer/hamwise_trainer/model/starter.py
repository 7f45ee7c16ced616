"""The starter: fixed naive Bayes weights on words and pairs, for an untaught filter's first opinion."""

from functools import cache
from importlib.resources import files
from pathlib import Path

import numpy as np

from hamwise_trainer.features.extract import SLOTS, Features, Group
from hamwise_trainer.features.letters import Indexes
from hamwise_trainer.model.sums import Doubles, Floats, group_sums, total

FILE = "starter.npy"
PRIOR = -2.0  # a message that says nothing is good mail

# The most that other people's mail can add to the prior or take from it, so that one's own can outweigh it.
MOST_FOR_SPAM, MOST_FOR_GOOD = 10.0, 2.0

_GROUPS = Group.PAIRS + 1  # what is alike in everyone's mail: headers and links are not
_RECORD = np.dtype([("slot", "<u4"), ("weight", "<f2")])


class Starter:
    def __init__(self, table: Floats) -> None:
        self.table = table

    def scores(self, features: Features) -> Doubles:
        evidence = self._evidence(features)
        return PRIOR + evidence * _damping(evidence)

    def weights(self, features: Features) -> Doubles:
        """What each feature of one message adds to the prior."""
        sizes = features.sizes[:_GROUPS]
        weights = np.zeros(len(features.slots))
        weights[: sizes.sum()] = self.table.take(features.slots[: sizes.sum()]) * scales(sizes).repeat(
            sizes[:, 0]
        )
        return weights * _damping(self._evidence(features))

    def save(self, path: Path) -> None:
        slots = np.flatnonzero(self.table)
        records = np.empty(len(slots), _RECORD)
        records["slot"], records["weight"] = slots, self.table[slots]
        np.save(path, records, allow_pickle=False)

    def _evidence(self, features: Features) -> Doubles:
        sizes = features.sizes[:_GROUPS]
        return total(group_sums(self.table.take(features.slots[: sizes.sum()]), sizes) * scales(sizes))


def scales(sizes: Indexes) -> Doubles:
    """A long message says more than a short one, but not in proportion."""
    by_group: Doubles = 1 / np.sqrt(sizes + 15.0)
    return by_group


def _damping(evidence: Doubles) -> Doubles:
    factors: Doubles = 1 / (1 + np.where(evidence > 0, evidence / MOST_FOR_SPAM, -evidence / MOST_FOR_GOOD))
    return factors


@cache
def shipped_starter() -> Starter:
    with files("hamwise_resources").joinpath(FILE).open("rb") as file:
        records = np.load(file, allow_pickle=False)
    table = np.zeros(SLOTS, np.float32)
    table[records["slot"]] = records["weight"]
    return Starter(table)
