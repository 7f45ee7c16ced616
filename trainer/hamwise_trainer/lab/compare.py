"""Several models on the same split."""

from collections.abc import Sequence
from time import perf_counter

import numpy as np
from joblib import Parallel, cpu_count, delayed

from hamwise_trainer.lab.catalogue import Model
from hamwise_trainer.lab.corpus import Progress
from hamwise_trainer.lab.results import Result
from hamwise_trainer.lab.splits import Rows, Split
from hamwise_trainer.lab.training import Trainer

_MOST_THREADS = 4  # each holds its own copy of the training part


def compare(
    trainer: Trainer, models: Sequence[Model], split: Split, progress: Progress = None
) -> list[Result]:
    """With folds, a result pools the test scores of them all."""
    parts = split.parts(trainer.corpus)
    tested = np.concatenate([test for _, test in parts])
    results: list[Result] = []

    def scores_of(model: Model, train: Rows, test: Rows) -> np.ndarray:
        return trainer.train(model, train).scores(test)

    for model in models:
        if model.preprocessing:
            trainer.features(model.preprocessing)  # shared between models, so in none's time
        start = perf_counter()
        scores: list[np.ndarray] = []
        threads = min(len(parts), cpu_count(), _MOST_THREADS) if model.threaded else 1
        in_threads = Parallel(threads, prefer="threads", return_as="generator")
        for part in in_threads(delayed(scores_of)(model, train, test) for train, test in parts):
            scores.append(part)
            if progress:
                progress(len(results) * len(parts) + len(scores), len(models) * len(parts))
        spam = trainer.corpus.spam[tested]
        results.append(Result(model, tested, spam, np.concatenate(scores), perf_counter() - start))
    return results
