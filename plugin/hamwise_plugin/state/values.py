"""The values that the state database holds and that the operations return."""

from dataclasses import dataclass
from typing import Literal

from hamwise_trainer.verdict import Label, Verdict

Folder = Literal["inbox", "junk"]
Place = Literal["inbox", "junk", "archive", "gone"]
Actor = Literal["hamwise", "user", "other"]  # "other" is another mail program, or the user in one
Kind = Literal["filtered", "restored", "corrected", "noticed", "undo"]
EntryState = Literal["waiting", "done", "dropped"]  # dropped: the message left, or a later move replaced this
LeftAlone = Literal[
    "old", "touched", "thread", "good", "undone", "moved_in", "flag_only", "brake", "unreadable"
]
Trouble = Literal["offline", "needs_sign_in", "error"]
Condition = Literal[
    "new",
    "learning",
    "watching",
    "idle",
    "client",
    "flagging",
    "paused",
    "braked",
    "offline",
    "needs_sign_in",
    "error",
]

OPPOSITE: dict[Folder, Folder] = {"inbox": "junk", "junk": "inbox"}

LEFT_ALONE: dict[LeftAlone, str] = {
    "old": "It was here before Hamwise looked.",
    "touched": "You have read, starred or answered it.",
    "thread": "It continues a conversation that you wrote in.",
    "good": "It was marked as not spam.",
    "undone": "You undid its move.",
    "moved_in": "It seems to have been moved here from another folder.",
    "flag_only": "This account only flags spam.",
    "brake": "You chose to keep it when Hamwise stopped to ask.",
    "unreadable": "Hamwise could not read it.",
}

CONDITIONS: dict[Condition, str] = {
    "new": "Not checked yet",
    "learning": "Learning from your mail",
    "watching": "Watching",
    "idle": "Not being watched",
    "client": "Filtered in Thunderbird",
    "flagging": "Only flagging",
    "paused": "Paused",
    "braked": "Stopped to ask you",
    "offline": "Offline",
    "needs_sign_in": "Needs sign-in",
    "error": "Needs attention",
}


@dataclass(frozen=True, slots=True)
class Status:
    account: str
    condition: Condition
    problem: str  # a sentence, or empty
    watched: bool  # by this process or another
    ready: bool  # the first pass is complete
    held: bool  # only flagging until the user has looked
    checked_at: float | None
    waiting_moves: int
    moved: int  # to Junk by Hamwise, and still not undone
    unreadable: int


@dataclass(frozen=True, slots=True)
class Entry:
    """One line of the journal."""

    id: int
    action: int
    at: float
    account: str
    message: int
    sender: str
    subject: str
    kind: Kind
    actor: Actor
    source: Place
    target: Place
    state: EntryState
    score: float | None
    rule: str
    taught: Label | None
    undone: bool
    undoable: bool

    @property
    def summary(self) -> str:
        """What happened, in a few plain words."""
        folder = "Junk" if self.target == "junk" else "Inbox"
        verb = {"waiting": "waiting to move", "done": "moved", "dropped": "not moved"}[self.state]
        parts = [
            "undone" if self.kind == "undo" else "",
            {"spam": "marked as spam", "ham": "marked as not spam"}.get(self.taught or "", ""),
            f"{verb} to {folder}" if self.source != self.target else "",
        ]
        text = ", ".join(filter(None, parts))
        return text[:1].upper() + text[1:]


@dataclass(frozen=True, slots=True)
class Change:
    message: int
    before: Verdict | None  # None for a message that cannot be read
    after: Verdict | None


@dataclass(frozen=True, slots=True)
class Correction:
    action: int | None  # for `undo`; None if all was as the user said already
    changes: tuple[Change, ...]


@dataclass(frozen=True, slots=True)
class Move:
    message: int
    target: Folder
    sender: str
    subject: str
    verdict: Verdict | None


@dataclass(slots=True)
class Report:
    """What one pass over one account did, or in a dry run would do."""

    account: str
    first_pass: bool = False
    new: int = 0  # messages that arrived in Inbox
    unsure: int = 0  # of these
    flagged: int = 0  # of these: spam, but left in Inbox
    learned_ham: int = 0
    learned_spam: int = 0
    corrections: int = 0  # made in another mail program
    disputed: int = 0
    unreadable: int = 0
    moves: tuple[Move, ...] = ()
    braked: bool = False
    changed: bool = False  # a list of messages may look different now
    trouble: Trouble | None = None  # why the pass did not finish
    problem: str = ""  # the same, as a sentence
