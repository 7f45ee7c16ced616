"""`pause`, `resume` and `brake`: whether spam is being moved."""

from argparse import ArgumentParser, Namespace

from hamwise_desktop.cli.asking import terminal_secrets
from hamwise_desktop.cli.reports import print_reports
from hamwise_plugin.engine import Engine
from hamwise_plugin.home import Home


def define_pause(parser: ArgumentParser) -> None:
    parser.set_defaults(run=pause)


def define_resume(parser: ArgumentParser) -> None:
    parser.epilog = "It also starts moving in an account that has only flagged spam since its first run."
    parser.set_defaults(run=resume)


def define_brake(parser: ArgumentParser) -> None:
    parser.add_argument(
        "answer", choices=["move", "keep"], help="move that mail to Junk, or keep it in Inbox"
    )
    parser.add_argument("address", nargs="?", metavar="ADDRESS", help="by default every account that asks")
    parser.set_defaults(run=answer_brake)


def pause(arguments: Namespace) -> None:
    Engine(Home.default()).pause(True)
    print("Paused. No spam is moved until 'hamwise resume'.")


def resume(arguments: Namespace) -> None:
    with Engine(Home.default()) as engine:
        engine.pause(False)
        for status in engine.status():
            if status.held:
                engine.hold(status.account, False)
    print("Resumed.")


def answer_brake(arguments: Namespace) -> int:
    with Engine(Home.default(), terminal_secrets()) as engine:
        asking = [status.account for status in engine.status() if status.condition == "braked"]
        addresses = [arguments.address] if arguments.address else asking
        for address in addresses:
            engine.answer_brake(address, move=arguments.answer == "move")
        if not addresses:
            print("Hamwise is not waiting for an answer.")
        # An account that only a mail client filters is left to that client.
        ours = filter(engine.home.settings().find_account, addresses)
        return print_reports(report for address in ours for report in engine.sync(only=address))
