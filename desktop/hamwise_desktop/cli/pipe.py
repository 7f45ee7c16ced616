"""`filter`: one message in, the same message out with a verdict in its header."""

import sys
from argparse import ArgumentParser, Namespace

from hamwise_desktop.cli.output import describe, warn


def define_filter(parser: ArgumentParser) -> None:
    parser.epilog = "If anything fails, the message is copied unchanged and the exit status is still 0."
    parser.set_defaults(run=filter_message)


def filter_message(arguments: Namespace) -> None:
    raw = sys.stdin.buffer.read()
    try:
        output = _stamped(raw)
    except Exception as error:  # whatever went wrong, the mail must be delivered
        output = raw
        warn(f"The message was passed on unchanged. {describe(error) or type(error).__name__}")
    sys.stdout.buffer.write(output)


def _stamped(raw: bytes) -> bytes:
    # Imported here, so that a broken installation also lets the message through.
    from hamwise_plugin.clients.header import stamp
    from hamwise_plugin.engine import Engine
    from hamwise_plugin.home import Home

    with Engine(Home.default()) as engine:
        return stamp(raw, engine.judge(raw))
