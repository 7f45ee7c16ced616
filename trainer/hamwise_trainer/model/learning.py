"""How the personal model learns one message. The constants come from the same replays as the model's."""

import math
from collections.abc import Callable, Sequence
from itertools import accumulate
from random import Random
from typing import NamedTuple

import numpy as np

from hamwise_trainer.features.extract import Features, Group
from hamwise_trainer.features.sender import Sender
from hamwise_trainer.model.personal import (
    HAM_COUNT,
    LOGISTIC_GROUPS,
    SQUARES,
    WEIGHT,
    WITH_HEADERS,
    PersonalModel,
)

_RATE, _RATE_FLOOR = 0.45, 0.0002  # of AdaGrad
_ALONE = 0.3  # of each step makes a group right by itself, in case the others are missing or disguised
_SETTLED = 5.3  # past this margin a step is skipped: as accurate, and several times faster
_SURPRISE = 2.0
_RUN = 8
_MEMORY = 2048  # with 256, teaching all the good mail and then all the spam loses 1 to 2% of good mail
_WEAK = 0.75  # at 0.5, a first pass of 400 of each class leaves twice as much spam unsure
_LEAST_TRUST = (0.05, 0.03)  # in a good label and a spam label: a wrong spam label does more harm


class Taught(NamedTuple):
    features: Features
    sender: Sender
    essential: bool  # spam that poses as a receipt or a code
    spam: bool
    weak: bool


Recall = Callable[[Sequence[int]], list[Taught]]


def learn(model: PersonalModel, example: int, taught: Taught, confirmed: bool, recall: Recall) -> bool:
    """Returns whether the example may be rehearsed later.

    A label that an experienced model flatly disputes may be a slip, and counts less unless `confirmed`.
    """
    experience = min(model.totals) + 0.3 * sum(model.totals)
    margin, trust = _step(model, taught, doubt=0 if confirmed else experience / (experience + 5))
    count(model, taught, 1, trust)
    chance = Random(int(taught.features.slots.sum()))  # seeded by the message, so that a rebuild repeats it
    if due := _to_rehearse(model, taught.spam, margin, chance):
        for earlier in recall(due):
            _step(model, earlier, doubt=0)
    return trust > 0.8 and _keep_in_mind(model, example, taught.spam, chance)


def count(model: PersonalModel, taught: Taught, times: int, trust: float = 1) -> None:
    """Add an example to naive Bayes's counts, or with -1 take it out."""
    slots = taught.features.slots[: taught.features.sizes[: Group.FRAGMENTS].sum()].astype(np.intp)
    amount = times * (_WEAK if taught.weak else 1)
    counts = model.table[HAM_COUNT + taught.spam]
    counts[slots] = np.maximum(counts.take(slots) + trust * amount, 0)
    model.totals[taught.spam] = max(model.totals[taught.spam] + amount, 0)
    model.changed[slots] = True


def _step(model: PersonalModel, taught: Taught, doubt: float) -> tuple[float, float]:
    """One AdaGrad step. Returns how far on the right side the example was, and the trust put in it."""
    slots, sizes = taught.features.slots.astype(np.intp), taught.features.sizes[:, 0].tolist()
    sign = 1 if taught.spam else -1
    values = [sign * say / math.sqrt(size + 1) for say, size in zip(LOGISTIC_GROUPS, sizes, strict=True)]
    weights = model.table[WEIGHT].take(slots)
    starts = [end - size for end, size in zip(accumulate(sizes), sizes, strict=True) if size]
    sums = iter(np.add.reduceat(weights, starts).tolist())
    margins = [value * next(sums) if size else 0.0 for value, size in zip(values, sizes, strict=True)]
    margin = sum(margins)
    stretch = WITH_HEADERS if sizes[Group.HEADER_WORDS] else 1
    as_pasted = stretch * (margin - margins[Group.HEADER_WORDS] - margins[Group.HEADER_FRAGMENTS])
    if min(margin, as_pasted) >= _SETTLED:
        return margin, 1.0

    trust = 1 - (1 - _LEAST_TRUST[taught.spam]) * _error(1.2 * doubt * margin / stretch + 3)
    # Headers alone often settle a message, but the text must also learn to stand without them.
    errors = [(_error(margin) + _error(as_pasted)) / 2] * len(sizes)
    errors[Group.HEADER_WORDS] = errors[Group.HEADER_FRAGMENTS] = _error(margin)
    by_group = [
        trust * value * ((1 - _ALONE) * error + _ALONE * _error(4 * alone))
        for value, error, alone in zip(values, errors, margins, strict=True)
    ]
    gradient = np.array(by_group, np.float32).repeat(sizes)
    squares = model.table[SQUARES].take(slots) + gradient * gradient
    rate = _RATE * (_WEAK if taught.weak else 1)
    model.table[SQUARES][slots] = squares
    model.table[WEIGHT][slots] = weights + rate * gradient / np.sqrt(squares + _RATE_FLOOR)
    model.changed[slots] = True
    return margin, trust


def _error(margin: float) -> float:
    return 0.5 - 0.5 * math.tanh(margin / 2)


def _to_rehearse(model: PersonalModel, spam: bool, margin: float, chance: Random) -> list[int]:
    """Earlier examples that hold the rest in place: after a surprise, and all through a run of one class."""
    model.run = max(model.run, 0) + 1 if spam else min(model.run, 0) - 1
    others, run = model.memory[not spam], abs(model.run)
    pools = [others, model.memory[spam]] * 2 if margin < _SURPRISE else []
    due = [chance.choice(pool) for pool in pools if pool]
    # One for one until each of the other class has had its turn, then less often.
    if others and run % (_RUN if run <= len(others) else _RUN**2) == 0:
        start = run + round(model.totals[not spam])
        due += [others[(start + step) % len(others)] for step in range(_RUN)]
    return due


def _keep_in_mind(model: PersonalModel, example: int, spam: bool, chance: Random) -> bool:
    """A sample of everything learned, which never stops taking in recent mail."""
    pool = model.memory[spam]
    if len(pool) < _MEMORY:
        pool.append(example)
    elif chance.random() < max(_MEMORY / (model.totals[spam] + 1), 0.05):
        pool[chance.randrange(_MEMORY)] = example
    else:
        return False
    return True
