"""One model on one table, with a log of the run."""

from pathlib import Path

import numpy as np
import sklearn
from scipy.special import expit

from hamwise_trainer.lab.catalogue import Model
from hamwise_trainer.lab.compare import compare
from hamwise_trainer.lab.corpus import Corpus, Progress
from hamwise_trainer.lab.files import as_tsv, write_file
from hamwise_trainer.lab.results import HEADINGS, Result, show_measure
from hamwise_trainer.lab.splits import Split
from hamwise_trainer.lab.table import Table
from hamwise_trainer.lab.training import Trainer
from hamwise_trainer.reading import read_message


def fit(table: Table, model: Model, split: Split, progress: Progress = None) -> Result:
    # The header keeps a text that opens with "From:" from being taken for one.
    messages = [read_message(f"Subject:\n\n{text}".encode()) for text in table.texts]
    corpus = Corpus(
        messages=messages or [read_message(b"Subject:\n\n")] * len(table.rows),
        spam=table.spam,
        arrival=np.linspace(0, 1, len(table.rows)),
        numbers=table.numbers,
        markup=table.texts,
    )
    return compare(Trainer(corpus, split.seed), [model], split, progress)[0]


def summary(table: Table, result: Result, split: Split, threshold: float) -> str:
    kept, lost, missed, caught = result.confusion(threshold)
    lines = [
        f"Rows: {len(table.rows):,}, of which {table.spam.sum():,} are spam",
        *table.notes,
        f"Model: {result.model.name}",
        f"Test: {len(result.rows):,} rows, {split}, threshold {threshold}",
        "",
        *(
            f"{HEADINGS[name]}: {show_measure(name, value)}"
            for name, value in result.measures(threshold).items()
        ),
        f"Good: {kept:,} kept, {lost:,} lost",
        f"Spam: {caught:,} caught, {missed:,} missed",
    ]
    # A table's rows have no identity, so equal ones are kept. They flatter a model that memorises.
    contents = list(zip(map(bytes, table.numbers), table.texts or [""] * len(table.rows), strict=True))
    learned = {contents[row] for row in np.setdiff1d(np.arange(len(contents)), result.rows)}
    unseen = np.array([contents[row] not in learned for row in result.rows])
    if unseen.any() and not unseen.all():
        right = (result.called_spam(threshold) == result.spam)[unseen].mean()
        lines.append(f"Accuracy on the {unseen.sum():,} test rows that repeat no training row: {right:.2%}")
    return "\n".join(lines)


def write_log(
    folder: Path, source: Path, table: Table, result: Result, split: Split, threshold: float
) -> Path:
    """Writes MODEL.log, and its predictions again as a table of their own. Returns the log's path."""
    predictions = as_tsv(
        [
            ("row", "spam", "predicted", "probability"),
            *zip(
                (table.rows[row] for row in result.rows),
                result.spam.tolist(),
                result.called_spam(threshold).tolist(),
                expit(result.scores).round(6).tolist(),
                strict=True,
            ),
        ]
    )
    log = folder / f"{result.model.name}.log"
    write_file(
        log,
        f"Table: {str(source)!r}\n{summary(table, result, split, threshold)}\n"
        f"Time: {result.seconds:.2f} s, with scikit-learn {sklearn.__version__}\n\n"
        f"Predictions\n{predictions}",
    )
    write_file(folder / f"{result.model.name}-predictions.tsv", predictions)
    return log
