"""Each method of `SpamFilter`, from raw bytes, on trec07p-25k. Times for one message are medians."""

import sys
import tempfile
from pathlib import Path

from hamwise_trainer import Lesson, SpamFilter
from hamwise_trainer.evaluation.corpus import read_index
from tests.benchmarks.timing import Timing, peak_mb, print_timings, time_call

_EXAMPLES = 2_000
_UNSEEN = 300


def measure(corpora, scale):
    index = read_index(corpora / "trec07p-25k/index")
    taught = index[: _EXAMPLES * scale]
    unseen = [(spam, path.read_bytes()) for spam, path in index[-_UNSEEN:]]

    def timed(feature, function, runs=1):
        return Timing(feature, "Python", f"{len(taught):,} examples", time_call(function, runs), peak_mb())

    def timed_each(feature, function, runs=_UNSEEN):
        mail = iter(unseen)
        return timed(feature, lambda: function(*next(mail)), runs)

    def open_and_classify():
        with SpamFilter.open(path) as second:
            second.classify(unseen[0][1])

    with tempfile.TemporaryDirectory() as folder, SpamFilter.open(path := Path(folder, "model")) as first:
        lessons = (Lesson(file.read_bytes(), spam) for spam, file in taught)
        yield timed("Learn many messages", lambda: first.learn_many(lessons))
        yield timed("Open, and classify one message", open_and_classify, runs=5)
        yield timed_each("Classify one message", lambda _, raw: first.classify(raw))
        yield timed(
            f"Classify {_UNSEEN} messages together", lambda: first.classify_many([r for _, r in unseen])
        )
        yield timed_each("Explain one message", lambda _, raw: first.explain(raw))
        yield timed_each("Correct one message", lambda spam, raw: first.learn(raw, spam=spam))
        yield timed_each("Forget one message", lambda _, raw: first.forget(raw), runs=20)
        yield timed("Retrain", first.retrain)


if __name__ == "__main__":
    print_timings(measure(Path(sys.argv[1]), 1))
