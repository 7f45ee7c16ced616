"""Times every feature through every interface: `python -m tests.benchmarks CORPORA [NAME...]`."""

import sys
import traceback
from argparse import ArgumentParser
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

from tests.benchmarks.timing import collect, print_timings

NAMES = sorted(
    path.stem for path in Path(__file__).parent.glob("*.py") if "\ndef measure(" in path.read_text("utf-8")
)


def timings(name, corpora, scales, failed):
    """A module's timings with each feature's sizes together. Each scale has a fresh process."""
    by_feature = {}
    for scale in scales:
        print(f"{name} at scale {scale}", file=sys.stderr)
        try:
            with ProcessPoolExecutor(1, get_context("spawn")) as process:
                for timing in process.submit(collect, name, corpora, scale).result():
                    by_feature.setdefault((timing.feature, timing.interface), []).append(timing)
        except Exception:
            traceback.print_exc()
            failed.append(f"{name} at scale {scale}")
    return [timing for sizes in by_feature.values() for timing in sizes]


def main():
    parser = ArgumentParser(prog="python -m tests.benchmarks", description=__doc__)
    parser.add_argument("corpora", type=Path, help="the folder of unpacked corpora")
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"only some of: {', '.join(NAMES)}")
    parser.add_argument("--scale", type=int, action="append", help="by default 1 and 10")
    arguments = parser.parse_args()
    if not arguments.corpora.is_dir():
        parser.error(f"{arguments.corpora} is not a folder")
    if unknown := set(arguments.names) - set(NAMES):
        parser.error(f"there is no benchmark named {unknown.pop()}")

    failed, corpora, scales = [], arguments.corpora.resolve(), arguments.scale or [1, 10]
    print_timings(row for name in arguments.names or NAMES for row in timings(name, corpora, scales, failed))
    sys.exit(f"Failed: {'; '.join(failed)}" if failed else 0)


if __name__ == "__main__":
    main()
