"""The index of a labelled corpus: `ham path` or `spam path`, one line a message, in arrival order."""

import os
import re
from pathlib import Path

from hamwise_trainer.errors import HamwiseError
from hamwise_trainer.reading.decoding import decode_text

_LABEL_FIRST = re.compile(r"""["']?(?P<label>ham|spam)["']?[\s,;|]+(?P<path>.+)""", re.IGNORECASE)
_LABEL_LAST = re.compile(r"""(?P<path>.*[^\s,;|])[\s,;|]+["']?(?P<label>ham|spam)["']?""", re.IGNORECASE)
_LIKE_A_PATH = re.compile(r"[/\\]|\.\w|^\S+$")
_LONGEST_LINE = 4_200


def read_index(path: str | os.PathLike[str]) -> list[tuple[bool, Path]]:
    """Whether each message is spam, and its file. `path` is the index or the folder that holds it."""
    index = Path(path)
    if index.is_dir():
        index /= "index"
    try:
        lines = decode_text(index.read_bytes()).splitlines()
    except OSError as error:
        raise HamwiseError(f"The index {index} cannot be read: {error.strerror}.") from error

    entries: list[tuple[bool, Path]] = []
    for number, line in enumerate(lines, 1):
        line = line[:_LONGEST_LINE].strip().strip(",;|").strip()
        if not line or line.startswith("#"):
            continue
        found = _LABEL_FIRST.fullmatch(line) or _LABEL_LAST.fullmatch(line)
        if found:
            file = _file(index, found["path"])
            if not _is_file(file):  # a spreadsheet may have more columns
                file = _file(index, re.split(r"[\t,;|]", found["path"], maxsplit=1)[0])
            if _is_file(file):
                entries.append((found["label"].lower() == "spam", file))
                continue
            if entries or _LIKE_A_PATH.search(found["path"]):
                raise HamwiseError(f"Line {number} of {index} names {file}, which is not a file.")
        elif entries or _is_file(index.parent / re.split(r"[\s,;|]+", line, maxsplit=1)[-1].strip('"')):
            raise HamwiseError(
                f"Line {number} of {index} should be 'ham' or 'spam' and then a path, not {line[:60]!r}."
            )
        # Anything else before the first message is a title or a row of column names.
    if not entries:
        raise HamwiseError(f"{index} lists no messages. Each line should be 'ham' or 'spam' and then a path.")
    return entries


def _file(index: Path, cell: str) -> Path:
    return index.parent / cell.strip().strip("\"'").replace("\\", "/")


def _is_file(path: Path) -> bool:
    return os.path.isfile(path)  # noqa: PTH113 (Path.is_file raises on a name that is too long)
