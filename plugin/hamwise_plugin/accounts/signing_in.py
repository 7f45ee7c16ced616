"""Signing in to IMAP with a password or an OAuth token."""

import imaplib
import re
from collections.abc import Callable
from contextlib import suppress
from importlib.metadata import version

from imapclient import IMAPClient
from imapclient.exceptions import LoginError

from hamwise_plugin.accounts.errors import NeedsSignIn, quoted
from hamwise_plugin.accounts.providers import provider_of_host
from hamwise_plugin.accounts.refusals import explain_refusal
from hamwise_plugin.accounts.secrets import Secrets
from hamwise_plugin.accounts.tls import hang_up, network_errors, open_connection
from hamwise_plugin.settings import Account
from hamwise_trainer.errors import HamwiseError

_APP_PASSWORD = re.compile(r"\s*([a-z0-9]{4}\s+){3}[a-z0-9]{4}\s*")  # as Google and Yahoo display one
_ATOM = re.compile(r"[\w@.+=/!#$&'^`|~-]+", re.ASCII)  # imaplib sends the user name unquoted


def signed_in(account: Account, secrets: Secrets) -> IMAPClient:
    if account.oauth:
        return _with_oauth(account, secrets)
    password = secrets.get(account)
    try:
        try:
            client, password = with_password(account, password)
        except NeedsSignIn:
            if (newer := secrets.reload(account)) is None or password in _spellings(account, newer):
                raise
            client, password = with_password(account, newer)
    except NeedsSignIn:
        secrets.refused(account)
        raise
    secrets.accepted(account, password)
    return client


def with_password(account: Account, password: str) -> tuple[IMAPClient, str]:
    """The client, and the password as the server took it."""
    if not password or re.search(r"[\0\r\n\ud800-\udfff]", password.strip()):
        raise NeedsSignIn("The password is empty or is not one line of text. Enter it again.")
    *earlier, last = _spellings(account, password)
    for spelling in earlier:
        with suppress(NeedsSignIn):
            return _log_in(account, spelling, _send_password), spelling
    return _log_in(account, last, _send_password), last


def with_token(account: Account, token: str) -> IMAPClient:
    return _log_in(account, token, _send_token)


def check_inbox(account: Account, client: IMAPClient) -> None:
    """Open Inbox, then sign out. Some servers take the password and refuse only here."""
    with client, network_errors(account):
        try:
            client.select_folder("INBOX", readonly=True)
        except imaplib.IMAP4.abort:
            raise
        except imaplib.IMAP4.error as error:
            raise HamwiseError(
                f"The server signed {account.address} in but would not open Inbox ({quoted(error)}). "
                "Check that IMAP is turned on for the account."
            ) from error


def _with_oauth(account: Account, secrets: Secrets) -> IMAPClient:
    from hamwise_plugin.accounts.oauth import access_token  # slow to import

    earlier = secrets.access_tokens.get(account)
    token = access_token(account, secrets)
    try:
        return with_token(account, token)
    except NeedsSignIn:
        secrets.access_tokens.pop(account, None)
        if earlier is None or earlier[0] != token:
            raise
    return with_token(account, access_token(account, secrets))  # the earlier token ended before its time


def _spellings(account: Account, password: str) -> list[str]:
    """A pasted password may bring spaces that are no part of it, but a real one may contain them."""
    typed = password.strip("\r\n")
    if not _APP_PASSWORD.fullmatch(password):
        return list(dict.fromkeys([typed, typed.strip()]))
    compact = "".join(password.split())
    provider = provider_of_host(account.host)
    return [compact] if provider and provider.app_password_url else [typed, compact]


def _log_in(account: Account, secret: str, send: Callable[[IMAPClient, str, str], None]) -> IMAPClient:
    client = open_connection(account)
    try:
        with network_errors(account):
            try:
                send(client, account.login, secret)
            except LoginError as error:
                # imapclient also reports a dropped connection as a LoginError.
                if isinstance(error.__context__, imaplib.IMAP4.abort):
                    raise error.__context__ from None
                raise explain_refusal(account, _reply(error).replace(secret, "…")) from None
            _introduce(client)
    except BaseException:
        hang_up(client)
        raise
    return client


def _reply(error: LoginError) -> str:
    said = error.__context__.args[0] if error.__context__ and error.__context__.args else error
    return said.decode(errors="replace") if isinstance(said, bytes) else str(said)


def _send_password(client: IMAPClient, user: str, password: str) -> None:
    if password.isascii() and _ATOM.fullmatch(user) and not client.has_capability("LOGINDISABLED"):
        client.login(user, password)
    else:
        client.plain_login(user, password)


def _send_token(client: IMAPClient, user: str, token: str) -> None:
    # A second challenge carries Gmail's error and wants an empty answer; imapclient would resend the token.
    answers = iter([f"user={user}\1auth=Bearer {token}\1\1"])
    client.sasl_login("XOAUTH2", lambda _challenge: next(answers, ""))


def _introduce(client: IMAPClient) -> None:
    """163.com and 126.com refuse SELECT until the client has sent ID (RFC 2971)."""
    if client.has_capability("ID"):
        try:
            client.id_({"name": "Hamwise", "version": version("hamwise")})
        except imaplib.IMAP4.abort:
            raise
        except imaplib.IMAP4.error:
            pass  # a server that dislikes the introduction still serves mail
