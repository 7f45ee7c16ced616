"""The mail that the starter learns from, with what belongs to one source taken out."""

import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from hamwise_trainer.errors import HamwiseError, UnreadableMessage
from hamwise_trainer.evaluation.corpus import read_index
from hamwise_trainer.reading import Message, read_message, read_text

WRITTEN = "written"

# The weight of a good message and of a spam. Present-day consumer mail is scarce, and matters most.
WEIGHTS = {
    WRITTEN: (3.0, 4.0),
    "modern-ham": (4.0, 4.0),
    "modern-lists": (0.035, 0.025),
    "spamassassin": (0.035, 0.12),
    "enron-spam": (0.035, 0.12),
}
CONSUMER = (WRITTEN, "modern-ham")

_LIST_TAG = re.compile(r"\[[\w-]+\] ?")


class Sample(NamedTuple):
    corpus: str
    source: str
    spam: bool
    message: Message


def read_corpora(folder: Path) -> Iterator[Sample]:
    for corpus in [name for name in WEIGHTS if name != WRITTEN]:
        indexes = sorted([*folder.glob(f"{corpus}/index"), *folder.glob(f"{corpus}/*/index")])
        if not indexes:
            raise HamwiseError(f"{folder} has no corpus named {corpus}. Unpack it there, with its index.")
        for index in indexes:
            mail = list(_read_all(index))
            for spam, message in mail if corpus in CONSUMER else _without_repeats(mail):
                yield Sample(corpus, index.parent.name, spam, message)


def read_written(folder: Path) -> Iterator[Sample]:
    """Model-written examples in ham-*.txt and spam-*.txt: a subject line and a body between `%%` lines."""
    for file in sorted(folder.glob("*am-*.txt")):
        for text in filter(None, map(str.strip, re.split(r"(?m)^%%$", file.read_text(encoding="utf-8")))):
            subject, _, body = text.partition("\n")
            message = read_message(read_text(f"Subject: {subject}\n\n{body}"))
            yield Sample(WRITTEN, file.stem, file.stem.startswith("spam"), message)


def _read_all(index: Path) -> Iterator[tuple[bool, Message]]:
    for spam, path in read_index(index):
        try:
            yield spam, read_message(path.read_bytes())
        except UnreadableMessage:
            continue


def _without_repeats(mail: list[tuple[bool, Message]]) -> list[tuple[bool, Message]]:
    """One of each campaign, less the footers and subject tags that a list adds to everything."""
    lines = Counter(line for _, message in mail for line in set(message.body.splitlines()))
    distinct = {}
    for spam, message in mail:
        body = "\n".join(line for line in message.body.splitlines() if lines[line] < len(mail) / 50)
        distinct[body[:100]] = spam, message._replace(subject=_LIST_TAG.sub("", message.subject), body=body)
    return list(distinct.values())
