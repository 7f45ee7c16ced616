"""Classifies and learns many files on every core. Workers read and extract, and never touch the database."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from typing import TypeVar

from hamwise_trainer.errors import UnreadableMessage
from hamwise_trainer.features.extract import BATCH
from hamwise_trainer.model.scorer import Opinion, Scorer
from hamwise_trainer.reading import Message, read_message
from hamwise_trainer.reading.sources import Source
from hamwise_trainer.spam_filter import LESSONS_AT_ONCE, SpamFilter
from hamwise_trainer.teaching import Lesson, Prepared, prepare
from hamwise_trainer.verdict import Verdict
from hamwise_trainer.workers import batches, in_parallel

Result = TypeVar("Result")

_TASK = 2 * BATCH


def classify_sources(
    spam_filter: SpamFilter, sources: Iterable[Source]
) -> Iterator[tuple[Source, Verdict | UnreadableMessage, str]]:
    """Each source in order, with its verdict and its From header."""
    for batch in batches(_read_and(partial(_opinions, spam_filter.scorer()), sources), _TASK):
        cases = [(result[0], partial(_read, source)) for source, result in batch if isinstance(result, tuple)]
        verdicts = iter(spam_filter.decide(cases))
        for source, result in batch:
            yield (source, next(verdicts), result[1]) if isinstance(result, tuple) else (source, result, "")


def learn_sources(
    spam_filter: SpamFilter, sources: Iterable[Source], spam: bool
) -> Iterator[tuple[Source, bool | UnreadableMessage]]:
    """Each source in order, once it is durably learned, with whether that changed anything."""
    for batch in batches(_read_and(partial(_lessons, spam), sources), LESSONS_AT_ONCE):
        changed = iter(
            spam_filter.learn_prepared([result for _, result in batch if isinstance(result, Prepared)])
        )
        for source, result in batch:
            yield source, next(changed) if isinstance(result, Prepared) else result


def _opinions(scorer: Scorer, messages: list[Message]) -> list[tuple[Opinion, str]]:
    return list(zip(scorer.opinions(messages), [message.header("from") for message in messages], strict=True))


def _lessons(spam: bool, messages: list[Message]) -> list[Prepared]:
    return prepare([Lesson(message, spam) for message in messages])


def _read_and(
    work: Callable[[list[Message]], Sequence[Result]], sources: Iterable[Source]
) -> Iterator[tuple[Source, Result | UnreadableMessage]]:
    for batch, results in in_parallel(partial(_in_worker, work), batches(sources, _TASK)):
        yield from zip(batch, results, strict=True)


def _in_worker(
    work: Callable[[list[Message]], Sequence[Result]], sources: list[Source]
) -> list[Result | UnreadableMessage]:
    read: list[Message | UnreadableMessage] = []
    for source in sources:
        try:
            read.append(_read(source))
        except UnreadableMessage as error:
            read.append(error)
    results = iter(work([message for message in read if isinstance(message, Message)]))
    return [next(results) if isinstance(message, Message) else message for message in read]


def _read(source: Source) -> Message:
    return read_message(source.read())
