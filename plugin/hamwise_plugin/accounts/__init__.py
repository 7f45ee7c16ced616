"""Accounts and signing in. Importing this loads no network library."""

from typing import TYPE_CHECKING

from hamwise_plugin.accounts.errors import BadCertificate, NeedsSignIn, Offline
from hamwise_plugin.accounts.secrets import Secrets
from hamwise_plugin.settings import Account

if TYPE_CHECKING:
    from imapclient import IMAPClient

__all__ = ["BadCertificate", "NeedsSignIn", "Offline", "Secrets", "connect"]


def connect(account: Account, secrets: Secrets) -> "IMAPClient":
    """A signed-in client over verified TLS, for one thread."""
    from hamwise_plugin.accounts.signing_in import signed_in

    return signed_in(account, secrets)
