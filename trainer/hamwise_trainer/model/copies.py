"""Finds the corrected message that a new one may be a near-copy of, without searching.

A message's lowest word-pair slots are a MinHash sketch of it. A correction writes its number into those slots,
so a near-copy finds the same number in many of its own.
"""

import numpy as np

from hamwise_trainer.features.extract import Features, Group
from hamwise_trainer.features.letters import Codes
from hamwise_trainer.model.personal import OWNER, PersonalModel

_SKETCH = 24
_VOTES = 6


def mark(model: PersonalModel, features: Features, example: int, spam: bool) -> None:
    slots = _sketches(features)[0]
    model.table[OWNER][slots] = example if spam else -example
    model.changed[slots] = True


def candidates(model: PersonalModel, features: Features) -> list[list[int]]:
    """For each message, the examples it may copy, newest first. The numbers of good examples are negative."""
    owners = model.table[OWNER].take(_sketches(features))
    owners.sort(axis=1)
    heads = owners[:, : 1 - _VOTES]
    elected = heads * (heads == owners[:, _VOTES - 1 :])
    return [sorted(set(row) - {0}, key=abs, reverse=True) for row in elected.astype(np.intp).tolist()]


def _sketches(features: Features) -> Codes:
    sizes = features.sizes[Group.PAIRS]
    starts = features.sizes[: Group.PAIRS].sum() + sizes.cumsum() - sizes
    return features.slots.take(starts[:, None] + np.arange(_SKETCH) % np.maximum(sizes, 1)[:, None])
