"""Messages in, sets of hashed features out."""

from collections.abc import Iterator, Sequence
from enum import IntEnum
from functools import lru_cache, partial
from itertools import accumulate, chain, pairwise
from typing import Any, NamedTuple
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from hamwise_trainer.features.facts import LINK_LIMIT, facts
from hamwise_trainer.features.headers import READ, read_headers
from hamwise_trainer.features.letters import Codes, Indexes
from hamwise_trainer.features.pieces import FRAGMENT, Strings, pairs
from hamwise_trainer.reading.message import Message

SLOT_BITS = 20  # four times the slots gives 3% fewer errors, and a slower start
SLOTS = 1 << SLOT_BITS
BATCH = 48  # messages whose arrays still fit the processor's cache
TEXT_LIMIT = 5000  # characters weighed; half as many gives 8% more errors
FRAGMENT_LIMIT = 1500  # more is slower and no more accurate
URL_LIMIT = 80


class Group(IntEnum):
    WORDS = 0
    PAIRS = 1
    SUBJECT = 2
    FACTS = 3
    LINKS = 4
    HEADER_WORDS = 5
    FRAGMENTS = 6
    HEADER_FRAGMENTS = 7


GROUPS = len(Group)

# A key is 32 bits: a feature's group, its message's row in the batch, its slot. One sort orders them all.
GROUP_SHIFT = 29
_SLOT_SHIFT = 32 - SLOT_BITS


class Features(NamedTuple):
    """The features of one message or a batch."""

    slots: Codes  # by group, then by message, then ascending
    sizes: Indexes  # how many: a row for each group, a column for each message

    def each(self) -> Iterator["Features"]:
        edges = [0, *self.sizes.cumsum().tolist()]
        count = self.sizes.shape[1]
        for message in range(count):
            parts = [self.slots[edges[at] : edges[at + 1]] for at in range(message, GROUPS * count, count)]
            yield Features(np.concatenate(parts), self.sizes[:, message : message + 1])


@lru_cache(maxsize=GROUPS)
def _tag(group: Group, name: str = "") -> int:
    """XORed into a slot, this sets the group and keeps the same word in different places apart."""
    return group << GROUP_SHIFT | crc32(f"{group.name} {name}".encode(errors="replace")) >> _SLOT_SHIFT


_HEADER_TAGS = {name: _tag(Group.HEADER_WORDS, name) for name in READ}
_fact_tag = lru_cache(maxsize=1000)(partial(_tag, Group.FACTS))


class Extraction:
    """Every occurrence of every feature in up to `BATCH` messages, as keys.

    The strings are each message's text, then each one's subject, then its links, then all their headers.
    """

    def __init__(self, messages: Sequence[Message]) -> None:
        self.count = count = len(messages)
        self.headers = headers = [read_headers(message) for message in messages]
        self.facts = [facts(m, dict(read)) for m, read in zip(messages, headers, strict=True)]
        all_headers = list(chain.from_iterable(headers))
        self.strings = strings = Strings(
            [message.text[:TEXT_LIMIT] for message in messages]
            + [message.subject[:TEXT_LIMIT] for message in messages]
            + [_links_and_names(message) for message in messages]
            + [value for _, value in all_headers]
        )
        rows = np.arange(count, dtype=np.uint32) << SLOT_BITS
        header_counts = list(map(len, headers))
        header_tags = np.fromiter([_HEADER_TAGS[name] for name, _ in all_headers], np.uint32)
        tags = np.concatenate(
            [rows | _tag(group) for group in (Group.WORDS, Group.SUBJECT, Group.LINKS)]
            + [rows.repeat(header_counts) | header_tags]
        )
        self.words = words = strings.words()
        word_keys = (words.hashes >> _SLOT_SHIFT) ^ tags.take(words.strings)

        tags[:count] = rows | _tag(Group.PAIRS)
        self.pairs = pairs(words)
        pair_keys = (self.pairs.hashes >> _SLOT_SHIFT) ^ tags.take(self.pairs.strings)

        fact_tags = np.fromiter(map(_fact_tag, chain.from_iterable(self.facts)), np.uint32)
        fact_keys = fact_tags | rows.repeat(list(map(len, self.facts)))

        bounds = strings.bounds.tolist()
        header_bounds = [bounds[at] for at in accumulate(header_counts, initial=3 * count)]
        self.stretches = _stretches(bounds[: count + 1]) + _stretches(header_bounds)
        fragments = strings.fragments()
        parts = [fragments[stretch] for stretch in self.stretches]
        tags = np.concatenate([rows | _tag(Group.FRAGMENTS), rows | _tag(Group.HEADER_FRAGMENTS)])
        fragment_keys = (np.concatenate(parts) >> _SLOT_SHIFT) ^ tags.repeat(list(map(len, parts)))
        self.keys: list[NDArray[Any]] = [word_keys, pair_keys, fact_keys, fragment_keys]

    def distinct_keys(self) -> Codes:
        keys = np.concatenate(self.keys)
        keys.sort()
        first = np.empty(len(keys), np.bool_)
        first[0] = True
        np.not_equal(keys[1:], keys[:-1], out=first[1:])
        return keys.compress(first)

    def features(self) -> Features:
        keys = self.distinct_keys()
        groups = np.arange(GROUPS, dtype=np.uint32) << GROUP_SHIFT
        edges = keys.searchsorted(groups[:, None] | np.arange(self.count + 1, dtype=np.uint32) << SLOT_BITS)
        return Features(keys & np.uint32(SLOTS - 1), edges[:, 1:] - edges[:, :-1])


def extract(messages: Sequence[Message]) -> Features:
    return Extraction(messages).features()


def extract_each(messages: Sequence[Message]) -> Iterator[Features]:
    for start in range(0, len(messages), BATCH):
        yield from extract(messages[start : start + BATCH]).each()


def _links_and_names(message: Message) -> str:
    names = [url[:URL_LIMIT] for url, _ in message.links[:LINK_LIMIT]]
    return " ".join(names + [name[:URL_LIMIT] for name, _ in message.attachments[:LINK_LIMIT]])


def _stretches(bounds: list[int]) -> list[slice]:
    """Where fragments may start between each bound and the next."""
    return [
        slice(start, max(start, min(end - FRAGMENT + 1, start + FRAGMENT_LIMIT)))
        for start, end in pairwise(bounds)
    ]
