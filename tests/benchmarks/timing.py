"""What a benchmark reports, and ways to take the measurement."""

import os
import resource
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterable
from contextlib import redirect_stdout
from importlib import import_module
from pathlib import Path
from typing import NamedTuple

HAMWISE = (sys.executable, "-m", "hamwise_desktop")

# A child's peak memory starts from its parent's, so commands are started by this small process.
_LAUNCHER = """
import os, sys, time
start = time.perf_counter()
_, status, usage = os.wait4(os.posix_spawnp(sys.argv[2], sys.argv[2:], os.environ), 0)
with open(sys.argv[1], "w") as report:
    print(time.perf_counter() - start, usage.ru_utime + usage.ru_stime, usage.ru_maxrss, file=report)
sys.exit(os.waitstatus_to_exitcode(status))
"""


class Timing(NamedTuple):
    feature: str  # "Classify a folder"; the same words at every scale
    interface: str  # "command line", "Python", "window" or "add-on host"
    size: str  # "2,000 messages"
    seconds: float
    peak_mb: float | None = None


class Usage(NamedTuple):
    seconds: float
    cpu_seconds: float  # with the workers that it waited for
    peak_mb: float  # of its largest process


def time_process(command, *, home: Path | None = None, stdin: bytes = b"", runs: int = 1) -> Usage:
    """Runs a command that must succeed, with `home` as HAMWISE_HOME. Of several runs, gives the median."""
    environment = {**os.environ, **({"HAMWISE_HOME": str(home)} if home else {})}
    # An installed program starts from bytecode, so let a checkout do the same.
    environment.pop("PYTHONDONTWRITEBYTECODE", None)
    usages = []
    with tempfile.TemporaryDirectory() as folder:
        report = Path(folder, "usage")
        for _ in range(runs):
            result = subprocess.run(
                [sys.executable, "-S", "-c", _LAUNCHER, report, *map(str, command)],
                input=stdin,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.PIPE,
                env=environment,
            )
            if result.returncode:
                raise RuntimeError(f"{command} failed: {result.stderr.decode(errors='replace')}")
            seconds, cpu_seconds, peak = map(float, report.read_text().split())
            usages.append(Usage(seconds, cpu_seconds, _megabytes(peak)))
    return sorted(usages)[runs // 2]


def time_call(function: Callable[[], object], runs: int = 1) -> float:
    """The median seconds of a call."""
    seconds = []
    for _ in range(runs):
        start = time.perf_counter()
        function()
        seconds.append(time.perf_counter() - start)
    return statistics.median(seconds)


def peak_mb() -> float:
    """The most memory that this process has held. Each benchmark and scale has a process of its own."""
    return _megabytes(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss)


def collect(name: str, corpora: Path, scale: int) -> list[Timing]:
    with redirect_stdout(sys.stderr):  # standard output is for the table
        return list(import_module(f"tests.benchmarks.{name}").measure(corpora, scale))


def print_timings(timings: Iterable[Timing]) -> None:
    """A Markdown table, row by row as the measurements arrive."""
    print("| Feature | Interface | Size | Time | Peak memory |\n|---|---|---|--:|--:|", flush=True)
    for feature, interface, size, seconds, peak in timings:
        duration = f"{seconds:,.2f} s" if seconds >= 0.9995 else f"{seconds * 1000:.3g} ms"
        memory = f"{peak:,.0f} MB" if peak else ""
        print(f"| {feature} | {interface} | {size} | {duration} | {memory} |", flush=True)


def _megabytes(max_rss: float) -> float:
    return max_rss / (2**20 if sys.platform == "darwin" else 2**10)
