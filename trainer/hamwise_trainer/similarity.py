"""Whether one message is a near-copy of another: close enough that a correction of one holds for both."""

import re
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from hamwise_trainer.features.extract import TEXT_LIMIT
from hamwise_trainer.features.facts import address_site, is_reply
from hamwise_trainer.features.letters import DIGIT, LETTER
from hamwise_trainer.features.pieces import Strings
from hamwise_trainer.reading.message import Message

_OPENING = 40  # words
_VERIFIED = re.compile(r"\bdmarc=pass\b", re.IGNORECASE)


class _Outline(NamedTuple):
    subject: set[int]
    opening: set[int]
    pairs: set[tuple[int, int]]


def lookalikes(message: Message, candidates: Sequence[Message]) -> list[int]:
    """The positions of the candidates that are near-copies of `message`."""
    outline = _outline(message)
    return [
        position
        for position, candidate in enumerate(candidates)
        if not _quotes(candidate, message)
        and not _one_imitates(message, candidate)
        and _alike(outline, _outline(candidate))
    ]


def _alike(one: _Outline, other: _Outline) -> bool:
    # A shop's promotions and receipts can be mostly the same footer, but they start differently.
    needed = 0.35 if _overlap(one.subject, other.subject) >= 0.5 else 0.7
    return _overlap(one.opening, other.opening) >= needed and _overlap(one.pairs, other.pairs) >= 0.5


def _quotes(one: Message, other: Message) -> bool:
    """A reply repeats what it answers, and is no copy of it."""
    answered = one.header("in-reply-to") != other.header("in-reply-to")
    return answered or is_reply(one) != is_reply(other)


def _one_imitates(one: Message, other: Message) -> bool:
    """Phishing copies real mail word for word. Only a verified sender tells them apart."""
    verified = [bool(_VERIFIED.search(message.header("authentication-results"))) for message in (one, other)]
    same_site = address_site(one.header("from")) == address_site(other.header("from"))
    return verified[0] != verified[1] or (verified[0] and not same_site)


def _outline(message: Message) -> _Outline:
    strings = Strings([message.subject, message.body[:TEXT_LIMIT]])
    words = strings.words()
    first_letters = strings.codes.take(words.starts)
    hashes = (
        words.hashes * ((first_letters < DIGIT) | (first_letters >= LETTER))
    ).tolist()  # all numbers are alike
    body = int(words.strings.searchsorted(1))
    return _Outline(set(hashes[:body]), set(hashes[body : body + _OPENING]), set(pairwise(hashes)))


def _overlap(one: set[int] | set[tuple[int, int]], other: set[int] | set[tuple[int, int]]) -> float:
    shared = len(one & other)
    return shared / (len(one) + len(other) - shared) if shared else 0.0
