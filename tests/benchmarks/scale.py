"""`hamwise sync` and `hamwise watch` on a large account, with and without network delay.

The account is on a Dovecot on loopback, behind the counting proxy. It holds 10,000 messages at scale 1, made
by repeating trec07p-25k: eight tenths in Inbox, and a tenth each in Junk and Sent. Five of the newest carry a
10 MB attachment. New mail comes from the end of the corpus, which is in no folder before. Needs Linux.

"Arrival to Junk" includes the server's share: Dovecot waits 0.5 s before it tells IDLE of new mail, and it
scans a Maildir's directory whenever that has changed.
"""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterable
from contextlib import contextmanager
from itertools import cycle, islice
from pathlib import Path

from hamwise_plugin.engine import Engine
from hamwise_plugin.home import Home
from hamwise_plugin.settings import Settings
from hamwise_trainer.evaluation.corpus import read_index
from tests.benchmarks.timing import HAMWISE, Timing, print_timings, time_process
from tests.support.dovecot import Dovecot
from tests.support.proxy import Proxy

DELAYS = (0.0, 0.05)  # seconds each way
HELD_BACK = 1_200  # of each label, to arrive as new mail
ARRIVALS = 9
IDLE_SECONDS = 35  # longer than one round of IDLE


def measure(corpora: Path, scale: int) -> Iterable[Timing]:
    index = read_index(corpora / "trec07p-25k" / "index")
    good, spam = ([path for is_spam, path in index if is_spam == label] for label in (False, True))
    new_good, new_spam = (map(_read, paths[-HELD_BACK:]) for paths in (good, spam))
    size = 10_000 * scale
    with Dovecot("gmail") as server, tempfile.TemporaryDirectory() as folder:
        user = server.new_user()
        user.load(_repeated(good[:-HELD_BACK], size // 10), user.sent, ["\\Seen"], age_days=5)
        user.load(_repeated(good[:-HELD_BACK], size * 8 // 10 - 5), flags=["\\Seen"], age_days=5)
        user.load(map(_with_large_attachment, range(5)), age_days=5)
        user.load(_repeated(spam[:-HELD_BACK], size // 10), user.junk, age_days=5)
        for delay in DELAYS:
            with Proxy(server, delay) as proxy:
                run = _Run(user, proxy, Path(folder, str(delay)), f"{size:,} messages")
                yield run.resumed_first_pass()
                yield run.sync("First pass")
                yield run.sync("Pass with nothing new", runs=3)
                user.load(raw for pair in islice(zip(new_good, new_spam, strict=False), 500) for raw in pair)
                yield run.sync("Pass with 1,000 new messages")
                yield from run.watch(new_spam)


class _Run:
    def __init__(self, user, proxy, folder, size):
        self.user, self.proxy, self.size = user, proxy, size
        self.home, self.spare = Home(folder / "home"), Home(folder / "spare")
        for home in (self.home, self.spare):
            home.save_settings(Settings((user.account(port=proxy.port),)))

    def sync(self, feature, runs=1, home=None):
        self.proxy.reset()
        usage = time_process([*HAMWISE, "sync"], home=(home or self.home).folder, runs=runs)
        traffic = f"{self.proxy.round_trips // runs} round trips, {self.proxy.bytes_down / runs / 1e6:.1f} MB"
        return self._timing(
            feature, f"{traffic}, {usage.cpu_seconds:.2f} s of CPU", usage.seconds, usage.peak_mb
        )

    def resumed_first_pass(self):
        self.proxy.before(r"UID FETCH .*BODY.PEEK\[\]", lambda: process.kill(), skip=8)
        with self._started("sync", self.spare) as process:
            assert process.wait() < 0
        return self.sync("First pass, resumed after a kill at its ninth fetch", home=self.spare)

    def watch(self, candidates):
        with Engine(self.home) as engine:
            arrivals = list(
                islice((raw for raw in candidates if engine.judge(raw).label == "spam"), ARRIVALS)
            )
        self.user.imap.unselect_folder()
        self.proxy.reset()
        with self._started("watch", self.home) as process:
            self.proxy.wait_for("IDLE", 2, seconds=120)
            before = _cpu_seconds(process)
            seconds = [self._until_junked(raw) for raw in arrivals]
            used = (_cpu_seconds(process) - before) / len(seconds)
            detail = f"median of {len(seconds)}, slowest {max(seconds):.2f} s, {used:.2f} s of CPU each"
            yield self._timing("Arrival to Junk", detail, statistics.median(seconds), _peak_mb(process))
            before = _cpu_seconds(process)
            time.sleep(IDLE_SECONDS)
            used = (_cpu_seconds(process) - before) * 60 / IDLE_SECONDS
            yield self._timing("CPU time of an idle watch", "in a minute", used, _peak_mb(process))

    def _until_junked(self, raw):
        before = self._junk_status()
        began = time.perf_counter()
        self.user.receive(raw)
        while self._junk_status() == before:
            assert time.perf_counter() - began < 60, "It was never moved"
            time.sleep(0.02)
        seconds = time.perf_counter() - began
        self.proxy.reset()
        self.proxy.wait_for("IDLE", 2)  # the pass has ended, and so has the short first round
        return seconds

    def _junk_status(self):
        return self.user.imap.folder_status(self.user.junk, ["UIDNEXT"])

    @contextmanager
    def _started(self, command, home):
        environment = {**os.environ, "HAMWISE_HOME": str(home.folder)}
        quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        with subprocess.Popen([*HAMWISE, command], env=environment, **quiet) as process:
            try:
                yield process
            finally:
                process.kill()

    def _timing(self, feature, detail, seconds, peak):
        delay = f", {self.proxy.delay * 1000:.0f} ms each way" if self.proxy.delay else ""
        return Timing(feature + delay, "command line", f"{self.size}; {detail}", seconds, peak)


def _repeated(paths, count):
    for number, path in enumerate(islice(cycle(paths), count)):
        yield b"Message-ID: <%d@copies.example>\n%s" % (number, _read(path))


def _read(path):
    raw = path.read_bytes()
    return raw.partition(b"\n")[2] if raw.startswith(b"From ") else raw


def _with_large_attachment(number):
    head = f"From: ann@example.org\nSubject: Photos {number}\nContent-Type: multipart/mixed; boundary=b\n\n"
    parts = "--b\n\nAttached.\n--b\nContent-Type: image/jpeg\nContent-Transfer-Encoding: base64\n\n"
    return (head + parts + f"{'A' * 76}\n" * 130_000 + "--b--\n").encode()


def _peak_mb(process):
    status = Path(f"/proc/{process.pid}/status").read_text()
    return int(status.partition("VmHWM:")[2].split()[0]) / 1024


def _cpu_seconds(process):
    fields = Path(f"/proc/{process.pid}/stat").read_text().rpartition(")")[2].split()
    return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")


if __name__ == "__main__":
    print_timings(timing for scale in (1, 10) for timing in measure(Path(sys.argv[1]), scale))
