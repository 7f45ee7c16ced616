"""Bringing back a backup. It may be damaged or a stranger's, so all is checked before anything is touched."""

import hashlib
import json
import shutil
import time
import zipfile
import zlib
from collections.abc import Callable
from contextlib import closing, suppress
from dataclasses import dataclass, replace
from pathlib import Path

from hamwise_plugin.files import explaining, replacing
from hamwise_plugin.home import Home
from hamwise_plugin.safekeeping.backup import FORMAT, MANIFEST
from hamwise_plugin.safekeeping.checking import model_is_whole, state_is_whole
from hamwise_plugin.safekeeping.swapping import alone, copy_database, staging, swap
from hamwise_plugin.settings import Account, Settings
from hamwise_plugin.settings_file import BadSettings, parse_settings
from hamwise_plugin.state.schema import open_state
from hamwise_plugin.state.store import State
from hamwise_trainer.errors import HamwiseError

AUTHORITIES = "authorities"  # the folder for certificate files that came with a backup
MAX_DATABASE_BYTES = 8 << 30
MAX_TEXT_BYTES = 16 << 20


@dataclass(frozen=True, slots=True)
class Restored:
    settings: Settings
    kept: Path | None  # the folder with what was there before, which can be restored in its turn
    notes: tuple[str, ...]  # what the user should know or do, as sentences


def restore_backup(home: Home, path: Path, may_run: Callable[[Account], bool] = lambda _: False) -> Restored:
    """`path` is a backup, or a folder that a restore kept.

    A password command that this home does not have already is brought back only if `may_run` agrees.
    """
    with alone(home), staging(home) as staged, staging(home) as blank:
        authorities = _copy_folder(path, staged) if path.is_dir() else _unpack(path, staged)
        settings = parse_settings(staged.settings_path.read_bytes(), f"The settings file in {path}")
        if not (model_is_whole(staged, blank) and state_is_whole(staged, blank)):
            raise _damaged(path)
        current = Settings()
        with suppress(BadSettings):
            current = home.settings()
        notes: list[str] = []
        accounts = [
            _settle_in(home, account, current.find_account(account.address), authorities, may_run, notes)
            for account in settings.accounts
        ]
        staged.save_settings(settings := replace(settings, accounts=tuple(accounts)))
        _distrust_the_gap(staged)
        names = [file.name for file in (home.settings_path, home.model_path, home.state_path)]
        if kept := swap(home, staged, names, "before-restore"):
            notes.append(f"What was here before is kept in {kept}.")
    return Restored(settings, kept, tuple(notes))


def _unpack(path: Path, staged: Home) -> dict[str, str]:
    """Members are fetched by name and written where Hamwise chooses, so a backup cannot bring a path."""
    try:
        with explaining(f"read {path}"), zipfile.ZipFile(path) as zip_:
            if MANIFEST not in zip_.namelist():
                raise _damaged(path)
            manifest = json.loads(_extract(zip_, staged.folder / MANIFEST, MAX_TEXT_BYTES).read_bytes())
            if manifest["format"] > FORMAT:
                raise HamwiseError(f"{path} was written by a newer Hamwise. Update Hamwise to restore it.")
            _extract(zip_, staged.settings_path, MAX_TEXT_BYTES)
            _extract(zip_, staged.model_path, MAX_DATABASE_BYTES)
            _extract(zip_, staged.state_path, MAX_DATABASE_BYTES)
            return {name: str(text) for name, text in manifest["authorities"].items()}
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError) as error:
        raise _damaged(path) from error
    except (ValueError, LookupError, TypeError, AttributeError) as error:  # a manifest of the wrong shape
        raise _damaged(path) from error


def _extract(zip_: zipfile.ZipFile, target: Path, limit: int) -> Path:
    member = zip_.getinfo(target.name)
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise zipfile.BadZipFile("the other methods cannot be unpacked in bounded memory")
    if member.file_size > limit:
        raise HamwiseError(f"{zip_.filename} holds a {target.name} over the limit of {limit >> 20} MB.")
    with zip_.open(member) as source, replacing(target) as file:
        shutil.copyfileobj(source, file)
    return target


def _copy_folder(folder: Path, staged: Home) -> dict[str, str]:
    files = (staged.settings_path, staged.model_path, staged.state_path)
    if not any((folder / file.name).is_file() for file in files):
        raise HamwiseError(f"{folder} is a folder without Hamwise's data. Choose the backup file itself.")
    staged.save_settings(Settings())
    for file in files:
        copy_database(folder / file.name, file)
    return {}


def _settle_in(
    home: Home,
    account: Account,
    here: Account | None,
    authorities: dict[str, str],
    may_run: Callable[[Account], bool],
    notes: list[str],
) -> Account:
    """The account as it can safely be on this computer."""
    if account.maildir:
        if not Path(account.maildir).is_dir():
            notes.append(
                f"The Maildir of {account.address} is not here. Add the account again with its folder."
            )
        return account
    if here and (here.host.lower(), here.port) != (account.host.lower(), account.port):
        here = None
    if here:  # its password may be in the keyring, so whom to trust with it is not for a file to say
        account = replace(account, ca_file=here.ca_file, certificate=here.certificate)
    elif account.ca_file in authorities and not Path(account.ca_file).is_file():
        account = replace(account, ca_file=_save_authority(home, authorities[account.ca_file]))
    known = here.password_command if here else ""
    if account.password_command and (account.password_command == known or may_run(account)):
        return account
    if not here:
        why = (
            "Its password command was left out" if account.password_command else "A backup holds no passwords"
        )
        notes.append(f"Sign in again to {account.address} on {account.host}. {why}.")
    return replace(account, password_command=known)


def _save_authority(home: Home, text: str) -> str:
    data = text.encode("ascii", "replace")
    path = home.folder / AUTHORITIES / f"{hashlib.sha256(data).hexdigest()[:16]}.pem"
    path.parent.mkdir(mode=0o700, exist_ok=True)
    with replacing(path) as file:
        file.write(data)
    return str(path)


def _distrust_the_gap(staged: Home) -> None:
    """The user may have rescued mail since the backup, so what came meanwhile must not count as new.

    Inbox is read again as after a renumbering, when only mail later than the last check is new.
    """
    with closing(open_state(staged.state_path)) as db:
        state = State(db, time.time)
        with state.transaction():
            for account in state.accounts.names():
                state.accounts.update(account, trouble=None, problem="")
                inbox = state.accounts.bookmark(account, "inbox")
                if inbox and state.accounts.standing(account).ready:
                    state.accounts.set_bookmark(account, "inbox", inbox._replace(validity=-1))
                    state.accounts.update(account, checked_at=state.clock())
            for record in state.messages.select("wanted = 'junk' AND sending IS NULL"):
                state.journal.drop(record.id)


def _damaged(path: Path) -> HamwiseError:
    return HamwiseError(
        f"{path} is not a Hamwise backup, or it is damaged or cut short. Nothing was changed."
    )
