"""Cuts many strings at once into hashed words, word pairs and four-character fragments."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from hamwise_trainer.features.letters import ALONE, DIGIT, Codes, Indexes, code_points, fold

FRAGMENT = 4
GAP = " " * 4  # around every string: wide enough that nothing in one depends on its neighbours

_BASE = 0x01000193
_MIX = np.uint32(0x9E3779B1)
_MIX_AGAIN = np.uint32(0x85EBCA6B)
_powers: Codes = np.ones((2, 1), np.uint32)


class Pieces(NamedTuple):
    hashes: Codes
    strings: Indexes  # which string each came from
    starts: Indexes  # in folded characters
    ends: Indexes


class Strings:
    """Strings laid end to end and folded."""

    def __init__(self, strings: Sequence[str]) -> None:
        self.codes, self.places = fold(code_points(GAP + GAP.join(strings) + GAP))
        lengths = np.fromiter(map(len, ("", *strings)), np.intp, len(strings) + 1)
        self.offsets = (lengths + len(GAP)).cumsum()  # where each string began, before folding
        self.bounds = self.places.searchsorted(self.offsets)

    def words(self) -> Pieces:
        codes = self.codes
        inside, alone = codes >= DIGIT, codes >= ALONE
        joins = inside ^ alone
        joined = joins[:-1] & joins[1:]
        starts = (inside[1:] > joined).nonzero()[0] + 1
        ends = (inside[:-1] > joined).nonzero()[0] + 1
        # A polynomial hash of any stretch is a difference of running sums, scaled back to its start.
        rising, falling = _powers_up_to(len(codes))
        sums = np.zeros(len(codes) + 1, np.uint32)
        (codes * rising[: len(codes)]).cumsum(dtype=np.uint32, out=sums[1:])
        hashes = (sums.take(ends) - sums.take(starts)) * falling.take(starts)
        firsts = starts.searchsorted(self.bounds)
        strings = np.arange(len(firsts) - 1).repeat(firsts[1:] - firsts[:-1])
        return Pieces(_scramble(hashes), strings, starts, ends)

    def fragments(self) -> Codes:
        """The hash of the four characters that start at each position."""
        twos = self.codes[:-1] * _MIX + self.codes[1:]
        return (twos[:-2] * _MIX_AGAIN + twos[2:]) * _MIX


def pairs(words: Pieces) -> Pieces:
    (firsts,) = (words.strings[:-1] == words.strings[1:]).nonzero()
    hashes = (words.hashes[:-1] * _MIX_AGAIN + words.hashes[1:]) * _MIX
    return Pieces(
        hashes.take(firsts),
        words.strings.take(firsts),
        words.starts.take(firsts),
        words.ends.take(firsts + 1),
    )


def _scramble(hashes: Codes) -> Codes:
    """Spread every bit of a hash into its top bits."""
    mixed = hashes * _MIX
    mixed ^= mixed >> 15
    mixed *= _MIX_AGAIN
    return mixed


def _powers_up_to(length: int) -> Codes:
    """Two rows: the powers of the base, and of its inverse modulo 2**32."""
    global _powers
    powers = _powers
    if powers.shape[1] < length:
        powers = np.empty((2, 2 * length), np.uint32)
        powers[0], powers[1], powers[:, 0] = _BASE, pow(_BASE, -1, 1 << 32), 1
        _powers = powers = powers.cumprod(axis=1, dtype=np.uint32)
    return powers
