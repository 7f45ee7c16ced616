"""The `hamwise` command: runs one subcommand and turns its failure into a sentence."""

import gc
import os
import sqlite3
import sys
from argparse import Namespace

from hamwise_desktop.cli.output import describe, prepare_streams, warn
from hamwise_desktop.cli.parser import Run, build_parser
from hamwise_trainer.errors import DamagedDatabase, HamwiseError

# What a shell reports for a program that SIGINT or SIGPIPE ended.
INTERRUPTED = 130
READER_LEFT = 141

# These read no pipe and do nothing twice, so after a repair they simply start again.
_REPEATABLE = ("backup", "log", "retrain", "status", "sync", "watch")


def main() -> int:
    # The filter's vectors are too short for BLAS threads, and starting them delays numpy's import.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    prepare_streams()
    try:
        try:
            return _run(_parse(sys.argv[1:])) or 0
        finally:
            sys.stdout.flush()
    except BrokenPipeError:
        _discard_output()
        return READER_LEFT
    except KeyboardInterrupt:
        warn("Interrupted.")
        return INTERRUPTED
    except (HamwiseError, OSError, sqlite3.OperationalError) as error:
        _discard_output()
        warn(describe(error))
        return 1


def _parse(words: list[str]) -> Namespace:
    """This imports the command. Modules are never garbage, so the collector is kept from searching them."""
    gc.disable()
    parser = build_parser(only=words[0] if words else "")
    gc.freeze()
    gc.enable()
    return parser.parse_args(words)


def _run(arguments: Namespace) -> int | None:
    run: Run = arguments.run
    try:
        return run(arguments)
    except DamagedDatabase as error:
        damage = str(error)
    # Only here has the traceback let go of the command's connections, which would hold up the repair.
    from hamwise_plugin.home import Home
    from hamwise_plugin.safekeeping import repair

    gc.collect()
    if not (notes := repair(Home.default())):
        raise HamwiseError(damage)
    warn(" ".join(notes))
    if arguments.command not in _REPEATABLE:
        raise HamwiseError("Run the command again.")
    return run(arguments)


def _discard_output() -> None:
    """Python flushes once more as it exits, which would fail again on a closed pipe or a full disk."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
