"""The text files that the lab reads and writes."""

import csv
import io
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from hamwise_trainer.errors import HamwiseError
from hamwise_trainer.reading.decoding import decode_text

LARGEST_FILE = 100_000_000
_SEPARATORS = "\t;|, "  # of two that fit equally the earlier wins: a comma may be a decimal mark
_SEPARATOR_NAMES = {"tab": "\t", "\\t": "\t", "comma": ",", "semicolon": ";", "space": " "}


class Row(NamedTuple):
    number: int  # from 1, as a spreadsheet shows it
    cells: list[str]


def read_file(path: Path) -> str:
    try:
        with path.open("rb") as file:
            raw = file.read(LARGEST_FILE + 1)
    except OSError as error:
        raise HamwiseError(f"Cannot read {path}: {error.strerror}.") from error
    if len(raw) > LARGEST_FILE:
        raise HamwiseError(f"{path} is larger than {LARGEST_FILE // 10**6} MB. Use a sample of its rows.")
    text = decode_text(raw)
    if "\0" in text:  # as every workbook has
        raise HamwiseError(f"{path} is not a text file. Save it as CSV in UTF-8.")
    return text


def write_file(path: Path, text: str) -> None:
    """Only the user may read a new file, since it can hold words from their mail."""
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.touch(mode=0o600)
        path.write_text(text, encoding="utf-8", errors="replace", newline="")
    except OSError as error:
        raise HamwiseError(f"Cannot write {path}: {error.strerror}. Choose another place.") from error


def read_rows(path: Path, separator: str | None = None) -> tuple[list[Row], str]:
    """The rows of a CSV or TSV that hold anything, with trimmed cells, and the separator between them."""
    lines = io.StringIO(read_file(path), newline=None).readlines()
    if lines and lines[0].lower().startswith("sep="):  # Excel's hint, which it does not show as a row
        hint = lines.pop(0)[4:5]
        separator = separator or hint
    csv.field_size_limit(LARGEST_FILE)
    separator = separator or max(_SEPARATORS, key=lambda candidate: _regularity(lines, candidate))
    separator = _SEPARATOR_NAMES.get(separator.lower(), separator)
    if len(separator) != 1 or separator in '"\r\n':
        raise HamwiseError(f"{separator!r} cannot separate cells. Give one character, such as ';', or 'tab'.")
    records: list[list[str]] = []
    try:
        records.extend(csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True))
    except csv.Error as error:
        if separator != "\t":
            raise HamwiseError(
                f"Row {len(records) + 1} of {path} has a quotation mark that is not closed where its cell "
                'ends. Close it, and double any mark ("") inside a cell.'
            ) from error
        # Plain TSV has no quoting, so a quotation mark there is part of the text.
        records = [line.split("\t") for line in lines]
    rows = (Row(number, [cell.strip() for cell in cells]) for number, cells in enumerate(records, 1))
    return [row for row in rows if any(row.cells)], separator


def _regularity(lines: list[str], separator: str) -> int:
    """How many of the first rows this separator cuts into one same number of cells."""
    records = islice(csv.reader(lines, delimiter=separator, skipinitialspace=True), 200)
    widths = Counter(len(cells) for cells in records if len(cells) > 1)
    # Titles and comments have spaces too, so a space must fit clearly better than the others.
    return max(widths.values(), default=0) // (2 if separator == " " else 1)


def as_tsv(rows: Iterable[Sequence[str | float]]) -> str:
    """Text that a spreadsheet would run as a formula gets a leading apostrophe."""
    out = io.StringIO()
    csv.writer(out, delimiter="\t", lineterminator="\n").writerows(map(_cell, row) for row in rows)
    return out.getvalue()


def _cell(value: str | float) -> str:
    if not isinstance(value, str):
        return str(int(value)) if value % 1 == 0 else f"{value:.6g}"
    text = " ".join(value.split())
    return f"'{text}" if text.startswith(tuple("=+-@＝＋－＠")) else text
