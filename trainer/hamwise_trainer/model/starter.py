"""The starter: fixed weights on words and word pairs, which give an untaught filter its first opinion."""

from functools import cache
from importlib.resources import files
from pathlib import Path

import numpy as np

from hamwise_trainer.features.extract import SLOTS, Features, Group
from hamwise_trainer.features.letters import Indexes
from hamwise_trainer.model.sums import Doubles, Floats, group_sums, total

FILE = "starter.npy"
GROUPS = Group.SUBJECT + 1  # it reads words, pairs and the subject: what is alike in everyone's mail

# One record per weight. The last holds the prior, in a slot past the table's end.
_RECORD = np.dtype([("slot", "<u4"), ("weight", "<f2")])


class Starter:
    def __init__(self, table: Floats) -> None:
        self.table = table  # a weight per slot, then the prior
        self.prior = float(table[SLOTS])

    def scores(self, features: Features) -> Doubles:
        sizes = features.sizes[:GROUPS]
        sums = group_sums(self.table.take(features.slots[: sizes.sum()]), sizes)
        scores: Doubles = total(sums * scales(sizes)) + self.prior
        return scores

    def weights(self, features: Features) -> Doubles:
        """What each feature of one message adds to the prior."""
        sizes = features.sizes[:GROUPS]
        weights = np.zeros(len(features.slots))
        weights[: sizes.sum()] = self.table.take(features.slots[: sizes.sum()]) * scales(sizes).repeat(
            sizes[:, 0]
        )
        return weights

    def save(self, path: Path) -> None:
        slots = np.flatnonzero(self.table)
        records = np.empty(len(slots), _RECORD)
        records["slot"], records["weight"] = slots, self.table[slots]
        np.save(path, records, allow_pickle=False)


def scales(sizes: Indexes) -> Doubles:
    return 1 / np.sqrt(sizes + 20)


@cache
def shipped_starter() -> Starter:
    with files("hamwise_resources").joinpath(FILE).open("rb") as file:
        records = np.load(file, allow_pickle=False)
    table = np.zeros(SLOTS + 1, np.float32)
    table[records["slot"]] = records["weight"]
    return Starter(table)
