"""The classifiers that the table of models names. Each `decision_function` gives log-odds of spam."""

from collections.abc import Sequence
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import cross_val_predict
from sklearn.naive_bayes import BernoulliNB, GaussianNB, MultinomialNB
from sklearn.neural_network import MLPClassifier
from sklearn.svm import LinearSVC
from sklearn.tree import DecisionTreeClassifier

from hamwise_trainer.errors import HamwiseError
from hamwise_trainer.lab.signs import phrases
from hamwise_trainer.reading.message import Message

__all__ = ["BernoulliNB", "DecisionTreeClassifier", "MultinomialNB"]  # used as they are

Labels = NDArray[np.bool_]
Scores = NDArray[np.float64]

_LARGEST_DENSE = 200_000_000  # cells, which is 1.6 GB
# A word never seen in one class has no variance there, and would decide a message alone. This is the
# variance of a word seen once in 4,000 messages.
_WORD_VARIANCE_FLOOR = 2.5e-4


class Majority:
    def fit(self, messages: Sequence[Message], spam: Labels) -> None:
        self._answer = np.inf if spam.mean() > 0.5 else -np.inf

    def decision_function(self, messages: Sequence[Message]) -> Scores:
        return np.full(len(messages), self._answer)


class Keywords:
    def fit(self, messages: Sequence[Message], spam: Labels) -> None:
        """The rules are fixed."""

    def decision_function(self, messages: Sequence[Message]) -> Scores:
        return np.array([np.inf if phrases(message) else -np.inf for message in messages])


class Hamwise:
    def fit(self, messages: Sequence[Message], spam: Labels) -> None:
        from hamwise_trainer import Lesson, SpamFilter

        self._filter = SpamFilter.open(":memory:", starter=False)
        self._filter.learn_many(map(Lesson, messages, spam.tolist()))

    def decision_function(self, messages: Sequence[Message]) -> Scores:
        """Called once: it closes the filter."""
        with self._filter as spam_filter:
            return np.array([verdict.score for verdict in spam_filter.classify_many(messages)])


class Gaussian(GaussianNB):  # type: ignore[misc]
    """Gaussian naive Bayes that also takes words, which come as a sparse matrix."""

    def fit(self, features: Any, spam: Labels) -> Self:
        if sparse.issparse(features):
            if features.shape[0] * features.shape[1] > _LARGEST_DENSE:
                raise HamwiseError(
                    f"{features.shape[0]:,} messages by {features.shape[1]:,} words is too much for "
                    "gaussian-nb. Give a smaller --vocabulary, or choose other models with --model."
                )
            features = features.toarray()
            self.var_smoothing = _WORD_VARIANCE_FLOOR / (features.var(axis=0).max() or 1)
        super().fit(features, spam)
        return self

    def predict_log_proba(self, features: Any) -> Any:
        return super().predict_log_proba(features.toarray() if sparse.issparse(features) else features)


class NeuralNet(MLPClassifier):  # type: ignore[misc]
    def fit(self, features: Any, spam: Labels) -> Self:
        # Early stopping watches a tenth of the training part, which says little below five of a class.
        self.early_stopping = bool(np.bincount(spam).min() >= 50)
        self.batch_size: int = min(self.batch_size, len(spam))
        super().fit(features, spam)
        return self


class CalibratedSVM(LinearSVC):  # type: ignore[misc]
    """A margin is no probability, so a threshold such as 0.999 would mean nothing to it.

    Margins are stretched into log-odds by a slope fitted on held-out folds of the training part. The
    boundary at 0.5 stays the SVM's own.
    """

    def fit(self, features: Any, spam: Labels) -> Self:
        plain = LinearSVC(**self.get_params())
        margins = cross_val_predict(plain, features, spam, cv=3, method="decision_function")
        slope = LogisticRegression(fit_intercept=False).fit(margins[:, None], spam).coef_[0, 0]
        super().fit(features, spam)
        self.coef_ *= max(slope, 1)
        self.intercept_ *= max(slope, 1)
        return self
