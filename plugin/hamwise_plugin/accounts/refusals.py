"""What a server means when it refuses to sign someone in."""

import re

from hamwise_plugin.accounts.errors import NeedsSignIn, Offline, quoted
from hamwise_plugin.accounts.providers import provider_for
from hamwise_plugin.settings import Account

# RFC 5530's response codes for passing trouble, and the words of servers that use none.
_PASSING = re.compile(
    r"\[(UNAVAILABLE|INUSE|LIMIT|SERVERBUG|OVERQUOTA|THROTTLED)\]|too many (simultaneous )?connections"
    r"|try again later|temporar|throttl|bandwidth|authenticated but not connected",
    re.IGNORECASE,
)
_REASONS = {
    r"application-specific password required": (
        "That is the account's ordinary password, and Google wants an app password here. Make one at "
        "https://myaccount.google.com/apppasswords."
    ),
    r"disabled for your domain": (
        "Your Google Workspace administrator has turned IMAP off. Ask them to allow it for your account."
    ),
    r"not enabled for imap|imap (access )?is (disabled|not enabled)|enable imap": (
        "IMAP is turned off for this account. Turn it on in your webmail's settings."
    ),
    r"web ?login required|via your web browser": (
        "The provider wants to check that it is you. Sign in to your webmail once, then try again."
    ),
    r"basicauthblocked|basic authentication is disabled": (
        "Microsoft no longer accepts passwords from mail programs. Sign in with a browser (OAuth)."
    ),
    r"\[EXPIRED\]": "The password has expired. Choose a new one in your webmail, then sign in again.",
    r"\[CONTACTADMIN\]": "Ask your mail provider or administrator why the account is closed to you.",
}


def explain_refusal(account: Account, reply: str) -> NeedsSignIn | Offline:
    for pattern, advice in _REASONS.items():
        if re.search(pattern, reply, re.IGNORECASE):
            return NeedsSignIn(f"The server refused to sign {account.address} in. {advice}")
    if _PASSING.search(reply) and "[AUTHENTICATIONFAILED]" not in reply.upper():
        return Offline(f"{account.host} cannot sign you in just now ({quoted(reply)}). Try again later.")
    if account.oauth:
        return NeedsSignIn(
            f"The server refused the browser sign-in for {account.address}. Sign in again, choose that very "
            "account, and allow access to its mail."
        )
    provider = provider_for(account)
    advice = provider.refused if provider and provider.refused else ""
    return NeedsSignIn(
        f"The server refused the password for {account.address}. "
        + (advice or "Check it and sign in again; if the account has two-step sign-in, use an app password.")
    )
