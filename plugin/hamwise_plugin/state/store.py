"""The state database as one object."""

import sqlite3
from collections.abc import Callable
from contextlib import AbstractContextManager

from hamwise_plugin.state.accounts import Accounts
from hamwise_plugin.state.journal import Journal
from hamwise_plugin.state.messages import Messages
from hamwise_plugin.state.people import People
from hamwise_trainer.database import transaction


class State:
    def __init__(self, db: sqlite3.Connection, clock: Callable[[], float]) -> None:
        self.db, self.clock = db, clock
        self.accounts = Accounts(db)
        self.messages = Messages(db, clock)
        self.journal = Journal(db, self.messages, clock)
        self.people = People(db)

    def transaction(self) -> AbstractContextManager[None]:
        return transaction(self.db)
