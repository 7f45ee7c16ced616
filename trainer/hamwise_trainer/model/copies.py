"""Finds the corrections that a message resembles, without searching.

A message's lowest word-pair slots are a MinHash sketch of it. A correction writes its number there,
negated for good mail, so a near-copy finds the same number in many of its own.
"""

import numpy as np

from hamwise_trainer.features.extract import Features, Group
from hamwise_trainer.features.letters import Codes
from hamwise_trainer.model.learning import Taught
from hamwise_trainer.model.personal import NOTES, PersonalModel

_SKETCH = 24
_VOTES = 6


def mark(model: PersonalModel, example: int, taught: Taught) -> None:
    start, size = taught.features.sizes[: Group.PAIRS + 1, 0].tolist()
    slots = taught.features.slots[start : start + min(size, _SKETCH)]
    note = example if taught.spam else -example
    if taught.spam:
        # Where a near-copy was called good, "Spam" may be a slip. It pulls others along the second time.
        owners = [owner for owner in model.table[NOTES].take(slots).tolist() if owner < 0]
        if owners and 2 * max(map(owners.count, set(owners))) >= len(slots):
            note = 0
    model.table[NOTES].put(slots, note)
    model.changed.put(slots, True)


def candidates(model: PersonalModel, features: Features) -> list[set[int]]:
    """For each message, the numbers of the corrections that it may be a near-copy of."""
    owners = model.table[NOTES].take(_sketches(features))
    owners.sort(axis=1)
    heads = owners[:, : 1 - _VOTES]
    elected = heads * (heads == owners[:, _VOTES - 1 :])
    return [set(row) - {0} for row in elected.astype(np.intp).tolist()]


def _sketches(features: Features) -> Codes:
    sizes = features.sizes[Group.PAIRS]
    starts = features.sizes[Group.WORDS].sum() + sizes.cumsum() - sizes
    sketches: Codes = features.slots.take(
        starts[:, None] + np.arange(_SKETCH) % np.maximum(sizes, 1)[:, None]
    )
    return sketches
