"""Asking for what only the user has: a password, a sign-in in the browser, a yes."""

import sys
import threading

from hamwise_desktop.cli.output import safe
from hamwise_plugin.accounts import Secrets
from hamwise_plugin.settings import Account


def terminal_secrets() -> Secrets:
    """Secrets that ask for a missing password, and open a browser only when a person is there."""
    return Secrets(ask_password, browse if sys.stdin.isatty() else None)


def ask_password(account: Account) -> str:
    """From the terminal, or else one line of standard input. Empty if there is none."""
    if threading.current_thread() is not threading.main_thread():
        return ""  # a watcher must not wait at a prompt that nobody is looking at
    if not sys.stdin.isatty():
        return sys.stdin.readline().rstrip("\r\n")
    from getpass import getpass

    try:
        return getpass(safe(f"Password for {account.login} on {account.host}: "))
    except EOFError:
        return ""


def browse(url: str) -> None:
    import webbrowser

    tell(f"Sign in with your browser. If it does not open, go to:\n\n{safe(url)}\n")
    webbrowser.open(url)


def confirm(question: str) -> bool:
    """No, unless a person at a terminal says yes."""
    if not sys.stdin.isatty():
        return False
    print(f"{safe(question)} [y/N] ", end="", file=sys.stderr, flush=True)
    return sys.stdin.readline().strip().lower() in ("y", "yes")


def tell(text: str) -> None:
    print(text, file=sys.stderr)
