"""Turns a row of the table of models into a scikit-learn pipeline, trains it and scores with it."""

import warnings
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from sklearn.compose import ColumnTransformer
from sklearn.exceptions import ConvergenceWarning
from sklearn.naive_bayes import MultinomialNB
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import FunctionTransformer, StandardScaler

from hamwise_trainer.errors import HamwiseError
from hamwise_trainer.lab import estimators
from hamwise_trainer.lab.catalogue import Model, Preprocessing
from hamwise_trainer.lab.corpus import Corpus
from hamwise_trainer.lab.preprocessing import Features, TermCounter, Vocabulary
from hamwise_trainer.lab.splits import Rows

_CERTAIN = 1e9  # stands for infinite log-odds, which cannot be ranked or drawn


@dataclass(frozen=True)
class Trained:
    """A trained model. `inputs` has a row for every message of the corpus."""

    estimator: Any
    inputs: Any
    names: list[str]  # of the features that it kept

    def scores(self, rows: Rows) -> NDArray[np.float64]:
        """Log-odds of spam."""
        if hasattr(self.estimator, "decision_function"):
            scores = self.estimator.decision_function(self.inputs[rows])
        else:
            with np.errstate(divide="ignore", invalid="ignore"):
                good, spam = self.estimator.predict_log_proba(self.inputs[rows]).T
            scores = spam - good
        return np.asarray(np.nan_to_num(scores, posinf=_CERTAIN, neginf=-_CERTAIN))

    def log_likelihoods(self, rows: Rows) -> NDArray[np.float64]:
        """Of naive Bayes: log P(words, good) and log P(words, spam) for each row."""
        features = self.estimator[:-1].transform(self.inputs[rows])
        return np.asarray(self.estimator[-1].predict_joint_log_proba(features))

    def weights(self) -> list[tuple[str, float]]:
        """Of a linear model: what each feature adds to the log-odds, from the most spam-like down."""
        model = self.estimator[-1]
        weights = model.coef_[0] if hasattr(model, "coef_") else np.diff(model.feature_log_prob_, axis=0)[0]
        return sorted(zip(self.names, weights.tolist(), strict=True), key=lambda pair: -pair[1])


class Trainer:
    """Trains any number of models on parts of one corpus."""

    def __init__(self, corpus: Corpus, seed: int = 0) -> None:
        self.corpus = corpus
        self._seed = seed
        self._counter = TermCounter(corpus)
        self._latest: tuple[Preprocessing, Features] | None = None

    def features(self, steps: Preprocessing) -> Features:
        if not self._latest or self._latest[0] != steps:
            self._latest = steps, self._counter.features(steps)
        return self._latest[1]

    def train(self, model: Model, rows: Rows) -> Trained:
        classifier = getattr(estimators, model.estimator)(**model.parameters)
        if hasattr(classifier, "random_state"):
            classifier.random_state = self._seed
        spam = self.corpus.spam[rows]
        if not model.preprocessing:
            if model.name != "dummy" and not self.corpus.has_text:
                raise HamwiseError(
                    f"The {model.name} model reads text, and there is none here. "
                    "Choose another, such as logistic."
                )
            messages = np.fromiter(self.corpus.messages, dtype=object)
            classifier.fit(messages[rows], spam)
            return Trained(classifier, messages, [])

        features = self.features(model.preprocessing)
        if not features.terms and not features.measurements:
            raise HamwiseError("These messages have no words to learn from. Use mail with some text.")
        if isinstance(classifier, MultinomialNB) and features.matrix.min() < 0:
            raise HamwiseError(
                f"The {model.name} model takes counts, and this table has negative numbers. "
                "Choose another, such as gaussian-nb."
            )
        pipeline = _pipeline(model, model.preprocessing, features, classifier)
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
            pipeline.fit(features.matrix[rows], spam)
        kept = pipeline[0].named_transformers_["terms"].kept_ if features.terms else []
        return Trained(pipeline, features.matrix, [features.terms[at] for at in kept] + features.measurements)


def _pipeline(model: Model, steps: Preprocessing, features: Features, classifier: Any) -> Pipeline:
    terms = len(features.terms)
    # Lengths and counts have long tails, which arcsinh draws in like a logarithm that allows any sign.
    scaling = [FunctionTransformer(np.arcsinh), StandardScaler()] if model.scaled else []
    numbers = make_pipeline(FunctionTransformer(sparse.csr_matrix.toarray), *scaling)
    columns = ColumnTransformer(
        [
            ("terms", Vocabulary(steps) if terms else "drop", slice(0, terms)),
            ("numbers", numbers if features.measurements else "drop", slice(terms, None)),
        ],
        sparse_threshold=1,
    )
    return make_pipeline(columns, classifier)
