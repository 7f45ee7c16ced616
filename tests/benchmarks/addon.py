"""The mail clients' speed: the add-on's host, the banner in a real Thunderbird, and the pipe.

python -m tests.benchmarks.addon CORPORA_FOLDER
"""

import os
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from unittest.mock import patch

from hamwise_plugin.clients import protocol
from hamwise_plugin.clients.installing import install
from hamwise_plugin.home import Home
from hamwise_trainer.evaluation.corpus import read_index
from tests.benchmarks.timing import HAMWISE, Timing, print_timings, time_call, time_process
from tests.support.addon import described
from tests.support.dovecot import Dovecot
from tests.support.offline import loopback_only
from tests.support.thunderbird import Thunderbird, wait_for

ACCOUNT = "me@example.org"
HOST = [*HAMWISE, "thunderbird", "host"]
BATCH = 25  # as the add-on sends them
OPENED = 30

# Milliseconds from selecting a row until its text has loaded, and until its banner is there.
_OPEN = """
const page = () => reader().getMessagePaneBrowser().contentDocument;
const [before, start] = [page(), main.performance.now()];
const until = async condition => {
    while (!condition() && main.performance.now() < start + 20000)
        await new Promise(resolve => main.setTimeout(resolve, 2));
    return condition() ? main.performance.now() - start : null;
};
pane.threadTree.selectedIndex = row;
return [
    await until(() => page() != before && page()?.body?.childElementCount && page().readyState != "loading"),
    await until(() => page().querySelector("hamwise-banner")),
];
"""


def measure(corpora: Path, scale: int) -> Iterator[Timing]:
    mail = {False: [], True: []}
    for spam, path in read_index(corpora.resolve() / "trec07p-25k"):
        if len(mail[spam]) < 500 * scale:
            mail[spam].append(path.read_bytes())
    learned = 400 * scale
    with tempfile.TemporaryDirectory() as folder:
        home = Home(Path(folder, "hamwise"))
        first_use = [
            *_batches("sample", mail[False][:learned], role="inbox"),
            *_batches("sample", mail[True][:learned], role="junk"),
            {"request": "looked", "account": ACCOUNT, "roles": ["inbox", "junk"], "unread": []},
        ]
        yield _time_host("Add-on: first use", f"{2 * learned:,} messages", home, first_use)

        examples, spam = f"{2 * learned:,} examples", mail[True][learned:]
        explain = [
            {"request": "explain", "account": ACCOUNT, "message": described(raw, ""), "asked": True}
            for raw in spam[:100]
        ]
        yield _time_host("Add-on: start the host and explain", examples, home, explain[:1])
        with _running_host(home) as ask:
            seconds = statistics.median(time_call(lambda one=one: ask(one)) for one in explain)
            flagged = [raw for raw, one in zip(spam, explain, strict=False) if ask(one)["label"] != "ham"]
        yield Timing("Add-on: explain, median", "add-on host", examples, seconds)

        usage = time_process([*HAMWISE, "filter"], home=home.folder, stdin=spam[0], runs=5)
        yield Timing("Pipe one message", "command line", examples, usage.seconds, usage.peak_mb)

        times = _open_in_thunderbird(Path(folder), home, flagged[:OPENED])
        size = f"{len(times)} messages, {examples}"
        for feature, values in (
            ("from the click", [banner for _, banner in times]),
            ("after the text", [banner - text for text, banner in times]),
        ):
            for name, summary in (("median", statistics.median), ("slowest", max)):
                yield Timing(f"Add-on: banner {feature}, {name}", "Thunderbird", size, summary(values) / 1000)

        # Last, because it leaves moves in the journal that Thunderbird would search for.
        new = mail[False][learned:] + mail[True][learned:]
        arrivals = [*_batches("arrive", new, pop=False), {"request": "moves", "account": ACCOUNT}]
        yield _time_host("Add-on: decide on new mail", f"{len(new):,} messages", home, arrivals)


def _batches(request, messages, **fields):
    held = [described(raw, f"{request} {fields} {number}") for number, raw in enumerate(messages)]
    for start in range(0, len(held), BATCH):
        yield {"request": request, "account": ACCOUNT, "messages": held[start : start + BATCH], **fields}


def _time_host(feature, size, home, requests):
    usage = time_process(HOST, home=home.folder, stdin=b"".join(map(protocol.encode, requests)))
    return Timing(feature, "add-on host", size, usage.seconds, usage.peak_mb)


@contextmanager
def _running_host(home):
    environment = {**os.environ, "HAMWISE_HOME": str(home.folder)}
    with subprocess.Popen(HOST, stdin=subprocess.PIPE, stdout=subprocess.PIPE, env=environment) as host:

        def ask(request):
            host.stdin.write(protocol.encode(request))
            host.stdin.flush()
            return protocol.receive(host.stdout)["answer"]

        yield ask


def _open_in_thunderbird(folder, home, messages):
    """The first two messages are left out: they wait for Thunderbird to warm up."""
    with patch.dict(os.environ, HOME=str(folder)):
        addon = install(home)
    with loopback_only(), Dovecot() as server:
        user = server.new_user(ACCOUNT)
        user.load(messages, flags=["\\Seen"])
        with Thunderbird(folder, {"imap": ("imap", server.starttls_port, user)}) as thunderbird:
            thunderbird.install(addon)
            thunderbird.run('pane.displayFolder(folder("imap/Inbox").URI)')
            listed = "return pane.gDBView?.rowCount"
            thunderbird.fetch("imap/Inbox", lambda: thunderbird.run(listed) == len(messages), "the list")
            thunderbird.run(_OPEN, row=0)
            wait_for(lambda: thunderbird.run(_OPEN, row=1)[1] or thunderbird.run(_OPEN, row=0)[1], "a banner")
            times = [thunderbird.run(_OPEN, row=row) for row in range(2, len(messages))]
    assert all(map(all, times)), f"A banner did not appear: {times}"
    return times


if __name__ == "__main__":
    print_timings(measure(Path(sys.argv[1]), 1))
