"""Settings as versioned JSON. People edit this file by hand, so every value is checked."""

import difflib
import json
from dataclasses import MISSING, asdict, fields, is_dataclass
from pathlib import PureWindowsPath
from types import UnionType
from typing import Any, Literal, cast, get_args, get_origin

from hamwise_plugin.settings import Settings
from hamwise_trainer.errors import HamwiseError
from hamwise_trainer.reading.decoding import decode_text

FORMAT = 1
_KINDS = {str: "text in double quotes", int: "a whole number", bool: "true or false"}


class BadSettings(HamwiseError):
    """The settings cannot be read. The file is left as it was found."""


def dump_settings(settings: Settings) -> bytes:
    """Refuses what could not be read back."""
    text = json.dumps({"format": FORMAT, **asdict(settings)}, indent=2) + "\n"
    try:
        _checked(json.loads(text))
    except ValueError as error:
        raise HamwiseError(f"That was not saved: {error}.") from error
    return text.encode()


def parse_settings(data: bytes, name: str) -> Settings:
    try:
        values = json.loads(decode_text(data), object_pairs_hook=_without_repeats)
        if not isinstance(values, dict) or type(version := values.get("format")) is not int:
            raise ValueError(f'it must hold "format": {FORMAT}, a plain whole number')
        if version > FORMAT:
            raise BadSettings(f"{name} was written by a newer Hamwise. Update Hamwise to use it.")
        return _checked(values)
    except (ValueError, RecursionError) as error:
        raise BadSettings(
            f"{name} cannot be read: {_describe(error)}. Correct it, restore a backup, or move it away to "
            "start with fresh settings."
        ) from error


def _describe(error: Exception) -> str:
    if isinstance(error, json.JSONDecodeError):
        if not error.doc.strip():
            return "it is empty"
        return f"it is not valid JSON at line {error.lineno}, column {error.colno} ({error.msg})"
    return "it is nested too deeply" if isinstance(error, RecursionError) else str(error)


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    values: dict[str, Any] = {}
    for key, value in pairs:
        if key in values:
            raise ValueError(f"{key!r} is given twice")
        values[key] = value
    return values


def _build(kind: Any, value: Any, where: str) -> Any:
    """`value` from JSON as the annotated type `kind`."""
    origin, arguments = get_origin(kind), get_args(kind)
    if origin is UnionType:
        return None if value is None else _build(arguments[0], value, where)
    if origin is tuple:
        if not isinstance(value, list):
            raise ValueError(f"{where} must be a list in square brackets")
        return tuple(_build(arguments[0], item, f"{where}[{index}]") for index, item in enumerate(value))
    if origin is Literal:
        if (choice := str(value).strip().lower()) not in arguments:
            raise ValueError(f"{where} must be one of {', '.join(map(json.dumps, arguments))}")
        return choice
    if is_dataclass(kind):
        return _build_dataclass(kind, value, where)
    if type(value) is not kind:
        raise ValueError(f"{where} must be {_KINDS[kind]}")
    return value


def _build_dataclass(kind: Any, values: Any, where: str) -> Any:
    if not isinstance(values, dict):
        raise ValueError(f"{where} must be a group of values in curly brackets")
    known = {field.name: field for field in fields(kind)}
    for name in values:
        if name not in known:
            close = difflib.get_close_matches(name.lower(), known, n=1)
            raise ValueError(f"{where} has no {name!r}" + (f" (did you mean {close[0]!r}?)" if close else ""))
    for name, field in known.items():
        if field.default is MISSING and name not in values:
            raise ValueError(f"{where} needs {name!r}")
    return kind(**{name: _build(known[name].type, values[name], f"{where}.{name}") for name in values})


def _checked(values: dict[str, Any]) -> Settings:
    del values["format"]
    settings = cast(Settings, _build(Settings, values, "settings"))
    for account in settings.accounts:
        if settings.find_account(account.address) is not account:
            raise ValueError(f"the account {account.address!r} is listed twice or has spaces around it")
        if not 0 < account.port < 65536:
            raise ValueError(f"the port of {account.address!r} must be from 1 to 65535")
        junk = PureWindowsPath(account.junk_folder)  # which knows both kinds of slash
        if account.maildir and (junk.anchor or ".." in junk.parts):
            raise ValueError(f"the junk folder of {account.address!r} must be a folder inside its Maildir")
        if account.junk_folder.strip().lower() == "inbox":
            raise ValueError(f"the junk folder of {account.address!r} cannot be Inbox")
    return settings
