"""Adding an account so that it only flags spam until its backtest has spoken."""

import threading

from hamwise_plugin.accounts.adding import add_account
from hamwise_plugin.engine import Engine
from hamwise_plugin.settings import Account


def introduce(
    engine: Engine,
    account: Account,
    password: str | None = None,
    client_secret: str = "",
    cancel: threading.Event | None = None,
) -> Account:
    """An account that is there already is only signed in to again."""
    new = not engine.home.settings().find_account(account.address)
    account = add_account(
        engine.home, account, engine.secrets, password, client_secret=client_secret, cancel=cancel
    )
    if new:  # in good time, for a first pass moves nothing; and a failed sign-in leaves no trace
        engine.hold(account.address, True)
    return account
