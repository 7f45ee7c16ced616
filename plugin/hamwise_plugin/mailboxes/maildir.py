"""A Maildir as a Mailbox: Maildir++ (`.Junk`), or plain subfolders as mbsync and OfflineIMAP make them."""

import os
import re
import time
import uuid
import zlib
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from imapclient import imap_utf7

from hamwise_plugin.files import explaining
from hamwise_plugin.mailboxes.folder_names import DEFAULT_JUNK, choose_folders, junk_choices
from hamwise_plugin.mailboxes.mailbox import (
    ANSWERED,
    DELETED,
    FETCH_BYTES,
    FLAGGED,
    SEEN,
    Fetched,
    Listing,
    NotMoved,
    Only,
    Role,
    Stamp,
)
from hamwise_plugin.mailboxes.maildir_scan import PARTS, base, changed_at, letters, scan
from hamwise_plugin.state.maildir_uids import MaildirUids
from hamwise_trainer.errors import HamwiseError

_INBOX = "INBOX"
_FLAGS = {"S": SEEN, "F": FLAGGED, "R": ANSWERED, "T": DELETED}
_WANTED: dict[Only, str] = {"all": "", "read": "S", "valued": "FR"}
_MBSYNC_UID = re.compile(r",U=\d+")
_POLL_SECONDS = 0.2


class MaildirMailbox:
    moves_by_copy = False

    def __init__(self, root: Path, uids: MaildirUids, junk_folder: str = "") -> None:
        self._root, self._uids, self._junk_folder = root, uids, junk_folder
        self._paths: dict[str, Path] = {}
        self._listed: dict[str, list[int]] = {}  # when its directories had last changed

    def folders(self) -> dict[Role, str]:
        with explaining(f"read {self._root}"):
            self._paths = {self._name(path): path for path in _maildirs(self._root, depth=2)}
        if _INBOX not in self._paths:
            raise HamwiseError(f"{self._root} is not a Maildir: it has no cur folder. Is its disk connected?")
        return choose_folders(_INBOX, dict.fromkeys(self._paths, ()), self._junk_folder)

    def junk_choices(self) -> list[str]:
        self.folders()
        return junk_choices(_INBOX, dict.fromkeys(self._paths, ()))

    def create_junk(self) -> str:
        name = self._junk_folder or DEFAULT_JUNK
        if self._paths[_INBOX] == self._root:
            path = self._root / f".{imap_utf7.encode(name.replace('/', '.').lstrip('.')).decode()}"
        else:
            path = self._root / name
        with explaining(f"create {path}"):
            path.mkdir(0o700, parents=True, exist_ok=True)
            for part in ("tmp", *PARTS):
                (path / part).mkdir(0o700, exist_ok=True)
        self._paths[self._name(path)] = path
        return self._name(path)

    def listing(self, folder: str, start: int = 1, only: Only = "all") -> Listing:
        if only == "all":
            self._listed[folder] = self._changed_at(folder)
        next_uid = scan(self._uids, folder, self._paths[folder])
        uids = [
            uid
            for file, uid in self._uids.files(folder, start).items()
            if "T" not in (flags := letters(file))
            and (only == "all" or any(letter in flags for letter in _WANTED[only]))
        ]
        # Another Maildir at the same account's address must not inherit this one's numbers.
        return Listing(zlib.crc32(os.fsencode(self._paths[folder])), next_uid, uids)

    def stamps(self, folder: str, uids: Sequence[int]) -> dict[int, Stamp]:
        return {uid: stamp for uid, _, stamp in self._find(folder, uids)}

    def fetch(self, folder: str, uids: Sequence[int]) -> dict[int, Fetched]:
        return {uid: Fetched(stamp, _start_of(path)) for uid, path, stamp in self._find(folder, uids)}

    def check_others(self, folder: str, uid: int) -> None:
        """One file that cannot be read says nothing of the others."""

    def headers(self, folder: str, uids: Sequence[int], names: Sequence[str]) -> list[bytes]:
        return [_start_of(path) or b"" for _, path, _ in self._find(folder, uids)]

    def move(self, folder: str, uids: Sequence[int], target: str) -> None:
        taken = {base(file) for file in self._uids.files(target)}
        for uid, path, _ in self._find(folder, uids):
            # mbsync takes a file that brings its UID along for a different message of that folder.
            name = _MBSYNC_UID.sub("", path.name)
            goal = self._paths[target] / path.parent.name / name
            if goal.exists() or base(os.fsencode(f"{path.parent.name}/{name}")) in taken:
                goal = goal.with_name(f"{uuid.uuid4().hex}.{name}")
            try:
                goal.parent.mkdir(0o700, exist_ok=True)
                path.rename(goal)
            except OSError as error:
                raise NotMoved(f"Cannot move mail to {goal.parent}: {error.strerror}.") from error
            self._uids.retire(folder, uid)

    def finish_move(self, folder: str, uids: Sequence[int]) -> None:
        """A rename is never half done."""

    def mark(self, folder: str, uids: Sequence[int], spam: bool) -> None:
        """Maildir has no keywords that programs agree on."""

    def labels(self, folder: str, uids: Sequence[int]) -> Mapping[int, Sequence[str]]:
        return {}

    def add_labels(self, folder: str, uid: int, labels: Sequence[str]) -> None:
        """Only Gmail has labels."""

    def wait(self, folder: str, interrupted: Callable[[], bool]) -> None:
        while not interrupted():
            time.sleep(_POLL_SECONDS)
            if self._changed_at(folder) != self._listed.get(folder):
                return

    def close(self) -> None:
        """Nothing is held open."""

    def _name(self, path: Path) -> str:
        name = path.relative_to(self._root).as_posix().lstrip(".")
        if path == self._root or (name.upper() == _INBOX and not (self._root / "cur").is_dir()):
            return _INBOX
        with suppress(ValueError):
            name = imap_utf7.decode(name.encode("ascii"))
        return os.fsencode(name).decode(errors="replace") + ("/" if name == _INBOX else "")

    def _changed_at(self, folder: str) -> list[int]:
        return [changed_at(self._paths[folder] / part) for part in PARTS]

    def _find(self, folder: str, uids: Sequence[int]) -> Iterator[tuple[int, Path, Stamp]]:
        """Flags are part of a file's name, so a name that is not there calls for one more scan."""
        scanned = False
        for uid in uids:
            found = self._stat(folder, uid)
            if not found and not scanned:
                scan(self._uids, folder, self._paths[folder])
                found, scanned = self._stat(folder, uid), True
            if found:
                yield uid, *found

    def _stat(self, folder: str, uid: int) -> tuple[Path, Stamp] | None:
        if not (file := self._uids.file(folder, uid)):
            return None
        path = self._paths[folder] / os.fsdecode(file)
        try:
            status = path.stat()
        except OSError:
            return None
        flags = frozenset(_FLAGS[letter] for letter in letters(file) if letter in _FLAGS)
        return path, Stamp(status.st_mtime, status.st_size, flags)


def _maildirs(path: Path, depth: int) -> Iterator[Path]:
    if (path / "cur").is_dir():
        yield path
    for child in path.iterdir() if depth else ():
        if child.name not in ("tmp", *PARTS) and child.is_dir() and os.access(child, os.R_OK | os.X_OK):
            yield from _maildirs(child, depth - 1)


def _start_of(path: Path) -> bytes | None:
    try:
        with path.open("rb") as file:
            return file.read(FETCH_BYTES)
    except OSError:
        return None
