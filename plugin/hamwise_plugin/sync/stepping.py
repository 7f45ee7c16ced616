"""Working through a folder in batches, on servers that hang up when asked for a damaged message."""

from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar

from hamwise_plugin.mailboxes.mailbox import Dropped, Role
from hamwise_plugin.state.accounts import Bookmark
from hamwise_plugin.sync.visit import Visit, batches

_SUSPECT_STRIKES = 2
_Item = TypeVar("_Item")


def step_through(
    visit: Visit,
    role: Role,
    bookmark: Bookmark,
    unread: Sequence[int],
    size: int,
    read: Callable[[Sequence[int]], list[_Item]],
    give_up: Callable[[int], list[_Item]] = lambda uid: [],
) -> Iterator[tuple[list[_Item], Bookmark]]:
    """Yield what each batch holds, and the bookmark that the caller must commit with it.

    A batch that ends the connection twice is read singly. A message that then ends it twice is given up.
    """
    suspects = unread[:size] if bookmark.strikes >= _SUSPECT_STRIKES else []
    if suspects:
        visit.mailbox.check_others(bookmark.name, suspects[0])
    for uids in (*batches(suspects, 1), *batches(unread[len(suspects) :], size)):
        try:
            found = give_up(uids[0]) if bookmark.strikes >= 2 * _SUSPECT_STRIKES else read(uids)
        except Dropped:
            struck = bookmark._replace(strikes=bookmark.strikes + 1)
            visit.engine.state.accounts.set_bookmark(visit.account, role, struck)
            raise
        strikes = _SUSPECT_STRIKES if uids[0] in suspects[:-1] else 0
        bookmark = bookmark._replace(next_uid=uids[-1] + 1, strikes=strikes)
        yield found, bookmark
        visit.meter.advance(len(uids))
