"""The filter's first days, on present-day mail from sources that its starter was not built from.

python -m tests.benchmarks.day_one CORPORA
"""

import random
import sys
from collections import Counter, defaultdict
from pathlib import Path

import numpy as np

from hamwise_trainer import Lesson, SpamFilter
from hamwise_trainer.evaluation.corpus import read_index
from hamwise_trainer.starter_build.fit import Trainer
from hamwise_trainer.starter_build.samples import read_corpora, read_written
from hamwise_trainer.workers import batches

WRITTEN_MAIL = Path(__file__).parents[2] / "resources" / "starter_mail"
# Two people. Each gets the good mail and the spam of sources that are all left out of their starter.
PEOPLE = [
    {"bodies-newsletters-fr", "airlines", "bodies-airlines", "bodies-postmark", "bodies-mailgun", "linaro"},
    {"shipping", "maintenance", "bodies-colorlib", "bodies-sendgrid", "nvdimm"},
]
LESSONS = [(0, 0), (25, 25), (3000, 0), (3000, 15), (0, 3000), (15, 3000)]  # good, spam
DRAWS = 4
MOST_SPAM = 500


def pasted(message):
    kept = ("subject", "content-", "mime-")
    return message._replace(headers=tuple(header for header in message.headers if header[0].startswith(kept)))


def trial(starter, own, older, lessons, seed):
    """Teaches up to 25 of each class from the person's own mail, and any more from older mail."""
    chance, taught, unseen = random.Random(seed), [], {}
    for spam, count in enumerate(lessons):
        mail = chance.sample(own[spam], len(own[spam]))
        recent = min(count, 25)
        taught += [Lesson(m, spam) for m in mail[:recent] + chance.sample(older[spam], count - recent)]
        unseen[spam] = mail[recent : recent + MOST_SPAM]
    chance.shuffle(taught)
    with SpamFilter(":memory:", starter) as spam_filter:
        spam_filter.learn_many(taught)
        for spam, mail in unseen.items():
            for form, messages in (("whole", mail), ("pasted", map(pasted, mail))):
                yield form, spam, [verdict.label for verdict in spam_filter.classify_many(messages)]


def people(samples):
    trainer = Trainer(samples)
    older = [
        [s.message for s in samples if s.corpus in ("spamassassin", "enron-spam") and s.spam == spam]
        for spam in (0, 1)
    ]
    for sources in PEOPLE:
        mine = [s for s in samples if s.source in sources and (s.spam or s.corpus == "modern-ham")]
        own = [[s.message for s in mine if s.spam == spam] for spam in (0, 1)]
        yield trainer.fit(np.array([s.source not in sources for s in samples])), own, older


def report(everyone):
    print(
        "| Taught (good, spam) | Form | Good called spam | Good unsure | Spam caught |\n|---|---|--:|--:|--:|"
    )
    for lessons in LESSONS:
        labels = defaultdict(Counter)
        for starter, own, older in everyone:
            for seed in range(DRAWS if lessons == (25, 25) else 1):
                for form, spam, found in trial(starter, own, older, lessons, seed):
                    labels[form, spam].update(found)
        for form in ("whole", "pasted"):
            good, spam = labels[form, 0], labels[form, 1]
            print(
                f"| {lessons[0]:,}, {lessons[1]:,} | {form} | {good['spam']} of {good.total()} "
                f"| {good['unsure'] / good.total():.1%} | {spam['spam'] / spam.total():.1%} |",
                flush=True,
            )


def report_untaught(index):
    """The shipped starter, on a corpus that it was not built from."""
    labels = Counter()
    with SpamFilter.open(":memory:") as spam_filter:
        for batch in batches(read_index(index), 1000):
            verdicts = spam_filter.classify_many(path.read_bytes() for _, path in batch)
            labels.update((spam, verdict.label) for (spam, _), verdict in zip(batch, verdicts, strict=True))
    for spam, name in enumerate(("good", "spam")):
        print(f"{index.name}, {name}:", {label: labels[spam, label] for label in ("ham", "unsure", "spam")})


if __name__ == "__main__":
    corpora = Path(sys.argv[1])
    report(list(people([*read_corpora(corpora), *read_written(WRITTEN_MAIL)])))
    report_untaught(corpora / "trec07p-25k")
