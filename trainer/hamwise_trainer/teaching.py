"""Teaching the personal model from the stored examples, the same way whether a message is new or being relearned."""

from collections import OrderedDict
from collections.abc import Sequence
from typing import NamedTuple

from hamwise_trainer.features.extract import extract, extract_each
from hamwise_trainer.model import copies
from hamwise_trainer.model.personal import PersonalModel, Taught
from hamwise_trainer.reading import Message, read_message
from hamwise_trainer.store.examples import Example, Examples
from hamwise_trainer.store.packing import pack

Mail = bytes | Message

_CACHED = 800  # examples' features, about 8 MB: more than the model ever has in mind to rehearse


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
    return mail if isinstance(mail, Message) else read_message(mail)


def prepare(lessons: Sequence[Lesson]) -> list[Prepared]:
    messages = [as_message(lesson.mail) for lesson in lessons]
    return [
        Prepared(
            message.fingerprint,
            lesson.source,
            pack(message),
            Taught(features, bool(lesson.spam), bool(lesson.weak)),
        )
        for lesson, message, features in zip(lessons, messages, extract_each(messages), strict=True)
    ]


class Teacher:
    def __init__(self, examples: Examples) -> None:
        self._examples = examples
        self._cache: OrderedDict[int, Taught] = OrderedDict()

    def teach(self, model: PersonalModel, example: int, taught: Taught) -> None:
        model.learn(example, taught, self._recall)
        if not taught.weak:
            copies.mark(model, taught.features, example, taught.spam)
        if example in model.memory[taught.spam]:
            self._remember(example, taught)

    def teach_stored(self, model: PersonalModel, examples: Sequence[Example]) -> None:
        for example, taught in zip(examples, _as_taught(examples), strict=True):
            self.teach(model, example.id, taught)

    def withdraw(self, model: PersonalModel, example: Example) -> None:
        """Remove an example, and as much of its effect as can be undone without a rebuild."""
        self._examples.remove(example)
        model.count(Taught(extract([example.message]), example.spam, example.weak), -1)
        model.memory[example.spam] = [other for other in model.memory[example.spam] if other != example.id]

    def _recall(self, ids: Sequence[int]) -> list[Taught]:
        if missing := [example for example in ids if example not in self._cache]:
            stored = self._examples.numbered(missing)
            for example, taught in zip(stored, _as_taught(stored), strict=True):
                self._cache[example.id] = taught
        recalled = [(example, self._cache[example]) for example in ids if example in self._cache]
        for example_id, taught in recalled:
            self._remember(example_id, taught)
        return [taught for _, taught in recalled]

    def _remember(self, example: int, taught: Taught) -> None:
        self._cache[example] = taught
        self._cache.move_to_end(example)
        while len(self._cache) > _CACHED:
            self._cache.popitem(last=False)


def _as_taught(examples: Sequence[Example]) -> list[Taught]:
    features = extract_each([example.message for example in examples])
    return [
        Taught(found, example.spam, example.weak) for example, found in zip(examples, features, strict=True)
    ]
