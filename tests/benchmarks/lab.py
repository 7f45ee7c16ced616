"""The lab's speed and memory, and the figures in docs/lab.md.

python -m tests.benchmarks.lab CORPORA_FOLDER
"""

import json
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from hamwise_trainer.evaluation.corpus import read_index
from tests.benchmarks.timing import HAMWISE, Timing, print_timings, time_process

SPAMBASE = "tables/spambase/spambase.data"
BERNOULLI = "compare spamassassin --model bernoulli-nb --folds 10"
EXPERIMENTS = (
    "compare spamassassin",
    "compare spamassassin --threshold 0.999",
    "compare spamassassin --by-time",
    "compare trec07p-25k",
    f"fit {SPAMBASE} --model gaussian-nb",
    f"{BERNOULLI} --no-phrases --no-headers",
    f"{BERNOULLI} --no-headers",
    BERNOULLI,
    "compare spamassassin --model linear-svm --no-normalise",
    "compare enron-spam --model decision-tree",
    "compare enron-spam spamassassin --model decision-tree --model neural-net",
)


def measure(corpora: Path, scale: int) -> Iterator[Timing]:
    entries = read_index(corpora.resolve() / "trec07p-25k")[: 2000 * scale]
    rows = (corpora / SPAMBASE).read_text().splitlines() * scale
    with tempfile.TemporaryDirectory() as folder:
        index, table, output = (Path(folder, name) for name in ("index", "table.csv", "output"))
        index.write_text("".join(f"{'spam' if spam else 'ham'} {path}\n" for spam, path in entries))
        table.write_text("\n".join(rows))
        messages = f"{len(entries):,} messages"
        for feature, size, arguments in (
            ("compare every model", messages, ["compare", index]),
            ("list words", messages, ["words", index]),
            ("write features", messages, ["features", index]),
            ("write the report", messages, ["report", index, "-o", output]),
            ("fit a table", f"{len(rows):,} rows", ["fit", table, "-o", folder]),
        ):
            yield _time(f"Lab: {feature}", size, arguments)


def _time(feature: str, size: str, arguments: list) -> Timing:
    usage = time_process([*HAMWISE, "lab", *arguments])
    return Timing(feature, "command line", size, usage.seconds, usage.peak_mb)


def print_figures(corpora: Path) -> None:
    shares = ("accuracy", "spam_precision", "spam_recall", "false_alarm_rate")
    print("Columns:", *shares, "lost missed total_cost_ratio")
    for experiment in EXPERIMENTS:
        print(f"\nhamwise lab {experiment}")
        with tempfile.TemporaryDirectory() as folder:
            words = [*experiment.split(), "--json", *(["-o", folder] if experiment.startswith("fit") else [])]
            output = subprocess.check_output([*HAMWISE, "lab", *words], cwd=corpora)
        for row in map(json.loads, output.splitlines()):
            cells = ["-" if row[name] is None else f"{row[name]:.2%}" for name in shares]
            cells += [row["good_lost"], row["spam_missed"], f"{row['total_cost_ratio'] or float('inf'):.2f}"]
            print(f"| `{row['model']}`", *cells, sep=" | ", end=" |\n", flush=True)


if __name__ == "__main__":
    corpora = Path(sys.argv[1])
    print_figures(corpora)
    print()
    whole = _time("Lab: compare every model", "spamassassin", ["compare", corpora / "spamassassin"])
    print_timings([whole, *measure(corpora, 1)])
