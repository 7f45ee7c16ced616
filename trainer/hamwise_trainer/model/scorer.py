"""Joins the starter's opinion and the personal model's into one score."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from hamwise_trainer.features.extract import BATCH, Features, extract
from hamwise_trainer.model import copies
from hamwise_trainer.model.personal import Doubles, PersonalModel
from hamwise_trainer.model.starter import Starter
from hamwise_trainer.reading.message import Message


class Opinion(NamedTuple):
    """The models' score, before the user's corrections have their say."""

    fingerprint: str
    score: float
    personal: float  # the personal model's part of it
    near: list[int]  # see `copies.candidates`


class Scorer(NamedTuple):
    personal: PersonalModel
    starter: Starter | None

    def opinions(self, messages: Sequence[Message]) -> list[Opinion]:
        opinions: list[Opinion] = []
        for start in range(0, len(messages), BATCH):
            batch = messages[start : start + BATCH]
            features = extract(batch)
            personal = self.personal.scores(features)
            personal *= self._personal_shares(personal, features)
            scores = (
                personal + self._starter_share() * self.starter.scores(features) if self.starter else personal
            )
            fingerprints = [message.fingerprint for message in batch]
            near = copies.candidates(self.personal, features)
            opinions += map(Opinion, fingerprints, scores.tolist(), personal.tolist(), near)
        return opinions

    def weights(self, features: Features) -> tuple[float, Doubles]:
        """The prior, and what each feature of one message adds to it."""
        weights = self.personal.weights(features) * self._personal_shares(
            self.personal.scores(features), features
        )
        if not self.starter:
            return 0.0, weights
        share = self._starter_share()
        return share * self.starter.prior, weights + share * self.starter.weights(features)

    def _personal_shares(self, scores: Doubles, features: Features) -> Doubles:
        fewer = min(self.personal.totals)
        return np.full(len(scores), fewer / (fewer + 5))

    def _starter_share(self) -> float:
        return 100 / (100 + min(self.personal.totals))
