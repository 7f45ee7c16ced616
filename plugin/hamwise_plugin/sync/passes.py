"""One pass over one account: observe, learn, plan, apply."""

import logging
from collections.abc import Callable
from contextlib import suppress
from typing import TYPE_CHECKING

from hamwise_plugin.accounts import NeedsSignIn, Offline
from hamwise_plugin.mailboxes.mailbox import Mailbox, Refused
from hamwise_plugin.state.values import Move, Report
from hamwise_plugin.sync import good_mail
from hamwise_plugin.sync.apply import apply
from hamwise_plugin.sync.learning import teach_due
from hamwise_plugin.sync.observe import Observer
from hamwise_plugin.sync.plan import decide
from hamwise_plugin.sync.scoring import score
from hamwise_plugin.sync.visit import Meter, Progress, Visit
from hamwise_trainer.database import plain_errors
from hamwise_trainer.errors import HamwiseError

if TYPE_CHECKING:
    from hamwise_plugin.engine import Engine

_ROUNDS = 4  # after moving, a pass looks again; mail that keeps arriving must not hold it for ever
_PRUNE_SECONDS = 3_600


def run_pass(
    engine: "Engine",
    mailbox: Mailbox,
    report: Report,
    progress: Progress | None = None,
    dry_run: bool = False,
    prompt: bool = False,
) -> None:
    """The caller holds the account's pass lock. `report` is filled in as far as the pass gets."""
    state, account = engine.state, report.account
    standing = state.accounts.standing(account)
    report.first_pass, report.braked = not standing.ready, bool(standing.braked)
    visit = Visit(engine, account, mailbox, mailbox.folders(), report, Meter(progress), dry_run, prompt)
    began = state.clock()
    _optional(visit, good_mail.read_sent)
    for _ in range(_ROUNDS):
        if not _round(visit):
            break
    if dry_run:
        return
    if not report.first_pass:
        _optional(visit, good_mail.note_kept)
        teach_due(engine, account, report)
    if report.changed or report.first_pass:
        score(engine, state.messages.select("account = ? AND label IS NULL AND problem = ''", account))
    with state.transaction():
        if began // _PRUNE_SECONDS != (standing.checked_at or 0) // _PRUNE_SECONDS:
            state.messages.prune()
        state.accounts.update(
            account, ready=True, checked_at=began, trouble=report.trouble, problem=report.problem
        )
    visit.meter.total = visit.meter.done
    visit.meter.advance(0)


def _round(visit: Visit) -> bool:
    """Was anything moved?"""
    engine, report = visit.engine, visit.report
    observer = Observer(visit)
    unread = observer.look()
    visit.meter.total += unread * (2 if report.first_pass else 1)  # to be read, then learned
    left = observer.read()
    _optional(visit, lambda visit: good_mail.note_archived(visit, left))
    if report.first_pass:
        _optional(visit, good_mail.sample_archive)
    due = engine.state.messages.select("account = ? AND lesson_due", visit.account)
    visit.meter.total = visit.meter.done + len(due)
    if visit.dry_run:
        report.learned_ham = sum(record.weak_label == "ham" for record in due if not record.user_label)
        report.learned_spam = sum(record.weak_label == "spam" for record in due if not record.user_label)
    else:
        teach_due(engine, visit.account, report, visit.meter)
    if report.first_pass or observer.blind:
        return False
    _optional(visit, good_mail.note_threads)
    decide(engine, visit.account, report=report)
    if not visit.dry_run:
        return apply(visit) and not report.trouble
    report.moves = tuple(
        Move(record.id, record.wanted, record.sender, record.subject, record.verdict)
        for record in engine.state.messages.wanted(visit.account)
        if record.wanted
    )
    return False


def _optional(visit: Visit, step: Callable[[Visit], None]) -> None:
    try:
        step(visit)
    except Refused as refusal:
        visit.note(refusal)


def note_failure(engine: "Engine", report: Report, error: Exception) -> None:
    """Put a failure into the report and the account's status, so that it stops no other account."""
    if isinstance(error, HamwiseError):
        report.problem = str(error)
    else:
        logging.getLogger(__name__).debug("A pass failed", exc_info=error)
        report.problem = f"Something unexpected stopped the check ({type(error).__name__}: {error})."
    signing_in = isinstance(error, NeedsSignIn)
    report.trouble = "needs_sign_in" if signing_in else "offline" if isinstance(error, Offline) else "error"
    # The failure may be the database's own, or the account's removal.
    with suppress(HamwiseError), plain_errors(engine.home.state_path):
        if engine.home.settings().find_account(report.account):
            engine.state.accounts.update(report.account, trouble=report.trouble, problem=report.problem)
