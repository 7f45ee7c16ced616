"""Enough CSS to tell whether a person would see an element's text. When in doubt, they would."""

import re
from dataclasses import dataclass
from functools import lru_cache

Colour = tuple[int, int, int] | None  # None when it cannot be known, as over a picture

_SMALLEST_READABLE_PIXELS = 3.5
_FAINTEST_OPACITY = 0.1
_NEAREST_COLOURS = 24  # summed over red, green and blue: #f7f7f7 on white
_OFF_SCREEN_PIXELS = -500
_NAMED_COLOURS = {
    "aqua": "00ffff",
    "azure": "f0ffff",
    "black": "000000",
    "blue": "0000ff",
    "fuchsia": "ff00ff",
    "ghostwhite": "f8f8ff",
    "gray": "808080",
    "green": "008000",
    "grey": "808080",
    "ivory": "fffff0",
    "lime": "00ff00",
    "maroon": "800000",
    "navy": "000080",
    "olive": "808000",
    "orange": "ffa500",
    "purple": "800080",
    "red": "ff0000",
    "silver": "c0c0c0",
    "snow": "fffafa",
    "teal": "008080",
    "white": "ffffff",
    "yellow": "ffff00",
}
_PIXELS_PER_UNIT = {"": 1, "px": 1, "pt": 4 / 3, "rem": 16, "pc": 16, "in": 96, "cm": 38, "mm": 3.8}
_INHERITED = ("", "inherit", "unset", "currentcolor")
_NO_BACKGROUND = (*_INHERITED, "none", "transparent", "initial")
_OFFSETS = frozenset({"left", "top", "right", "text-indent", "margin-left", "margin-top"})

_LENGTH = re.compile(r"([-+]?(?:\d{1,9}(?:\.\d*)?|\.\d+))([a-z%]*)")
_SIZE_IN_FONT = re.compile(r"(?<![^ ])(?:[\d.]+(?:px|pt|r?em|%)|0)(?![^ /])")
_HEX_COLOUR = re.compile(r"#?([0-9a-f]{6})|#([0-9a-f]{3})")
_RGB_COLOUR = re.compile(r"rgba?\( *(\d{1,3})[ ,]+(\d{1,3})[ ,]+(\d{1,3})(?:[ ,/]+([\d.]+%?))? *\)")
COMMENT = re.compile(r"/\*.*?(?:\*/|\Z)|<!--|-->", re.DOTALL)


@dataclass(slots=True, eq=False)  # hashed by identity, which is quick: `_look` reuses equal ones
class Look:
    """The inherited state of an element. A child may undo all of it but `removed`."""

    unseen: str = ""  # what stands in for its text: "" if it is seen, else "gap" or "nothing"
    removed: bool = False
    invisible: bool = False
    size: float = 16
    colour: Colour = (0, 0, 0)
    background: Colour = (255, 255, 255)


_look = lru_cache(maxsize=1024)(Look)
PLAIN = Look()


@lru_cache(maxsize=4096)
def restyle(parent: Look, declarations: str) -> Look:
    """The look of a child of `parent` that has these declarations, the weakest first."""
    invisible, size, colour, background = parent.invisible, parent.size, parent.colour, parent.background
    style = _parse(declarations)
    removed = parent.removed or _removes(style)
    if "visibility" in style:
        invisible = style["visibility"] in ("hidden", "collapse")
    if style.get("font-size", "") not in _INHERITED:
        pixels = _pixels(style["font-size"], size)
        size = 16 if pixels is None or pixels < 0 else pixels
    if style.get("background", "") not in _NO_BACKGROUND:
        background = _colour(style["background"], background)
    if style.get("background-image", "") not in _NO_BACKGROUND:
        background = None
    if style.get("color", "") not in _INHERITED:
        colour = _colour(style["color"], background)

    unseen = ""
    if removed or size < _SMALLEST_READABLE_PIXELS:
        unseen = "nothing"
    elif invisible or _alike(colour, background):
        unseen = "gap"
    return _look(unseen, removed, invisible, size, colour, background)


@lru_cache(maxsize=1024)
def _parse(declarations: str) -> dict[str, str]:
    style: dict[str, str] = {}
    important: dict[str, str] = {}
    if "/*" in declarations:
        declarations = COMMENT.sub("", declarations)
    for declaration in declarations.lower().split(";"):
        name, _, value = declaration.partition(":")
        name = name.strip()
        value, bang, _ = value.partition("!")
        if name == "background-color":
            name = "background"
        elif name == "font":
            size = _SIZE_IN_FONT.search(value)
            name, value = "font-size", size[0] if size else "medium"
        (important if bang else style)[name] = value.strip()
    return style | important


def _removes(style: dict[str, str]) -> bool:
    if style.get("display") == "none":
        return True
    if "opacity" in style and _faint(style["opacity"]):
        return True
    if style.get("overflow") == "hidden":
        for name in ("height", "max-height", "width", "max-width"):
            pixels = _pixels(style.get(name, ""), 1000)
            if pixels is not None and pixels <= 1:
                return True
    if _OFFSETS.isdisjoint(style):
        return False
    placed = style.get("position") in ("absolute", "fixed", "relative")
    return any(
        (_pixels(style[name], 16) or 0) <= _OFF_SCREEN_PIXELS
        for name in _OFFSETS.intersection(style)
        if placed or "-" in name
    )


def _faint(opacity: str) -> bool:
    share = _pixels(opacity, 1)
    return share is not None and share < _FAINTEST_OPACITY


def _pixels(length: str, relative_to: float) -> float | None:
    found = _LENGTH.fullmatch(length)
    if not found:
        return None
    number, unit = float(found[1]), found[2]
    if unit in ("em", "%"):
        return number * relative_to / (100 if unit == "%" else 1)
    return number * _PIXELS_PER_UNIT.get(unit, 8)


@lru_cache(maxsize=1024)
def _colour(value: str, behind: Colour) -> Colour:
    if value == "transparent":
        return behind
    if found := _HEX_COLOUR.fullmatch(_NAMED_COLOURS.get(value, value)):
        red, green, blue = bytes.fromhex(found[1] or "".join(digit * 2 for digit in found[2]))
        return red, green, blue
    if found := _RGB_COLOUR.fullmatch(value):
        return behind if found[4] and _faint(found[4]) else (int(found[1]), int(found[2]), int(found[3]))
    return None


def _alike(one: Colour, other: Colour) -> bool:
    if one is None or other is None:
        return False
    return abs(one[0] - other[0]) + abs(one[1] - other[1]) + abs(one[2] - other[2]) <= _NEAREST_COLOURS
