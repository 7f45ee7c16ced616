"""The filter: one person's examples and model in one database file."""

import os
import re
import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from functools import partial
from itertools import islice
from typing import Self

from hamwise_trainer import words
from hamwise_trainer.corrections import Case, corrections
from hamwise_trainer.database import MEMORY, connect, plain_errors, scrub, transaction
from hamwise_trainer.errors import HamwiseError
from hamwise_trainer.model.clues import clues
from hamwise_trainer.model.personal import PersonalModel
from hamwise_trainer.model.scorer import Scorer
from hamwise_trainer.model.starter import Starter, shipped_starter
from hamwise_trainer.store import examples, saved_model
from hamwise_trainer.store.examples import Counts, Example, Examples
from hamwise_trainer.store.saved_model import SavedModel
from hamwise_trainer.teaching import Lesson, Mail, Prepared, Teacher, as_message, prepare
from hamwise_trainer.verdict import Explanation, Thresholds, Verdict

Progress = Callable[[int, int], None]
FilePath = str | os.PathLike[str]

FORMAT = 1
_SCHEMA = f"{examples.SCHEMA};{saved_model.SCHEMA}"
LESSONS_AT_ONCE = 960  # to a transaction: more would keep bulk workers and others' corrections waiting
_DEFAULT_THRESHOLDS = Thresholds()
_FINGERPRINT = re.compile("[0-9a-f]{32}")


