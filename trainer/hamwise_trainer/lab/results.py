"""A model's scores on its test messages, and the measures at a threshold."""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from sklearn.metrics import confusion_matrix

from hamwise_trainer.evaluation.measures import roca_percent, total_cost_ratio
from hamwise_trainer.lab.catalogue import Model
from hamwise_trainer.lab.splits import Rows


class Confusion(NamedTuple):
    good_kept: int
    good_lost: int
    spam_missed: int
    spam_caught: int


@dataclass(frozen=True)
class Result:
    model: Model
    rows: Rows  # of the corpus
    spam: NDArray[np.bool_]
    scores: NDArray[np.float64]  # log-odds
    seconds: float  # to train and test

    def called_spam(self, threshold: float = 0.5) -> NDArray[np.bool_]:
        return self.scores > math.log(cost_of_a_loss(threshold))

    def confusion(self, threshold: float = 0.5) -> Confusion:
        return Confusion(*confusion_matrix(self.spam, self.called_spam(threshold)).ravel().tolist())

    def measures(self, threshold: float = 0.5) -> dict[str, float | None]:
        """Shares from 0 to 1, and the total cost ratio. None where a measure would divide by zero."""
        kept, lost, missed, caught = self.confusion(threshold)
        return {
            "accuracy": _ratio(kept + caught, len(self.spam)),
            "spam_precision": _ratio(caught, caught + lost),
            "spam_recall": _ratio(caught, caught + missed),
            "ham_precision": _ratio(kept, kept + missed),
            "ham_recall": _ratio(kept, kept + lost),
            "f1": _ratio(2 * caught, 2 * caught + lost + missed),
            "false_alarm_rate": _ratio(lost, kept + lost),
            "total_cost_ratio": total_cost_ratio(caught + missed, lost, missed, cost_of_a_loss(threshold)),
        }

    def fields(self, threshold: float) -> dict[str, object]:
        return {
            "model": self.model.name,
            "threshold": threshold,
            **self.measures(threshold),
            **self.confusion(threshold)._asdict(),
            "roca_percent": roca_percent(self.spam, self.scores),
            "seconds": round(self.seconds, 3),
        }


HEADINGS = {
    "accuracy": "Accuracy",
    "spam_precision": "Spam precision",
    "spam_recall": "Spam recall",
    "ham_precision": "Good precision",
    "ham_recall": "Good recall",
    "f1": "F1",
    "false_alarm_rate": "False alarms",
    "total_cost_ratio": "Cost ratio",
}


def show_measure(name: str, value: float | None) -> str:
    if name == "total_cost_ratio":
        return "∞" if value is None else f"{value:,.2f}"
    return "-" if value is None else f"{value:.2%}"


def cost_of_a_loss(threshold: float) -> float:
    """How many missed spams weigh as much as one lost good message, for someone who picks this threshold."""
    return threshold / (1 - threshold)


def _ratio(part: float, whole: float) -> float | None:
    return part / whole if whole else None
