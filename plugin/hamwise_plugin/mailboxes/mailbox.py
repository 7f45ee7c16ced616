"""What sync needs of a store of mail. A message is known by its folder, UIDVALIDITY and UID."""

from collections.abc import Callable, Mapping, Sequence
from typing import Literal, NamedTuple, Protocol

from hamwise_plugin.accounts import Offline
from hamwise_trainer.errors import HamwiseError

Role = Literal["inbox", "junk", "sent", "archive"]
Only = Literal["all", "read", "valued"]  # valued: starred or answered

FETCH_BYTES = 65_536  # of each message: its text comes first, and attachments stay on the server
MOVE_BATCH = 80  # the most to move at once: so many UIDs fit the 1,000-byte lines that Yahoo is sent

SEEN, FLAGGED, ANSWERED, DELETED = "\\seen", "\\flagged", "\\answered", "\\deleted"
JUNK_KEYWORDS = ("$Junk", "Junk")  # RFC 9051 2.3.2, and Thunderbird's spelling
NOT_JUNK_KEYWORDS = ("$NotJunk", "NonJunk")


class Refused(HamwiseError):
    """The mailbox declined one request, and can still be used."""


class NotMoved(Refused):
    """A move was declined before it made a stray copy, so it is safe to ask again."""


class Dropped(Offline):
    """The connection ended, and the server did not say that it was busy."""


class Listing(NamedTuple):
    validity: int
    next_uid: int
    uids: list[int]  # ascending, without those flagged as deleted


class Stamp(NamedTuple):
    """What is known of a message without reading it. A move keeps all three."""

    arrived_at: float
    size: int
    flags: frozenset[str]  # in lower case

    @property
    def touched(self) -> bool:
        return not self.flags.isdisjoint((SEEN, FLAGGED, ANSWERED, DELETED))

    @property
    def marked_good(self) -> bool:
        """Both kinds of keyword together mean neither."""
        good, junk = (
            any(word.lower() in self.flags for word in words) for words in (NOT_JUNK_KEYWORDS, JUNK_KEYWORDS)
        )
        return good and not junk


class Fetched(NamedTuple):
    stamp: Stamp
    raw: bytes | None  # None if the mailbox lists the message but will not hand it over


class Mailbox(Protocol):
    """For one thread. Reading changes nothing, and a UID that is gone is passed over in silence."""

    moves_by_copy: bool  # a move takes several steps, and an interrupted one needs `finish_move`

    def folders(self) -> dict[Role, str]:
        """The names of the folders that exist. From here to the next call, a new UIDVALIDITY is an error."""

    def junk_choices(self) -> list[str]:
        """The folders that could serve as Junk."""

    def create_junk(self) -> str: ...

    def listing(self, folder: str, start: int = 1, only: Only = "all") -> Listing: ...

    def stamps(self, folder: str, uids: Sequence[int]) -> dict[int, Stamp]: ...

    def fetch(self, folder: str, uids: Sequence[int]) -> dict[int, Fetched]:
        """The first FETCH_BYTES of each."""

    def check_others(self, folder: str, uid: int) -> None:
        """Raise Offline if other messages cannot be fetched either, so that this one is not blamed."""

    def headers(self, folder: str, uids: Sequence[int], names: Sequence[str]) -> list[bytes]:
        """At least these headers of each that is not damaged."""

    def move(self, folder: str, uids: Sequence[int], target: str) -> None:
        """Move at most MOVE_BATCH messages."""

    def finish_move(self, folder: str, uids: Sequence[int]) -> None:
        """Remove the originals of messages whose copies have been found."""

    def mark(self, folder: str, uids: Sequence[int], spam: bool) -> None:
        """Set the junk keywords, where there are any, so that other filters respect the user's word."""

    def labels(self, folder: str, uids: Sequence[int]) -> Mapping[int, Sequence[str]]:
        """Gmail's labels, which a move to Spam takes away. Empty elsewhere."""

    def add_labels(self, folder: str, uid: int, labels: Sequence[str]) -> None: ...

    def wait(self, folder: str, interrupted: Callable[[], bool]) -> None:
        """Return once the folder differs from its last listing, or soon after `interrupted` says so."""

    def close(self) -> None: ...
