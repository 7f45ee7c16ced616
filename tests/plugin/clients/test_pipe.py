"""`hamwise filter`, and the documented recipes in the real procmail and mutt."""

import os
import pty
import re
import select
import shlex
import subprocess
import termios
from pathlib import Path

import pytest

from hamwise_plugin import rules
from hamwise_plugin.home import Home
from hamwise_trainer import Lesson
from hamwise_trainer.reading import read_message
from tests.support.client_mail import good, lessons, spam
from tests.support.command import PROGRAM, wait_until

DOCS = Path(__file__).parents[3] / "docs" / "mail-clients.md"


@pytest.fixture
def home():
    home = Home.default()
    with home.open_filter() as spam_filter:
        for pair in zip(lessons(good, 15), lessons(spam, 15), strict=True):
            spam_filter.learn_many([Lesson(pair[0], False), Lesson(pair[1], True)])
    return home


@pytest.fixture
def maildir():
    """~/Maildir, for a user whose `hamwise` is where pipx puts it."""
    program = Path.home() / ".local/bin/hamwise"
    program.parent.mkdir(parents=True)
    program.write_text(f'#!/bin/sh\nexec {shlex.join(PROGRAM)} "$@"\n')
    program.chmod(0o700)
    for part in ("cur", "new", "tmp"):
        (Path.home() / "Maildir" / part).mkdir(parents=True)
    return Path.home() / "Maildir"


def recipe(language):
    path = Path.home() / language
    path.write_text(re.search(rf"```{language}\n(.*?)```", DOCS.read_text(encoding="utf-8"), re.DOTALL)[1])
    return path


def stored(folder):
    return [path.read_bytes() for path in folder.glob("[cn][ue][rw]/*")]


def test_one_line_is_added_and_the_rest_is_kept(hamwise, home):
    envelope, raw = (
        b"From desk@example.org Sat Jan  2 10:00:00 2027\n",
        spam("Prize", attachment=bytes(10**6)),
    )
    output = hamwise("filter", stdin=envelope + b"X-Hamwise: ham\r\n" + raw).stdout
    added = output.removeprefix(envelope).removesuffix(raw)
    assert re.fullmatch(rb"X-Hamwise: spam; probability=[01]\.\d{3}\r\n", added)


def test_the_users_rules_apply(hamwise, home):
    home.update_settings(lambda settings: rules.block(settings, "choir.example"))
    assert hamwise("filter", stdin=good("Agenda")).stdout.startswith(b"X-Hamwise: spam;")


@pytest.mark.parametrize("damaged", ["model.sqlite", "settings.json"])
def test_a_message_passes_whole_when_the_data_is_damaged(hamwise, damaged):
    (Home.default().folder / damaged).write_bytes(b"damaged" * 1000)
    raw = spam("Prize")
    result = hamwise("filter", stdin=raw)
    assert result.stdout == raw
    assert b"passed on unchanged" in result.stderr


def test_a_message_past_the_readers_limits_passes_whole(hamwise):
    raw = b"X-Padding: more\n" * 200_000 + b"\nbody\n"
    assert hamwise("filter", stdin=raw).stdout == raw


def test_the_procmail_recipe(home, maildir):
    letters = {maildir: good("Agenda"), maildir / ".Junk": spam("Prize")}
    for folder, raw in letters.items():
        raw = raw.replace(b"\r\n", b"\n")
        variables = [f"HOME={Path.home()}", f"HAMWISE_HOME={home.folder}"]
        subprocess.run(["procmail", "-m", *variables, recipe("procmail")], input=raw, check=True)
        (delivered,) = stored(folder)
        assert delivered.startswith(b"X-Hamwise: ")
        assert delivered.partition(b"\n")[2].rstrip() == raw.rstrip()


def run_mutt(folder, *dialogue):
    """`dialogue` alternates keys to type and text to wait for."""
    ours, theirs = pty.openpty()
    termios.tcsetwinsize(theirs, (24, 80))  # Debian 13's ncurses refuses a terminal with no size
    environment = os.environ | {"TERM": "vt100", "PATH": f"{Path.home()}/.local/bin:{os.environ['PATH']}"}
    command = ["setsid", "--ctty", "mutt", "-n", "-F", recipe("muttrc"), "-e", "set delete", "-f", folder]
    screen = bytearray()

    def read_screen():
        while select.select([ours], [], [], 0)[0]:
            screen.extend(os.read(ours, 65536))
        return screen

    with subprocess.Popen(command, stdin=theirs, stdout=theirs, stderr=theirs, env=environment) as mutt:
        try:
            for keys, text in zip(("", *dialogue[::2]), ("Msgs:1", *dialogue[1::2]), strict=True):
                shown = len(screen)
                os.write(ours, keys.encode())
                wait_until(lambda: text.encode() in read_screen()[shown:], 180)  # noqa: B023
            os.write(ours, b"q")
            wait_until(lambda: read_screen() and mutt.poll() is not None, 180)
        finally:
            mutt.kill()
            os.close(ours)
            os.close(theirs)
    return screen.decode(errors="replace")


def test_the_mutt_recipe(home, maildir):
    raw = spam("Prize").replace(b"\r\n", b"\n")
    (maildir / "new" / "1").write_bytes(raw)
    junk, fingerprint = maildir / ".Junk", read_message(raw).fingerprint
    with home.open_filter() as spam_filter:
        run_mutt(maildir, "S", "Del:1")
        assert (len(stored(maildir)), len(stored(junk))) == (0, 1)
        assert spam_filter.example(fingerprint).spam

        screen = run_mutt(junk, "W", "Press any key", " ", "Msgs:1", "H", "Del:1")
        assert "Spam" in screen
        assert (len(stored(maildir)), len(stored(junk))) == (1, 0)
        assert not spam_filter.example(fingerprint).spam
