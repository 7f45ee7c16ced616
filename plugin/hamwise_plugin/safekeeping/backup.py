"""Everything but secrets, in one zip file."""

import json
import re
import sqlite3
import time
import zipfile
from contextlib import closing, suppress
from dataclasses import replace
from pathlib import Path

from hamwise_plugin.files import replacing
from hamwise_plugin.home import Home
from hamwise_plugin.safekeeping.checking import model_is_whole, state_is_whole
from hamwise_plugin.safekeeping.swapping import staging
from hamwise_plugin.settings import Account
from hamwise_plugin.settings_file import dump_settings
from hamwise_plugin.state.schema import open_state
from hamwise_trainer.database import damaged, plain_errors
from hamwise_trainer.errors import HamwiseError

FORMAT = 1
MANIFEST = "hamwise-backup.json"
_CERTIFICATE = re.compile(r"-----BEGIN CERTIFICATE-----[\w\s+/=]+-----END CERTIFICATE-----", re.ASCII)
_HOLDS_THE_PASSWORD = re.compile(r"\s*(\S*/)?(echo|printf)\s[^$`|]*")


def make_backup(home: Home, path: Path) -> Path:
    """Safe while Hamwise runs. Returns the file, which gets a dated name if `path` is a folder."""
    if path.is_dir():
        path /= f"hamwise-{time.strftime('%Y-%m-%d')}.zip"
    _refuse_to_overwrite(home, path)
    settings = home.settings()
    settings = replace(settings, accounts=tuple(map(_without_secret, settings.accounts)))
    authorities = {account.ca_file: _certificates(account.ca_file) for account in settings.accounts}
    with staging(home) as copy, staging(home) as blank:
        _copy_databases(home, copy)
        if not state_is_whole(copy, blank):
            raise damaged(home.state_path)
        if not model_is_whole(copy, blank):
            raise damaged(home.model_path)
        with (
            replacing(path) as file,
            zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as zip_,
        ):
            found = {name: text for name, text in authorities.items() if text}
            zip_.writestr(MANIFEST, json.dumps({"format": FORMAT, "authorities": found}, indent=2))
            zip_.writestr(copy.settings_path.name, dump_settings(settings))
            for database in (copy.model_path, copy.state_path):
                zip_.write(database, database.name)
    return path


def _copy_databases(home: Home, copy: Home) -> None:
    """The state goes first: a lesson that it still lists as due may be taught twice, but none is lost."""
    with (
        plain_errors(home.state_path),
        closing(open_state(home.state_path)) as state,
        closing(sqlite3.connect(copy.state_path)) as target,
    ):
        state.backup(target)
    with home.open_filter() as spam_filter:
        spam_filter.backup(copy.model_path)


def _refuse_to_overwrite(home: Home, path: Path) -> None:
    own = {file.resolve() for file in (home.model_path, home.state_path, home.settings_path)}
    if path.resolve() not in own:
        if not path.exists() or (path.is_file() and not path.stat().st_size):
            return
        with suppress(zipfile.BadZipFile, OSError):
            if path.is_file():
                with zipfile.ZipFile(path) as earlier:
                    if MANIFEST in earlier.namelist():
                        return
    raise HamwiseError(f"{path} is not an earlier backup, so it was left alone. Choose another name.")


def _without_secret(account: Account) -> Account:
    literal = _HOLDS_THE_PASSWORD.fullmatch(account.password_command)
    return replace(account, password_command="") if literal else account


def _certificates(ca_file: str) -> str:
    """Only these, for the same file may hold a private key."""
    with suppress(OSError):
        return "".join(f"{one}\n" for one in _CERTIFICATE.findall(Path(ca_file).read_text("latin-1")))
    return ""
