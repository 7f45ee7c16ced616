"""Checking and teaching mail from files, in steps that a window can show and stop."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import islice
from pathlib import Path
from typing import Literal

from hamwise_plugin.engine import Engine
from hamwise_plugin.mailboxes.folder_names import choose_folders, is_trash
from hamwise_trainer.errors import HamwiseError, UnreadableMessage
from hamwise_trainer.reading import Message, read_message
from hamwise_trainer.reading.sources import Source, find_messages

Filed = Literal["Junk", "Trash", ""]

_STEP = 400  # messages: about half a second, of which saving the model is a small part
_TOP_BYTES = 1024
_GMAIL_LABELS = re.compile(rb"(?:X-GM-THRID:.*\n)?X-Gmail-Labels:(.*(?:\n[ \t].*)*)")


@dataclass(frozen=True, slots=True)
class Survey:
    count: int
    in_junk: int  # of these, in a Junk folder inside the chosen one
    in_trash: int
    first: Source


def survey(paths: Sequence[Path]) -> Survey:
    first, counts = None, Counter[Filed]()
    for source, filed in _sources(paths):
        first = first or source
        counts[filed] += 1
    if first is None:
        raise HamwiseError(f"There is no mail in {paths[0]}. Choose saved messages, an mbox or a Maildir.")
    return Survey(counts.total(), counts["Junk"], counts["Trash"], first)


def is_unknown(engine: Engine, message: Message) -> bool:
    """Neither taught nor listed, so that forgetting it undoes teaching it and nothing more."""
    listed = engine.state.messages.select("fingerprint = ? LIMIT 1", message.fingerprint)
    return not listed and not engine.filter.example(message.fingerprint)


class Teaching:
    """Where a whole mailbox was chosen, only its Junk is taught as spam, and only the rest as good.

    Its Trash holds mail of both kinds, and is never taught.
    """

    def __init__(self, paths: Sequence[Path], found: Survey, spam: bool) -> None:
        self.spam = spam
        wanted = "Junk" if spam and found.in_junk else ""
        self.total = found.in_junk if wanted else found.count - found.in_junk - found.in_trash
        self.learned = self.known = self.unreadable = 0
        self.problem = ""  # with the first message that could not be read
        self._left = (source for source, filed in _sources(paths) if filed == wanted)

    @property
    def done(self) -> int:
        return self.learned + self.known + self.unreadable

    def step(self, engine: Engine) -> bool:
        """Teach some more, durably. False once there is nothing left."""
        from hamwise_trainer import Lesson

        sources, lessons = list(islice(self._left, _STEP)), []
        for source in sources:
            try:
                lessons.append(Lesson(read_message(source.read()), self.spam))
            except UnreadableMessage as error:
                self.unreadable += 1
                self.problem = self.problem or f"{Path(source.name).name}: {error}"
        changed = engine.filter.learn_many(lessons)
        self.learned += changed
        self.known += len(lessons) - changed
        return len(sources) == _STEP


def filed_as(source: Source, path: Path) -> Filed:
    """By the folders and the mbox that hold it below the chosen `path`, or its labels in a Gmail export."""
    parts = Path(source.path).parts[len(path.parts) :]
    kinds = set(map(_kind, (*parts, *_gmail_labels(source)) if source.span else parts[:-1]))
    return "Junk" if "Junk" in kinds else "Trash" if "Trash" in kinds else ""


def is_whole_mailbox(path: Path) -> bool:
    """A Gmail export or a folder with an Inbox, and with Junk in it: so the rest of it is not spam."""
    if not (path.is_dir() or path.is_file()):
        return False  # looking would use up a pipe
    first = next(find_messages(path), None)
    has_inbox = path.is_dir() and any(_folder_name(one.name) in ("inbox", "cur") for one in path.iterdir())
    if not (has_inbox or (first and _gmail_labels(first))):
        return False
    return any(filed == "Junk" for _, filed in _sources([path]))


def _sources(paths: Sequence[Path]) -> Iterator[tuple[Source, Filed]]:
    return ((source, filed_as(source, path)) for path in paths for source in find_messages(path))


def _gmail_labels(source: Source) -> list[str]:
    """Google Takeout puts all folders in one mbox, and names them at the top of each message."""
    start, end = source.span or (0, 0)
    try:
        top = source._replace(span=(start, min(end, start + _TOP_BYTES))).read()
    except UnreadableMessage:
        return []  # reading it whole reports why
    found = _GMAIL_LABELS.match(top)
    return [label.strip() for label in found[1].decode(errors="replace").split(",")] if found else []


@lru_cache(maxsize=256)
def _kind(name: str) -> str:
    name = _folder_name(name)
    return "Junk" if "junk" in choose_folders("INBOX", {name: ()}) else "Trash" if is_trash(name) else ""


def _folder_name(name: str) -> str:
    return name.lower().lstrip(".").removesuffix(".mbox").removesuffix(".sbd")
