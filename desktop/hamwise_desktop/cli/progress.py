"""Progress on standard error: a bar on a terminal, a line now and then in a log, nothing for short work."""

import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from time import monotonic

from hamwise_desktop.cli.output import safe

_SECONDS_BEFORE_BAR = 0.7
_SECONDS_BETWEEN_REDRAWS = 0.1
_SECONDS_BETWEEN_LINES = 5.0


@contextmanager
def progress(description: str) -> Iterator[Callable[[int, int], None]]:
    """Yields a function of (done, total), cheap enough to call per message. A total of 0 is unknown."""
    description = safe(description)
    terminal = sys.stderr.isatty()
    due = monotonic() + (_SECONDS_BEFORE_BAR if terminal else _SECONDS_BETWEEN_LINES)
    draw: Callable[[int, int], None] | None = None

    def report(done: int, total: int) -> None:
        nonlocal due, draw
        if monotonic() < due:
            return
        if terminal:
            draw = draw or stack.enter_context(_bar(description))
            draw(done, total)
        else:
            print(f"{description}: {_amount(done, total)}", file=sys.stderr)
        due = monotonic() + (_SECONDS_BETWEEN_REDRAWS if terminal else _SECONDS_BETWEEN_LINES)

    with ExitStack() as stack:
        yield report


@contextmanager
def _bar(description: str) -> Iterator[Callable[[int, int], None]]:
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TextColumn, TimeElapsedColumn

    columns = (
        TextColumn("{task.description}", markup=False),
        BarColumn(),
        TextColumn("{task.fields[amount]}"),
        TimeElapsedColumn(),
    )
    # Without a drawing thread, worker processes can be forked safely while the bar shows.
    bar = Progress(
        *columns,
        console=Console(stderr=True),
        transient=True,
        auto_refresh=False,
        redirect_stdout=sys.stdout.isatty(),
    )
    task = bar.add_task(description, total=None, amount="")
    with bar:
        yield lambda done, total: bar.update(
            task, completed=done, total=total or None, amount=_amount(done, total), refresh=True
        )


def _amount(done: int, total: int) -> str:
    return f"{done:,} of {total:,}" if total else f"{done:,}"
