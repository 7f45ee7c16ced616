"""The groups of arguments that the lab's actions share."""

from argparse import ArgumentParser, ArgumentTypeError, BooleanOptionalAction, Namespace
from collections.abc import Callable
from dataclasses import fields
from pathlib import Path
from typing import Any

from hamwise_trainer.lab.catalogue import Preprocessing

_SWITCHES = {
    "lower-case": "fold capitals",
    "strip-html": "read what a person sees, without the markup",
    "normalise": "make one word of all URLs, and likewise of addresses, numbers and dollar signs",
    "drop-stop-words": "leave out words such as 'the'",
    "stem": "cut words to their Porter stems",
    "presence": "note whether a word occurs, and not how often",
    "phrases": "add phrases such as 'free!'",
    "headers": "add header features",
    "shape": "add is-a-reply, has-HTML, and counts of tags, exclamation marks, words and digits",
}


def at_least(lowest: int) -> Callable[[str], int]:
    def whole_number(text: str) -> int:
        if not text.isdecimal() or not lowest <= int(text) <= 10**9:
            raise ArgumentTypeError(f"give a whole number from {lowest} to a billion")
        return int(text)

    return whole_number


def share(text: str) -> float:
    value = float(text.replace("%", "e-2").replace(",", "."))
    if not 0 < value < 1:
        raise ArgumentTypeError("give a number between 0 and 1, such as 0.3, or a percentage, such as 30%")
    return value


def add_corpus(parser: ArgumentParser) -> None:
    parser.add_argument(
        "corpus",
        nargs="*",
        type=Path,
        metavar="CORPUS",
        help="a TREC index, or a folder with ham/ and spam/ beneath it; several are merged",
    )
    parser.add_argument("--taught", action="store_true", help="use the mail that your own filter has learned")


def add_output(parser: ArgumentParser, metavar: str, what: str, default: str | None = None) -> None:
    summary = f"where to write {what}" + (f" ({default})" if default else "")
    parser.add_argument("-o", "--output", type=Path, default=default, metavar=metavar, help=summary)


def add_split(parser: ArgumentParser) -> None:
    group = parser.add_argument_group("testing")
    group.add_argument("--test-ratio", type=share, metavar="SHARE", help="the share kept for testing (0.3)")
    kind = group.add_mutually_exclusive_group()
    kind.add_argument("--folds", type=at_least(2), default=0, metavar="K", help="cross-validate in K folds")
    kind.add_argument("--by-time", action="store_true", help="learn from earlier mail and test on later")
    group.add_argument(
        "--seed", type=at_least(0), default=0, metavar="N", help="for the split and models (0)"
    )
    group.add_argument(
        "--threshold", type=share, default=0.5, metavar="P", help="spam is above this probability (0.5)"
    )


def add_preprocessing(parser: ArgumentParser) -> None:
    group = parser.add_argument_group(
        "preprocessing", "Each model has its own steps. These change them for all."
    )
    for name, summary in _SWITCHES.items():
        group.add_argument(f"--{name}", action=BooleanOptionalAction, help=summary)
    group.add_argument("--min-count", type=at_least(1), metavar="N", help="leave out rarer words")
    group.add_argument("--vocabulary", type=at_least(0), metavar="N", help="keep N words; 0 keeps all")
    group.add_argument(
        "--rank", choices=("frequency", "information"), help="keep the most frequent or informative words"
    )


def changed_steps(arguments: Namespace) -> dict[str, Any]:
    given = {step.name: getattr(arguments, step.name, None) for step in fields(Preprocessing)}
    return {name: value for name, value in given.items() if value is not None}


def add_layout(parser: ArgumentParser) -> None:
    group = parser.add_argument_group("reading the table", "What is not given is worked out from the file.")
    group.add_argument("--label", metavar="COLUMN", help="the label's name, its number from 1, first or last")
    group.add_argument("--spam-label", metavar="VALUE", help="the label that means spam")
    group.add_argument("--separator", metavar="CHARACTER", help="between cells, such as ';' or tab")
    group.add_argument("--decimal", choices=(".", ","), metavar="MARK", help="the decimal mark: . or ,")
    group.add_argument(
        "--ignore", action="append", default=[], metavar="COLUMN", help="leave a column out; may be repeated"
    )
