"""Finds the messages in files and folders."""

import os
import re
import stat
import sys
from collections.abc import Iterator
from itertools import chain, islice
from pathlib import Path
from typing import BinaryIO, NamedTuple, TypeVar

from hamwise_trainer.errors import HamwiseError, UnreadableMessage
from hamwise_trainer.reading import limits, mbox
from hamwise_trainer.reading.decoding import UTF16_MARKS, decode_text
from hamwise_trainer.reading.reader import check_size

Item = TypeVar("Item")

_OUTLOOK_SIGNATURE = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1"
_ARCHIVE_SIGNATURES = (
    b"\x1f\x8b",
    b"PK\x03\x04",
    b"\xfd7zXZ",
    b"BZh91AY",
    b"7z\xbc\xaf",
    b"\x28\xb5\x2f\xfd",
)
_EMLX_LENGTH = re.compile(rb"(\d{1,10}) *\r?\n(?=[!-9;-~]+:|From )")
_MAILDIR_NAME = re.compile(r"\d{10}\.\w+\.")
_NUMBERED = re.compile(r"(.+):([1-9][0-9]{0,8})")
_HEAD_BYTES = 1024
_SINGLE_MESSAGE_SUFFIXES = (".eml", ".emlx", ".msg")
# What mail programs and file managers keep beside the mail.
_NOT_MAIL_SUFFIXES = (".msf", ".dat", ".plist", ".emlxpart", ".sqlite", ".db", ".json", ".ini", ".lock")
_NOT_MAIL_NAMES = frozenset(
    {"table_of_contents", "filterlog.html", "junklog.html", "subscriptions", "archive_browser.html"}
)


class Source(NamedTuple):
    """Where one message is. Small enough to hand to a worker, which then reads it for itself."""

    name: str  # for people: the path, followed by ":N" for the Nth message of an mbox
    path: str = ""
    span: tuple[int, int] | None = None  # its bytes in an mbox
    data: bytes | None = None  # the message itself, if it came through a pipe

    def read(self) -> bytes:
        """The message's bytes. Raises only `UnreadableMessage`."""
        data = self.data
        if data is None:
            try:
                with open(self.path, "rb", buffering=0) as file:  # noqa: PTH123 (a Path costs as much as the read)
                    if self.span:
                        start, end = self.span
                        check_size(end - start)
                        file.seek(start)
                        return mbox.unquote(file.read(end - start))
                    size = os.fstat(file.fileno()).st_size
                    if size > limits.MESSAGE_BYTES:
                        _check_format(file.read(_HEAD_BYTES))
                        check_size(size)
                    data = file.readall()
            except OSError as error:
                raise UnreadableMessage(f"This file cannot be read: {error.strerror}.") from error
        _check_format(data)
        if data.startswith(_OUTLOOK_SIGNATURE):
            from hamwise_trainer.reading.outlook import convert

            return convert(data)
        if length := _EMLX_LENGTH.match(data):  # Apple Mail: a length, the message, then a property list
            return data[length.end() : length.end() + int(length[1])]
        return data


def _check_format(head: bytes) -> None:
    if head.startswith(_ARCHIVE_SIGNATURES):
        raise UnreadableMessage("This is a compressed file. Unpack it, and give the mail that it holds.")
    if head.startswith(UTF16_MARKS) and mbox.is_mbox(decode_text(head[:_HEAD_BYTES]).encode()):
        raise UnreadableMessage("This mbox was saved as UTF-16. Save it again as UTF-8.")
    if head.startswith(b"!BDN"):
        raise UnreadableMessage("This is an Outlook data file. Export it as an mbox first, as readpst does.")


def find_messages(path: str | os.PathLike[str]) -> Iterator[Source]:
    """The messages of a file, an mbox, a Maildir, a folder of these at any depth, or "-", in order.

    A source's name, such as "Inbox:3", finds that message again.
    """
    path = os.fspath(path)
    if path == "-":
        return _in_stream("-", sys.stdin.buffer)
    try:
        if Path(path).is_dir():
            return _in_folder(path, _entries(path), {Path(path).resolve()})
        if not stat.S_ISREG(Path(path).stat().st_mode):
            return _in_pipe(path)
        return _in_file(path)
    except FileNotFoundError:
        if (numbered := _NUMBERED.fullmatch(path)) and Path(numbered[1]).is_file():
            return _one_of(numbered[1], int(numbered[2]))
        raise HamwiseError(f"There is no file or folder named {path}.") from None
    except OSError as error:
        raise HamwiseError(f"{path} cannot be read: {error.strerror}.") from error


def _entries(folder: str) -> list[os.DirEntry[str]]:
    with os.scandir(folder) as entries:
        return sorted(entries, key=lambda entry: entry.name)


def _in_folder(folder: str, entries: list[os.DirEntry[str]], visited: set[Path]) -> Iterator[Source]:
    maildir = {"cur", "new"} <= {entry.name for entry in entries if entry.is_dir()}
    for entry in entries:
        name = entry.name.lower()
        if entry.is_dir():
            # A Maildir's subfolders begin with a dot, and its tmp holds deliveries still being written.
            passed_over = name == "tmp" if maildir else name.startswith((".", "__macosx"))
            if passed_over or (real := Path(entry.path).resolve()) in visited:
                continue
            visited.add(real)
            try:
                inside = _entries(entry.path)
            except OSError:
                yield Source(entry.path, entry.path)  # reading it reports why
            else:
                yield from _in_folder(entry.path, inside, visited)
        elif name.startswith(".") or not entry.is_file():
            continue
        elif name.endswith(_SINGLE_MESSAGE_SUFFIXES) or _MAILDIR_NAME.match(name):
            yield Source(entry.path, entry.path)  # no need to open it here as well as in a worker
        elif not (maildir or name.endswith(_NOT_MAIL_SUFFIXES) or name in _NOT_MAIL_NAMES):
            yield from _in_file(entry.path, skip_empty=True)


def _in_file(path: str, skip_empty: bool = False) -> Iterator[Source]:
    try:
        with open(path, "rb", buffering=_HEAD_BYTES) as file:  # noqa: PTH123
            head = file.read(_HEAD_BYTES)
            if mbox.is_mbox(head) and not path.lower().endswith(_SINGLE_MESSAGE_SUFFIXES):
                for name, span in _numbered(path, mbox.message_ranges(head, file.read)):
                    yield Source(name, path, span)
                return
            if skip_empty and not head:  # how Thunderbird keeps an empty folder
                return
    except OSError:
        pass  # reading it reports why
    yield Source(path, path)


def _one_of(path: str, number: int) -> Iterator[Source]:
    if source := next(islice(_in_file(path), number - 1, None), None):
        return iter([source])
    raise HamwiseError(f"{path} has fewer than {number:,} messages.")


def _in_pipe(path: str) -> Iterator[Source]:
    with Path(path).open("rb") as pipe:
        yield from _in_stream(path, pipe)


def _in_stream(name: str, stream: BinaryIO) -> Iterator[Source]:
    head = stream.read(_HEAD_BYTES)
    if mbox.is_mbox(head):
        for numbered, data in _numbered(name, mbox.piped_messages(head, stream)):
            yield Source(numbered, data=data)
    else:
        yield Source(name, data=head + stream.read(limits.MESSAGE_BYTES))


def _numbered(name: str, messages: Iterator[Item]) -> Iterator[tuple[str, Item]]:
    """A file with one message keeps its plain name."""
    first = list(islice(messages, 2))
    for number, message in enumerate(chain(first, messages), 1):
        yield f"{name}:{number}" if len(first) > 1 else name, message
