"""`--version` and `completion`."""

from argparse import ArgumentParser, Namespace
from importlib.metadata import version

import shtab

from hamwise_desktop.cli.parser import build_parser


def show_version() -> None:
    print("hamwise", version("hamwise"))


def define_completion(parser: ArgumentParser) -> None:
    parser.add_argument("shell", choices=shtab.SUPPORTED_SHELLS)
    parser.set_defaults(run=print_completion)


def print_completion(arguments: Namespace) -> None:
    print(shtab.complete(build_parser(), arguments.shell))
