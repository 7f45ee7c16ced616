"""Hamwise and bogofilter side by side: online replay from an empty model, under the same behaviours."""

import hashlib
import json
import statistics
import sys
import tempfile
from argparse import ArgumentParser
from pathlib import Path

from hamwise_trainer import SpamFilter, Verdict
from hamwise_trainer.evaluation.corpus import read_index
from hamwise_trainer.evaluation.replay import Behaviour, read_corpus, replay, summarise
from tests.benchmarks.bogofilter import Bogofilter

CORPORA = ("spamassassin", "enron-spam/enron1", "enron-spam/enron2", "enron-spam/enron3", "trec07p-25k")
BEHAVIOURS = {
    "clean": ("Every label taught", Behaviour()),
    "wrong": ("5% of labels wrong", Behaviour(wrong_share=0.05)),
    "mistakes": ("Only mistakes corrected", Behaviour(mistakes_only=True)),
    "late": ("Labels taught 50 messages late", Behaviour(delay=50)),
}


def replay_hamwise(entries, behaviour):
    def refuse(path, error):
        raise SystemExit(f"Both filters must judge the same messages, but {path} was refused: {error}")

    with SpamFilter.open(":memory:", starter=False) as spam_filter:
        return list(replay(spam_filter, read_corpus(entries, refuse), behaviour))


def replay_bogofilter(entries, behaviour, cache: Path | None):
    """It starts two processes a message, so its verdicts are worth keeping between runs."""
    key = hashlib.sha256(repr((entries, behaviour)).encode()).hexdigest()[:16]
    saved = cache / f"bogofilter-{key}.json" if cache else None
    if saved and saved.exists():
        return [(spam, Verdict(label, score)) for spam, label, score in json.loads(saved.read_text())]
    with tempfile.TemporaryDirectory() as folder:
        outcomes = list(replay(Bogofilter(Path(folder)), entries, behaviour))
    if saved:
        saved.parent.mkdir(parents=True, exist_ok=True)
        saved.write_text(json.dumps([(spam, verdict.label, verdict.score) for spam, verdict in outcomes]))
    return outcomes


def print_row(corpus, name, measures):
    low, high = measures.roca_interval
    print(
        f"| {Path(corpus).name} | {name} | {measures.roca_percent:.4f} ({low:.4f} to {high:.4f}) "
        f"| {measures.missed_percent_at_tenth_percent_lost:.1f}% "
        f"| {measures.lost:,} | {measures.missed:,} | {measures.unsure:,} |",
        flush=True,
    )


def compare(folder, corpora, behaviour, cache):
    print("| Corpus | Filter | (1-ROCA)%, 95% interval | Missed at 0.1% lost | Lost | Missed | Unsure |")
    print("|---|---|--:|--:|--:|--:|--:|")
    ratios = []
    for corpus in corpora:
        entries = read_index(folder.resolve() / corpus)
        ours = summarise(replay_hamwise(entries, behaviour))
        print_row(corpus, "Hamwise", ours)
        theirs = summarise(replay_bogofilter(entries, behaviour, cache))
        print_row(corpus, "bogofilter", theirs)
        if ours.roca_percent and theirs.roca_percent:
            ratios.append(theirs.roca_percent / ours.roca_percent)
    if ratios:
        each = ", ".join(f"{ratio:.1f}" for ratio in ratios)
        mean = statistics.geometric_mean(ratios)
        print(f"\nbogofilter's (1-ROCA)% over Hamwise's: {each}; geometric mean {mean:.1f}.\n")


def main(argv):
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="the folder of corpora")
    parser.add_argument("--corpora", nargs="+", default=CORPORA, metavar="NAME")
    parser.add_argument("--behaviours", nargs="+", default=list(BEHAVIOURS), choices=BEHAVIOURS)
    parser.add_argument("--cache", type=Path, metavar="FOLDER", help="keep bogofilter's verdicts here")
    arguments = parser.parse_args(argv)
    for name in arguments.behaviours:
        title, behaviour = BEHAVIOURS[name]
        print(f"### {title}\n")
        compare(arguments.folder, arguments.corpora, behaviour, arguments.cache)


if __name__ == "__main__":
    main(sys.argv[1:])
