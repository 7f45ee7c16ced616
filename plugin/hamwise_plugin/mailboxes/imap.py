"""An IMAP server as a Mailbox. Folders are opened read-only except to move."""

import imaplib
import re
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from itertools import groupby
from typing import Any

from imapclient import IMAPClient, imap_utf7
from imapclient.response_parser import parse_fetch_response

from hamwise_plugin.accounts import Offline
from hamwise_plugin.accounts.errors import quoted
from hamwise_plugin.mailboxes.folder_names import DEFAULT_JUNK, choose_folders, junk_choices
from hamwise_plugin.mailboxes.idle import idle
from hamwise_plugin.mailboxes.mailbox import (
    FETCH_BYTES,
    JUNK_KEYWORDS,
    NOT_JUNK_KEYWORDS,
    Dropped,
    Fetched,
    Listing,
    NotMoved,
    Only,
    Refused,
    Role,
    Stamp,
)

# The reply to a SEARCH is one line, and imaplib's own limit is reached at 150,000 messages.
imaplib._MAXLINE = 50_000_000  # type: ignore[attr-defined]

_SET_BYTES, _SET_MESSAGES = 900, 1000  # in one command, as Yahoo needs
_STAMP = ["INTERNALDATE", "RFC822.SIZE", "FLAGS"]
_CRITERIA: dict[Only, list[str]] = {"all": [], "read": ["SEEN"], "valued": ["OR", "FLAGGED", "ANSWERED"]}
_TRY_LATER = re.compile(r"\[(UNAVAILABLE|INUSE|THROTTLED)\]|throttl|bandwidth|rate limit|not connected", re.I)
_WITHOUT_UID = re.compile(rb"\d+ \((?!.*\bUID )", re.I | re.S)

# A notice that comes with IDLE's acknowledgement is only seen when the round ends, so the first is short.
# Later rounds are short enough to expose a dead link, and far below the ten minutes that Gmail allows.
_FIRST_ROUND_SECONDS = 0.3
ROUND_SECONDS = 30.0
POLL_SECONDS = 10.0


