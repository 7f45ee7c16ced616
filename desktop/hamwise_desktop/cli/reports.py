"""What a pass over an account did, in lines for a person."""

from collections.abc import Iterable, Iterator

from hamwise_desktop.cli.output import count, safe, warn
from hamwise_plugin.state.values import Report

NO_ACCOUNTS = "There is no account yet. Add one with 'hamwise account add ADDRESS'."
BRAKED = (
    "Hamwise stopped before moving unusually much mail from people you know. "
    "Look at it, then run 'hamwise brake move' or 'hamwise brake keep'."
)


def print_reports(reports: Iterable[Report], dry_run: bool = False) -> int:
    """Returns the exit status, which is 1 if any account had trouble."""
    status = 0
    for report in reports:
        for line in list(news(report, dry_run)) or (
            [] if report.trouble else [f"{report.account}: nothing new."]
        ):
            print(line)
        if report.trouble:
            warn(problem(report))
            status = 1
    return status


def news(report: Report, dry_run: bool = False) -> Iterator[str]:
    """A line for the account, then one for each move. Nothing if nothing happened."""
    moved, learned = ("would move", "would learn") if dry_run else ("moved", "learned")
    junked = sum(move.target == "junk" for move in report.moves)
    lessons = f"{learned} from {report.learned_ham:,} good and {count(report.learned_spam, 'spam message')}"
    parts = [
        (report.new, count(report.new, "new message")),
        (junked, f"{moved} {junked:,} to Junk"),
        (len(report.moves) - junked, f"{moved} {len(report.moves) - junked:,} to Inbox"),
        (report.flagged, f"{report.flagged:,} spam left in Inbox"),
        (report.unsure, f"{report.unsure:,} unsure"),
        (report.corrections, f"noticed {count(report.corrections, 'correction')}"),
        (report.learned_ham or report.learned_spam, lessons),
        (report.disputed, f"{report.disputed:,} to review in the window"),
        (report.unreadable, f"{report.unreadable:,} unreadable and left alone"),
    ]
    summary = ", ".join(text for shown, text in parts if shown)
    if report.first_pass and not report.trouble:
        yield f"{report.account}: first pass, {summary or 'no mail to learn from yet'}. It moves nothing."
    elif summary:
        yield f"{report.account}: {summary}."
    for move in report.moves:
        yield safe(f"  to {move.target.title()}: {move.sender}: {move.subject}")
    if report.braked:
        yield f"{report.account}: {BRAKED}"


def problem(report: Report) -> str:
    return safe(f"{report.account}: {with_remedy(report.account, report.problem, report.trouble)}")


def with_remedy(account: str, text: str, kind: str | None) -> str:
    """The engine's sentences suit the window too, so they name no command."""
    if kind != "needs_sign_in":
        return text
    return f"{text} To sign in, run 'hamwise account add {account}'; with no keyring, add --password-command."
