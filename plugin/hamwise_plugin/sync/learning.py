"""Passing labels on to the filter.

The records and the model are separate databases. A label is first recorded as due, and is cleared once
the filter has it; learning twice changes nothing, so a kill in between is harmless.
"""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from hamwise_plugin.state.messages import Record
from hamwise_plugin.state.values import Report
from hamwise_plugin.sync.scoring import contents, score
from hamwise_plugin.sync.visit import Meter
from hamwise_trainer.reading import Message

if TYPE_CHECKING:
    from hamwise_plugin.engine import Engine

# Log-odds against a label. With 40 wrong labels among 840, in trec07p and in SpamAssassin's corpus, values
# from 1 to 2 held back many of them and at most 2 right ones; 3 held back few.
DISPUTE_SCORE = 1.5
_OPINION_AFTER = 25  # examples of a label, before the model may doubt another; or a young one would starve
_PLAINLY_GOOD = -3.0  # until then, only new mail in Junk that scores so low is doubted
_FIRST_BATCH, _LARGEST_BATCH = 16, 128


def teach_due(
    engine: "Engine", account: str, report: Report | None = None, meter: Meter | None = None
) -> None:
    """Teach the user's corrections, then the weak labels that the personal model does not dispute."""
    report, meter = report or Report(account), meter or Meter()
    due = engine.state.messages.select("account = ? AND lesson_due ORDER BY id", account)
    if not due:
        return
    report.changed = True
    teach_corrections(engine, [record for record in due if record.user_label])
    weak = _interleaved([record for record in due if not record.user_label])
    doubted: list[Record] = []
    for batch in _growing_batches(weak):
        # What is learned later may change the model's mind, so a dispute stands only on a second look.
        doubted += _teach_weak(engine, account, batch, report, final=False)
        meter.advance(len(batch))
    for batch in _growing_batches(doubted):
        report.disputed += len(_teach_weak(engine, account, batch, report, final=True))


def teach_corrections(engine: "Engine", records: Sequence[Record]) -> None:
    from hamwise_trainer import Lesson

    if not records:
        return
    engine.filter.learn_many(
        Lesson(message, record.user_label == "spam", False, record.account)
        for record, message in contents(engine, records)
    )
    with engine.state.transaction():
        for record in records:
            in_the_wrong_place = record.user_label == "ham" and record.heading == "junk"
            engine.state.messages.update(record.id, lesson_due=False, disputed=in_the_wrong_place)
    score(engine, records)


def _teach_weak(
    engine: "Engine", account: str, records: Sequence[Record], report: Report, final: bool
) -> list[Record]:
    """Returns those that were disputed instead."""
    from hamwise_trainer import Lesson

    score(engine, [record for record in records if record.undecided and not record.first_label])
    labelled = contents(engine, engine.state.messages.with_ids(one.id for one in records if one.weak_label))
    doubted = _disputed(engine, account, labelled)
    lessons = [
        Lesson(message, record.weak_label == "spam", True, account)
        for record, message in labelled
        if record.id not in doubted
    ]
    engine.filter.learn_many(lessons)
    report.learned_spam += sum(lesson.spam for lesson in lessons)
    report.learned_ham += sum(not lesson.spam for lesson in lessons)
    with engine.state.transaction():
        for record in engine.state.messages.with_ids(record.id for record in records):
            if not record.user_label and (final or record.id not in doubted):
                engine.state.messages.update(record.id, lesson_due=False, disputed=record.id in doubted)
    return [record for record in records if record.id in doubted]


def _disputed(engine: "Engine", account: str, labelled: Sequence[tuple[Record, Message]]) -> set[int]:
    rules, counts = engine.rules(account), engine.filter.counts()
    scores = engine.filter.personal_scores([message for _, message in labelled])
    experienced = min(counts.ham, counts.spam) >= _OPINION_AFTER
    doubted = set()
    for (record, message), personal in zip(labelled, scores, strict=True):
        spam = record.weak_label == "spam"
        if (ruling := rules.ruling(message)) and ruling.certain:
            against = ruling.spam != spam
        elif not spam and record.first_label == "spam":
            against = True  # flagged spam that merely lay in Inbox must not come to be taught as good
        elif experienced:
            against = (-personal if spam else personal) >= DISPUTE_SCORE
        else:
            against = spam and record.first_label == "ham" and (record.score or 0) <= _PLAINLY_GOOD
        if against:
            doubted.add(record.id)
    return doubted


def _interleaved(records: Sequence[Record]) -> list[Record]:
    """Each label spread evenly through the order: an online model leans to whatever it saw last."""
    classes = [
        [record for record in records if (record.weak_label == "spam") == spam] for spam in (False, True)
    ]
    placed = [((at + 0.5) / len(one), record) for one in classes for at, record in enumerate(one)]
    return [record for _, record in sorted(placed, key=lambda pair: pair[0])]


def _growing_batches(records: Sequence[Record]) -> Iterator[Sequence[Record]]:
    start, size = 0, _FIRST_BATCH
    while start < len(records):
        yield records[start : start + size]
        start, size = start + size, min(2 * size, _LARGEST_BATCH)
