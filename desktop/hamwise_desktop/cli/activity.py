"""`log` and `undo`: the journal."""

from argparse import ArgumentParser, ArgumentTypeError, Namespace
from dataclasses import asdict
from datetime import date, timedelta

from hamwise_desktop.cli.asking import terminal_secrets
from hamwise_desktop.cli.output import add_json_option, local_time, print_json, print_table, safe, warn
from hamwise_desktop.cli.reports import problem
from hamwise_desktop.cli.teach import retrain_if_stale
from hamwise_plugin.engine import Engine
from hamwise_plugin.home import Home
from hamwise_plugin.state.values import Entry

_ACTORS = {"hamwise": "Hamwise", "user": "you", "other": "elsewhere"}


def define_log(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--limit", type=_positive, default=50, metavar="N", help="the newest N; 50 by default"
    )
    parser.add_argument("--account", default="", metavar="ADDRESS", help="only this account's")
    add_json_option(parser)
    parser.set_defaults(run=log)


def define_undo(parser: ArgumentParser) -> None:
    parser.epilog = "With no argument, it undoes the last action that is not yet undone."
    which = parser.add_mutually_exclusive_group()
    which.add_argument("action", nargs="?", type=_positive, metavar="ACTION", help="a number from the log")
    which.add_argument("--day", type=_day, help="everything of one day: today, yesterday or YYYY-MM-DD")
    parser.set_defaults(run=undo)


def _positive(text: str) -> int:
    if not (text.isdecimal() and 0 < int(text) < 2**63):
        raise ArgumentTypeError(f"{text!r} is not a whole number from 1 up")
    return int(text)


def _day(text: str) -> date:
    if (days_ago := {"today": 0, "yesterday": 1}.get(text.lower())) is not None:
        return date.today() - timedelta(days_ago)
    try:
        return min(date.fromisoformat(text), date.today() + timedelta(1))
    except ValueError:
        raise ArgumentTypeError(f"{text!r} is not today, yesterday or a date such as 2027-01-31") from None


def log(arguments: Namespace) -> None:
    with Engine(Home.default()) as engine:
        entries = engine.log(arguments.limit, arguments.account)
        if arguments.account and not entries:
            engine.home.settings().account(arguments.account)  # refuses a mistyped address
    if arguments.json:
        for entry in entries:
            print_json(asdict(entry) | {"summary": entry.summary})
        return
    if not entries:
        print("Nothing has been moved or corrected yet.")
        return
    rows = [_row(entry) for entry in entries]
    headings = [name for name in rows[0] if name != "Account" or len({one.account for one in entries}) > 1]
    print_table(headings, [[row[name] for name in headings] for row in rows])


def _row(entry: Entry) -> dict[str, object]:
    return {
        "Action": entry.action,
        "When": local_time(entry.at),
        "Account": entry.account,
        "By": _ACTORS[entry.actor],
        "What": entry.summary
        + (f" ({entry.rule})" if entry.rule else "")
        + (", since undone" * entry.undone),
        "From": entry.sender,
        "Subject": entry.subject,
    }


def undo(arguments: Namespace) -> int:
    with Engine(Home.default(), terminal_secrets()) as engine:
        entries = engine.undo_day(arguments.day) if arguments.day else engine.undo(arguments.action)
        for entry in entries:
            print(safe(f'Undoing "{entry.summary}": {entry.sender}: {entry.subject}'))
        failed = [report for report in engine.finish_moves() if report.trouble]
        for report in failed:
            warn(f"{problem(report)} The mail will move back at the next sync.")
        moved = engine.state.messages.with_ids(one.message for one in entries if one.source != one.target)
        gone = [record for record in moved if record.place == "gone"]
        for record in gone:
            warn(safe(f'Cannot move "{record.subject}" back: it has left Inbox and Junk. Look in Trash.'))
        retrain_if_stale(engine)
    return 1 if failed or gone else 0
