"""Teaches the personal model from stored examples, the same way whether they are new or being relearned."""

from collections import OrderedDict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from hamwise_trainer.features.extract import extract_each
from hamwise_trainer.features.sender import is_essential, sender_of
from hamwise_trainer.model import copies, senders
from hamwise_trainer.model.learning import Taught, count, learn
from hamwise_trainer.model.personal import PersonalModel
from hamwise_trainer.reading import Message, read_message, read_text
from hamwise_trainer.store.examples import Example, Examples
from hamwise_trainer.store.packing import pack

Mail = bytes | str | Message

_CACHED = 800  # examples' features, about 6 MB, kept for rehearsal


class Lesson(NamedTuple):
    mail: Mail
    spam: bool
    weak: bool = False
    source: str = ""  # the account that it came from, so that it goes when the account does


class Prepared(NamedTuple):
    """A lesson with the slow work done, which needs no database and can be done by another process."""

    fingerprint: str
    source: str
    packed: bytes
    taught: Taught


def as_message(mail: Mail) -> Message:
    if isinstance(mail, Message):
        return mail
    if isinstance(mail, str):
        return read_message(read_text(mail))
    if isinstance(mail, bytes | bytearray | memoryview):
        return read_message(bytes(mail))
    raise TypeError(f"Give a message's bytes, as from read_bytes() or as_bytes(), not {type(mail).__name__}.")


def prepare(lessons: Iterable[Lesson]) -> list[Prepared]:
    examples = [
        Example(as_message(mail), _label(spam), bool(weak), source, 0) for mail, spam, weak, source in lessons
    ]
    return [
        Prepared(example.message.fingerprint, example.source, pack(example.message), taught)
        for example, taught in zip(examples, _as_taught(examples), strict=True)
    ]


class Teacher:
    def __init__(self, examples: Examples) -> None:
        self._examples = examples
        self._cache: OrderedDict[int, Taught] = OrderedDict()

    def teach(self, model: PersonalModel, example: int, taught: Taught) -> None:
        streak = senders.streak(model, taught.sender)
        confirmed = not taught.weak and (streak > 0 if taught.spam else streak < 0)
        if learn(model, example, taught, confirmed, self._recall):
            self._remember(example, taught)
        senders.note(model, taught)
        if not taught.weak:
            copies.mark(model, example, taught)

    def teach_stored(self, model: PersonalModel, examples: Sequence[Example]) -> None:
        for example, taught in zip(examples, _as_taught(examples), strict=True):
            self.teach(model, example.id, taught)

    def withdraw(self, model: PersonalModel, example: Example) -> None:
        """Remove an example, and as much of its effect as can be undone without a rebuild."""
        self._examples.remove(example)
        count(model, _as_taught([example])[0], -1)
        model.memory[example.spam] = [other for other in model.memory[example.spam] if other != example.id]

    def _recall(self, ids: Sequence[int]) -> list[Taught]:
        found = {example: self._cache[example] for example in ids if example in self._cache}
        if missing := [example for example in ids if example not in found]:
            stored = self._examples.numbered(missing)
            found.update(zip([example.id for example in stored], _as_taught(stored), strict=True))
        for example, taught in found.items():
            self._remember(example, taught)
        return [found[example] for example in ids if example in found]

    def _remember(self, example: int, taught: Taught) -> None:
        self._cache[example] = taught
        self._cache.move_to_end(example)
        if len(self._cache) > _CACHED:
            self._cache.popitem(last=False)


def _label(spam: object) -> bool:
    """A word such as "ham" is true, and would teach the opposite of what was meant."""
    if spam not in (True, False):
        raise TypeError(f"spam must be True or False, not {spam!r}.")
    return bool(spam)


def _as_taught(examples: Sequence[Example]) -> list[Taught]:
    features = extract_each([example.message for example in examples])
    return [
        Taught(found, sender_of(message), spam and is_essential(message), spam, weak)
        for (message, spam, weak, *_), found in zip(examples, features, strict=True)
    ]
