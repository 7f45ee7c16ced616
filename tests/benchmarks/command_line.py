"""Each everyday command as a whole process, on mail from trec07p-25k and a Maildir account."""

import mailbox
import re
import shutil
import sys
import tempfile
from itertools import cycle
from pathlib import Path

from hamwise_trainer.evaluation.corpus import read_index
from tests.benchmarks.timing import HAMWISE, Timing, print_timings, time_process
from tests.support.client_mail import good

_MESSAGES = 2_000
_MBOX_BYTES = 200_000_000


def measure(corpora, scale):
    index = read_index(corpora / "trec07p-25k/index")
    taught, later = index[: _MESSAGES * scale], index[-200 * scale :]
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        time_process([*HAMWISE, "classify", later[0][1]], home=folder / "warm")  # writes the bytecode
        yield from _files(folder / "files", taught, later[0][1])
        yield from _account(folder / "account", taught, later)
        yield from _mbox(folder / "mbox", [path for _, path in index], _MBOX_BYTES * scale)


def _timer(folder):
    def timed(feature, size, *arguments, **options):
        usage = time_process([*HAMWISE, *arguments], home=folder / "home", **options)
        return Timing(feature, "command line", size, usage.seconds, usage.peak_mb)

    return timed


def _files(folder, taught, one):
    timed = _timer(folder)
    for spam, path in taught:
        (target := folder / "mail" / ("spam" if spam else "ham")).mkdir(parents=True, exist_ok=True)
        shutil.copy(path, target)
    spams = sum(spam for spam, _ in taught)
    messages, examples = f"{len(taught):,} messages", f"{len(taught):,} examples"

    timed("", "", "learn", "--ham", folder / "mail/ham")
    yield timed("Learn a folder", f"{spams:,} messages", "learn", "--spam", folder / "mail/spam")
    yield timed("Classify a folder", messages, "classify", folder / "mail", runs=3)
    yield timed("Classify one message", examples, "classify", one, runs=9)
    yield timed("Explain one message", examples, "explain", one, runs=5)
    yield timed("Correct one message", examples, "learn", "--ham", one)
    yield timed("Forget one message, and retrain", examples, "forget", one)
    yield timed("Retrain", examples, "retrain")
    yield timed("Back up", examples, "backup", folder / "backup")
    yield _timer(folder / "elsewhere")("Restore", examples, "restore", folder / "backup")


def _account(folder, earlier, later):
    timed = _timer(folder)
    folder.mkdir()
    inbox = mailbox.Maildir(folder / "Maildir")
    junk = inbox.add_folder("Junk")
    for spam, path in earlier:
        (junk if spam else inbox).add(path.read_bytes())
    size = f"{len(earlier):,} messages"

    yield timed("Add a Maildir", size, "account", "add", "me@example.org", "--maildir", folder / "Maildir")
    yield timed("First sync of a Maildir", size, "sync")
    yield timed("Sync a Maildir, nothing new", size, "sync", runs=3)
    for _, path in later:
        inbox.add(path.read_bytes())
    size = f"{len(later):,} new messages"
    yield timed("Sync a Maildir", size, "sync")
    yield timed("Status", size, "status", runs=3)
    yield timed("Log", size, "log", runs=3)
    yield timed("Undo a day", size, "undo", "--day", "today")


def _mbox(folder, paths, size):
    """Like an export of years of mail: all different, and one in fifty with a megabyte attached."""
    timed = _timer(folder)
    folder.mkdir()
    photo = good("Photos", attachment=bytes(750_000)).replace(b"\r\n", b"\n")
    with (folder / "export.mbox").open("wb") as file:
        for number, path in enumerate(cycle(paths), 1):
            raw = path.read_bytes() if number % 50 else photo
            raw = re.sub(rb"\AFrom .*\n", b"", raw).replace(b"\nSubject:", b"\nSubject: %d" % number, 1)
            file.write(b"From - Mon Jan  4 09:00:00 2027\n" + raw.replace(b"\nFrom ", b"\n>From ") + b"\n\n")
            if file.tell() >= size:
                break
    described = f"{size / 1e9:g} GB, {number:,} messages"
    yield timed("Classify an mbox", described, "classify", file.name)
    yield timed("Learn an mbox", described, "learn", "--ham", file.name)


if __name__ == "__main__":
    print_timings(measure(Path(sys.argv[1]), 1))
