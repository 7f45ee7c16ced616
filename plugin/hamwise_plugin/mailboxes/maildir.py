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
    Refused,
    Role,
    Stamp,
)
from hamwise_plugin.state.maildir_uids import MaildirUids
from hamwise_trainer.errors import HamwiseError

_INBOX = "INBOX"
_PARTS = ("new", "cur")  # in the order in which a file passes through them, so that a scan misses none
_FLAGS = {"S": SEEN, "F": FLAGGED, "R": ANSWERED, "T": DELETED}
_WANTED: dict[Only, str] = {"all": "", "read": "S", "valued": "FR"}
_INFO = re.compile(r"[:;!]2,")  # a colon, except where file names cannot have one
_MBSYNC_UID = re.compile(r",U=\d+")
_POLL_SECONDS = 0.2
_CLOCK_TICK = 2_000_000_000  # nanoseconds, on the coarsest file systems


class MaildirMailbox:
    moves_by_copy = False

    def __init__(self, root: Path, uids: MaildirUids, junk_folder: str = "") -> None:
        self._root, self._uids, self._junk_folder = root, uids, junk_folder
        self._paths: dict[str, Path] = {}
        self._files: dict[str, dict[int, str]] = {}  # by folder and UID, as "cur/name"
        self._next_uid: dict[str, int] = {}
        self._scanned_at: dict[str, int] = {}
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
            for part in ("tmp", *_PARTS):
                (path / part).mkdir(0o700, exist_ok=True)
        self._paths[self._name(path)] = path
        return self._name(path)

    def listing(self, folder: str, start: int = 1, only: Only = "all") -> Listing:
        changed = self._changed_at(folder)
        # A folder's clock is coarse, so its standing still proves nothing just after a change.
        settled = only != "all" or self._scanned_at.get(folder, 0) > max(changed, default=0) + _CLOCK_TICK
        if changed != self._listed.get(folder) or not settled:
            self._scan(folder)
        if only == "all":
            self._listed[folder] = changed
        uids = [
            uid
            for uid, file in self._files[folder].items()
            if uid >= start
            and "T" not in (letters := _letters(file))
            and (only == "all" or any(letter in letters for letter in _WANTED[only]))
        ]
        # Another Maildir at the same account's address must not inherit this one's numbers.
        return Listing(zlib.crc32(os.fsencode(self._paths[folder])), self._next_uid[folder], sorted(uids))

    def stamps(self, folder: str, uids: Sequence[int]) -> dict[int, Stamp]:
        return {uid: stamp for uid, _, stamp in self._find(folder, uids)}

    def fetch(self, folder: str, uids: Sequence[int]) -> dict[int, Fetched]:
        return {uid: Fetched(stamp, _start_of(path)) for uid, path, stamp in self._find(folder, uids)}

    def check_others(self, folder: str, uid: int) -> None:
        """One file that cannot be read says nothing of the others."""

    def headers(self, folder: str, uids: Sequence[int], names: Sequence[str]) -> list[bytes]:
        return [_start_of(path) or b"" for _, path, _ in self._find(folder, uids)]

    def move(self, folder: str, uids: Sequence[int], target: str) -> None:
        for uid, path, _ in self._find(folder, uids):
            # mbsync takes a file that brings its UID along for a different message of that folder.
            name = _MBSYNC_UID.sub("", path.name)
            goal = self._paths[target] / path.parent.name / name
            if goal.exists() or self._uids.has(target, _base(name)):
                goal = goal.with_name(f"{uuid.uuid4().hex}.{name}")
            try:
                goal.parent.mkdir(0o700, exist_ok=True)
                path.rename(goal)
            except OSError as error:
                raise NotMoved(f"Cannot move mail to {goal.parent}: {error.strerror}.") from error
            self._uids.retire(folder, _base(path.name))
            del self._files[folder][uid]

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
        parts = [self._paths[folder] / part for part in _PARTS]
        return [part.stat().st_mtime_ns for part in parts if part.is_dir()]

    def _scan(self, folder: str) -> None:
        path, began = self._paths[folder], time.time_ns()
        files: dict[str, str] = {}
        try:
            for part in (part for part in _PARTS if (path / part).is_dir()):
                with os.scandir(path / part) as entries:
                    names = [one.name for one in entries if not one.name.startswith(".") and one.is_file()]
                files |= {_base(name): f"{part}/{name}" for name in names}
        except OSError as error:
            raise Refused(f"Cannot read {path}: {error.strerror}.") from error
        uids, next_uid = self._uids.number(folder, files, lambda name: _modified(path / files[name]))
        self._files[folder] = {uid: files[name] for name, uid in uids.items()}
        self._next_uid[folder], self._scanned_at[folder] = next_uid, began

    def _find(self, folder: str, uids: Sequence[int]) -> Iterator[tuple[int, Path, Stamp]]:
        """Flags are part of a file's name, so a name that is not there calls for one more scan."""
        scanned = False
        for uid in uids:
            found = self._stat(folder, uid)
            if not found and not scanned:
                self._scan(folder)
                found, scanned = self._stat(folder, uid), True
            if found:
                yield uid, *found

    def _stat(self, folder: str, uid: int) -> tuple[Path, Stamp] | None:
        try:
            path = self._paths[folder] / self._files[folder][uid]
            status = path.stat()
        except (KeyError, OSError):
            return None
        flags = frozenset(_FLAGS[letter] for letter in _letters(path.name) if letter in _FLAGS)
        return path, Stamp(status.st_mtime, status.st_size, flags)


def _maildirs(path: Path, depth: int) -> Iterator[Path]:
    if (path / "cur").is_dir():
        yield path
    for child in path.iterdir() if depth else ():
        if child.name not in ("tmp", *_PARTS) and child.is_dir() and os.access(child, os.R_OK | os.X_OK):
            yield from _maildirs(child, depth - 1)


def _base(name: str) -> str:
    return _INFO.split(name, maxsplit=1)[0] or name


def _letters(name: str) -> str:
    return "".join(_INFO.split(name, maxsplit=1)[1:])


def _modified(path: Path) -> int:
    try:
        return path.stat().st_mtime_ns
    except OSError:
        return time.time_ns()


def _start_of(path: Path) -> bytes | None:
    try:
        with path.open("rb") as file:
            return file.read(FETCH_BYTES)
    except OSError:
        return None
