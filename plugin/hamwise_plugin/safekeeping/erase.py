"""Erasing all that Hamwise holds. Mail is not touched."""

import shutil
from contextlib import suppress

from hamwise_plugin.accounts import Secrets
from hamwise_plugin.files import explaining
from hamwise_plugin.home import Home
from hamwise_plugin.safekeeping.restore import AUTHORITIES
from hamwise_plugin.safekeeping.swapping import KEPT, STAGING, alone, with_logs
from hamwise_plugin.settings_file import BadSettings


def erase_everything(home: Home, secrets: Secrets) -> None:
    """Only Hamwise's own files go, for the user may have pointed HAMWISE_HOME at a folder with others."""
    with alone(home), explaining(f"erase the data in {home.folder}"):
        kept = [*home.folder.glob(f"{KEPT}/*-before-restore*"), *home.folder.glob(f"{KEPT}/*-damaged*")]
        for one in (home, *map(Home, kept)):
            with suppress(BadSettings):
                for account in one.settings().accounts:
                    secrets.forget(account)
        for folder in (*kept, *home.folder.glob(f"{STAGING}*")):
            shutil.rmtree(folder)
        for authority in home.folder.glob(f"{AUTHORITIES}/{'[0-9a-f]' * 16}.pem"):
            authority.unlink()
        for path in (home.model_path, home.state_path, home.settings_path):
            for file in with_logs(path):
                file.unlink()
