"""A Maildir that tests handle like a Dovecot's MailUser, sample mail, and an Engine on either."""

import itertools
import os
import random
import time
from contextlib import suppress
from datetime import UTC, datetime

import pytest

from hamwise_plugin.engine import Engine
from hamwise_plugin.home import Home
from hamwise_plugin.settings import Account, Settings
from hamwise_trainer.reading import read_message
from tests.support.mail_user import Stored

DAY = 86_400
_LETTERS = {"\\Flagged": "F", "\\Answered": "R", "\\Seen": "S", "\\Deleted": "T"}
_WORDS = {
    False: "garden meeting minutes choir rehearsal allotment library rota agenda thursday picnic bicycle",
    True: "winner jackpot casino pills claim prize bitcoin urgent millions cheap replica bonus",
}
_serial = itertools.count(1)


def letter(spam, sender="", headers=""):
    """A message unlike any other, in the vocabulary of good mail or of spam."""
    number = next(_serial)
    words = random.Random(number).choices(_WORDS[spam].split(), k=30)
    sender = sender or (f"win{number}@lucky.example" if spam else f"friend{number % 5}@village.example")
    return (
        (
            f"From: {sender}\nTo: me@example.org\nSubject: {' '.join(words[:3])} {number}\n"
            f"Message-ID: <{number}@letters.example>\n{headers}\n{' '.join(words)}\n"
        )
        .replace("\n", "\r\n")
        .encode()
    )


def good(**details):
    return letter(False, **details)


def spam(**details):
    return letter(True, **details)


def ago(seconds):
    return datetime.fromtimestamp(time.time() - seconds, UTC)


class MaildirUser:
    address, junk, sent, trash, archive = "me@example.org", "Junk", "Sent", "Trash", "Archive"

    def __init__(self, root):
        self.root = root
        for folder, part in itertools.product(
            ["INBOX", "Junk", "Sent", "Trash", "Archive"], ["cur", "new", "tmp"]
        ):
            (self._path(folder) / part).mkdir(parents=True)

    def account(self, **changes):
        return Account(self.address, maildir=str(self.root), **changes)

    def deliver(self, raw, folder="INBOX", flags=(), when=None):
        uid = next(_serial)
        path = self._path(folder) / "tmp" / f"{uid}.test"
        path.write_bytes(raw)
        if when:
            os.utime(path, (when.timestamp(),) * 2)
        path.rename(self._flagged(uid, flags, folder) if flags else self._path(folder) / "new" / path.name)
        return uid

    def load(self, messages, folder="INBOX", flags=()):
        for raw in messages:
            self.deliver(raw, folder, flags)

    def messages(self, folder="INBOX"):
        found = []
        for path in self._path(folder).glob("[cn][ue][rw]/*"):
            with suppress(FileNotFoundError):  # a watcher has just moved it
                found.append(Stored(int(path.name.split(".")[0]), self._flags(path), path.read_bytes()))
        return sorted(found)

    def move(self, uid, source, target):
        path = self._file(uid, source)
        path.rename(self._path(target) / path.parent.name / path.name)

    def flag(self, uid, *flags, folder="INBOX"):
        path = self._file(uid, folder)
        path.rename(self._flagged(uid, self._flags(path).union(flags), folder))

    def delete(self, uid, folder="INBOX"):
        self._file(uid, folder).unlink()

    def _flagged(self, uid, flags, folder):
        return (
            self._path(folder) / "cur" / f"{uid}.test:2,{''.join(sorted(_LETTERS[flag] for flag in flags))}"
        )

    def _flags(self, path):
        return frozenset(flag for flag, one in _LETTERS.items() if one in path.name.partition(":2,")[2])

    def _file(self, uid, folder):
        return next(self._path(folder).glob(f"[cn][ue][rw]/{uid}.test*"))

    def _path(self, folder):
        return self.root if folder == "INBOX" else self.root / f".{folder}"


class Household:
    """One user's mail and their Hamwise, whose clock runs `ahead` of the real one."""

    def __init__(self, user, folder, account=None, **settings):
        self.user, self.home, self.ahead = user, Home(folder), 0.0
        self.home.save_settings(Settings((account or user.account(),), **settings))
        self.engine = Engine(self.home, clock=lambda: time.time() + self.ahead)

    def settle_in(self, each=30):
        """A first pass over some good mail and some spam."""
        self.user.load([good() for _ in range(each)])
        self.user.load([spam() for _ in range(each)], self.user.junk)
        return self.sync()

    def sync(self, **options):
        (report,) = self.engine.sync(**options)
        assert not report.problem
        return report

    def copies(self, raw, folder):
        return [one for one in self.user.messages(folder) if one.raw == raw and "\\Deleted" not in one.flags]

    def where(self, raw):
        """ "inbox" or "junk", once for each copy."""
        folders = {"inbox": "INBOX", "junk": self.user.junk}
        return [place for place, folder in folders.items() for _ in self.copies(raw, folder)]

    def move(self, raw, source, target):
        self.user.move(self.copies(raw, source)[0].uid, source, target)

    def record(self, raw):
        (record,) = self.engine.state.messages.copies(self.user.address, read_message(raw).fingerprint)
        return record

    def taught(self, raw):
        """None, "spam", "good", "weak spam" or "weak good"."""
        example = self.engine.filter.example(read_message(raw).fingerprint)
        return example and f"{'weak ' * example.weak}{'spam' if example.spam else 'good'}"


@pytest.fixture
def new_household(new_user, tmp_path):
    """`new_household("maildir")`, or with the name of a Dovecot profile."""
    made = []

    def make(kind="maildir", **settings):
        folder = tmp_path / f"household{len(made)}"
        user = MaildirUser(folder / "mail") if kind == "maildir" else new_user(kind)
        made.append(Household(user, folder / "home", **settings))
        return made[-1]

    yield make
    for one in made:
        one.engine.close()