class SpamFilter:
    """Threads that share an instance take turns. Any number of instances and processes may share a file."""

    def __init__(
        self, path: FilePath, starter: Starter | None, thresholds: Thresholds = _DEFAULT_THRESHOLDS
    ) -> None:
        self.thresholds = thresholds
        self._path, self._starter = os.fspath(path), starter
        self._turn, self._closed, self._rebuild_due = threading.RLock(), False, False
        self._connection = connect(path, _SCHEMA, FORMAT)
        self._examples = Examples(self._connection)
        self._teacher = Teacher(self._examples)
        with plain_errors(path):
            self._saved = SavedModel(self._connection)

    @classmethod
    def open(cls, path: FilePath, starter: bool = True, thresholds: Thresholds = _DEFAULT_THRESHOLDS) -> Self:
        """Open or create the database at `path`; ":memory:" gives a throwaway one."""
        return cls(path, shipped_starter() if starter else None, thresholds)

    def close(self) -> None:
        with self._turn:
            try:
                if self._rebuild_due:
                    self.retrain()
            finally:
                self._closed, self._rebuild_due = True, False
                self._connection.close()

    def rest(self) -> None:
        """Free the model's memory until it is next needed. Loading it again takes about 30 ms."""
        if self._path != MEMORY:
            with self._turn:
                self._saved.discard()
                self._teacher = Teacher(self._examples)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    # Judging

    def classify(self, mail: Mail) -> Verdict:
        return self.classify_many([mail])[0]

    def classify_many(self, mails: Iterable[Mail]) -> list[Verdict]:
        messages = [as_message(mail) for mail in mails]
        with self._turn:
            opinions = self.scorer().opinions(messages)
            return self.decide(list(zip(opinions, [partial(as_message, m) for m in messages], strict=True)))

    def explain(self, mail: Mail) -> Explanation:
        message = as_message(mail)
        with self._using():
            scorer = self.scorer()
            (opinion,) = scorer.opinions([message])
            found = clues(message, scorer)
            (pull,) = corrections([(opinion, lambda: message)], self._examples, self.thresholds)
        found = sorted([*found, pull] if pull else found, key=lambda clue: -abs(clue.weight))
        return Explanation(
            self.thresholds.verdict(opinion.score + (pull.weight if pull else 0)), message.text, tuple(found)
        )

    def personal_scores(self, mails: Iterable[Mail]) -> list[float]:
        """Log-odds from the user's own examples alone: near 0 while there are few."""
        messages = [as_message(mail) for mail in mails]
        with self._turn:
            return [opinion.personal for opinion in self.scorer().opinions(messages)]

    def scorer(self) -> Scorer:
        """The first half of classifying, which needs no database and can be handed to another process."""
        with self._using():
            if self._rebuild_due:
                self.retrain()
            return Scorer(self._saved.load(), self._starter)

    def decide(self, cases: Sequence[Case]) -> list[Verdict]:
        """The second half: the user's corrections, then the thresholds."""
        with self._using():
            pulls = corrections(cases, self._examples, self.thresholds)
        return [
            self.thresholds.verdict(opinion.score + (pull.weight if pull else 0))
            for (opinion, _), pull in zip(cases, pulls, strict=True)
        ]

    # Learning

    def learn(self, mail: Mail, spam: bool, weak: bool = False, source: str = "") -> bool:
        """Durable on return. False if it changed nothing: already known, or weak against a correction."""
        return self.learn_prepared(prepare([Lesson(mail, spam, weak, source)]))[0]

    def learn_many(self, lessons: Iterable[Lesson], progress: Progress | None = None) -> int:
        """Returns how many changed something."""
        lessons, changed = list(lessons), 0
        for start in range(0, len(lessons), LESSONS_AT_ONCE):
            changed += sum(self.learn_prepared(prepare(lessons[start : start + LESSONS_AT_ONCE])))
            if progress:
                progress(min(start + LESSONS_AT_ONCE, len(lessons)), len(lessons))
        return changed

    def learn_prepared(self, lessons: Sequence[Prepared]) -> list[bool]:
        with self._changing() as model:
            changed = [self._learn(model, lesson) for lesson in lessons]
            self._examples.make_room()
        return changed

    def forget(self, mail: Mail) -> bool:
        """Erase a message, given as mail or by its fingerprint. The next verdict or `close` retrains."""
        with self._turn:
            known = bool(self.forget_many([mail]))
            self._rebuild_due |= known
        return known

    def forget_many(self, mails: Iterable[Mail]) -> int:
        """Leaves the model `stale`, for the caller to retrain when it suits, as in the background."""
        fingerprints = [
            mail if isinstance(mail, str) and _FINGERPRINT.fullmatch(mail) else as_message(mail).fingerprint
            for mail in mails
        ]
        forgotten = 0
        with self._changing() as model:
            for example in filter(None, map(self._examples.find, fingerprints)):
                self._teacher.withdraw(model, example)
                self._saved.doubt()
                forgotten += 1
        with self._using():
            scrub(self._connection)
        return forgotten

    def forget_source(self, source: str) -> int:
        with self._using():
            return self.forget_many(self._examples.fingerprints_from(source))

    @property
    def stale(self) -> bool:
        """True after a forget, a relabel or an upgrade, until `retrain`."""
        with self._using():
            return self._saved.stale

    def retrain(self, progress: Progress | None = None) -> None:
        """Rebuild the model from the examples, in their order. Others may classify and learn meanwhile."""
        with self._using():
            doubts, total = self._saved.doubts, sum(self._examples.counts()[:2])
            model, last, done = PersonalModel(), 0, 0
            while page := self._examples.page_after(last):
                self._teacher.teach_stored(model, page)
                last, done = page[-1].id, done + len(page)
                if progress:
                    progress(done, max(done, total))
            with self._writing():
                while page := self._examples.page_after(last):
                    self._teacher.teach_stored(model, page)
                    last = page[-1].id
                self._saved.replace(model)
                self._saved.settle(doubts)
            self._rebuild_due = False
            scrub(self._connection)

    # What it has been taught

    def example(self, fingerprint: str) -> Example | None:
        with self._using():
            return self._examples.find(fingerprint)

    def examples(self, containing: str = "", limit: int | None = None) -> Iterator[Example]:
        """Newest first, all of them or those whose text has a given word."""
        has_word = words.finder(containing).search
        with plain_errors(self._path):
            found = self._examples.newest_first()
            yield from islice((e for e in found if not containing or has_word(e.message.text)), limit)

    def counts(self) -> Counts:
        with self._using():
            return self._examples.counts()

    def top_words(self, count: int) -> tuple[words.Ranking, words.Ranking]:
        """The words that best mark out spam, and good mail, in the latest thousand examples of each."""
        with self._using():
            spam, good = (islice(self._examples.newest_first(label), 1000) for label in (True, False))
            return words.most_telling(spam, good, count)

    def backup(self, path: FilePath) -> None:
        with self._using(), plain_errors(path), closing(connect(path, _SCHEMA, FORMAT)) as copy:
            self._connection.backup(copy)

    def _learn(self, model: PersonalModel, lesson: Prepared) -> bool:
        fingerprint, source, packed, taught = lesson
        if known := self._examples.label(fingerprint):
            spam, weak = known
            if known == (taught.spam, taught.weak) or (taught.weak and not weak):
                return False
            if earlier := self._examples.find(fingerprint):
                self._teacher.withdraw(model, earlier)
            if spam != taught.spam:
                self._saved.doubt()
        self._teacher.teach(
            model, self._examples.add(fingerprint, taught.spam, taught.weak, source, packed), taught
        )
        return True

    @contextmanager
    def _using(self) -> Iterator[None]:
        with self._turn, plain_errors(self._path):
            if self._closed:
                raise HamwiseError("This filter has been closed. Open it again with SpamFilter.open.")
            yield

    @contextmanager
    def _changing(self) -> Iterator[PersonalModel]:
        with self._writing():
            before = self._connection.total_changes
            yield self._saved.load()
            if self._path != MEMORY and self._connection.total_changes != before:
                self._saved.save()

    @contextmanager
    def _writing(self) -> Iterator[None]:
        with self._using():
            try:
                with transaction(self._connection):
                    yield
            except BaseException:
                self._saved.discard()
                self._teacher = Teacher(self._examples)  # rolled-back examples' numbers will be used again
                raise
