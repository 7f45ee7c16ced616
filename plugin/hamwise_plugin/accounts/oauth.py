"""OAuth 2 for a desktop program: a browser, a loopback redirect, PKCE, and refresh tokens that may rotate."""

import json
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass, replace
from secrets import token_urlsafe
from typing import Any
from urllib.parse import urlsplit

from authlib.common.errors import AuthlibBaseError
from authlib.integrations.requests_client import OAuth2Session

from hamwise_plugin.accounts.errors import NeedsSignIn, Offline, quoted
from hamwise_plugin.accounts.oauth_client import supplied_client_secret
from hamwise_plugin.accounts.redirect import Redirect
from hamwise_plugin.accounts.secrets import Secrets
from hamwise_plugin.accounts.tls import is_loopback
from hamwise_plugin.settings import Account, OAuthClient

TIMEOUT_SECONDS = 20
_MARGIN_SECONDS = 120  # a token must outlast the sign-in that uses it
_GRANT_FORMAT = 1
_PASSING = ("temporarily_unavailable", "server_error", "slow_down", "rate_limit_exceeded")
_refreshing: dict[str, threading.Lock] = {}


@dataclass(frozen=True, slots=True, repr=False)
class Grant:
    """What the keyring holds. An ended grant keeps the client secret, for the next sign-in."""

    refresh_token: str = ""
    client_secret: str = ""

    def dump(self) -> str:
        return json.dumps({"format": _GRANT_FORMAT, **asdict(self)})

    @classmethod
    def parse(cls, stored: str | None) -> "Grant":
        """Whatever cannot be read is no grant, and a new sign-in replaces it."""
        try:
            values = json.loads(stored or "")
            return cls(**values) if values.pop("format") == _GRANT_FORMAT else cls()
        except (ValueError, TypeError, KeyError, AttributeError):
            return cls()


def authorize(
    account: Account,
    browse: Callable[[str], object],
    client_secret: str = "",
    cancel: threading.Event | None = None,
) -> tuple[Grant, tuple[str, float]]:
    """Sign in with the browser. Returns the grant, and an access token with its expiry."""
    client = _client(account)
    client_secret = client_secret or supplied_client_secret(account)
    state, verifier = token_urlsafe(32), token_urlsafe(64)
    with Redirect(state) as redirect, _session(account, client_secret) as session:
        # Microsoft's portal registers only "localhost"; the others follow RFC 8252 §8.3.
        microsoft = urlsplit(client.authorize_url).hostname == "login.microsoftonline.com"
        session.redirect_uri = f"http://{'localhost' if microsoft else '127.0.0.1'}:{redirect.port}"
        url, _ = session.create_authorization_url(
            client.authorize_url,
            state,
            verifier,
            scope=client.scope or None,
            login_hint=account.address,
            # Without these two, Google gives no refresh token.
            **({} if microsoft else {"access_type": "offline", "prompt": "consent"}),
        )
        browse(url)
        answer = redirect.wait(cancel)
        if "code" not in answer:
            raise _refusal(account, answer.get("error", ""), answer.get("error_description", ""))
        token = session.fetch_token(
            client.token_url,
            grant_type="authorization_code",
            code=answer["code"],
            code_verifier=verifier,
            verify=account.ca_file or True,
        )
        access = _access(token)
    if not token.get("refresh_token"):
        raise NeedsSignIn("The provider gave no lasting access. Sign in again and allow offline access.")
    return Grant(token["refresh_token"], client_secret), access


def access_token(account: Account, secrets: Secrets) -> str:
    with _refreshing.setdefault(account.address, threading.Lock()):
        token, expires = secrets.access_tokens.get(account, ("", 0.0))
        if time.time() > expires - _MARGIN_SECONDS:
            token, expires = secrets.access_tokens[account] = _new_access(account, secrets)
        return token


def _new_access(account: Account, secrets: Secrets) -> tuple[str, float]:
    stored = secrets.reload(account)
    if stored is None:
        if not secrets.browse:
            raise NeedsSignIn(f"Hamwise holds no sign-in for {account.address}. Sign in again.")
        grant, access = authorize(account, secrets.browse)
        secrets.remember(account, grant.dump())
        return access
    grant = Grant.parse(stored)
    while grant.refresh_token:
        if token := _refresh(account, grant):
            if (rotated := token.get("refresh_token")) and rotated != grant.refresh_token:
                secrets.remember(account, replace(grant, refresh_token=rotated).dump())
            return _access(token)
        tried, grant = grant, Grant.parse(secrets.reload(account))  # another process may have rotated it
        if grant == tried:
            grant = replace(grant, refresh_token="")
            secrets.remember(account, grant.dump())
    raise NeedsSignIn(f"The sign-in for {account.address} has expired or was withdrawn. Sign in again.")


def _refresh(account: Account, grant: Grant) -> dict[str, Any] | None:
    """None when the grant has ended."""
    with _session(account, grant.client_secret) as session:
        try:
            url = _client(account).token_url
            token = dict(session.refresh_token(url, grant.refresh_token, verify=account.ca_file or True))
        except AuthlibBaseError as error:
            if error.error in ("invalid_grant", "interaction_required"):
                return None
            raise
        _access(token)
        return token


def _access(token: dict[str, Any]) -> tuple[str, float]:
    return str(token["access_token"]), time.time() + float(token.get("expires_in") or 3600)


def _client(account: Account) -> OAuthClient:
    assert account.oauth
    for url in (account.oauth.authorize_url, account.oauth.token_url):
        parts = urlsplit(url)
        if parts.scheme != "https" and not (parts.scheme == "http" and is_loopback(parts.hostname or "")):
            raise NeedsSignIn(f"The sign-in address {quoted(url)} must begin with https://.")
    return account.oauth


@contextmanager
def _session(account: Account, client_secret: str) -> Iterator[OAuth2Session]:
    client = _client(account)
    try:
        with OAuth2Session(
            client.client_id,
            client_secret or None,
            token_endpoint_auth_method="client_secret_post" if client_secret else "none",
            code_challenge_method="S256",
            default_timeout=TIMEOUT_SECONDS,
        ) as session:
            session.max_redirects = 0  # a redirect would carry the grant elsewhere
            yield session
    except AuthlibBaseError as error:
        raise _refusal(account, error.error or "", error.description or "") from None
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise Offline(
            f"The sign-in service at {urlsplit(client.token_url).hostname} cannot be reached or gave no "
            "proper answer. Check your internet connection and try again."
        ) from error


def _refusal(account: Account, code: str, description: str) -> NeedsSignIn | Offline:
    said = quoted(description or code)
    if code in _PASSING:
        return Offline(f"The sign-in service is busy ({said}). Try again later.")
    if code == "access_denied":
        return NeedsSignIn(f"Access to {account.address} was not allowed. Sign in again and choose Allow.")
    if code == "admin_policy_enforced":
        return NeedsSignIn("Your administrator does not allow this program. Ask them to trust its client id.")
    if code in ("invalid_client", "unauthorized_client", "deleted_client") or "client_secret" in description:
        return NeedsSignIn(
            f"The provider does not accept the client id or secret ({said}). Check both; on the command "
            "line, the secret goes in HAMWISE_OAUTH_CLIENT_SECRET."
        )
    return NeedsSignIn(f"The provider refused the sign-in for {account.address} ({said}).")
