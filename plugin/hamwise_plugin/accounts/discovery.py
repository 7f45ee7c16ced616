"""From an address to its server: the built-in table, then autoconfig, then what the user types."""

import ipaddress
import re
from dataclasses import replace
from typing import NoReturn

from hamwise_plugin.accounts.providers import provider_of_address, provider_of_host
from hamwise_plugin.settings import Account
from hamwise_trainer.errors import HamwiseError

_HOST = re.compile(r"[\w-]{1,63}(\.[\w-]{1,63})*\.?")
_ADDRESS = re.compile(rf"[^\s@<>\0-\x1f\x7f]+@{_HOST.pattern}")


class ServerNotFound(HamwiseError):
    """The user has to type the server's name."""


def clean_address(text: str) -> str:
    """The address in what people paste: with spaces around it, after a name, or as a mailto: link."""
    address = re.sub(r"^[^<>]*<([^<>]*)>$", r"\1", text.strip()).strip().removeprefix("mailto:")
    if len(address) > 254 or not _ADDRESS.fullmatch(address):
        raise HamwiseError(f"{text[:100]!r} is not an email address. Give one such as name@example.org.")
    local, _, domain = address.rpartition("@")
    return f"{local}@{domain.lower().rstrip('.')}"


def discover(address: str, host: str = "", port: int = 0, user: str = "", starttls: bool = False) -> Account:
    """The account's settings. Whatever is given wins, and with a `host` nothing is looked up."""
    address = clean_address(address)
    if host.strip():
        host, port = _host_and_port(host, port)
        found = Account(address, host, 143 if starttls else 993)
    elif provider := provider_of_address(address):
        found = Account(address, provider.host, provider.port, provider.user, provider.starttls)
    else:
        from hamwise_plugin.accounts.autoconfig import look_up  # slow to import

        found = look_up(address) or _not_found(address)
    port = port or (143 if starttls and not found.starttls else found.port)
    if not 0 < port < 65536:
        raise HamwiseError(f"{port} is not a port. IMAP is usually on 993, or on 143 with STARTTLS.")
    user = user.strip() or _fill_in(found.user, address)
    provider = provider_of_host(found.host) or (None if host else provider_of_address(address))
    return replace(
        found,
        port=port,
        user="" if user == address else user,
        starttls=starttls or port == 143 or (found.starttls and port != 993),
        authserv_id=provider.authserv_id if provider else "",
    )


def is_host(text: str) -> bool:
    try:
        return bool(_HOST.fullmatch(text) or ipaddress.ip_address(text))
    except ValueError:
        return False


def _host_and_port(text: str, port: int) -> tuple[str, int]:
    host = text.strip().lower().removeprefix("imaps://").removeprefix("imap://").rstrip("/")
    if with_port := re.fullmatch(r"([^:]+|\[.+\]):(\d{1,5})", host):
        host, port = with_port[1], port or int(with_port[2])
    if not is_host(host := host.strip("[]")):
        raise HamwiseError(f"{text[:100]!r} is not a server's name. Give one such as imap.example.org.")
    return host, port


def _fill_in(template: str, address: str) -> str:
    local, _, domain = address.rpartition("@")
    values = {"%EMAILADDRESS%": address, "%EMAILLOCALPART%": local, "%EMAILDOMAIN%": domain}
    return re.sub("|".join(values), lambda found: values[found[0]], template)


def _not_found(address: str) -> NoReturn:
    raise ServerNotFound(
        f"Hamwise could not find the mail server for {address.rpartition('@')[2]}. Check the address and "
        "your internet connection, or give the IMAP server's name (imap.gmail.com for Google Workspace, "
        "outlook.office365.com for Microsoft 365)."
    )
