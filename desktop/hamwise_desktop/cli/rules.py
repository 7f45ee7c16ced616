"""`allow` and `block`: the two lists of senders that outrank the filter."""

from argparse import ArgumentParser, Namespace
from functools import reduce

from hamwise_desktop.cli.output import safe
from hamwise_plugin import rules
from hamwise_plugin.home import Home


def define_allow(parser: ArgumentParser) -> None:
    _define(parser)
    parser.set_defaults(list_name="allow", add=rules.allow)


def define_block(parser: ArgumentParser) -> None:
    _define(parser)
    parser.set_defaults(list_name="block", add=rules.block)


def _define(parser: ArgumentParser) -> None:
    parser.epilog = "It prints the list as it then is. A domain covers its subdomains."
    parser.add_argument("senders", nargs="*", metavar="SENDER", help="an address or a domain")
    parser.add_argument("--remove", action="store_true", help="take these off the list")
    parser.set_defaults(run=edit_list)


def edit_list(arguments: Namespace) -> None:
    home = Home.default()
    if arguments.senders:
        change = rules.remove if arguments.remove else arguments.add
        home.update_settings(lambda settings: reduce(change, arguments.senders, settings))
    for entry in getattr(home.settings(), arguments.list_name):
        print(safe(entry))
