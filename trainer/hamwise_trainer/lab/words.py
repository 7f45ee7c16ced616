"""The words that tell spam from good mail."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from hamwise_trainer.lab.catalogue import Preprocessing
from hamwise_trainer.lab.files import as_tsv
from hamwise_trainer.lab.preprocessing import Vocabulary, column_sums
from hamwise_trainer.lab.training import Trainer

# For reading: whole words, without the little ones that are everywhere.
READABLE = Preprocessing(stem=False, drop_stop_words=True, vocabulary=0)


class Word(NamedTuple):
    word: str
    spam_count: int  # messages that hold it, or without `presence` its occurrences
    ham_count: int
    spam_probability: float  # of a message holding it, or without `presence` of a word being it
    ham_probability: float

    @property
    def difference(self) -> float:
        """In probability, since raw counts would only show which class is larger."""
        return self.spam_probability - self.ham_probability


def vocabulary(trainer: Trainer, steps: Preprocessing) -> list[Word]:
    """From the most spam-like word to the least. Probabilities are smoothed by adding one to each count."""
    trainer.corpus.require_both_classes()
    spam, features = trainer.corpus.spam, trainer.features(steps)
    counts = features.matrix[:, : len(features.terms)]
    fitted = Vocabulary(steps).fit(counts, spam)
    kept = fitted.transform(counts)
    in_class = np.array([column_sums(kept[spam]), column_sums(kept[~spam])])
    if steps.presence:
        probabilities = (in_class + 1) / [[spam.sum() + 2], [(~spam).sum() + 2]]
    else:
        probabilities = (in_class + 1) / (in_class + 1).sum(axis=1, keepdims=True)
    names = [features.terms[at] for at in fitted.kept_]
    words = map(Word, names, *in_class.astype(int).tolist(), *probabilities.tolist())
    return sorted(words, key=lambda word: -word.difference)


def strongest(weights: list[tuple[str, float]], count: int) -> list[list[tuple[str, float]]]:
    """The two ends of a list sorted from spam to good: the words for spam, then those for good mail."""
    return [[pair for pair in weights[:count] if pair[1] > 0], [p for p in weights[::-1][:count] if p[1] < 0]]


def vocabulary_tsv(words: Iterable[Word]) -> str:
    return as_tsv([Word._fields, *words])
