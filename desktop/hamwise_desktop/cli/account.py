"""`account add`, `list` and `remove`."""

import sys
from argparse import ArgumentParser, Namespace
from dataclasses import replace

from hamwise_desktop.cli.asking import ask_password, browse, confirm, tell
from hamwise_desktop.cli.output import add_json_option, print_json, print_table, safe, warn
from hamwise_desktop.cli.parser import add_command
from hamwise_desktop.cli.reports import NO_ACCOUNTS
from hamwise_plugin.accounts import BadCertificate, Secrets
from hamwise_plugin.accounts.adding import add_account
from hamwise_plugin.accounts.discovery import discover
from hamwise_plugin.accounts.oauth_client import NoClientId, with_oauth
from hamwise_plugin.accounts.providers import provider_for
from hamwise_plugin.engine import Engine
from hamwise_plugin.home import Home
from hamwise_plugin.settings import Account
from hamwise_trainer.errors import HamwiseError


def define_account(parser: ArgumentParser) -> None:
    actions = parser.add_subparsers(metavar="ACTION", required=True)

    adding = add_command(actions, "add", "Add an account, or sign in to one again", add)
    adding.add_argument("address", metavar="ADDRESS")
    adding.add_argument("--host", default="", help="the IMAP server; by default found from the address")
    adding.add_argument(
        "--port", type=int, default=0, metavar="N", help="by default 993, or 143 for STARTTLS"
    )
    adding.add_argument("--user", default="", help="the name to sign in with, if it is not the address")
    adding.add_argument("--starttls", action="store_true", help="connect in plain text, then start TLS")
    adding.add_argument(
        "--ca-file", default="", metavar="FILE", help="trust the authorities in this PEM file"
    )
    how = adding.add_mutually_exclusive_group()
    how.add_argument(
        "--password-command", default="", metavar="CMD", help="a command that prints the password"
    )
    how.add_argument("--oauth", action="store_true", help="sign in with a browser")
    how.add_argument("--maildir", default="", metavar="DIR", help="filter this Maildir instead of a server")
    adding.add_argument(
        "--client-id", default="", metavar="ID", help="the OAuth client id that you registered"
    )
    adding.add_argument("--junk-folder", default="", metavar="NAME", help="by default found on the server")
    adding.add_argument("--only-flag", action="store_true", help="flag spam, and leave it in Inbox")

    add_json_option(add_command(actions, "list", "List the accounts", list_accounts))

    summary = "Remove an account, its password and what was learned from it. Its mail is not touched"
    add_command(actions, "remove", summary, remove).add_argument("address", metavar="ADDRESS")


def add(arguments: Namespace) -> None:
    home, secrets = Home.default(), Secrets(_ask_after_steps, browse)
    old = home.settings().find_account(arguments.address)
    account = _account_from(arguments, old)
    try:
        account = add_account(home, account, secrets)
    except BadCertificate as error:
        account = add_account(home, _trusted(account, error), secrets)
    if old:
        print(safe(f"Signed in to {account.address} again."))
    else:
        print(safe(f"Added {account.address}. The first 'hamwise sync' learns from it and moves nothing."))
    if not (account.maildir or account.password_command or secrets.has_keyring()):
        advice = "" if account.oauth else " To avoid that, add the account again with --password-command."
        warn(f"There is no system keyring, so you will have to sign in each time Hamwise starts.{advice}")


def _account_from(arguments: Namespace, old: Account | None) -> Account:
    server = (arguments.host, arguments.port, arguments.user, arguments.starttls)
    if arguments.maildir:
        if any(server) or arguments.ca_file or arguments.client_id:
            raise HamwiseError("A Maildir has no server. Give --maildir or a server's options, not both.")
        account = Account(arguments.address, maildir=arguments.maildir)
    elif old and not any(server):
        account = old
    else:
        account = discover(arguments.address, *server)
    account = replace(
        account,
        ca_file=arguments.ca_file or account.ca_file,
        junk_folder=arguments.junk_folder,
        move=not arguments.only_flag,
    )
    if arguments.password_command:
        return replace(account, password_command=arguments.password_command, oauth=None)
    provider = provider_for(account)
    if not (arguments.oauth or arguments.client_id or (provider and provider.oauth_only)):
        return account
    try:
        return with_oauth(account, arguments.client_id)
    except NoClientId as error:
        raise HamwiseError(f"{error} Then give it with --client-id.") from error


def _ask_after_steps(account: Account) -> str:
    if sys.stdin.isatty() and (provider := provider_for(account)) and provider.steps:
        tell(f"To sign in to {provider.name}:")
        for number, step in enumerate(provider.steps, 1):
            tell(f"  {number}. {step}")
        tell(f"  {provider.app_password_url}\n" if provider.app_password_url else "")
    return ask_password(account)


def _trusted(account: Account, error: BadCertificate) -> Account:
    """The account trusting its server's own certificate, if that may be offered and the user agrees."""
    from hamwise_plugin.accounts.tls import trusting_its_certificate

    if not error.can_trust:
        raise error
    if sys.stdin.isatty():
        account, fingerprint = trusting_its_certificate(account)
        tell(f"{safe(str(error))}\nIts SHA-256 fingerprint is {fingerprint}.")
        if confirm("Trust this certificate?"):
            return account
    raise HamwiseError(f"{error} Give it with --ca-file, or accept it when asked at a terminal.")


def list_accounts(arguments: Namespace) -> None:
    rows = [
        {
            "address": account.address,
            "mailbox": account.maildir or f"{account.host}:{account.port}",
            "sign_in": _sign_in(account),
            "spam": "move" if account.move else "flag",
        }
        for account in Home.default().settings().accounts
    ]
    if arguments.json:
        for row in rows:
            print_json(row)
    elif rows:
        print_table(["Address", "Mailbox", "Sign-in", "Spam"], [[*row.values()] for row in rows])
    else:
        print(NO_ACCOUNTS)


def _sign_in(account: Account) -> str:
    if account.maildir:
        return "none"
    return "oauth" if account.oauth else "command" if account.password_command else "password"


def remove(arguments: Namespace) -> None:
    with Engine(Home.default()) as engine:
        engine.remove_account(arguments.address)
    print(safe(f"Removed {arguments.address} and what was learned from it. Its mail was not touched."))
