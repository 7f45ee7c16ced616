"""The promises, under any interleaving of deliveries, corrections, dropped connections and kills."""

import tempfile
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from pathlib import Path

import pytest
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    invariant,
    precondition,
    rule,
    run_state_machine_as_test,
)

from hamwise_plugin.engine import Engine, NothingToUndo
from hamwise_trainer.reading import read_message
from tests.support.proxy import Proxy
from tests.support.stores import Household, MaildirUser, ago, good, spam

USER_FLAGS = {"\\Seen", "\\Flagged", "\\Answered"}
pick = st.integers(0, 4)


class Killed(BaseException):
    pass


@dataclass
class Letter:
    """What the user knows of a message."""

    raw: bytes
    allowed: set  # where it may be once Hamwise has caught up
    read: bool = False
    word: str = ""  # the label that the user last gave it
    met: bool = False  # by a complete pass
    side: str = ""  # where the user acted on it since that pass: "here" or "phone"


class Mail(RuleBasedStateMachine):
    """Rules decide the verdicts, so that what must happen does not depend on the model."""

    def __init__(self, server):
        super().__init__()
        self.stack, self.letters, self.proxy = ExitStack(), [], None
        folder = Path(self.stack.enter_context(tempfile.TemporaryDirectory()))
        self.user = server.new_user() if server else MaildirUser(folder / "mail")
        account = self.user.account()
        if server:
            self.stack.callback(self.user.close)
            self.proxy = self.stack.enter_context(Proxy(server))
            account = self.user.account(port=self.proxy.port)
        self.house = Household(
            self.user, folder / "home", account, block=("lucky.example",), allow=("village.example",)
        )
        self.engine = self.stack.enter_context(self.house.engine)
        self.folders = {"inbox": "INBOX", "junk": self.user.junk}
        self.interrupted = False

    def teardown(self):
        self.stack.close()

    @initialize()
    def first_pass(self):
        for raw, place in ((spam(), "inbox"), (good(), "inbox"), (spam(), "junk")):
            self.user.deliver(raw, self.folders[place], when=ago(600))
            self.letters.append(Letter(raw, {place}, met=True))
        assert self.house.sync().moves == ()

    @rule(is_spam=st.booleans(), place=st.sampled_from(["inbox", "inbox", "junk"]))
    def deliver(self, is_spam, place):
        raw = spam() if is_spam else good()
        self.user.deliver(raw, self.folders[place], when=ago(90))
        self.letters.append(Letter(raw, {"junk" if is_spam else place}))

    @rule(at=pick)
    def read(self, at):
        letter = self.letter(at)
        if len(places := self.house.where(letter.raw)) == 1:
            folder = self.folders[places[0]]
            self.user.flag(self.house.copies(letter.raw, folder)[0].uid, "\\Seen", folder=folder)
            letter.read = True
            if letter.side != "here":
                letter.allowed = set(places)

    @rule(at=pick)
    def move_on_the_phone(self, at):
        letter = self.letter(at)
        places = self.house.where(letter.raw)
        if len(places) == 1 and not letter.side and (letter.met or self.records(letter)):
            target = "junk" if places == ["inbox"] else "inbox"
            self.house.move(letter.raw, self.folders[places[0]], self.folders[target])
            letter.allowed, letter.side = {target}, "phone"
            letter.word = "good" if target == "inbox" else ""  # the other way may have been a filter

    @rule(at=pick, is_spam=st.booleans())
    def correct_here(self, at, is_spam):
        letter = self.letter(at)
        if letter.side != "phone" and (records := self.records(letter)):
            self.engine.correct([records[0].id], is_spam)
            letter.allowed, letter.side = {"junk" if is_spam else "inbox"}, "here"
            letter.word = "spam" if is_spam else "good"
            assert self.house.taught(letter.raw) == letter.word

    @precondition(lambda self: all(letter.side != "phone" for letter in self.letters))
    @rule()
    def undo(self):
        with suppress(NothingToUndo):
            for entry in self.engine.undo():
                letter = next(one for one in self.letters if read_message(one.raw).subject == entry.subject)
                letter.allowed, letter.side, letter.word = {entry.source}, "here", ""

    @precondition(lambda self: self.proxy and not self.interrupted)
    @rule(place=st.sampled_from(["inbox", "junk"]))
    def renumber(self, place):
        self.user.renumber(self.folders[place])
        for letter in self.letters:
            if not letter.met and letter.side != "here":
                letter.allowed |= set(self.house.where(letter.raw))
            if letter.side == "phone":
                letter.word = ""

    @precondition(lambda self: self.proxy)
    @rule(
        command=st.sampled_from(["UID (MOVE|COPY)", "UID STORE", "UID EXPUNGE", "UID FETCH", "EXAMINE"]),
        after=st.booleans(),
        skip=st.sampled_from([0, 0, 1]),
    )
    def sync_and_lose_the_connection(self, command, after, skip):
        self.deliver(True, "inbox")  # so that there is a move to cut short
        (self.proxy.drop_after if after else self.proxy.drop_before)(command, skip)
        (report,) = self.engine.sync()
        assert report.trouble in (None, "offline"), report.problem
        self.proxy.reset()
        self.interrupted = True

    @rule(statements=st.integers(0, 12))
    def sync_and_be_killed(self, statements):
        """The process dies in place of one of its commits."""
        self.deliver(True, "inbox")
        with suppress(Killed), Engine(self.house.home) as engine:
            begin, remaining = engine.state.transaction, iter(range(statements))

            def transaction():
                if next(remaining, None) is None:
                    raise Killed
                return begin()

            engine.state.transaction = transaction
            assert not engine.sync()[0].problem
        self.interrupted = True

    @rule()
    def sync(self):
        self.house.sync()
        for letter in self.letters:
            (place,) = self.house.where(letter.raw)
            assert place in letter.allowed
            assert [record.place for record in self.records(letter)] == [place]
            assert not letter.word or self.house.taught(letter.raw) == letter.word
            letter.allowed, letter.met, letter.side = {place}, True, ""
        log, counts = self.engine.log(), self.engine.filter.counts()
        assert not any(entry.state == "waiting" for entry in log)
        assert (self.house.sync().moves, self.engine.log(), self.engine.filter.counts()) == ((), log, counts)
        self.interrupted = False

    @invariant()
    def nothing_is_lost_rewritten_or_marked_read(self):
        stored = [one for folder in self.folders.values() for one in self.user.messages(folder)]
        for letter in self.letters:
            copies = [one for one in stored if one.raw == letter.raw and "\\Deleted" not in one.flags]
            assert 1 <= len(copies) <= 1 + self.interrupted
            assert all(one.flags & USER_FLAGS == ({"\\Seen"} if letter.read else set()) for one in copies)

    def letter(self, at):
        return self.letters[-1 - at % len(self.letters)]

    def records(self, letter):
        return self.engine.state.messages.copies(self.user.address, read_message(letter.raw).fingerprint)


@pytest.mark.parametrize("kind", ["maildir", "dovecot", "icloud", "bare"])
def test_promises_hold(kind, dovecots):
    server = None if kind == "maildir" else dovecots(kind)
    run_state_machine_as_test(lambda: Mail(server), settings=settings(max_examples=5, stateful_step_count=30))
