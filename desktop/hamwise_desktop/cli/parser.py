"""The table of subcommands. Only the module of the one that runs is imported."""

import argparse
from collections.abc import Callable
from importlib import import_module
from types import ModuleType

Run = Callable[[argparse.Namespace], int | None]

# name: (module in this package, summary). The module's `define_NAME(parser)` adds the arguments and sets
# the default `run`, a `Run` that returns the exit status, or None for success.
COMMANDS = {
    "demo": ("window", "Open the window on a throwaway sample mailbox"),
    "account": ("account", "Add, list or remove mail accounts"),
    "sync": ("sync", "Filter every account once"),
    "watch": ("watch", "Keep filtering, with no window"),
    "classify": ("classify", "Say whether messages are spam"),
    "explain": ("explain", "Show why a message is spam or not"),
    "learn": ("teach", "Teach the filter that messages are spam or good mail"),
    "forget": ("teach", "Erase what was learned from messages"),
    "retrain": ("teach", "Rebuild the model from the stored examples"),
    "allow": ("rules", "Always treat an address or domain as good"),
    "block": ("rules", "Always treat an address or domain as spam"),
    "log": ("activity", "List what was moved and learned"),
    "undo": ("activity", "Take back moves, and what was learned with them"),
    "status": ("status", "Show the accounts and how much has been learned"),
    "pause": ("pausing", "Stop moving mail for now"),
    "resume": ("pausing", "Move spam again"),
    "brake": ("pausing", "Answer when Hamwise has stopped to ask before moving mail from people you know"),
    "backup": ("backup", "Save everything but passwords to one file"),
    "restore": ("backup", "Bring back a backup"),
    "evaluate": ("evaluate", "Measure accuracy by replaying a labelled corpus"),
    "lab": ("lab", "Compare the classic spam classifiers"),
    "filter": ("pipe", "Copy a message from standard input to output, adding an X-Hamwise header"),
    "thunderbird": ("thunderbird", "Set up the Thunderbird add-on"),
    "completion": ("about", "Print a shell's completion script"),
}


def build_parser(only: str | None = None) -> argparse.ArgumentParser:
    """The parser with the arguments of one subcommand, or of them all."""
    parser = argparse.ArgumentParser(
        prog="hamwise",
        description="A spam filter that learns on your own computer. With no command, it opens its window.",
        epilog="'hamwise COMMAND --help' describes a command. HAMWISE_HOME names another data folder.",
    )
    parser.add_argument(
        "--version",
        dest="run",
        action="store_const",
        const=lambda arguments: _module("about").show_version(),
        default=lambda arguments: _module("window").open_window(arguments),
        help="show the version and exit",
    )
    parser.add_argument("--background", action="store_true", help="start in the tray, where there is one")
    commands = parser.add_subparsers(title="commands", dest="command", metavar="COMMAND")
    for name, (module, summary) in COMMANDS.items():
        if only in (None, name):
            getattr(_module(module), f"define_{name}")(add_command(commands, name, summary))
        elif only not in COMMANDS:
            add_command(commands, name, summary)
    return parser


def add_command(
    commands: "argparse._SubParsersAction[argparse.ArgumentParser]",
    name: str,
    summary: str,
    run: Run | None = None,
) -> argparse.ArgumentParser:
    """Adds a subcommand to what `parser.add_subparsers(metavar="ACTION", required=True)` returned."""
    parser = commands.add_parser(name, help=summary, description=f"{summary}.")
    if run:
        parser.set_defaults(run=run)
    return parser


def _module(name: str) -> ModuleType:
    return import_module(f"hamwise_desktop.cli.{name}")
