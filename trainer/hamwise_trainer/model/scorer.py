"""Joins the starter's opinion and the personal model's into one score."""

from collections.abc import Sequence
from typing import NamedTuple

from hamwise_trainer.features.extract import BATCH, Features, extract
from hamwise_trainer.features.sender import is_essential, sender_of
from hamwise_trainer.model import copies, senders
from hamwise_trainer.model.personal import PersonalModel
from hamwise_trainer.model.starter import PRIOR, Starter
from hamwise_trainer.model.sums import Doubles
from hamwise_trainer.reading.message import Message

# Set by `tests.benchmarks.day_one`. The first two are in examples of the rarer class.
_HALF_TRUSTED = 2
_HALF_FADED = 100
_LOPSIDED = 0.8
_CLEAR = 2.0  # log-odds: a young model's fainter opinions are mostly noise, and its stronger ones too modest


class Opinion(NamedTuple):
    """The models' score, before the user's corrections have their say."""

    fingerprint: str
    score: float
    personal: float  # the personal model's own, as far as it is trusted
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
            untaught = self.starter.scores(features).tolist() if self.starter else [0.0] * len(batch)
            personal = self.personal.scores(features).tolist()
            opinions += map(
                self._opinion, batch, untaught, personal, copies.candidates(self.personal, features)
            )
        return opinions

    def weights(self, features: Features) -> tuple[float, Doubles]:
        """The prior, and what each feature of one message adds to it."""
        starter_share, trust, emphasis = self._shares(self.personal.scores(features).item())
        weights = trust * emphasis * self.personal.weights(features)
        if self.starter:
            weights += starter_share * self.starter.weights(features)
        return starter_share * PRIOR, weights

    def _opinion(self, message: Message, untaught: float, personal: float, near: set[int]) -> Opinion:
        starter_share, trust, emphasis = self._shares(personal)
        score = starter_share * untaught + trust * emphasis * personal
        sender = sender_of(message)
        streak = senders.streak(self.personal, sender)
        spared = (
            (score > 0 or streak > 0)
            and senders.only_advertised(self.personal, sender)
            and is_essential(message)
        )
        return Opinion(
            message.fingerprint, score, trust * personal, near, streak, untaught if spared else None
        )

    def _shares(self, personal: float) -> tuple[float, float, float]:
        """The starter's share, which fades, and two factors that make up the personal model's."""
        ham, spam = self.personal.totals
        # While good mail is scarce, little can be told from it and much of it will look unfamiliar.
        care = ham / (ham + 50) if personal < 0 else min((ham + 1) / (spam + 1), 1) ** 0.2
        if not self.starter:
            return 0.0, care, 1.0
        fewer, more = sorted((ham, spam))
        youth = 1 / (1 + (fewer / _HALF_FADED) ** 2)
        trust = fewer / (fewer + _HALF_TRUSTED) * care ** (1 - youth)
        if (personal > 0) == (
            spam > ham
        ):  # having seen mostly one class, it takes anything unfamiliar for that
            trust *= ((fewer + 1) / (more + 1)) ** (_LOPSIDED * youth)
        return youth, trust, min(abs(personal) / _CLEAR, 2) ** youth
