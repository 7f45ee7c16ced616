"""Folds text so that case, accents, look-alike letters and spacing tricks make no difference."""

import unicodedata

import numpy as np
from numpy.typing import NDArray

Codes = NDArray[np.uint32]
Indexes = NDArray[np.intp]

# A folded character is its code point plus one of these, so that a comparison tells its class.
DIGIT = 1 << 21
LETTER = 2 << 21
ALONE = 3 << 21  # of a script written without spaces: a word by itself, so word pairs are its bigrams
_INVISIBLE = 1
_SPACE = ord(" ")

_LOOK_ALIKES = dict(
    zip(
        "авсԁеһніјкӏморԛѕтԝхуёїαβϲεικνορτυχγηωΗΝΜΥΖıɑɡօսոᴀʙᴄᴅᴇꜰɢʜɪᴊᴋʟᴍɴᴏᴘʀꜱᴛᴜᴠᴡʏᴢ",
        "abcdehhijklmopqstwxyeiabceikvoptuxynwhnmyziagounabcdefghijklmnoprstuvwyz",
        strict=True,
    )
)
_UNSPACED_SCRIPTS = ("CJK", "HIRAGANA", "KATAKANA", "HANGUL", "THAI", "LAO", "KHMER", "MYANMAR")

# Filled in as characters are met, since folding all of Unicode would take a second at every start.
_table: Codes = np.zeros(0x110000, np.uint32)


def code_points(text: str) -> Codes:
    return np.frombuffer(text.encode("utf-32-le", "surrogatepass"), np.uint32)


def fold(points: Codes) -> tuple[Codes, Indexes]:
    """The folded characters that count, and where each stood in `points`."""
    codes = _table.take(points)
    if not codes.all():
        for point in set(points[codes == 0].tolist()):
            _table[point] = _fold_character(chr(point))
        codes = _table.take(points)
    space = codes == _SPACE
    drop = codes == _INVISIBLE
    drop[1:] |= space[1:] & space[:-1]
    drop[4:-4] |= _gaps_in_spaced_words(codes)
    (kept,) = (~drop).nonzero()
    return codes.take(kept), kept


def _gaps_in_spaced_words(codes: Codes) -> NDArray[np.bool_]:
    """For `codes[4:-4]`: the separators in runs of three or more single letters, as in "f r e e"."""
    outside = codes < DIGIT
    single = ((codes >> 21) == (LETTER >> 21))[1:-1] & outside[:-2] & outside[2:]
    gaps: NDArray[np.bool_] = single[2:-4] & single[4:-2] & (single[:-6] | single[6:])
    return gaps


def _fold_character(character: str) -> int:
    category = unicodedata.category(character)
    if character.isspace() or category == "Cc":
        return _SPACE
    if category == "Cf" or "\u0300" <= character <= "\u036f" or "\ufe00" <= character <= "\ufe0f":
        return _INVISIBLE
    plain = unicodedata.normalize("NFKD", character)
    if plain[0].isascii() and plain[0] != " " and all(map(unicodedata.combining, plain[1:])):
        character = plain[0]
    lower = character.lower()[0]
    character = _LOOK_ALIKES.get(character) or _LOOK_ALIKES.get(lower, lower)
    if character.isdigit():
        return DIGIT + ord(character)
    if (
        character in "$€£¥%"
        or category == "So"
        or unicodedata.name(character, "").startswith(_UNSPACED_SCRIPTS)
    ):
        return ALONE + ord(character)
    if character.isalpha() or category[0] == "M":
        return LETTER + ord(character)
    return ord(character)
