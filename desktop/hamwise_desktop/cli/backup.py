"""`backup` and `restore`."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from hamwise_desktop.cli.asking import confirm
from hamwise_desktop.cli.output import count, safe
from hamwise_plugin.home import Home
from hamwise_plugin.safekeeping import make_backup, restore_backup
from hamwise_plugin.settings import Account


def define_backup(parser: ArgumentParser) -> None:
    parser.epilog = "The file holds text from your mail, so keep it private."
    parser.add_argument("file", type=Path, metavar="FILE", help="a zip file, or a folder for a dated one")
    parser.set_defaults(run=backup)


def define_restore(parser: ArgumentParser) -> None:
    parser.epilog = (
        "Close the window and stop 'hamwise watch' first. The data that it replaces is kept aside."
    )
    parser.add_argument("file", type=Path, metavar="FILE")
    parser.add_argument(
        "--keep-commands", action="store_true", help="trust the backup's password commands without asking"
    )
    parser.set_defaults(run=restore)


def backup(arguments: Namespace) -> None:
    print(safe(f"Saved everything but passwords to {make_backup(Home.default(), arguments.file)}."))


def restore(arguments: Namespace) -> None:
    answers: list[bool] = []

    def may_run(account: Account) -> bool:
        question = f"For {account.address}, the backup runs `{account.password_command}`. Allow that?"
        answers.append(arguments.keep_commands or confirm(question))
        return answers[-1]

    restored = restore_backup(Home.default(), arguments.file, may_run)
    print(
        f"Restored the settings, what was learned, and {count(len(restored.settings.accounts), 'account')}."
    )
    for note in restored.notes:
        print(safe(note))
    if not all(answers):
        print("To keep the password commands, restore again with --keep-commands.")
