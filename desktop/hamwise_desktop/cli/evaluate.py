"""`evaluate`: an online replay of a labelled corpus."""

from argparse import ArgumentParser, ArgumentTypeError, Namespace
from dataclasses import asdict
from pathlib import Path

from hamwise_desktop.cli.output import add_json_option, print_json, print_table, safe, warn
from hamwise_desktop.cli.progress import progress
from hamwise_trainer import HamwiseError, SpamFilter, UnreadableMessage
from hamwise_trainer.database import MEMORY
from hamwise_trainer.evaluation.corpus import read_index
from hamwise_trainer.evaluation.measures import Measures
from hamwise_trainer.evaluation.replay import Behaviour, read_corpus, replay, summarise


def define_evaluate(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("index", type=Path, metavar="INDEX", help="lines of 'ham PATH' or 'spam PATH', in arrival order")
    add("--starter", action="store_true", help="begin from the starter model instead of an empty one")
    add("--mistakes-only", action="store_true", help="teach only after a wrong or unsure verdict")
    add("--delay", type=_whole_number, default=0, metavar="N", help="teach each label N messages late")
    add("--wrong-labels", type=_share, default=0.0, metavar="SHARE", help="teach this share wrongly, as 5%%")
    add("--seed", type=int, default=0, metavar="N", help="choose other labels to be wrong")
    add_json_option(parser)
    parser.set_defaults(run=evaluate)


def evaluate(arguments: Namespace) -> None:
    entries = read_index(arguments.index)
    if len({spam for spam, _ in entries}) < 2:
        raise HamwiseError(f"{arguments.index} lists only one kind of mail. Add both ham and spam.")
    behaviour = Behaviour(arguments.mistakes_only, arguments.delay, arguments.wrong_labels, arguments.seed)
    with SpamFilter.open(MEMORY, starter=arguments.starter) as spam_filter, progress("Replaying") as report:
        measures = summarise(replay(spam_filter, read_corpus(entries, _pass_over, report), behaviour))
    if arguments.json:
        print_json({**asdict(measures), "unreadable": len(entries) - measures.ham - measures.spam})
    else:
        print_table(("Measure", "Value"), _rows(measures))


def _pass_over(path: Path, error: UnreadableMessage) -> None:
    warn(f"{safe(str(path))}: {error}")


def _rows(measures: Measures) -> list[tuple[str, str]]:
    low, high = measures.roca_interval
    return [
        ("Messages", f"{measures.ham:,} good, {measures.spam:,} spam"),
        ("(1-ROCA)%", f"{measures.roca_percent:.4f} (95% interval {low:.4f} to {high:.4f})"),
        ("Spam missed at 0.1% of good mail lost", f"{measures.missed_percent_at_tenth_percent_lost:.2f}%"),
        ("Good mail lost", f"{measures.lost:,} ({measures.lost / measures.ham:.2%})"),
        ("Spam missed, unsure included", f"{measures.missed:,} ({measures.missed / measures.spam:.2%})"),
        ("Unsure", f"{measures.unsure:,}"),
        (
            "Precision",
            "nothing was called spam" if measures.precision is None else f"{measures.precision:.2%}",
        ),
        ("Recall", f"{measures.recall:.2%}"),
        ("Calibration error", f"{measures.calibration_error:.4f}"),
        ("Brier score", f"{measures.brier_score:.4f}"),
        *(
            (f"Total cost ratio, λ = {cost}", "no mistakes" if ratio is None else f"{ratio:.2f}")
            for cost, ratio in measures.total_cost_ratio.items()
        ),
    ]


def _whole_number(text: str) -> int:
    if not text.isdecimal():
        raise ArgumentTypeError("give a number of messages, such as 50")
    return int(text)


def _share(text: str) -> float:
    try:
        share = float(text.removesuffix("%")) / (100 if text.endswith("%") else 1)
    except ValueError:
        share = -1
    if not 0 <= share <= 1:
        raise ArgumentTypeError("give a share such as 5% or 0.05")
    return share
