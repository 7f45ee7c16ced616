"""Deciding what becomes of new mail. Nothing here touches a mailbox."""

from collections.abc import Collection, Sequence
from typing import TYPE_CHECKING

from hamwise_plugin.state.messages import DAY, Record
from hamwise_plugin.state.values import Folder, LeftAlone, Move, Report
from hamwise_plugin.sync.scoring import score

if TYPE_CHECKING:
    from hamwise_plugin.engine import Engine

# The brake: at least this many messages from known correspondents in a day, and this many times the usual.
BRAKE_MESSAGES, BRAKE_FACTOR = 5, 3
_USUAL_DAYS = 30


def decide(
    engine: "Engine", account: str, touched: Collection[int] = (), report: Report | None = None
) -> list[Move]:
    """Score the account's new mail and journal the moves it calls for.

    `touched` names messages that were read, starred or answered since they were added. While Hamwise is
    paused, held or braked, new spam stays undecided and is moved later if it is still untouched.
    """
    state, report = engine.state, report or Report(account)
    undecided = "account = ? AND undecided ORDER BY id"
    if not (records := state.messages.select(undecided, account)):
        return []
    settings = engine.home.settings()
    chosen = settings.find_account(account)
    may_move = chosen.move if chosen else True
    just_in = {record.id for record in records if record.place == "inbox" and not record.first_label}
    score(engine, records)
    with state.transaction():
        standing = state.accounts.standing(account)
        records = [
            record for record in state.messages.with_ids(one.id for one in records) if record.undecided
        ]
        moving = []
        for record in records:
            why = "touched" if record.id in touched else _why_left_alone(engine, record, may_move)
            if record.place == "junk":
                wanted = settings.restore_automatically and record.disputed and record.label == "ham"
            else:
                wanted = record.label == "spam"
            if wanted and not why:
                moving.append(record)
            else:
                state.messages.update(record.id, undecided=False, left_alone=why)
        report.braked = bool(standing.braked) or _too_many_known(
            engine, account, moving, standing.released_at
        )
        if report.braked and not standing.braked:
            state.accounts.update(account, braked=True)
        if report.braked or standing.held or settings.paused:
            moving = []
        moves = [_journal_move(engine, record) for record in moving]
    labels = [record.label for record in records if record.id in just_in]
    report.new += len(labels)
    report.unsure += labels.count("unsure")
    report.flagged += labels.count("spam") - sum(move.message in just_in for move in moves)
    report.changed |= bool(labels or moves)
    return moves


def _journal_move(engine: "Engine", record: Record) -> Move:
    target: Folder = "junk" if record.place == "inbox" else "inbox"
    engine.state.journal.write(record, "filtered" if target == "junk" else "restored", "hamwise", target)
    return Move(record.id, target, record.sender, record.subject, record.verdict)


def answer_brake(engine: "Engine", account: str, move: bool) -> None:
    """Let filtering go on. The spam that it stopped at is moved by the next pass, or is left for good."""
    state = engine.state
    with state.transaction():
        stopped = "account = ? AND undecided AND known AND place = 'inbox'"
        for record in state.messages.select(stopped, account):
            if move:
                state.messages.update(record.id, approved=True)
            else:
                state.messages.update(record.id, undecided=False, left_alone="brake")
        state.accounts.update(account, braked=False, released_at=state.clock())


def _why_left_alone(engine: "Engine", record: Record, may_move: bool) -> LeftAlone | None:
    state = engine.state
    if record.left_alone:
        return record.left_alone
    if record.place == "inbox" and record.label == "spam":
        if record.user_label == "ham":
            return "good"
        if state.messages.select("fingerprint = ? AND left_alone = 'undone' LIMIT 1", record.fingerprint):
            return "undone"
        message = state.messages.content(record.id)
        if message and state.people.continues_thread(message):
            return "thread"
    return None if may_move else "flag_only"


def _too_many_known(engine: "Engine", account: str, moving: Sequence[Record], released_at: float) -> bool:
    """Does the filter suddenly want far more of the known correspondents' mail than it usually does?"""
    wanted = sum(
        bool(one.known and not one.rule and not one.approved) for one in moving if one.place == "inbox"
    )
    if not wanted:
        return False
    now = engine.state.clock()
    today, before = engine.db.execute(
        """SELECT total(at > :today AND NOT approved), total(at <= :day_ago AND NOT undone)
        FROM journal j CROSS JOIN messages m ON m.id = j.message
        WHERE at > :since AND kind = 'filtered' AND account = :account AND known AND j.rule = ''""",
        {
            "today": max(now - DAY, released_at),
            "day_ago": now - DAY,
            "since": now - (_USUAL_DAYS + 1) * DAY,
            "account": account,
        },
    ).fetchone()
    return bool(wanted + today >= max(BRAKE_MESSAGES, BRAKE_FACTOR * before / _USUAL_DAYS))
