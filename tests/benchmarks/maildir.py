"""`hamwise sync` on a large Maildir: 10,000 short made-up messages at scale 1, a tenth of them in Junk."""

import sys
import tempfile
from collections.abc import Iterable
from pathlib import Path

from hamwise_plugin.home import Home
from hamwise_plugin.settings import Settings
from tests.benchmarks.timing import HAMWISE, Timing, print_timings, time_process
from tests.support.stores import MaildirUser, good, spam


def measure(corpora: Path, scale: int) -> Iterable[Timing]:
    size = 10_000 * scale
    with tempfile.TemporaryDirectory() as folder:
        user, home = MaildirUser(Path(folder, "mail")), Home(Path(folder, "home"))
        home.save_settings(Settings((user.account(),)))
        user.load((good() for _ in range(size * 9 // 10)), flags=["\\Seen"])
        user.load((spam() for _ in range(size // 10)), user.junk)

        def sync(feature, runs=1):
            usage = time_process([*HAMWISE, "sync"], home=home.folder, runs=runs)
            detail = f"{size:,} files; {usage.cpu_seconds:.2f} s of CPU"
            return Timing(f"Maildir: {feature}", "command line", detail, usage.seconds, usage.peak_mb)

        yield sync("first pass")
        yield sync("pass with nothing new", runs=3)
        user.deliver(spam())
        yield sync("pass with one new spam")
        user.flag(user.deliver(good()), "\\Seen")
        yield sync("pass after a message was read")


if __name__ == "__main__":
    print_timings(timing for scale in (1, 10) for timing in measure(Path(sys.argv[1]), scale))
