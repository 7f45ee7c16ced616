"""Ways to part a corpus into what a model learns from and what it is tested on."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from sklearn.model_selection import StratifiedKFold, train_test_split

from hamwise_trainer.errors import HamwiseError
from hamwise_trainer.lab.corpus import Corpus

Rows = NDArray[np.intp]
FEWEST_TO_TRAIN = 3  # of each class: the SVM's calibration has three folds


@dataclass(frozen=True)
class Split:
    test_ratio: float = 0.3
    folds: int = 0  # if set, every message is tested once
    by_time: bool = False  # learn from the earlier mail of each input and test on the later
    seed: int = 0

    def __str__(self) -> str:
        if self.folds:
            return f"{self.folds} folds, seed {self.seed}"
        shares = f"{100 - 100 * self.test_ratio:g}/{100 * self.test_ratio:g}"
        return f"{shares} split by time" if self.by_time else f"{shares} split, seed {self.seed}"

    def parts(self, corpus: Corpus) -> list[tuple[Rows, Rows]]:
        """Pairs of training and test rows. Training rows are in the order to learn them."""
        corpus.require_both_classes()
        try:
            parts = self._cut(corpus)
        except ValueError as error:  # scikit-learn could not give each part both classes
            raise self._too_small(corpus) from error
        for train, test in parts:
            trained, tested = (np.bincount(corpus.spam[rows], minlength=2) for rows in (train, test))
            if trained.min() < FEWEST_TO_TRAIN or not tested.min():
                raise self._too_small(corpus)
        return parts

    def _cut(self, corpus: Corpus) -> list[tuple[Rows, Rows]]:
        if self.by_time:
            if np.isnan(corpus.arrival).any():
                raise HamwiseError("This mail has no dates to split by. Give an index in order of arrival.")
            order = np.argsort(corpus.arrival, kind="stable")
            boundary = round(len(order) * (1 - self.test_ratio))
            return [(order[:boundary], order[boundary:])]
        # In order of fingerprint, so that the same mail is split alike from an index and from folders.
        rows = np.argsort([message.fingerprint for message in corpus.messages], kind="stable")
        spam = corpus.spam[rows]
        if not self.folds:
            train, test = train_test_split(
                rows, test_size=self.test_ratio, random_state=self.seed, stratify=spam
            )
            return [(train, np.sort(test))]
        if self.folds > np.bincount(spam).min():
            raise self._too_small(corpus)
        folds = StratifiedKFold(self.folds, shuffle=True, random_state=self.seed).split(rows, spam)
        shuffled = np.random.default_rng(self.seed).permutation
        return [(shuffled(rows[train]), rows[test]) for train, test in folds]

    def _too_small(self, corpus: Corpus) -> HamwiseError:
        return HamwiseError(
            f"With {corpus}, this split ({self}) does not leave {FEWEST_TO_TRAIN} of each class to learn "
            "from and one of each to test. Use more mail or another split."
        )
