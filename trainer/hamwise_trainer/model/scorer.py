"""Joins the starter's opinion and the personal model's into one score."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from hamwise_trainer.features.extract import BATCH, Features, extract
from hamwise_trainer.features.sender import is_essential, sender_of
from hamwise_trainer.model import copies, senders
from hamwise_trainer.model.personal import PersonalModel
from hamwise_trainer.model.starter import Starter
from hamwise_trainer.model.sums import Doubles
from hamwise_trainer.reading.message import Message

# In examples of the rarer class; see `tests.benchmarks.day_one`.
_HALF_TRUSTED = 8
_HALF_FADED = 100
_LOPSIDED = 0.5


class Opinion(NamedTuple):
    """The models' score, before the user's corrections have their say."""

    fingerprint: str
    score: float
    personal: float  # the personal model's part of it
    near: set[int]  # see `copies.candidates`
    streak: int  # see `senders.streak`
    ceiling: float | None  # the starter's score, for a receipt or code from a site whose adverts were junked


class Scorer(NamedTuple):
    personal: PersonalModel
    starter: Starter | None

    def opinions(self, messages: Sequence[Message]) -> list[Opinion]:
        opinions: list[Opinion] = []
        for start in range(0, len(messages), BATCH):
            batch = messages[start : start + BATCH]
            features = extract(batch)
            personal = self.personal.scores(features)
            personal *= np.where(personal > 0, *self._personal_shares())
            untaught = self.starter.scores(features) if self.starter else np.zeros(len(batch))
            near = copies.candidates(self.personal, features)
            opinions += map(self._opinion, batch, untaught.tolist(), personal.tolist(), near)
        return opinions

    def weights(self, features: Features) -> tuple[float, Doubles]:
        """The prior, and what each feature of one message adds to it."""
        for_spam, for_good = self._personal_shares()
        weights = self.personal.weights(features) * (
            for_spam if self.personal.scores(features)[0] > 0 else for_good
        )
        if not self.starter:
            return 0.0, weights
        share = self._starter_share()
        return share * self.starter.prior, weights + share * self.starter.weights(features)

    def _opinion(self, message: Message, untaught: float, personal: float, near: set[int]) -> Opinion:
        score, sender = personal + self._starter_share() * untaught, sender_of(message)
        streak = senders.streak(self.personal, sender)
        spared = (
            (score > 0 or streak > 0)
            and senders.only_advertised(self.personal, sender)
            and is_essential(message)
        )
        return Opinion(message.fingerprint, score, personal, near, streak, untaught if spared else None)

    def _personal_shares(self) -> tuple[float, float]:
        """How far to trust the personal model when it says spam, and when it says good.

        Having seen mostly one class, it takes anything unfamiliar for that class, so that answer counts less.
        """
        if not self.starter:
            return 1.0, 1.0
        ham, spam = self.personal.totals
        fewer = min(ham, spam)
        trust = fewer / (fewer + _HALF_TRUSTED)
        lopsided = (fewer + 1) / (max(ham, spam) + 1)
        discounted = trust * lopsided ** (_LOPSIDED * self._starter_share())
        return (discounted, trust) if spam > ham else (trust, discounted)

    def _starter_share(self) -> float:
        return _HALF_FADED / (_HALF_FADED + min(self.personal.totals))
