"""Passwords and tokens: from the user's command, from the system keyring, or asked for and held in memory."""

import threading
from collections.abc import Callable
from types import ModuleType

from hamwise_plugin.accounts.errors import NeedsSignIn
from hamwise_plugin.settings import Account


class Secrets:
    """One for the whole process; threads may share it.

    `ask` gets a password from the user. `browse` shows them a sign-in page. Where an interface passes
    neither, a missing secret raises NeedsSignIn.
    """

    def __init__(
        self, ask: Callable[[Account], str] | None = None, browse: Callable[[str], object] | None = None
    ) -> None:
        self._ask, self.browse = ask, browse
        self._memory: dict[str, str] = {}
        self._typed: set[str] = set()  # asked for, and not yet accepted by the server
        self._asking = threading.Lock()
        self.access_tokens: dict[Account, tuple[str, float]] = {}  # with the time at which each expires

    @staticmethod
    def has_keyring() -> bool:
        """Without one, a secret lasts only as long as this process."""
        return bool(_keyring().available())

    def get(self, account: Account) -> str:
        """The account's password."""
        if secret := self.stored(account):
            return secret
        name = _name(account)
        with self._asking:
            if name not in self._memory:
                self._memory[name] = self._typed_password(account)
                self._typed.add(name)
            return self._memory[name]

    def fresh(self, account: Account) -> str:
        """The password for a new sign-in, where the one in the keyring may be the trouble."""
        if account.password_command or not self._ask:
            return self.reload(account) or self._typed_password(account)
        with self._asking:
            return self._typed_password(account)

    def stored(self, account: Account) -> str | None:
        """The account's password or OAuth grant, if it can be had without asking."""
        if secret := self._memory.get(_name(account)):
            return secret
        if secret := self._look_up(account):
            self._memory[_name(account)] = secret
        return secret

    def reload(self, account: Account) -> str | None:
        """Like `stored`, but prefers what another process may have put in the keyring since."""
        if secret := self._look_up(account):
            self._memory[_name(account)] = secret
        return self._memory.get(_name(account))

    def accepted(self, account: Account, password: str) -> None:
        """The server took this password. One that was typed is now worth keeping."""
        self._memory[_name(account)] = password
        if _name(account) in self._typed:
            self.remember(account, password)

    def refused(self, account: Account) -> None:
        """The server did not take the password, so it is looked up or asked for afresh next time."""
        self._memory.pop(_name(account), None)
        self._typed.discard(_name(account))

    def remember(self, account: Account, secret: str) -> bool:
        """Whether it went into the keyring too, and so outlasts this process."""
        self._memory[_name(account)] = secret
        self._typed.discard(_name(account))
        return not account.password_command and bool(_keyring().write(_name(account), secret))

    def forget(self, account: Account, keeping: Account | None = None) -> None:
        """Erase the account's secret, unless it is also that of `keeping`."""
        if keeping and _name(keeping) == _name(account):
            return
        self.refused(account)
        self.access_tokens.pop(account, None)
        if not (account.maildir or account.password_command):
            _keyring().delete(_name(account))

    def _typed_password(self, account: Account) -> str:
        if self._ask and (typed := self._ask(account)):
            return typed
        raise NeedsSignIn(f"Hamwise has no password for {account.address}, and cannot filter it for now.")

    def _look_up(self, account: Account) -> str | None:
        if account.password_command:
            from hamwise_plugin.accounts.password_command import run_password_command

            return run_password_command(account.password_command)
        secret: str | None = _keyring().read(_name(account))
        return secret


def _name(account: Account) -> str:
    """A secret is filed under everywhere it is sent, so changed settings can never send it elsewhere."""
    name = f"{account.address.lower()}: {account.login} on {account.host.lower()}:{account.port}"
    if account.oauth:
        return f"{name} as {account.oauth.client_id} at {account.oauth.token_url}"
    return f"{name} by {account.password_command}" if account.password_command else name


def _keyring() -> ModuleType:
    from hamwise_plugin.accounts import system_keyring  # slow to import

    return system_keyring
