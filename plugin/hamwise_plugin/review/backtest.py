"""How the filter would have done on an account's recent mail, judged by a model that had not seen it."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from hamwise_plugin.engine import Engine
from hamwise_plugin.state.messages import Record
from hamwise_plugin.sync.scoring import contents
from hamwise_trainer import Lesson, SpamFilter
from hamwise_trainer.database import MEMORY
from hamwise_trainer.reading import Message
from hamwise_trainer.verdict import Explanation

# With fewer scored messages than these, a clean result says next to nothing.
FEWEST_GOOD, FEWEST_SPAM = 10, 5
_NEWEST = 1_000  # of each kind
_ROUNDS = 40  # the first half only teach; each later one is scored, then taught


@dataclass(frozen=True, slots=True)
class Mistake:
    """Mail that the user kept and the filter would have moved, with the reasons it had at the time."""

    id: int
    message: Message
    explanation: Explanation


@dataclass(frozen=True, slots=True)
class Backtest:
    spam: int
    caught: int
    good: int
    mistakes: tuple[Mistake, ...]

    @property
    def enough_good(self) -> bool:
        return self.good >= FEWEST_GOOD

    @property
    def enough_spam(self) -> bool:
        return self.spam >= FEWEST_SPAM


def backtest(engine: Engine, account: str, progress: Callable[[int, int], None] | None = None) -> Backtest:
    """Replay the account's mail through a throwaway filter. Junk stands for spam, kept mail for good.

    The scores are kept as those messages' first, and the account's hold ends unless good mail was moved.
    """
    rules = engine.rules(account)
    spam = caught = good = 0
    mistakes, scores = [], {}
    with SpamFilter.open(MEMORY, thresholds=engine.filter.thresholds) as trial:
        for number, records in enumerate(_rounds(engine, account)):
            mail = contents(engine, records)
            tested = mail if number >= _ROUNDS // 2 else []
            verdicts = trial.classify_many(message for _, message in tested)
            for (record, message), verdict in zip(tested, verdicts, strict=True):
                verdict = rules.verdict(message, verdict)
                if not record.first_label:
                    scores[record.id] = verdict.score
                if _is_spam(record):
                    spam, caught = spam + 1, caught + (verdict.label == "spam")
                    continue
                good += 1
                if verdict.label == "spam":
                    mistakes.append(
                        Mistake(record.id, message, rules.explain(message, trial.explain(message)))
                    )
            trial.learn_many(
                Lesson(message, _is_spam(record), weak=not record.user_label)
                for record, message in mail
                if record.user_label or not record.disputed
            )
            if progress:
                progress(number + 1, _ROUNDS)
    with engine.state.transaction():
        for message_id, score in scores.items():
            engine.state.messages.update(message_id, first_score=score)
    if not mistakes and engine.home.settings().find_account(account):
        engine.hold(account, False)
    return Backtest(spam, caught, good, tuple(reversed(mistakes)))


def _is_spam(record: Record) -> bool:
    return (record.user_label or record.weak_label) == "spam"


def _rounds(engine: Engine, account: str) -> Iterator[list[Record]]:
    """Oldest first within each kind, and both kinds in every round: Junk seldom reaches as far back."""
    labelled = engine.state.messages.select(
        "account = ? AND coalesce(user_label, weak_label) IS NOT NULL AND problem = '' "
        "ORDER BY arrived_at, id",
        account,
    )
    distinct = {record.fingerprint: record for record in labelled}.values()
    kinds = [[one for one in distinct if _is_spam(one) == spam][-_NEWEST:] for spam in (False, True)]
    placed = sorted(((at + 0.5) / len(kind), record) for kind in kinds for at, record in enumerate(kind))
    for number in range(_ROUNDS):
        yield [record for share, record in placed if int(share * _ROUNDS) == number]
