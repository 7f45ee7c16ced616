"""What the steps of one pass over one account share."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, TypeVar

from hamwise_plugin.mailboxes.mailbox import Mailbox, Role
from hamwise_plugin.state.values import Report

if TYPE_CHECKING:
    from hamwise_plugin.engine import Engine

Progress = Callable[[int, int], None]
_Item = TypeVar("_Item")


@dataclass(slots=True)
class Meter:
    """Progress through work whose size becomes known on the way. The callback may raise to stop the work."""

    callback: Progress | None = None
    done: int = 0
    total: int = 0

    def advance(self, steps: int) -> None:
        self.done += steps
        if self.callback and (self.done or self.total):
            self.callback(self.done, max(self.done, self.total))


@dataclass(slots=True)
class Visit:
    engine: "Engine"
    account: str
    mailbox: Mailbox
    folders: dict[Role, str]
    report: Report
    meter: Meter = field(default_factory=Meter)
    dry_run: bool = False
    prompt: bool = False  # a watcher's, which follows a change within moments

    def note(self, problem: Exception) -> None:
        """Report a failure that the rest of the pass can do without."""
        self.report.trouble, self.report.problem = "error", self.report.problem or str(problem)


def batches(items: Sequence[_Item], size: int) -> Iterator[Sequence[_Item]]:
    return (items[start : start + size] for start in range(0, len(items), size))
