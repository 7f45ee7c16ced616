"""PATH arguments: the messages in the files and folders that a command was given."""

import sys
from argparse import ArgumentParser
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from hamwise_desktop.cli.output import safe, warn
from hamwise_trainer.errors import UnreadableMessage
from hamwise_trainer.reading.sources import Source, find_messages

PATH_HELP = (
    "an .eml, .emlx, .msg or text file, an mbox, a Maildir, a folder of these, or - for standard input"
)


def add_paths(parser: ArgumentParser) -> None:
    parser.add_argument("paths", nargs="+", metavar="PATH", help=PATH_HELP)


def messages_in(
    paths: Sequence[str], find: Callable[[str], Iterator[Source]] = find_messages
) -> Iterator[Source]:
    """Refuses a missing path at once, before any work is done on the others."""
    return _chained([(path, find(path)) for path in paths])


def _chained(found: list[tuple[str, Iterator[Source]]]) -> Iterator[Source]:
    for path, sources in found:
        if first := next(sources, None):
            yield first
            yield from sources
        else:
            warn(f"There are no messages in {safe(path)}.")


def total_for_bar(paths: Sequence[str]) -> int:
    """How many messages there are, or 0 if no bar will show or a pipe would be used up by counting."""
    if sys.stderr.isatty() and all(Path(path).is_file() or Path(path).is_dir() for path in paths):
        return sum(1 for path in paths for _ in find_messages(path))
    return 0


def pass_over(source: Source, error: UnreadableMessage) -> None:
    warn(safe(f"Passed over {source.name}. {error}"))
