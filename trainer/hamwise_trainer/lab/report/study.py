"""The experiments that the report shows."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import count

import numpy as np
from numpy.typing import NDArray

from hamwise_trainer.lab.catalogue import MODELS, Model
from hamwise_trainer.lab.compare import compare
from hamwise_trainer.lab.corpus import Corpus, Progress
from hamwise_trainer.lab.report.plots import Curves
from hamwise_trainer.lab.results import Result
from hamwise_trainer.lab.splits import FEWEST_TO_TRAIN, Rows, Split
from hamwise_trainer.lab.training import Trainer
from hamwise_trainer.lab.words import READABLE, Word, vocabulary

_IN_CURVES = ("multinomial-nb", "decision-tree", "logistic", "hamwise")  # one of each family
_VOCABULARY_SIZES = (10, 30, 100, 300, 1000, 3000, 10_000)


@dataclass(frozen=True)
class Study:
    corpus: Corpus
    split: Split
    results: list[Result]
    words: list[Word]
    log_likelihoods: NDArray[np.float64]  # of multinomial naive Bayes, for the first test part
    likelihood_labels: NDArray[np.bool_]
    predictors: list[tuple[str, float]]  # of logistic regression
    by_training_size: Curves
    by_vocabulary_size: Curves


def study(
    corpus: Corpus, models: Sequence[Model], split: Split, steps: dict[str, object], progress: Progress = None
) -> Study:
    """`steps` are the user's changes to preprocessing, for the models shown beside `models`."""
    trainer = Trainer(corpus, split.seed)
    train, test = split.parts(corpus)[0]
    curved = [model for model in models if model.name in _IN_CURVES] or models
    samples = _growing_samples(train, corpus.spam[train])
    words = vocabulary(trainer, READABLE)
    sizes = [size for size in _VOCABULARY_SIZES if size < 3 * len(words)] or [_VOCABULARY_SIZES[0]]
    worded = [model for model in curved if model.preprocessing] or [MODELS["logistic"].changed(**steps)]
    total = len(models) + len(curved) * len(samples) + len(worded) * len(sizes)
    done = count(len(models))
    report: Callable[[int, int], None] = progress or (lambda done, total: None)

    def error(model: Model, rows: Rows) -> float:
        report(next(done), total)
        return float(np.mean((trainer.train(model, rows).scores(test) > 0) != corpus.spam[test]))

    results = compare(trainer, models, split, lambda part, parts: report(part * len(models) // parts, total))
    bayes, logistic = (
        trainer.train(MODELS[name].changed(**steps), train) for name in ("multinomial-nb", "logistic")
    )
    return Study(
        corpus=corpus,
        split=split,
        results=results,
        words=words,
        log_likelihoods=bayes.log_likelihoods(test),
        likelihood_labels=corpus.spam[test],
        predictors=logistic.weights(),
        by_training_size={
            model.name: [(len(rows), error(model, rows)) for rows in samples] for model in curved
        },
        by_vocabulary_size={
            model.name: [(size, error(model.changed(vocabulary=size), train)) for size in sizes]
            for model in worded
        },
    )


def _growing_samples(train: Rows, spam: NDArray[np.bool_]) -> list[Rows]:
    """The training part, a third of it, a ninth and so on, with the classes in proportion."""
    place_in_class = np.where(spam, spam.cumsum() / spam.sum(), (~spam).cumsum() / (~spam).sum())
    shares = [3.0**-power for power in range(5, 0, -1)]
    smaller = [share for share in shares if share * np.bincount(spam).min() >= 2 * FEWEST_TO_TRAIN]
    return [train[place_in_class <= share] for share in (*smaller, 1)]
