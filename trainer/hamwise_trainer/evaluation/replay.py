"""Online replay: each message is judged before its label is learned."""

import random
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol, TypeVar

from hamwise_trainer.errors import UnreadableMessage
from hamwise_trainer.evaluation.measures import Measures, measure
from hamwise_trainer.reading import Message, read_message
from hamwise_trainer.reading.sources import Source
from hamwise_trainer.verdict import Verdict

Mail = TypeVar("Mail", contravariant=True)


class Learner(Protocol[Mail]):
    """`SpamFilter`, or another filter to compare it with."""

    def classify(self, mail: Mail, /) -> Verdict: ...

    def learn(self, mail: Mail, /, spam: bool) -> object: ...


@dataclass(frozen=True, slots=True)
class Behaviour:
    """How the person teaches. By default they label every message, rightly and at once."""

    mistakes_only: bool = False  # they teach only when the verdict is unsure or differs from their label
    delay: int = 0  # how many more messages are judged before a label is learned
    wrong_share: float = 0.0  # of their labels
    seed: int = 0  # chooses the wrong labels: the same ones for every filter


def replay(
    learner: Learner[Mail], mails: Iterable[tuple[bool, Mail]], behaviour: Behaviour
) -> Iterator[tuple[bool, Verdict]]:
    """Each message's true label, and the verdict it got on arrival."""
    chance = random.Random(behaviour.seed)
    waiting: deque[tuple[int, Mail, bool]] = deque()
    for number, (spam, mail) in enumerate(mails):
        verdict = learner.classify(mail)
        said_spam = spam != (chance.random() < behaviour.wrong_share)
        if not behaviour.mistakes_only or verdict.label != ("spam" if said_spam else "ham"):
            waiting.append((number + behaviour.delay, mail, said_spam))
        while waiting and waiting[0][0] <= number:
            _, due, label = waiting.popleft()
            learner.learn(due, spam=label)
        yield spam, verdict


def summarise(outcomes: Iterable[tuple[bool, Verdict]]) -> Measures:
    pairs = list(outcomes)
    return measure(
        [spam for spam, _ in pairs],
        [verdict.score for _, verdict in pairs],
        [verdict.probability for _, verdict in pairs],
        [verdict.label for _, verdict in pairs],
    )


def read_corpus(
    entries: Sequence[tuple[bool, Path]],
    passed_over: Callable[[Path, UnreadableMessage], None],
    progress: Callable[[int, int], None] | None = None,
) -> Iterator[tuple[bool, Message]]:
    for done, (spam, path) in enumerate(entries, 1):
        try:
            message = read_message(Source(str(path), str(path)).read())
        except UnreadableMessage as error:
            passed_over(path, error)
        else:
            yield spam, message
        if progress:
            progress(done, len(entries))
