"""Debian's bogofilter with its defaults, behind the interface that a replay needs."""

import math
import shutil
import subprocess
from pathlib import Path

from hamwise_trainer import Verdict

_LABELS = ("spam", "ham", "unsure")  # by exit status


class Bogofilter:
    def __init__(self, folder: Path):
        program = shutil.which("bogofilter")
        if not program:
            raise SystemExit("This benchmark needs bogofilter: apt install bogofilter")
        self.command = [program, "-C", "-d", str(folder)]
        # It refuses to score without a word list; learning nothing makes an empty one.
        subprocess.run([*self.command, "-n"], input=b"", check=True)

    def classify(self, path: Path) -> Verdict:
        result = subprocess.run([*self.command, "-TT", "-I", path], capture_output=True)
        if result.returncode >= len(_LABELS):
            raise RuntimeError(result.stderr.decode(errors="replace"))
        # It prints 16 decimals, so these bounds keep every distinction that it makes.
        probability = float(result.stdout.split()[0])
        score = math.log(max(probability, 1e-17)) - math.log(max(1 - probability, 1e-17))
        return Verdict(_LABELS[result.returncode], score)

    def learn(self, path: Path, spam: bool) -> None:
        subprocess.run([*self.command, "-s" if spam else "-n", "-I", path], check=True)

    def learn_all(self, paths, spam: bool) -> None:
        subprocess.run([*self.command, "-b", "-s" if spam else "-n"], input=file_names(paths), check=True)

    def count_spam(self, paths) -> int:
        result = subprocess.run([*self.command, "-b", "-T"], input=file_names(paths), capture_output=True)
        letters = [line.split()[-2] for line in result.stdout.splitlines()]
        if len(letters) != len(paths):
            raise RuntimeError(result.stderr.decode(errors="replace"))
        return letters.count(b"S")


def file_names(paths) -> bytes:
    """What `bogofilter -b` reads from standard input."""
    return b"".join(bytes(path) + b"\n" for path in paths)
