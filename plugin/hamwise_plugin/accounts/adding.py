"""Adding an account, or signing in to one again: prove that it works, then save it."""

import threading
import webbrowser
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from hamwise_plugin.accounts.discovery import clean_address
from hamwise_plugin.accounts.errors import NeedsSignIn
from hamwise_plugin.accounts.providers import provider_of_host
from hamwise_plugin.accounts.secrets import Secrets
from hamwise_plugin.files import explaining
from hamwise_plugin.home import Home
from hamwise_plugin.settings import Account, Settings
from hamwise_trainer.errors import HamwiseError


def add_account(
    home: Home,
    account: Account,
    secrets: Secrets,
    password: str | None = None,
    *,
    client_secret: str = "",
    browse: Callable[[str], object] | None = None,
    cancel: threading.Event | None = None,
) -> Account:
    """Nothing is saved, in the settings or the keyring, unless the mailbox opens.

    Without a `password` it comes from the account's command or is asked for. An OAuth account gives its
    sign-in page to `browse` and waits until the browser returns or `cancel` is set. An account that is
    already there keeps its choices and what was learned from it.
    """
    account = replace(account, address=clean_address(account.address), ca_file=_absolute(account.ca_file))
    old = home.settings().find_account(account.address)
    account = _keeping_choices(account, old)
    if account.maildir:
        account = replace(account, maildir=_checked_maildir(account.maildir))
    _refuse_second_name(home.settings(), account)
    if account.oauth:
        _check_oauth(account, secrets, client_secret, browse or secrets.browse or webbrowser.open, cancel)
    elif not account.maildir:
        _check_password(account, secrets, password)
    home.update_settings(lambda settings: settings.with_account(account))
    if old:
        secrets.forget(old, keeping=account)
    return account


def _keeping_choices(account: Account, old: Account | None) -> Account:
    if old is None:
        return account
    return replace(
        account,
        address=old.address,
        move=account.move and old.move,
        junk_folder=account.junk_folder or old.junk_folder,
        authserv_id=account.authserv_id or old.authserv_id,
    )


def _refuse_second_name(settings: Settings, account: Account) -> None:
    """Two accounts on one mailbox would each take the other's moves for the user's corrections."""

    def mailbox(one: Account) -> object:
        return one.maildir or (
            one.host.lower(),
            one.port if one.host == "127.0.0.1" else 0,
            one.login.lower(),
        )

    for other in settings.accounts:
        if other.address != account.address and mailbox(other) == mailbox(account):
            raise HamwiseError(f"That mailbox has already been added, as {other.address}.")


def _absolute(path: str) -> str:
    return str(Path(path).expanduser().absolute()) if path else ""


def _checked_maildir(path: str) -> str:
    folder = Path(path).expanduser().resolve()
    with explaining(f"open the Maildir {folder}"):
        inboxes = [folder, *(inner for inner in folder.iterdir() if inner.name.lower() == "inbox")]
        if not any((inbox / "cur").is_dir() and (inbox / "new").is_dir() for inbox in inboxes):
            raise HamwiseError(
                f"{folder} is not a Maildir. Choose the folder that holds cur, new and tmp, or the one that "
                "holds INBOX."
            )
    return str(folder)


def _check_password(account: Account, secrets: Secrets, password: str | None) -> None:
    from hamwise_plugin.accounts import signing_in, tls  # slow to import

    if (provider := provider_of_host(account.host)) and provider.oauth_only:
        raise NeedsSignIn(provider.refused)
    if password is None:
        tls.hang_up(
            tls.open_connection(account)
        )  # nobody should type a password for a server that is not there
        password = secrets.fresh(account)
    client, password = signing_in.with_password(account, password)
    signing_in.check_inbox(account, client)
    secrets.remember(account, password)


def _check_oauth(
    account: Account,
    secrets: Secrets,
    client_secret: str,
    browse: Callable[[str], object],
    cancel: threading.Event | None,
) -> None:
    from hamwise_plugin.accounts import oauth, signing_in, tls  # slow to import

    tls.hang_up(tls.open_connection(account))
    client_secret = client_secret.strip() or oauth.Grant.parse(secrets.stored(account)).client_secret
    grant, access = oauth.authorize(account, browse, client_secret, cancel)
    signing_in.check_inbox(account, signing_in.with_token(account, access[0]))
    secrets.remember(account, grant.dump())
    secrets.access_tokens[account] = access
