"""Numbers as spreadsheets write them, with either decimal mark."""

import math
import re

_DECORATION = re.compile(r"[\s'’$€£¥₹]")  # spaces and apostrophes group digits in some countries
_NUMERAL = {
    mark: re.compile(
        rf"[+-]?(?:\d*|[1-9]\d{{0,2}}(?:[{group}]\d{{2,3}})*[{group}]\d{{3}})(?:[{mark}]\d*)?(?:e[+-]?\d+)?",
        re.IGNORECASE,
    )
    for mark, group in (".,", ",.")
}
_TRUTH = {"true": 1.0, "yes": 1.0, "false": 0.0, "no": 0.0}


def read_number(cell: str, decimal: str) -> float | None:
    """The value of "1,234.5", "12%", "(3)", "$4" or "TRUE", or None. `decimal` is "." or ","."""
    if len(cell) > 60:
        return None
    text = _DECORATION.sub("", cell).replace("−", "-").lower()
    if text in _TRUTH:
        return _TRUTH[text]
    if text.startswith("(") and text.endswith(")"):
        text = f"-{text[1:-1]}"
    elif text.endswith("-"):
        text = f"-{text[:-1]}"
    numeral = text.removesuffix("%")
    if not _NUMERAL[decimal].fullmatch(numeral):
        return None
    try:
        value = float(numeral.replace("," if decimal == "." else ".", "").replace(",", "."))
    except ValueError:  # a sign or mark with no digits
        return None
    return (value if numeral == text else value / 100) if math.isfinite(value) else None
