"""Several models on the same split."""

from collections.abc import Sequence
from time import perf_counter

import numpy as np

from hamwise_trainer.lab.catalogue import Model
from hamwise_trainer.lab.corpus import Progress
from hamwise_trainer.lab.results import Result
from hamwise_trainer.lab.splits import Split
from hamwise_trainer.lab.training import Trainer


def compare(
    trainer: Trainer, models: Sequence[Model], split: Split, progress: Progress = None
) -> list[Result]:
    """With folds, a result pools the test scores of them all."""
    parts = split.parts(trainer.corpus)
    tested = np.concatenate([test for _, test in parts])
    results: list[Result] = []
    for model in models:
        if model.preprocessing:
            trainer.features(model.preprocessing)  # shared between models, so in none's time
        start = perf_counter()
        scores: list[np.ndarray] = []
        for train, test in parts:
            if progress:
                progress(len(results) * len(parts) + len(scores), len(models) * len(parts))
            scores.append(trainer.train(model, train).scores(test))
        spam = trainer.corpus.spam[tested]
        results.append(Result(model, tested, spam, np.concatenate(scores), perf_counter() - start))
    return results
