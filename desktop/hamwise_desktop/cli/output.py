"""Writing to a terminal or a pipe. Results go to standard output, everything else to standard error."""

import io
import json
import os
import sys
import time
from argparse import ArgumentParser
from collections.abc import Iterable, Mapping, Sequence

# Control characters start escape sequences, and the bidirectional overrides reorder what follows them.
_UNSAFE = [*range(0x20), *range(0x7F, 0xA0), *range(0x2028, 0x202F), *range(0x2066, 0x206A)]
_ON_ONE_LINE = dict.fromkeys(_UNSAFE, " ")
_ON_MANY_LINES = {code: " " for code in _UNSAFE if chr(code) not in "\t\n"}

_NO_WRAPPING = 10_000  # columns


def prepare_streams() -> None:
    """Lets any text be printed in any locale, in blocks unless a person is watching."""
    for name in ("stdin", "stdout", "stderr"):
        if getattr(sys, name) is None:  # a windowed program on Windows has no streams
            setattr(sys, name, open(os.devnull, "r+"))  # noqa: PTH123, SIM115
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(
            errors="backslashreplace", write_through=False, line_buffering=sys.stdout.isatty()
        )


def safe(text: str) -> str:
    """Text from mail or a file's name, as one line of the same length that a terminal only displays."""
    return text if text.isprintable() else text.translate(_ON_ONE_LINE)


def safe_lines(text: str) -> str:
    """Like `safe`, keeping line breaks and tabs."""
    return text.translate(_ON_MANY_LINES)


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def local_time(seconds: float) -> str:
    return time.strftime("%Y-%m-%d %H:%M", time.localtime(seconds))


def describe(error: Exception) -> str:
    if isinstance(error, OSError) and error.strerror:
        return f"{error.filename}: {error.strerror}." if error.filename else f"{error.strerror}."
    return str(error)


def warn(text: str) -> None:
    print(f"hamwise: {safe_lines(text)}", file=sys.stderr)


def add_json_option(parser: ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print one JSON object a line")


def print_json(fields: Mapping[str, object]) -> None:
    sys.stdout.write(json.dumps(fields) + "\n")


def print_table(headings: Sequence[str], rows: Iterable[Sequence[object]], title: str = "") -> None:
    """Cells are plain text. Columns of numbers are set right; lines wrap only on a terminal."""
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    cells = [[safe(str(cell)) for cell in row] for row in rows]
    table = Table(box=None, pad_edge=False)
    for column, heading in enumerate(headings):
        numeric = all(not row[column].strip("0123456789+-.,%/ ") for row in cells)
        table.add_column(Text(safe(heading)), justify="right" if numeric else "left", overflow="fold")
    for row in cells:
        table.add_row(*map(Text, row))
    console = Console(width=None if sys.stdout.isatty() else _NO_WRAPPING)
    with console.capture() as captured:
        if title:
            console.print(Text(safe(title), style="bold"))
        console.print(table)
    for line in captured.get().splitlines():
        print(line.rstrip())
