"""Adding up the features of many messages at once."""

import numpy as np
from numpy.typing import NDArray

from hamwise_trainer.features.letters import Indexes

Floats = NDArray[np.float32]
Doubles = NDArray[np.float64]


def group_sums(values: Floats, sizes: Indexes) -> Doubles:
    """Sums of consecutive runs of `values`, in the shape of the runs' `sizes`."""
    sums = np.zeros(sizes.shape)
    filled = sizes > 0
    lengths = sizes[filled]
    sums[filled] = np.add.reduceat(values.astype(np.float64), lengths.cumsum() - lengths)
    return sums


def total(by_group: Doubles) -> Doubles:
    """Each message's sum. Unlike `sum`, this rounds the same way whatever the size of the batch."""
    sums: Doubles = by_group.cumsum(axis=0)[-1]
    return sums
