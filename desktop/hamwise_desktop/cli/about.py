"""`--version` and `completion`."""

from argparse import ArgumentParser, Namespace, _SubParsersAction
from importlib.metadata import version
from pathlib import Path

import shtab

from hamwise_desktop.cli.parser import build_parser


def show_version() -> None:
    print("hamwise", version("hamwise"))


def define_completion(parser: ArgumentParser) -> None:
    parser.add_argument("shell", choices=shtab.SUPPORTED_SHELLS)
    parser.set_defaults(run=print_completion)


def print_completion(arguments: Namespace) -> None:
    _complete_files(parser := build_parser())
    print(shtab.complete(parser, arguments.shell))


def _complete_files(parser: ArgumentParser) -> None:
    """Marks the arguments that name files here, so that no other command has to import shtab."""
    for action in parser._actions:
        if action.type is Path or action.metavar in ("DIR", "FILE", "PATH"):
            vars(action)["complete"] = shtab.FILE
        elif isinstance(action, _SubParsersAction):
            for command in action.choices.values():
                _complete_files(command)
