"""`status`: the accounts, and how much the filter has learned."""

from argparse import ArgumentParser, Namespace
from dataclasses import asdict

from hamwise_desktop.cli.output import add_json_option, count, local_time, print_json, print_table, safe
from hamwise_desktop.cli.reports import BRAKED, NO_ACCOUNTS, with_remedy
from hamwise_plugin.engine import Engine
from hamwise_plugin.home import Home
from hamwise_plugin.state.values import CONDITIONS, Status


def define_status(parser: ArgumentParser) -> None:
    add_json_option(parser)
    parser.set_defaults(run=show_status)


def show_status(arguments: Namespace) -> None:
    home = Home.default()
    with Engine(home) as engine:
        statuses, counts, settings = engine.status(), engine.filter.counts(), home.settings()
    if arguments.json:
        learned = {"ham": counts.ham, "spam": counts.spam, "corrections": counts.corrections}
        chosen = {"home": str(home.folder), "caution": settings.caution, "paused": settings.paused}
        print_json(learned | chosen | {"accounts": [*map(asdict, statuses)]})
        return
    if statuses:
        print_table(["Account", "State", "Last checked", "Moved to Junk"], map(_row, statuses))
    else:
        print(NO_ACCOUNTS)
    for status in statuses:
        for note in _notes(status):
            print(safe(f"{status.account}: {note}"))
    print(
        f"\nLearned from {counts.ham:,} good and {count(counts.spam, 'spam message')}, "
        f"{counts.corrections:,} of them labelled by you."
    )
    print(safe(f"Caution is {settings.caution}. The data is in {home.folder}."))


def _row(status: Status) -> tuple[str, ...]:
    checked = local_time(status.checked_at) if status.checked_at else "never"
    return status.account, CONDITIONS[status.condition], checked, f"{status.moved:,}"


def _notes(status: Status) -> list[str]:
    problem = with_remedy(status.account, status.problem, status.condition)
    notes = [
        (status.condition == "braked", BRAKED),
        (status.problem and status.condition != "braked", problem),
        (status.held, "Spam is only flagged until 'hamwise resume'."),
        (status.waiting_moves, f"{count(status.waiting_moves, 'move')} waiting for the next sync."),
        (status.unreadable, f"{count(status.unreadable, 'message')} could not be read, and stayed in place."),
    ]
    return [text for shown, text in notes if shown]
