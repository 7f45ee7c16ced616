"""The mail reader by itself: real mail, a large mbox and a large message."""

import email
import sys
import tempfile
import time
from pathlib import Path

from hamwise_trainer.evaluation.corpus import read_index
from hamwise_trainer.reading import read_message
from hamwise_trainer.reading.sources import find_messages
from tests.benchmarks.timing import Timing, peak_mb, print_timings, time_call

_ENVELOPE = b"From - Mon Jan  4 10:00:00 2027\n"


def with_attachment(kilobytes: int) -> bytes:
    return (
        b"Subject: Photos\nContent-Type: multipart/mixed; boundary=b\n\n--b\n\nHere they are.\n"
        b"--b\nContent-Type: image/jpeg; name=a.jpg\n\n" + (b"A" * 76 + b"\n") * 13 * kilobytes + b"--b--\n"
    )


def cpu_seconds_each(read, raws) -> float:
    start = time.process_time()
    for raw in raws:
        read(raw)
    return (time.process_time() - start) / len(raws)


def measure(corpora: Path, scale: int):
    with tempfile.TemporaryDirectory() as folder:
        mbox, entry = Path(folder, "mbox"), _ENVELOPE + with_attachment(100)
        with mbox.open("wb") as file:
            file.writelines(entry for _ in range(2_000 * scale))
        seconds = time_call(lambda: sum(1 for source in find_messages(mbox) if read_message(source.read())))
        yield Timing("Read an mbox", "Python", f"{200 * scale:,} MB", seconds, peak_mb())

    large = with_attachment(5_000 * scale).replace(b"\n", b"\r\n")
    yield Timing(
        "Read a large message", "Python", f"{5 * scale} MB", time_call(lambda: read_message(large), 3)
    )

    for corpus in ("spamassassin", "trec07p-25k"):
        entries = read_index(corpora / corpus)
        raws = [path.read_bytes() for _, path in entries[:: max(1, len(entries) // (600 * scale))]]
        size = f"mean of {len(raws):,}"
        yield Timing(f"Read a message of {corpus}", "Python", size, cpu_seconds_each(read_message, raws))
        splitting = cpu_seconds_each(email.message_from_bytes, raws)
        yield Timing("The same, only split by the email package", "Python", size, splitting)


if __name__ == "__main__":
    print_timings(measure(Path(sys.argv[1]), int(sys.argv[2]) if sys.argv[2:] else 1))
