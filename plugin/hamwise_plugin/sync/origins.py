"""Was a message that Hamwise never met delivered to its folder, or did the user move it there?

IMAP does not say, but a move leaves two traces. It keeps the date of delivery, so the message looks older
than its neighbours. And the folder it came from has used up a UID that no message now bears.
"""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

from hamwise_plugin.mailboxes.mailbox import Stamp
from hamwise_plugin.state.accounts import Standing
from hamwise_plugin.state.messages import DAY
from hamwise_plugin.state.store import State
from hamwise_plugin.state.values import OPPOSITE, Folder

# "crossed": from Inbox to Junk or back, surely enough to learn from. "doubtful": enough to leave it alone.
Origin = Literal["delivered", "doubtful", "crossed"]

_DELIVERY_SECONDS = 120  # deliveries may overtake each other, and clocks differ, by this much


@dataclass
class Origins:
    """For one look at an account. Ask about each folder's new messages in the order of their UIDs."""

    state: State
    account: str
    standing: Standing
    arrived: dict[Folder, int] = field(default_factory=dict)  # since the last look, and still there
    unmet: dict[Folder, int] = field(default_factory=dict)  # came since the last look, and left again
    _latest: dict[Folder, float] = field(default_factory=dict)

    def of(self, folder: Folder, stamp: Stamp) -> Origin:
        now, latest = self.state.clock(), self._latest.get(folder, 0)
        if stamp.arrived_at <= now + _DELIVERY_SECONDS:
            self._latest[folder] = max(latest, stamp.arrived_at)
        if self.state.messages.take_forgotten(self.account, OPPOSITE[folder], stamp.arrived_at, stamp.size):
            return "crossed"
        if 0 < stamp.arrived_at < self._long_ago:
            # No filter junks mail days after it came. Into Inbox, it may have come from any folder.
            return "crossed" if folder == "junk" else "doubtful"
        if (unmet := self.unmet.get(OPPOSITE[folder], 0)) <= 0:
            return "delivered"
        overtaken = (self.standing.checked_at or 0) <= stamp.arrived_at + _DELIVERY_SECONDS < latest
        if overtaken or (folder == "junk" and stamp.touched):
            self.unmet[OPPOSITE[folder]] -= 1
            return "crossed"
        # Some servers skip UIDs by themselves, so fresh mail is doubted only if the numbers match exactly.
        waited, arrived = now - stamp.arrived_at > _DELIVERY_SECONDS, self.arrived[folder]
        return "doubtful" if arrived == unmet or (waited and arrived < unmet) else "delivered"

    @cached_property
    def _long_ago(self) -> float:
        """A day before the newest mail known at the last pass."""
        checked_at = self.standing.checked_at or 0
        newest = self.state.messages.latest_arrival(self.account, checked_at, self.standing.paired_to)
        usual = self.state.messages.usual_arrival(self.account, self.standing.paired_to) or newest
        # Imported mail bears its old dates. Where dates are not recent, they say nothing of moves.
        return newest - DAY if newest > checked_at - 30 * DAY and usual > checked_at - 365 * DAY else 0
