"""The built-in table of mail providers."""

import tomllib
from dataclasses import dataclass
from functools import cache
from importlib.resources import files

from hamwise_plugin.settings import Account


@dataclass(frozen=True, slots=True)
class Provider:
    """One entry of `providers.toml`, which explains the fields."""

    name: str
    host: str
    domains: tuple[str, ...]
    other_hosts: tuple[str, ...] = ()
    port: int = 993
    starttls: bool = False
    user: str = "%EMAILADDRESS%"
    authserv_id: str = ""
    steps: tuple[str, ...] = ()
    app_password_url: str = ""
    refused: str = ""
    oauth_only: bool = False
    authorize_url: str = ""
    token_url: str = ""
    scope: str = ""
    client_id: str = ""
    client_secret: str = ""


@cache
def providers() -> tuple[Provider, ...]:
    table = tomllib.loads(files("hamwise_resources").joinpath("providers.toml").read_text("utf-8"))
    return tuple(
        Provider(**{key: tuple(value) if isinstance(value, list) else value for key, value in entry.items()})  # type: ignore[arg-type]
        for entry in table["provider"]
    )


def provider_of_address(address: str) -> Provider | None:
    domain = address.rpartition("@")[2].lower()
    return next((provider for provider in providers() if domain in provider.domains), None)


def provider_of_host(host: str) -> Provider | None:
    """Any program may listen on this computer, so its address names no provider."""
    host = host.lower()
    found = (provider for provider in providers() if host == provider.host or host in provider.other_hosts)
    return None if host == "127.0.0.1" else next(found, None)


def provider_for(account: Account) -> Provider | None:
    """Whose steps and advice apply. The server comes first: a firm's own domain may be hosted by Google."""
    return None if account.maildir else provider_of_host(account.host) or provider_of_address(account.address)
