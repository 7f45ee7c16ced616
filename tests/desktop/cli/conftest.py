import os
import pty
import select
import subprocess

import pytest

from tests.support.client_mail import good, lessons, spam
from tests.support.command import PROGRAM


@pytest.fixture
def account(hamwise, mail_user):
    """A user on Dovecot who has been added and learned from."""
    mail_user.load(lessons(good))
    mail_user.load(lessons(spam), mail_user.junk)
    hamwise("account", "add", *mail_user.add_arguments())
    hamwise("sync")
    return mail_user


@pytest.fixture
def at_terminal(monkeypatch):
    """Runs a command on a terminal, typing each answer once its prompt shows. Gives the status and screen."""
    monkeypatch.setenv("TERM", "xterm-256color")
    monkeypatch.delenv("NO_COLOR", raising=False)

    def run(*arguments, answers=(), program=PROGRAM):
        ours, theirs = pty.openpty()
        streams = dict.fromkeys(["stdin", "stdout", "stderr"], theirs)
        screen, waiting = b"", list(answers)
        with subprocess.Popen([*program, *map(str, arguments)], **streams, start_new_session=True) as process:
            os.close(theirs)
            try:
                while select.select([ours], [], [], 60)[0]:
                    screen += os.read(ours, 65536)
                    if waiting and waiting[0][0].encode() in screen:
                        os.write(ours, waiting.pop(0)[1].encode() + b"\n")
                process.kill()
            except OSError:  # the command has closed the terminal
                pass
        os.close(ours)
        return process.returncode, screen.decode()

    return run