class ImapMailbox:
    def __init__(self, client: IMAPClient, host: str, junk_folder: str = "") -> None:
        self._client, self._host, self._junk_folder = client, host, junk_folder
        self._open: tuple[str, bool] | None = None  # the folder, and whether for writing
        self._status: dict[bytes, Any] = {}
        self._validity: dict[str, int] = {}
        self._listed: dict[str, tuple[object, ...]] = {}
        with self._talking():
            self.moves_by_copy = not client.has_capability("MOVE")

    def folders(self) -> dict[Role, str]:
        self._validity.clear()
        self._open = None
        return choose_folders("INBOX", self._attributes(), self._junk_folder)

    def junk_choices(self) -> list[str]:
        return junk_choices("INBOX", self._attributes())

    def create_junk(self) -> str:
        name = self._junk_folder or DEFAULT_JUNK
        with self._talking(f"create the folder {name}"):
            if self._client.has_capability("NAMESPACE") and (personal := self._client.namespace().personal):
                name = personal[0][0] + name.removeprefix(personal[0][0])
            self._client.create_folder(name)
        with suppress(Refused), self._talking():
            self._client.subscribe_folder(name)  # or some mail programs would hide it
        return name

    def listing(self, folder: str, start: int = 1, only: Only = "all") -> Listing:
        with self._talking(f"list {folder}"):
            self._select(folder, again=True)
            next_uid = self._status.get(b"UIDNEXT")  # Courier leaves it out
            found = []
            if self._status[b"EXISTS"] and (next_uid is None or start < next_uid):
                found = self._client.search(["UID", f"{start}:*", "UNDELETED", *_CRITERIA[only]])
        if only == "all":
            self._listed[folder] = self._shape()
        uids = sorted(uid for uid in found if uid >= start)  # RFC 3501 6.4.8: n:* always includes the last
        return Listing(self._validity[folder], max(next_uid or 1, uids[-1] + 1 if uids else 1), uids)

    def stamps(self, folder: str, uids: Sequence[int]) -> dict[int, Stamp]:
        return {uid: _stamp(data) for uid, data in self._fetch(folder, uids, _STAMP).items()}

    def fetch(self, folder: str, uids: Sequence[int]) -> dict[int, Fetched]:
        with suppress(Refused):
            return self._bodies(folder, uids)
        if len(uids) > 1:  # one damaged message must not keep back the rest
            return self.fetch(folder, uids[: len(uids) // 2]) | self.fetch(folder, uids[len(uids) // 2 :])
        self.check_others(folder, uids[0])
        with suppress(Refused):  # the refusal may have passed by now
            return self._bodies(folder, uids)
        with suppress(Refused):
            return {uid: Fetched(stamp, None) for uid, stamp in self.stamps(folder, uids).items()}
        return {uids[0]: Fetched(Stamp(time.time(), 0, frozenset()), None)}

    def check_others(self, folder: str, uid: int) -> None:
        if refusal := self._others_refused(folder, uid):
            raise Offline(f"{refusal} Try later.")

    def headers(self, folder: str, uids: Sequence[int], names: Sequence[str]) -> list[bytes]:
        with suppress(Refused):
            found = self._fetch(folder, uids, [f"BODY.PEEK[HEADER.FIELDS ({' '.join(names)})]"])
            return [_body(data) or b"" for data in found.values()]
        if half := len(uids) // 2:
            return self.headers(folder, uids[:half], names) + self.headers(folder, uids[half:], names)
        if refusal := self._others_refused(folder, uids[0]):
            raise refusal
        with suppress(Refused):  # the refusal may have passed by now
            return [one.raw or b"" for one in self._bodies(folder, uids).values()]
        return []

    def move(self, folder: str, uids: Sequence[int], target: str) -> None:
        # The new UIDs are learned by reading the target. COPYUID is optional, and Yahoo mispairs it.
        with self._talking(f"move mail to {target}", NotMoved):
            self._select(folder, write=True)
            (self._client.copy if self.moves_by_copy else self._client.move)(list(uids), target)
        if self.moves_by_copy:
            self.finish_move(folder, uids)

    def finish_move(self, folder: str, uids: Sequence[int]) -> None:
        with self._talking(f"remove moved mail from {folder}"):
            self._select(folder, write=True)
            for some in _uid_sets(uids):
                self._client.add_flags(some, ["\\Deleted"], silent=True)
                # RFC 4315 2.1: a plain EXPUNGE or CLOSE would also purge what others have flagged.
                if self._client.has_capability("UIDPLUS"):
                    self._client.uid_expunge(some)

    def mark(self, folder: str, uids: Sequence[int], spam: bool) -> None:
        add, remove = (JUNK_KEYWORDS, NOT_JUNK_KEYWORDS) if spam else (NOT_JUNK_KEYWORDS, JUNK_KEYWORDS)
        with suppress(Refused), self._talking():
            self._select(folder, write=True)
            if b"\\*" in self._status.get(b"PERMANENTFLAGS", ()):
                self._client.remove_flags(list(uids), remove, silent=True)
                self._client.add_flags(list(uids), add, silent=True)

    def labels(self, folder: str, uids: Sequence[int]) -> Mapping[int, Sequence[str]]:
        with self._talking("read labels"):
            if not self._client.has_capability("X-GM-EXT-1"):
                return {}
            self._select(folder)
            found = self._client.get_gmail_labels(list(uids))
        # IMAPClient reads a label such as 2027 as a number.
        return {uid: ["NIL" if one is None else str(one) for one in labels] for uid, labels in found.items()}

    def add_labels(self, folder: str, uid: int, labels: Sequence[str]) -> None:
        with self._talking("restore labels"):
            self._select(folder, write=True)
            self._client.add_gmail_labels([uid], list(labels), silent=True)

    def wait(self, folder: str, interrupted: Callable[[], bool]) -> None:
        with self._talking(f"watch {folder}"):
            rounds = hasty = 0
            while not interrupted() and not self._differs(folder):
                # A server without IDLE, or one that keeps ending it for nothing, is polled instead.
                rest_until = time.monotonic() + min(POLL_SECONDS, 0.1 * (2**hasty - 1))
                while time.monotonic() < rest_until and not interrupted():
                    time.sleep(0.1)
                began = time.monotonic()
                if self._client.has_capability("IDLE") and not interrupted():
                    count = idle(self._client, ROUND_SECONDS if rounds else _FIRST_ROUND_SECONDS, interrupted)
                    # Opening a large folder again to check can cost the server half a second. The first
                    # round is not trusted, so that a server that miscounts cannot make passes spin.
                    if rounds and count > self._status[b"EXISTS"]:
                        return
                hasty = min(hasty + 1, 10) if time.monotonic() - began < _FIRST_ROUND_SECONDS else 0
                rounds += 1

    def close(self) -> None:
        # Nothing is left to say, and a LOGOUT on a dead link would wait out the timeout.
        with suppress(OSError):
            self._client.shutdown()

    def _attributes(self) -> dict[str, frozenset[str]]:
        self._client.folder_encode = False  # or one name such as R&D, sent unescaped, would fail the list
        try:
            with self._talking("list the folders"):
                listed = self._client.list_folders()
        finally:
            self._client.folder_encode = True
        attributes = {}
        for marks, _, name in listed:
            with suppress(ValueError):
                attributes[imap_utf7.decode(name) or "NIL"] = _lower(marks)
        return attributes

    def _others_refused(self, folder: str, uid: int) -> Refused | None:
        with self._talking(f"list {folder}"):
            self._select(folder)
            others = sorted(set(self._client.search("ALL")) - {uid})
        refusal = None
        for other in dict.fromkeys(others[-1:] + others[:1]):
            try:
                self._bodies(folder, [other])
                return None
            except Refused as error:
                refusal = error
        return refusal

    def _bodies(self, folder: str, uids: Sequence[int]) -> dict[int, Fetched]:
        found = self._fetch(folder, uids, [*_STAMP, f"BODY.PEEK[]<0.{FETCH_BYTES}>"])
        return {uid: Fetched(_stamp(data), _body(data)) for uid, data in found.items()}

    def _select(self, folder: str, write: bool = False, again: bool = False) -> None:
        if not again and self._open in ((folder, True), (folder, write)):
            return
        self._open = None
        self._status = self._client.select_folder(folder, readonly=not write)
        validity = self._status.get(b"UIDVALIDITY", 0)
        if self._validity.setdefault(folder, validity) != validity:
            raise Offline(f"{self._host} renumbered {folder} just now. Hamwise will read it again.")
        self._open = (folder, write)

    def _differs(self, folder: str) -> bool:
        self._select(folder, again=True)
        return self._shape() != self._listed.get(folder)

    def _shape(self) -> tuple[object, ...]:
        return self._status.get(b"UIDNEXT"), self._status.get(b"EXISTS")

    def _fetch(self, folder: str, uids: Sequence[int], items: list[str]) -> dict[int, dict[bytes, Any]]:
        found: dict[int, dict[bytes, Any]] = {}
        with self._talking(f"read mail in {folder}"):
            for some in _uid_sets(uids):
                self._select(folder)
                # IMAPClient.fetch takes no ranges, and files an unsolicited reply under the wrong UID.
                reply = self._client._command_and_check("FETCH", some, f"({' '.join(items)})", uid=True)
                lines = [
                    one for one in reply if one and not (isinstance(one, bytes) and _WITHOUT_UID.match(one))
                ]
                found |= parse_fetch_response(lines, normalise_times=False)
        return {uid: found[uid] for uid in uids if found.get(uid, {}).keys() - {b"SEQ", b"FLAGS", b"MODSEQ"}}

    @contextmanager
    def _talking(self, request: str = "answer", refusal: type[Refused] = Refused) -> Iterator[None]:
        try:
            yield
        except IMAPClient.ReadOnlyError as error:
            raise refusal(f"{self._host} would not {request}: the folder is read-only.") from error
        except (OSError, IMAPClient.Error) as error:
            said = quoted(error).rstrip(".")
            if _TRY_LATER.search(said) and not isinstance(error, OSError):
                raise Offline(
                    f"{self._host} is busy or is limiting this account ({said}). Try later."
                ) from error
            if isinstance(error, OSError | IMAPClient.AbortError):
                raise Dropped(f"The connection to {self._host} was lost. It is safe to try again.") from error
            advice = " Make room in the account." if "quota" in said.lower() else ""
            raise refusal(f"{self._host} would not {request} ({said}).{advice}") from error


def _uid_sets(uids: Sequence[int]) -> Iterator[str]:
    """These UIDs as ranges, in as few commands as the limits allow."""
    for start in range(0, len(uids), _SET_MESSAGES):
        text = ""
        for _, group in groupby(
            enumerate(sorted(uids[start : start + _SET_MESSAGES])), lambda at: at[1] - at[0]
        ):
            run = [uid for _, uid in group]
            if len(text) > _SET_BYTES:
                yield text[1:]
                text = ""
            text += f",{run[0]}:{run[-1]}" if len(run) > 1 else f",{run[0]}"
        yield text[1:]


def _lower(flags: Sequence[bytes | int]) -> frozenset[str]:
    return frozenset(flag.decode("latin-1").lower() for flag in flags if isinstance(flag, bytes))


def _stamp(data: dict[bytes, Any]) -> Stamp:
    arrived = data.get(b"INTERNALDATE")
    return Stamp(
        arrived.timestamp() if arrived else 0.0,
        data.get(b"RFC822.SIZE") or 0,
        _lower(data.get(b"FLAGS") or ()),
    )


def _body(data: dict[bytes, Any]) -> bytes | None:
    return next((value for key, value in data.items() if key.startswith(b"BODY[")), None)
