"""Numbering a Maildir folder's files. A directory that has not changed is not read, however large it is."""

import os
import re
import stat
import time
from pathlib import Path

from hamwise_plugin.mailboxes.mailbox import Refused
from hamwise_plugin.state.maildir_uids import MaildirUids, Scan

PARTS = ("new", "cur")  # in the order in which a file passes through them, so that a scan misses none
_INFO = re.compile(rb"[:;!]2,")  # a colon, except where file names cannot have one
_SECOND = 1_000_000_000


def scan(uids: MaildirUids, folder: str, path: Path) -> int:
    """Bring the folder's UIDs up to date, and return the next. New files are numbered in order of age."""
    last = uids.last_scan(folder)
    times: list[int] = []
    gone: dict[bytes, int] = {}  # UIDs by file
    came: dict[bytes, bytes] = {}  # files by base
    for part, before in zip(PARTS, (last.new, last.cur), strict=True):
        now, changed = time.time_ns(), changed_at(path / part)
        # A directory's clock is coarse, so its standing still proves nothing just after a change.
        tick = _SECOND // 20 if changed % _SECOND else 2 * _SECOND
        times.append(changed if now > changed + tick else 0)
        if changed != before:
            present, known = _files(path, part), uids.files(folder, prefix=f"{part}/".encode())
            gone |= {file: known[file] for file in known.keys() - present}
            came |= {base(file): file for file in present.difference(known)}
    # A file may have left new since that was looked at.
    earlier = (uids.files(folder, prefix=b"new/") | gone) if came else {}
    renamed = {uid: came.pop(name) for file, uid in earlier.items() if (name := base(file)) in came}
    root = os.fsencode(path) + b"/"
    aged = sorted((age, file) for file in came.values() if (age := _modified(root + file)) is not None)
    latest = Scan(last.next_uid + len(aged), *times)
    if gone or renamed or latest != last:
        added = {uid: file for uid, (_, file) in enumerate(aged, last.next_uid)}
        uids.save(folder, latest, gone.values(), renamed | added)
    return latest.next_uid


def changed_at(directory: Path) -> int:
    """-1 if it cannot be looked at. A copying program may set the time of modification back."""
    try:
        status = directory.stat()
    except OSError:
        return -1
    return max(status.st_mtime_ns, status.st_ctime_ns)


def base(file: bytes) -> bytes:
    """The part of a file's name that stays as its flags change."""
    name = file.partition(b"/")[2]
    return _INFO.split(name, maxsplit=1)[0] or name


def letters(file: bytes) -> str:
    return b"".join(_INFO.split(file, maxsplit=1)[1:]).decode("latin-1")


def _files(path: Path, part: str) -> set[bytes]:
    try:
        names = os.listdir(os.fsencode(path / part))  # noqa: PTH208
    except OSError as error:
        if part == "new" and isinstance(error, FileNotFoundError):  # archives leave out empty directories
            return set()
        raise Refused(f"Cannot read {path}: {error.strerror}.") from error
    prefix = f"{part}/".encode()
    return {prefix + name for name in names if not name.startswith(b".")}


def _modified(file: bytes) -> int | None:
    """None for what is no file, or is no longer there."""
    try:
        status = os.stat(file)  # noqa: PTH116
    except OSError:
        return None
    return status.st_mtime_ns if stat.S_ISREG(status.st_mode) else None
