"""What the user has chosen, as frozen values. `Home` keeps them on disk."""

from dataclasses import dataclass, replace
from typing import Literal

from hamwise_trainer.errors import HamwiseError
from hamwise_trainer.verdict import Thresholds, Verdict, log_odds

Caution = Literal["very careful", "careful", "balanced", "bold", "very bold"]

# How far each level moves the spam threshold, in log-odds. The bold steps are the smaller ones
# because a good message lost costs more than a spam missed.
CAUTION_SHIFTS: dict[Caution, float] = {
    "very careful": 3.0,
    "careful": 1.5,
    "balanced": 0.0,
    "bold": -0.75,
    "very bold": -1.5,
}


def thresholds_for(caution: Caution) -> Thresholds:
    usual = Thresholds()
    if not (shift := CAUTION_SHIFTS[caution]):
        return usual
    spam = Verdict("spam", log_odds(usual.spam) + shift).probability
    return replace(usual, spam=max(spam, usual.ham))


@dataclass(frozen=True, slots=True)
class OAuthClient:
    """Where an account signs in with a browser, and as which registered program."""

    client_id: str
    authorize_url: str
    token_url: str
    scope: str


@dataclass(frozen=True, slots=True)
class Account:
    """An IMAP account, or a Maildir when `maildir` is set. It holds no secret."""

    address: str
    host: str = ""
    port: int = 993
    user: str = ""  # empty: the address
    starttls: bool = False
    ca_file: str = ""  # trust these authorities instead of the system's
    certificate: str = ""  # PEM: trust exactly this certificate, as for Proton Bridge
    password_command: str = ""
    oauth: OAuthClient | None = None
    maildir: str = ""
    move: bool = True  # False: only flag spam
    junk_folder: str = ""  # empty: find it
    authserv_id: str = ""  # the name under which the receiving server signs Authentication-Results

    @property
    def login(self) -> str:
        return self.user or self.address


class UnknownAccount(HamwiseError):
    """No account has this address."""


@dataclass(frozen=True, slots=True)
class Settings:
    accounts: tuple[Account, ...] = ()
    caution: Caution = "balanced"
    allow: tuple[str, ...] = ()  # addresses and domains; change both lists through `rules`
    block: tuple[str, ...] = ()
    restore_automatically: bool = False  # bring "probably not spam" back from Junk unasked
    paused: bool = False
    reminded_at: int = 0  # when the user last answered the weekly reminder about doubtful mail in Junk

    @property
    def thresholds(self) -> Thresholds:
        return thresholds_for(self.caution)

    def find_account(self, address: str) -> Account | None:
        wanted = address.strip().lower()
        return next((account for account in self.accounts if account.address.lower() == wanted), None)

    def account(self, address: str) -> Account:
        if account := self.find_account(address):
            return account
        known = ", ".join(account.address for account in self.accounts)
        raise UnknownAccount(
            f"There is no account {address}. " + (f"Hamwise knows {known}." if known else "Add one first.")
        )

    def with_account(self, account: Account) -> "Settings":
        """These settings with the account added, or in the place of the one with its address."""
        if old := self.find_account(account.address):
            return replace(self, accounts=tuple(account if one is old else one for one in self.accounts))
        return replace(self, accounts=(*self.accounts, account))

    def without_account(self, address: str) -> "Settings":
        old = self.account(address)
        return replace(self, accounts=tuple(one for one in self.accounts if one is not old))
