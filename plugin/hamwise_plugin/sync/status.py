"""How an account stands, as any process can tell."""

from typing import TYPE_CHECKING

from hamwise_plugin.settings import Settings
from hamwise_plugin.state.values import Condition, Status
from hamwise_plugin.sync.locks import is_held

if TYPE_CHECKING:
    from hamwise_plugin.engine import Engine

_BRAKED = (
    "Hamwise wants to move unusually much mail from people you write to, and has stopped. "
    "Look at that mail, then let it move or keep it."
)


def status_of(engine: "Engine", settings: Settings, address: str) -> Status:
    standing, account = engine.state.accounts.standing(address), settings.find_account(address)
    watched = is_held(engine.home, address, "watch")
    condition: Condition
    if standing.trouble:
        condition = standing.trouble
    elif standing.braked:
        condition = "braked"
    elif account and not standing.ready:
        condition = "learning" if watched or is_held(engine.home, address, "pass") else "new"
    elif settings.paused:
        condition = "paused"
    elif standing.held or (account and not account.move):
        condition = "flagging"
    elif not account:
        condition = "client"
    else:
        condition = "watching" if watched else "idle"
    waiting, moved, unreadable = engine.db.execute(
        """SELECT (SELECT count(*) FROM messages WHERE account = :account AND wanted IS NOT NULL),
            (SELECT count(*) FROM messages WHERE account = :account AND moved_by = 'hamwise'
                AND last_folder = 'junk'),
            (SELECT count(*) FROM messages WHERE account = :account AND problem != '' AND place != 'gone')""",
        {"account": address},
    ).fetchone()
    problem = standing.problem or (_BRAKED if standing.braked else "")
    return Status(
        address,
        condition,
        problem,
        watched,
        bool(standing.ready),
        bool(standing.held),
        standing.checked_at,
        waiting,
        moved,
        unreadable,
    )
