"""A labelled table as people save it: find its header and label, and tell numbers from text."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple
from unicodedata import normalize

import numpy as np
from numpy.typing import NDArray

from hamwise_trainer.errors import HamwiseError
from hamwise_trainer.lab.files import Row, read_rows
from hamwise_trainer.lab.numerals import read_number

_LABEL_NAMES = ("label", "class", "is spam", "target", "prediction", "spam", "category")
_SPAM_LABELS = {"1", "spam", "junk", "y"}
_GOOD_LABELS = {"0", "-1", "ham", "good", "n", "not spam", "non-spam", "nonspam", "legitimate"}
_MISSING = {"", "?", "-", "na", "n/a", "#n/a", "nan", "null", "none"}


@dataclass(frozen=True)
class Layout:
    """What the user says about a table. Whatever is None is worked out from the file."""

    label: str | None = None  # a column: its name, its number from 1, "first" or "last"
    spam_label: str | None = None
    separator: str | None = None
    decimal: str | None = None
    ignore: Sequence[str] = ()


@dataclass(frozen=True)
class Table:
    rows: list[int]  # where each example stands in the file
    spam: NDArray[np.bool_]
    numbers: NDArray[np.float64]  # a row per example
    texts: list[str]  # each example's text cells, joined; empty if the table has only numbers
    notes: list[str]  # how the file was understood, for the log


class _Column(NamedTuple):
    number: int
    name: str
    cells: Sequence[str]

    def __str__(self) -> str:
        return f"column {self.number}" + (f" ({_quote(self.name)})" if self.name else "")


def read_table(path: Path, layout: Layout) -> Table:
    rows, separator = read_rows(path, layout.separator)
    if not rows:
        raise HamwiseError(f"{path} is empty. Give a table with a row per message.")
    rows = _without_titles(rows)
    width = Counter(len(row.cells) for row in rows).most_common(1)[0][0]
    if width < 2:
        raise HamwiseError(
            f"Row {rows[0].number} of {path} has only one cell. A table needs a label and at least one "
            "more column; if it has them, name the character between them with --separator."
        )
    header = rows[0].cells if _is_header(rows, layout.label) else []
    rows = [row for row in rows if row.cells != header]  # joined exports repeat it
    if not rows:
        raise HamwiseError(f"{path} has a header and no rows below it.")
    columns = _columns(rows, header)
    places = [row.number for row in rows]

    label = _label_column(columns, layout.label)
    spam = _labels(label, places, layout.spam_label)
    ignored = [_find(columns, name) for name in layout.ignore]
    # A file is often sorted by label, and then its row numbers would give the answer away.
    ignored += [column for column in columns if column not in ignored and _counts_up(column.cells)]
    features = [column for column in columns if column not in (label, *ignored) and any(column.cells)]
    if not features:
        raise HamwiseError(f"{path} has no column to learn from besides its label.")
    numeric = [column for column in features if _is_numeric(column.cells)]
    textual = [column for column in features if column not in numeric]
    decimal = layout.decimal or _decimal_mark(numeric, places, separator)
    numbers = np.array([_numbers(column, places, decimal) for column in numeric]).reshape(-1, len(rows)).T
    texts = ["\n".join(cells) for cells in zip(*(column.cells for column in textual), strict=True)]
    notes = [
        f"Read from row {places[0]} to row {places[-1]}",
        f"Label: {label}",
        f"Columns of numbers: {len(numeric)}",
        *(f"Read as text: {column}" for column in textual),
        *(f"Left out: {column}" for column in ignored),
    ]
    return Table(places, spam, numbers, texts, notes)


def _quote(cell: str) -> str:
    return repr(cell if len(cell) <= 40 else f"{cell[:40]}…")


def _has(cell: str) -> str:
    return f"has {_quote(cell)}" if cell else "has nothing"


def _is_number(cell: str) -> bool:
    return read_number(cell, ".") is not None or read_number(cell, ",") is not None


def _is_numeric(cells: Sequence[str]) -> bool:
    """Mostly numbers, so that a slip in one cell is reported and does not turn the column into text."""
    present = {cell: count for cell, count in Counter(cells).items() if cell.lower() not in _MISSING}
    return 2 * sum(count for cell, count in present.items() if _is_number(cell)) > sum(present.values())


def _counts_up(cells: Sequence[str]) -> bool:
    return len(cells) > 3 and any(
        all(cell == str(number) for number, cell in enumerate(cells, first)) for first in (0, 1)
    )


def _without_titles(rows: list[Row]) -> list[Row]:
    """Drop comments, and the short rows of words above and below the table."""
    usual = Counter(sum(map(bool, row.cells)) for row in rows).most_common(1)[0][0]
    firsts = Counter(row.cells[0] for row in rows)

    def is_title(row: Row) -> bool:
        filled = [cell for cell in row.cells if cell]
        if _is_number(filled[0]) or _class_of(filled[0]) in _SPAM_LABELS | _GOOD_LABELS:
            return False  # a row of data that was cut short
        comment = filled[0].startswith("# ") and firsts[row.cells[0]] == 1
        return 2 * len(filled) <= usual or (comment and len(filled) != usual)

    kept = [index for index, row in enumerate(rows) if not is_title(row)]
    return rows[kept[0] : kept[-1] + 1] if kept else rows


def _is_header(rows: list[Row], label: str | None) -> bool:
    first = rows[0].cells
    if len(rows) == 1 or _counts_up([cell for cell in first if cell]):  # columns named 0, 1, 2...
        return True
    below = [[row.cells[at] for row in rows[1:200] if at < len(row.cells)] for at in range(len(first))]
    above_numbers = [cell for cell, cells in zip(first, below, strict=True) if cell and _is_numeric(cells)]
    if above_numbers:
        return 2 * sum(map(_is_number, above_numbers)) < len(above_numbers)
    if label and _plain(label) in map(_plain, first):
        return True
    # With only text to go by: a row of data holds a label, and labels recur.
    return not any(
        cell and at < len(row.cells) and _plain(row.cells[at]) == _plain(cell)
        for row in rows[1:]
        if row.cells != first
        for at, cell in enumerate(first)
    )


def _columns(rows: list[Row], header: list[str]) -> list[_Column]:
    width = Counter(len(row.cells) for row in rows).most_common(1)[0][0]
    used = 1 + max(at for at in range(width) if any(at < len(row.cells) and row.cells[at] for row in rows))
    for number, cells in rows:
        if len(cells) < used or any(cells[width:]):
            raise HamwiseError(
                f"Row {number} has {len(cells)} cells where the other rows have {width}. "
                "Look there for a missing value or a stray separator."
            )
    if any(header[width:]) or 0 < len(header) < used:
        raise HamwiseError(
            f"The header has {len(header)} cells, but row {rows[0].number} has {len(rows[0].cells)}. "
            "Give each column one name, and put quotes around a cell that holds the separator."
        )
    by_column = zip(*(row.cells[:used] for row in rows), strict=True)
    columns = (_Column(at + 1, header[at] if header else "", cells) for at, cells in enumerate(by_column))
    return [column for column in columns if column.name or any(column.cells)]


def _plain(name: str) -> str:
    return " ".join(normalize("NFKC", name).casefold().replace("_", " ").split()).rstrip(".:")


def _find(columns: list[_Column], wanted: str) -> _Column:
    named = [column for column in columns if column.name and _plain(column.name) == _plain(wanted)]
    if len(named) > 1:
        raise HamwiseError(f"Both {named[0]} and {named[1]} have that name. Give the column's number.")
    places = {str(column.number): column for column in columns}
    places |= {"first": columns[0], "last": columns[-1], "-1": columns[-1]}
    if column := named[0] if named else places.get(_plain(wanted)):
        return column
    names = ", ".join(_quote(column.name) for column in columns[:8] if column.name)
    raise HamwiseError(
        f"The table has no column {_quote(wanted)}. Give a number from 1 to {columns[-1].number}"
        + (f", or a name such as {names}." if names else "; it has no header row, so no names.")
    )


def _label_column(columns: list[_Column], wanted: str | None) -> _Column:
    """Unless told: a column named like a label, one that says "spam", the last or the first."""
    if wanted:
        return _find(columns, wanted)
    named = [column for name in _LABEL_NAMES for column in columns if _plain(column.name) == name]
    worded = [column for column in columns if "spam" in map(str.lower, set(column.cells))]
    for column in (*named, *worded, columns[-1], columns[0]):
        # With a slip in a few cells it is still the label column, and the slip is reported.
        commonest = Counter(map(_class_of, column.cells)).most_common(2)
        if sum(count for _, count in commonest) >= 0.8 * len(column.cells):
            return column
    raise HamwiseError("No column looks like a label, which has two values. Choose one with --label.")


def _class_of(cell: str) -> str:
    number = read_number(cell.replace(",", "."), ".")
    return _plain(cell) if number is None else f"{number:g}"


def _labels(column: _Column, places: list[int], spam_label: str | None) -> NDArray[np.bool_]:
    class_of = {cell: _class_of(cell) for cell in set(column.cells)}
    classes = [class_of[cell] for cell in column.cells]
    usual = [name for name, _ in Counter(filter(None, classes)).most_common(2)]
    spam_names = {_class_of(spam_label)} if spam_label else _SPAM_LABELS
    known = set() if spam_label else _SPAM_LABELS | _GOOD_LABELS
    self_evident = known.issuperset(usual)
    for place, cell, name in zip(places, column.cells, classes, strict=True):
        if name not in (known if self_evident else usual):
            raise HamwiseError(
                f"Row {place} {_has(cell)} in {column}, where the label should be "
                f"{' or '.join(map(_quote, usual or ['spam', 'ham']))}. Correct it, or choose the label "
                "column with --label (numbers count from 1)."
            )
    if not (self_evident or (spam_label and spam_names & set(usual))):
        raise HamwiseError(
            f"The labels in {column} are {' and '.join(map(_quote, usual))}. "
            "Say which one means spam with --spam-label."
        )
    return np.array([name in spam_names for name in classes])


def _decimal_mark(columns: list[_Column], places: list[int], separator: str) -> str:
    """The mark that most telling cells use. "1,234" tells nothing, so alone it is refused."""
    votes: Counter[str] = Counter()
    doubtful = None
    for column in columns:
        for cell in dict.fromkeys(column.cells):
            with_point, with_comma = read_number(cell, "."), read_number(cell, ",")
            if (with_point is None) != (with_comma is None):
                votes["," if with_point is None else "."] += 1
            elif with_point != with_comma and ("," in cell or separator == ";"):
                doubtful = doubtful or (column, cell)
    if doubtful and not votes:
        column, cell = doubtful
        raise HamwiseError(
            f"Row {places[column.cells.index(cell)]} has {_quote(cell)} in {column}, which could be "
            "thousands or decimals. Name the decimal mark with --decimal . or --decimal ,"
        )
    return "," if votes[","] > votes["."] else "."


def _numbers(column: _Column, places: list[int], decimal: str) -> list[float]:
    values = {}
    for cell in dict.fromkeys(column.cells):
        value = read_number(cell, decimal)
        if value is None or abs(value) > 1e30:
            wanted = "a smaller number" if value else f"a number such as 1{decimal}5"
            raise HamwiseError(
                f"Row {places[column.cells.index(cell)]} {_has(cell)} in {column}, which needs {wanted}. "
                f"Correct it, delete the row, or leave the column out with --ignore {column.number}."
            )
        values[cell] = value
    return [values[cell] for cell in column.cells]
