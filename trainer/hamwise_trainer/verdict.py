"""What the filter answers, and why."""

import math
from dataclasses import dataclass
from typing import Literal

Label = Literal["ham", "unsure", "spam"]
ClueKind = Literal["prior", "word", "header", "link", "shape", "correction", "rule"]


def log_odds(probability: float) -> float:
    return math.log(probability / (1 - probability))


@dataclass(frozen=True, slots=True)
class Verdict:
    label: Label
    score: float  # log-odds of spam

    @property
    def probability(self) -> float:
        return 0.5 + 0.5 * math.tanh(self.score / 2)


@dataclass(frozen=True, slots=True)
class Thresholds:
    """Probabilities: below `ham` a message is good, from `spam` up it is spam, between them unsure."""

    ham: float = 0.5
    spam: float = 0.9

    def verdict(self, score: float) -> Verdict:
        probability = Verdict("unsure", score).probability
        return Verdict(
            "spam" if probability >= self.spam else "ham" if probability < self.ham else "unsure", score
        )


@dataclass(frozen=True, slots=True)
class Clue:
    name: str  # a word as it is written, or a plain phrase such as "Replies go to a different domain"
    weight: float  # log-odds; above zero speaks for spam
    spans: tuple[tuple[int, int], ...] = ()  # (start, end) offsets into the explanation's text
    kind: ClueKind = "word"


@dataclass(frozen=True, slots=True)
class Explanation:
    verdict: Verdict
    text: str  # subject and body as read
    clues: tuple[Clue, ...]  # strongest first; the weights add up to the score
