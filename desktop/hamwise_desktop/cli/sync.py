"""`sync`: one pass over the accounts."""

from argparse import ArgumentParser, Namespace

from hamwise_desktop.cli.asking import terminal_secrets
from hamwise_desktop.cli.output import warn
from hamwise_desktop.cli.progress import progress
from hamwise_desktop.cli.reports import NO_ACCOUNTS, print_reports
from hamwise_desktop.cli.teach import retrain_if_stale
from hamwise_plugin.engine import Engine
from hamwise_plugin.home import Home
from hamwise_trainer.errors import HamwiseError


def define_sync(parser: ArgumentParser) -> None:
    parser.epilog = "An account's first pass learns from it and moves nothing."
    parser.add_argument("addresses", nargs="*", metavar="ADDRESS", help="by default every account")
    parser.add_argument("--dry-run", action="store_true", help="say what would happen, and change nothing")
    parser.set_defaults(run=sync)


def sync(arguments: Namespace) -> int:
    home = Home.default()
    settings = home.settings()
    accounts = [settings.account(address) for address in arguments.addresses] or settings.accounts
    if not accounts:
        raise HamwiseError(NO_ACCOUNTS)
    if settings.paused:
        warn("Filtering is paused, so no spam is moved until 'hamwise resume'.")
    status = 0
    with Engine(home, terminal_secrets()) as engine:
        for account in accounts:
            with progress(account.address) as report_progress:
                reports = engine.sync(arguments.dry_run, report_progress, only=account.address)
            status |= print_reports(reports, arguments.dry_run)
        if not arguments.dry_run:
            retrain_if_stale(engine)
    return status
