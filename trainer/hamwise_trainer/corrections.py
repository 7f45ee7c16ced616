"""The user's word: a corrected message, and its near-copies, get the label that the user gave."""

import math
from collections.abc import Callable

from hamwise_trainer.model.scorer import Opinion
from hamwise_trainer.reading.message import Message
from hamwise_trainer.similarity import lookalikes
from hamwise_trainer.store.examples import Examples
from hamwise_trainer.verdict import Clue, Thresholds

# How far past the threshold, in log-odds, a score is pulled. A near-copy only just crosses it, so that it is listed
# among the least certain, and a slip of the hand does little harm.
_CORRECTED = 4.0
_NEAR_COPY = 0.25


def correction(
    opinion: Opinion, read: Callable[[], Message], examples: Examples, thresholds: Thresholds
) -> Clue | None:
    """What must be added to the models' score, if anything. `read` is called only for a likely near-copy."""
    spam, weak = examples.label(opinion.fingerprint) or (False, True)
    if not weak:
        name = f"You marked this message as {'spam' if spam else 'not spam'}"
        return Clue(name, _shortfall(opinion.score, spam, thresholds, _CORRECTED), (), "correction")
    if not any(_shortfall(opinion.score, near > 0, thresholds, _NEAR_COPY) for near in opinion.near):
        return None
    corrected = sorted(
        examples.numbered([abs(near) for near in opinion.near]), key=lambda example: -example.id
    )
    alike = lookalikes(read(), [example.message for example in corrected])
    if alike and (
        weight := _shortfall(opinion.score, spam := corrected[alike[0]].spam, thresholds, _NEAR_COPY)
    ):
        return Clue(
            f"It is very like a message you marked as {'spam' if spam else 'not spam'}",
            weight,
            (),
            "correction",
        )
    return None


def _shortfall(score: float, spam: bool, thresholds: Thresholds, margin: float) -> float:
    if spam:
        return max(_log_odds(thresholds.spam) + margin - score, 0.0)
    return min(_log_odds(thresholds.ham) - margin - score, 0.0)


def _log_odds(probability: float) -> float:
    return math.log(probability / (1 - probability))
