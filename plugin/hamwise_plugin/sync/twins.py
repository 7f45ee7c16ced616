"""The same message in both Inbox and Junk: was it delivered twice, or is it being moved?

A move on the server keeps the date of arrival and the size. A program that moves mail by uploading or
downloading it again, as mbsync does, keeps neither. But only a second delivery brings a new Received header.
"""

from dataclasses import dataclass

from hamwise_plugin.mailboxes.mailbox import Stamp
from hamwise_plugin.state.messages import Record
from hamwise_plugin.state.store import State
from hamwise_plugin.state.values import OPPOSITE, Folder
from hamwise_plugin.sync.arrivals import Arrival
from hamwise_trainer.reading import Message

_COPY_THEN_DELETE_SECONDS = 600  # how long another program may take over the two halves of a move


@dataclass(frozen=True, slots=True)
class Twins:
    state: State
    account: str
    paired_to: int  # records with higher ids were added since the last complete look

    def opposite(self, fingerprint: str, folder: Folder) -> list[Record]:
        condition = "fingerprint = ? AND +account = ? AND +place = ? ORDER BY id"
        return self.state.messages.select(condition, fingerprint, self.account, OPPOSITE[folder])

    def is_copy(self, arrival: Arrival, twin: Record, prompt: bool) -> bool:
        """Is the arrival the first half of a move? A `prompt` look often falls between the two."""
        if twin.id > self.paired_to:
            return False
        postmark = _postmark(arrival.message) if prompt else ""
        return alike(twin, arrival.stamp) or bool(postmark and postmark == self._postmark(twin))

    def successor(self, missing: Record, was_in: Folder) -> Record | None:
        """The record, lately added to the other folder, that is really this missing message."""
        found = [twin for twin in self.opposite(missing.fingerprint, was_in) if self._succeeds(twin, missing)]
        return min(found, key=lambda twin: twin.arrived_at != missing.arrived_at, default=None)

    def _succeeds(self, twin: Record, missing: Record) -> bool:
        moved = self.state.journal.entries("j.message = ?", twin.id, limit=1)
        if twin.id < missing.id or twin.uid is None or moved:
            return False
        postmarks = {self._postmark(twin), self._postmark(missing)}
        if len(postmarks - {""}) > 1:
            return False
        if twin.id > self.paired_to:
            return True
        # It was met while the original was still in its place, so it must have been new and a true copy.
        since = max(missing.placed_at, self.state.clock() - _COPY_THEN_DELETE_SECONDS)
        new = twin.undecided or twin.first_label is not None
        return new and twin.placed_at >= since and (alike(missing, twin) or "" not in postmarks)

    def _postmark(self, record: Record) -> str:
        message = self.state.messages.content(record.id)
        return _postmark(message) if message else ""


def alike(record: Record, other: Stamp | Record) -> bool:
    return (record.arrived_at, record.size) == (other.arrived_at, other.size)


def _postmark(message: Message) -> str:
    return "".join(message.header("received").split())
