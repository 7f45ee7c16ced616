"""Which registered program an account signs in as. The user or packager supplies it."""

import os
from dataclasses import replace

from hamwise_plugin.accounts.providers import provider_for
from hamwise_plugin.settings import Account, OAuthClient
from hamwise_trainer.errors import HamwiseError


class NoClientId(HamwiseError):
    """The user has to register a program with the provider and give its id."""


def with_oauth(account: Account, client_id: str = "") -> Account:
    """The account set to sign in with a browser.

    A value comes from the argument, HAMWISE_OAUTH_*, the account as it was, or the provider table, in turn.
    """
    provider = provider_for(account)
    values = {
        name: _from_environment(name) or getattr(account.oauth, name, "") or getattr(provider, name, "")
        for name in ("client_id", "authorize_url", "token_url", "scope")
    }
    values["client_id"] = client_id.strip() or values["client_id"]
    if not (values["authorize_url"] and values["token_url"]):
        raise HamwiseError(
            f"Hamwise knows no browser sign-in for {account.host}. Use a password, or set "
            "HAMWISE_OAUTH_AUTHORIZE_URL, HAMWISE_OAUTH_TOKEN_URL and HAMWISE_OAUTH_SCOPE."
        )
    if not values["client_id"]:
        who = provider.name if provider else account.host
        raise NoClientId(
            f"Signing in with a browser needs a client id from {who}. "
            "The manual's accounts page shows how to get one."
        )
    return replace(account, oauth=OAuthClient(**values), password_command="")


def supplied_client_secret(account: Account) -> str:
    provider = provider_for(account)
    if provider and account.oauth and account.oauth.client_id == provider.client_id:
        return provider.client_secret
    return _from_environment("client_secret")


def _from_environment(name: str) -> str:
    return os.environ.get(f"HAMWISE_OAUTH_{name.upper()}", "").strip()
