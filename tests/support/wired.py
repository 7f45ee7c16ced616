"""A household whose Hamwise reaches its server through the proxy, and provider quirks that Dovecot lacks."""

import re
import threading
from collections import Counter
from contextlib import ExitStack, contextmanager

import pytest

from hamwise_plugin import rules
from hamwise_plugin.sync.watch import Watcher
from tests.support.command import wait_until
from tests.support.stores import Household

# What would purge others' mail, destroy a folder, write a message or mark one read.
_FORBIDDEN = re.compile(r"(EXPUNGE|CLOSE|DELETE|RENAME|APPEND)\b|UID FETCH .*BODY\[|UID STORE .*\\Seen")


class WiredHousehold(Household):
    def __init__(self, user, proxy, folder, **changes):
        super().__init__(user, folder, user.account(port=proxy.port, **changes))
        self.proxy = proxy

    def deliver(self, *messages):
        self.user.load(messages)
        return messages

    def block_spam(self):
        """For tests that rescue spam, which rightly makes the model doubt the next."""
        self.home.update_settings(lambda settings: rules.block(settings, "lucky.example"))

    def try_sync(self):
        (report,) = self.engine.sync()
        return report

    def contents(self, folder):
        """How often each message is there, leaving out what is flagged as deleted."""
        return Counter(one.raw for one in self.user.messages(folder) if "\\Deleted" not in one.flags)

    @contextmanager
    def watching(self):
        """A watcher that has finished its first look. Yields the list of its reports."""
        reports = []
        watcher = Watcher(self.home, self.user.address, on_change=reports.append)
        thread = threading.Thread(target=watcher.run, daemon=True)
        thread.start()
        try:
            wait_until(lambda: reports)
            yield reports
        finally:
            watcher.stop()
            thread.join(30)
            assert not thread.is_alive()


@pytest.fixture
def wired(new_user, new_proxy, tmp_path):
    """`wired("icloud")`. The test also fails if Hamwise sent a forbidden or unadvertised command."""
    made = []
    with ExitStack() as stack:

        def make(profile="dovecot", **changes):
            user = new_user(profile)
            made.append(WiredHousehold(user, new_proxy(user), tmp_path / f"wired{len(made)}", **changes))
            return stack.enter_context(made[-1].engine) and made[-1]

        yield make
    for house in made:
        assert house.proxy.unadvertised == []
        assert [command for command in house.proxy.commands if _FORBIDDEN.match(command)] == []


def add_gmail_labels(proxy):
    """Returns the labels by Inbox UID, as IMAP text. A message that comes back to Inbox has none."""
    labels = {}

    def command(line):
        if stored := re.match(rb"(\S+) UID STORE (\d+) \+X-GM-LABELS(?:\.SILENT)? \((.*)\)", line):
            labels[int(stored[2])] = stored[3].decode()
            return stored[1] + b" NOOP\r\n"
        return line.replace(b"(X-GM-LABELS)", b"(UID)")

    def reply(line):
        if fetched := re.fullmatch(rb"(\* \d+ FETCH \()UID (\d+)\)\r\n", line):
            found = labels.get(int(fetched[2]), "").encode()
            return b"%sX-GM-LABELS (%s) UID %s)\r\n" % (fetched[1], found, fetched[2])
        return line.replace(b"CAPABILITY IMAP4rev1", b"CAPABILITY IMAP4rev1 X-GM-EXT-1")

    proxy.rewrite_command, proxy.rewrite_reply = command, reply
    return labels
