"""Labelled mail from indexes, folders and the user's own lessons, merged into one corpus."""

import os
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from email.utils import mktime_tz, parsedate_tz
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from hamwise_trainer.errors import HamwiseError, UnreadableMessage
from hamwise_trainer.evaluation.corpus import read_index
from hamwise_trainer.reading import Message, read_message
from hamwise_trainer.reading.sources import Source, find_messages

Progress = Callable[[int, int], None] | None


@dataclass(frozen=True)
class Corpus:
    messages: list[Message]
    spam: NDArray[np.bool_]
    arrival: NDArray[np.float64]  # from 0 to 1 within each input; NaN where an input has no dates
    numbers: NDArray[np.float64]  # a table's columns of numbers; mail has none
    markup: list[str] = field(default_factory=list)  # the texts with their HTML left in, if asked for
    notes: list[str] = field(default_factory=list)  # what was passed over

    @property
    def has_text(self) -> bool:
        return any(message.subject or message.body for message in self.messages)

    def __str__(self) -> str:
        return f"{(~self.spam).sum():,} good messages and {self.spam.sum():,} spam"

    def require_both_classes(self) -> None:
        if self.spam.all() or not self.spam.any():
            raise HamwiseError(f"The corpus has {self}. The lab needs examples of both.")


class _Item(NamedTuple):
    message: Message
    spam: bool
    markup: str


def load_corpus(
    paths: Sequence[Path],
    taught: Iterable[tuple[Message, bool]] = (),
    *,
    markup: bool = False,
    keep_copies: bool = False,
    progress: Progress = None,
) -> Corpus:
    """Each path is a TREC index, or a folder with `ham` and `spam` somewhere beneath it.

    Copies of a message count once, under the last label given, so that no model is tested on a message
    that it learned.
    """
    inputs = [found for path in paths for found in _find_inputs(path)]
    total = sum(len(sources) for sources, _ in inputs)
    notes: list[str] = []
    items: list[_Item] = []
    arrival: list[float] = []
    for sources, in_order in inputs:
        start = len(items)
        for spam, source in sources:
            try:
                raw = source.read()
                source_text = read_message(raw, keep_markup=True).text if markup else ""
                items.append(_Item(read_message(raw), spam, source_text))
            except UnreadableMessage as error:
                notes.append(f"Passed over {source.name}: {error}")
            if progress:
                progress(len(items) + len(notes), total)
        arrival += _arrival(items[start:], in_order)
    # Only the text of a taught message is stored, so it has no markup to keep.
    lessons = [_Item(message, spam, message.text) for message, spam in taught]
    items += lessons
    arrival += _arrival(lessons, in_order=False)

    last_copy = {item.message.fingerprint: at for at, item in enumerate(items)}
    kept = range(len(items)) if keep_copies else sorted(last_copy.values())
    if len(kept) < len(items):
        notes.append(f"Copies of other messages, left out: {len(items) - len(kept):,}.")
    if not kept:
        raise HamwiseError(
            "The corpus is empty. Give an index, a folder with mail in ham/ and spam/, "
            "or teach the filter some mail first."
        )
    return Corpus(
        messages=[items[at].message for at in kept],
        spam=np.array([items[at].spam for at in kept], dtype=bool),
        arrival=np.array(arrival)[kept],
        numbers=np.empty((len(kept), 0)),
        markup=[items[at].markup for at in kept] if markup else [],
        notes=notes,
    )


def _find_inputs(path: Path) -> list[tuple[list[tuple[bool, Source]], bool]]:
    """Labelled sources, and whether they are listed in order of arrival."""
    if not path.is_dir():
        return [([(spam, source) for spam, file in read_index(path) for source in find_messages(file)], True)]
    inputs = []
    for parent, folders, _ in os.walk(path):
        folders.sort()
        classes = [name for name in folders if name.lower() in ("ham", "spam")]
        sources = [
            (name.lower() == "spam", source)
            for name in classes
            for source in find_messages(Path(parent, name))
        ]
        if classes:
            inputs.append((sources, False))
            folders[:] = [name for name in folders if name not in classes]
    if inputs:
        return inputs
    if (path / "index").is_file():
        return _find_inputs(path / "index")
    raise HamwiseError(f"{path} has no folders named ham and spam beneath it. Sort the mail into those two.")


def _arrival(items: list[_Item], in_order: bool) -> list[float]:
    if in_order or not items:
        return list(np.linspace(0, 1, len(items)))
    times = np.array([_time(item.message) for item in items])
    if np.isnan(times).mean() > 0.5:
        return [np.nan] * len(items)
    ranks = np.nan_to_num(times).argsort(kind="stable").argsort()  # the few without a date come first
    return list(ranks / len(items))


def _time(message: Message) -> float:
    """The receiving server's stamp is preferred, since spam often lies about its date."""
    for stamp in (message.header("received").rpartition(";")[2], message.header("date")):
        parts = parsedate_tz(stamp)
        if parts and 1970 <= parts[0] <= 2200:
            return mktime_tz(parts)
    return np.nan
