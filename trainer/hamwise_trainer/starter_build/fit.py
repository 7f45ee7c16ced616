"""Fits the starter's weights, and scales them on sources that they were not fitted to."""

import re
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from hamwise_trainer.features.extract import SLOTS, Extraction
from hamwise_trainer.model.starter import MOST_FOR_SPAM, PRIOR, Starter, scales
from hamwise_trainer.model.sums import Doubles
from hamwise_trainer.starter_build.samples import CONSUMER, WEIGHTS, WRITTEN, Sample
from hamwise_trainer.verdict import Thresholds, log_odds

Mask = NDArray[np.bool_]

# From `tests.benchmarks.day_one`, where logistic regression on the same samples caught a third less spam.
_SMOOTHING = 0.11
_GOOD_WORDS = 1.1  # count this much more than spam words
_LOST = 0.004  # the share of unseen good mail that the untaught filter is scaled to call spam
_FOLDS = 5

_LANGUAGES = [
    re.compile(pattern)
    for pattern in [
        r"\A",  # one vote: a message in none of the others
        *(
            rf"\b(?:{words.replace(' ', '|')})\b"
            for words in [
                "the and you your of to is",
                "le les et vous votre des pour",
                "und der sie ihre das ist für",
                "el los su tu y por las",
                "você seu sua não em os uma",
                "il di per che tuo della è",
                "het een van je uw voor niet",
            ]
        ),
        "[а-я]{4,}",
        "[ぁ-ヿ]",
        "[一-鿿]{3}",
        "[가-힣]{2}",
    ]
]


class Trainer:
    """Holds the samples as a list of occurrences: a row for the sample, a column for its word or pair."""

    def __init__(self, samples: Sequence[Sample]) -> None:
        found = [_words_and_pairs(sample) for sample in samples]
        sizes = np.array([len(keys) for both in found for keys in both])
        keys, self._columns = np.unique(
            np.concatenate([keys for both in found for keys in both]), return_inverse=True
        )
        self._slots = keys % SLOTS
        self._rows = np.arange(len(samples)).repeat(2).repeat(sizes)
        self._scales = scales(sizes).repeat(sizes)
        self._spam = np.array([sample.spam for sample in samples])
        self._weights = np.array([WEIGHTS[sample.corpus][sample.spam] for sample in samples])
        self._languages = np.array([_language(sample) for sample in samples])
        self._consumer = np.array([sample.corpus in CONSUMER for sample in samples])
        self._sources = np.unique([sample.source for sample in samples], return_inverse=True)[1]
        # A written file is a kind of mail rather than a source, so it is spread over the folds.
        written = np.array([sample.corpus == WRITTEN for sample in samples])
        self._folds = np.where(written, np.arange(len(samples)), self._sources) % _FOLDS

    def fit(self, chosen: Mask) -> Starter:
        unseen = np.zeros(len(chosen))
        for fold in range(_FOLDS):
            weights = self._log_ratios(chosen & (self._folds != fold))
            evidence = np.bincount(self._rows, weights[self._columns] * self._scales, len(chosen))
            unseen[self._folds == fold] = evidence[self._folds == fold]
        good = chosen & ~self._spam
        boundary = max(
            np.quantile(unseen[good & kind], 1 - _LOST) for kind in (self._consumer, ~self._consumer)
        )
        damped = log_odds(Thresholds().spam) - PRIOR
        scale = damped / (1 - damped / MOST_FOR_SPAM) / boundary
        table = np.bincount(self._slots, scale * self._log_ratios(chosen), SLOTS)
        return Starter(table.astype(np.float16).astype(np.float32))

    def _log_ratios(self, chosen: Mask) -> Doubles:
        weights = self._weights * chosen
        # Nearly all the foreign mail in public corpora is spam. Balanced, no language means spam.
        mass = weights * np.bincount(self._rows, self._scales, len(chosen))
        cells = 2 * self._languages + self._spam
        totals = np.bincount(cells, mass, 2 * len(_LANGUAGES)) + 0.1
        weights *= np.sqrt(totals[cells ^ 1] / totals[cells])
        good, spam = (
            np.bincount(self._columns, (weights * label)[self._rows] * self._scales) + _SMOOTHING
            for label in (~self._spam, self._spam)
        )
        ratios = np.log(spam / good)
        return np.where(self._widespread(chosen), ratios * np.where(ratios < 0, _GOOD_WORDS, 1), 0)

    def _widespread(self, chosen: Mask) -> Mask:
        """In two sources and three messages at least: no one's name, address or private phrase."""
        kept = chosen[self._rows]
        columns, sources = self._columns[kept], self._sources[self._rows[kept]]
        one_source = np.zeros(len(self._slots), np.intp)
        one_source[columns] = sources
        elsewhere = np.bincount(columns, sources != one_source[columns], len(self._slots))
        widespread: Mask = (elsewhere > 0) & (np.bincount(columns, minlength=len(self._slots)) >= 3)
        return widespread


def _words_and_pairs(sample: Sample) -> list[NDArray[np.int64]]:
    """Whole hashes above their slots, since two million different pairs share a million slots."""
    found = Extraction([sample.message._replace(headers=(), links=())])
    return [
        np.unique((pieces.hashes.astype(np.int64) * SLOTS + keys % SLOTS)[pieces.strings == 0])
        for pieces, keys in zip((found.words, found.pairs), found.keys, strict=False)
    ]


def _language(sample: Sample) -> int:
    text = sample.message.text[:1000].lower()
    return int(np.argmax([len(pattern.findall(text)) for pattern in _LANGUAGES][::-1]))
