"""Asking a domain, and then Thunderbird's public list, for its IMAP server. Only the domain is sent."""

from contextlib import suppress
from urllib.parse import urljoin
from xml.etree import ElementTree

import requests

from hamwise_plugin.accounts.discovery import is_host
from hamwise_plugin.settings import Account

URLS = (
    "https://autoconfig.{domain}/mail/config-v1.1.xml",
    "https://{domain}/.well-known/autoconfig/mail/config-v1.1.xml",
    "https://live.thunderbird.net/autoconfig/v1.1/{domain}",
)
TIMEOUT_SECONDS = 5
MAX_BYTES = 256 * 1024  # real files are a few kilobytes
MAX_REDIRECTS = 4


def look_up(address: str) -> Account | None:
    """The account with `user` still a template such as %EMAILLOCALPART%."""
    domain = address.rpartition("@")[2]
    for url in URLS:
        with suppress(OSError, ValueError, LookupError, ElementTree.ParseError):
            if account := _best_server(_download(url.format(domain=domain)), address):
                return account
    return None


def _download(url: str) -> bytes:
    """The answer says where the password goes, so no redirect may leave HTTPS."""
    for _ in range(MAX_REDIRECTS + 1):
        if not url.startswith("https://"):
            break
        with requests.get(
            url,
            auth=lambda request: request,  # or requests would send a password from ~/.netrc
            timeout=TIMEOUT_SECONDS,
            allow_redirects=False,
            stream=True,
        ) as response:
            if not response.is_redirect:
                response.raise_for_status()
                document = b""
                for piece in response.iter_content(16384):
                    if len(document := document + piece) > MAX_BYTES:
                        raise ValueError("too long")
                return document
            url = urljoin(url, response.headers["location"])
    raise ValueError("no answer over HTTPS")


def _best_server(document: bytes, address: str) -> Account | None:
    found = []
    for server in ElementTree.fromstring(document).iterfind("emailProvider/incomingServer[@type='imap']"):
        host, port, security, user = (
            server.findtext(name, "").strip() for name in ("hostname", "port", "socketType", "username")
        )
        host = host.replace("%EMAILDOMAIN%", address.rpartition("@")[2]).lower()
        if is_host(host) and port.isdecimal() and security.upper() in ("SSL", "STARTTLS"):
            found.append(Account(address, host, int(port), user, security.upper() == "STARTTLS"))
    return min(found, key=lambda account: account.starttls, default=None)
