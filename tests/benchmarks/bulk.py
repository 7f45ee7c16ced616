"""Whole-process `hamwise learn` and `hamwise classify FOLDER` against `bogofilter -b`, on the same files."""

import os
import shutil
import sys
import tempfile
from argparse import ArgumentParser
from pathlib import Path

from hamwise_trainer.evaluation.corpus import read_index
from tests.benchmarks.bogofilter import Bogofilter, file_names
from tests.benchmarks.timing import HAMWISE, Usage, time_process

CORPORA = ("spamassassin", "trec07p-25k")


def copy_by_label(entries, folder: Path) -> dict[str, list[Path]]:
    files = {"ham": [], "spam": []}
    for label in files:
        (folder / label).mkdir(parents=True)
    for number, (spam, path) in enumerate(entries):
        label = "spam" if spam else "ham"
        files[label].append(shutil.copyfile(path, folder / label / f"{number:06}.eml"))
    return files


def together(usages) -> Usage:
    seconds, cpu_seconds, peaks = zip(*usages, strict=True)
    return Usage(sum(seconds), sum(cpu_seconds), max(peaks))


def race(entries, scratch: Path, runs: int):
    """Each filter learns every file from nothing, then classifies them all. Only the time is looked at."""
    mail, home = scratch / "mail", scratch / "home"
    files = copy_by_label(entries, mail)
    bogofilter = [*Bogofilter(scratch).command, "-b"]
    time_process([*HAMWISE, "classify", files["ham"][0]], home=home)  # compiles the bytecode
    yield (
        "learn",
        together(time_process([*HAMWISE, "learn", f"--{label}", mail / label], home=home) for label in files),
        together(
            time_process([*bogofilter, "-s" if label == "spam" else "-n"], stdin=file_names(paths))
            for label, paths in files.items()
        ),
    )
    yield (
        "classify",
        time_process([*HAMWISE, "classify", mail], home=home, runs=runs),
        # -e makes its exit status 0 whatever the verdict
        time_process([*bogofilter, "-T", "-e"], stdin=file_names(files["ham"] + files["spam"]), runs=runs),
    )


def main(argv):
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="the folder of corpora")
    parser.add_argument("--corpora", nargs="+", default=CORPORA, metavar="NAME")
    parser.add_argument("--runs", type=int, default=3, help="of classifying; the median is shown")
    arguments = parser.parse_args(argv)
    print(f"Messages a second, on {os.cpu_count()} cores:\n")
    print("| Corpus | Job | Hamwise | bogofilter | Ratio | Hamwise per core | bogofilter per core | Ratio |")
    print("|---|---|--:|--:|--:|--:|--:|--:|")
    for corpus in arguments.corpora:
        entries = read_index(arguments.folder / corpus)
        with tempfile.TemporaryDirectory() as scratch:
            for job, ours, theirs in race(entries, Path(scratch), arguments.runs):
                cells = [
                    f"{len(entries) / mine:,.0f} | {len(entries) / other:,.0f} | {other / mine:.2f}"
                    for mine, other in (
                        (ours.seconds, theirs.seconds),
                        (ours.cpu_seconds, theirs.cpu_seconds),
                    )
                ]
                print(f"| {Path(corpus).name} | {job} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main(sys.argv[1:])
