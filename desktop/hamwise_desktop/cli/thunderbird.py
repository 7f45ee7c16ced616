"""`thunderbird install`, `package` and `host`."""

import sys
from argparse import ArgumentParser, Namespace
from contextlib import redirect_stdout
from pathlib import Path

from hamwise_desktop.cli.output import safe
from hamwise_desktop.cli.parser import add_command
from hamwise_plugin.clients import installing
from hamwise_plugin.home import Home


def define_thunderbird(parser: ArgumentParser) -> None:
    actions = parser.add_subparsers(metavar="ACTION", required=True)
    add_command(actions, "install", "Connect Thunderbird to this Hamwise and write the add-on", run=install)
    packing = add_command(actions, "package", "Write the add-on to a file", run=package)
    packing.add_argument("file", type=Path, metavar="FILE", help="for example hamwise.xpi")
    add_command(actions, "host", "Answer the add-on. Thunderbird runs this by itself", run=host)


def install(arguments: Namespace) -> None:
    addon = installing.install(Home.default())
    print(f"Thunderbird can now reach Hamwise. One step is left.\n{installing.NEXT_STEP}\n{safe(str(addon))}")


def package(arguments: Namespace) -> None:
    installing.package(arguments.file)
    print(f"Wrote {safe(str(arguments.file))}.")


def host(arguments: Namespace) -> None:
    from hamwise_plugin.clients.host import serve

    replies = sys.stdout.buffer
    with redirect_stdout(sys.stderr):  # a stray print would be read as the length of a reply
        serve(Home.default(), sys.stdin.buffer, replies)
