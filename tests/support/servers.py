"""Fixtures for tests that need a mail server. A server starts when a test first asks for it."""

from contextlib import ExitStack

import pytest

from tests.support.dovecot import Dovecot
from tests.support.proxy import Proxy


@pytest.fixture(scope="session")
def dovecots():
    """`dovecots("gmail")` is the running server with that profile."""
    running = {}
    with ExitStack() as stack:

        def server(profile="dovecot"):
            if profile not in running:
                running[profile] = stack.enter_context(Dovecot(profile))
            return running[profile]

        yield server
        for one in running.values():
            one.signal_stop()  # each takes a second to end, so let them all begin


@pytest.fixture
def new_user(dovecots):
    """`new_user("icloud")` is a fresh, empty MailUser on a server with that profile."""
    users = []

    def make(profile="dovecot", **details):
        users.append(dovecots(profile).new_user(**details))
        return users[-1]

    yield make
    for one in users:
        one.close()


@pytest.fixture
def mail_user(new_user):
    """A fresh, empty MailUser on a Dovecot with every capability."""
    return new_user()


@pytest.fixture
def new_proxy():
    """`new_proxy(user)` is a Proxy in front of that user's server."""
    with ExitStack() as stack:
        yield lambda user, delay=0.0: stack.enter_context(Proxy(user.server, delay))


@pytest.fixture
def proxy(new_proxy, mail_user):
    """In front of `mail_user`'s server: sign in with `mail_user.account(port=proxy.port)`."""
    return new_proxy(mail_user)
