"""From messages to a matrix of counts, and the vocabulary that is fitted to its training rows."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import snowballstemmer
from numpy.typing import NDArray
from scipy import sparse
from scipy.special import rel_entr
from sklearn.base import BaseEstimator
from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS, CountVectorizer

from hamwise_trainer.errors import HamwiseError
from hamwise_trainer.lab import signs
from hamwise_trainer.lab.catalogue import Preprocessing
from hamwise_trainer.lab.corpus import Corpus

# The bounds keep a long run of letters from costing quadratic time.
URL = r"(?:https?://|ftp://|www\.)[^\s<>\"]+"
ADDRESS = r"\b[\w.+-]{1,64}@[\w-]{1,63}(?:\.[\w-]{1,63})+"
NUMBER = r"\b\d+(?:[.,]\d+)*\b"
WORD = r"[^\W_]+"
_WITH_APOSTROPHE = rf"{WORD}(?:['’]{WORD})?"
_PLAIN = re.compile(_WITH_APOSTROPHE)
_NORMALISED = re.compile(
    rf"(?P<url>{URL})|(?P<address>{ADDRESS})|(?P<number>{NUMBER})|(?P<dollar>\$+)|{_WITH_APOSTROPHE}",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Features:
    """A row per message. Terms are counted; the columns after them are measurements."""

    matrix: sparse.csr_matrix
    terms: list[str]
    measurements: list[str]


def tokeniser(steps: Preprocessing) -> Callable[[str], list[str]]:
    pattern = _NORMALISED if steps.normalise else _PLAIN
    stemmer = snowballstemmer.stemmer("porter")

    def term(match: re.Match[str]) -> str:
        if match.lastgroup:
            return f"<{match.lastgroup}>"
        word = match[0].lower() if steps.lower_case else match[0]
        if len(word) < 2 or (steps.drop_stop_words and _is_stop_word(word.lower())):
            return ""
        return stemmer.stemWord(word) if steps.stem else word

    return lambda text: list(filter(None, map(term, pattern.finditer(text))))


def _is_stop_word(word: str) -> bool:
    word = word.replace("’", "'")
    return word.partition("'")[0] in ENGLISH_STOP_WORDS or word.endswith("n't")


class TermCounter:
    """Counts a corpus's terms once for all models and folds.

    A message's counts depend on no other message, so nothing passes from the test part to the training
    part here. Whatever is learned from a corpus is learned by `Vocabulary`.
    """

    def __init__(self, corpus: Corpus) -> None:
        self._corpus = corpus
        self._counted: dict[object, tuple[sparse.csr_matrix, list[str]]] = {}

    def features(self, steps: Preprocessing) -> Features:
        messages = self._corpus.messages
        blocks = [self._words(steps)]
        for wanted, finder in ((steps.phrases, signs.phrases), (steps.headers, signs.header_features)):
            if wanted:
                blocks.append(self._count(finder, messages, finder))
        terms = [term for _, names in blocks for term in names]
        numbers = self._corpus.numbers
        names = [f"column {number}" for number in range(numbers.shape[1])]
        if steps.shape and self._corpus.has_text:
            numbers = np.hstack([numbers, [signs.shape(message) for message in messages]])
            names += [f"shape: {name}" for name in signs.SHAPE]
        matrix = sparse.hstack([*(counts for counts, _ in blocks), sparse.csr_matrix(numbers)], "csr")
        return Features(matrix, terms, names)

    def _words(self, steps: Preprocessing) -> tuple[sparse.csr_matrix, list[str]]:
        # Most runs of characters between spaces recur, so each distinct one is tokenised only once.
        markup = None if steps.strip_html else self._corpus.markup
        texts = markup or (message.text for message in self._corpus.messages)
        runs_in_message, runs = self._count(markup is None, texts, str.split)
        key = (markup is None, steps.lower_case, steps.normalise, steps.drop_stop_words, steps.stem)
        terms_in_run, terms = self._count(key, runs, tokeniser(steps))
        return runs_in_message @ terms_in_run, terms

    def _count(
        self, key: object, items: Iterable[Any], split: Callable[[Any], list[str]]
    ) -> tuple[sparse.csr_matrix, list[str]]:
        if key not in self._counted:
            # scikit-learn refuses to count nothing, so a last row holds a term that is then cut off.
            vectoriser = CountVectorizer(analyzer=lambda item: [""] if item is None else split(item))
            counts = vectoriser.fit_transform([*items, None])
            self._counted[key] = counts[:-1, 1:], vectoriser.get_feature_names_out()[1:].tolist()
        return self._counted[key]


class Vocabulary(BaseEstimator):  # type: ignore[misc]
    """Keeps the terms that the training rows make most frequent or most informative."""

    def __init__(self, steps: Preprocessing) -> None:
        self.steps = steps

    def fit(self, counts: sparse.csr_matrix, spam: NDArray[np.bool_]) -> Self:
        totals = column_sums(counts)
        common = np.flatnonzero(totals >= max(self.steps.min_count, 1))
        if not len(common):
            raise HamwiseError(
                f"No word occurs {self.steps.min_count} times in the training part. "
                "Lower --min-count, or use more mail."
            )
        by_frequency = self.steps.rank == "frequency"
        merit = totals[common] if by_frequency else mutual_information(counts[:, common], spam)
        self.kept_ = common[np.argsort(-merit, kind="stable")[: self.steps.vocabulary or None]]
        return self

    def transform(self, counts: sparse.csr_matrix) -> sparse.csr_matrix:
        kept = counts[:, self.kept_]
        return kept.sign() if self.steps.presence else kept


def column_sums(counts: sparse.csr_matrix) -> NDArray[np.float64]:
    return np.asarray(counts.sum(axis=0), dtype=float).ravel()


def mutual_information(counts: sparse.csr_matrix, spam: NDArray[np.bool_]) -> NDArray[np.float64]:
    """Between each term's presence and the label. scikit-learn's takes a minute, a column at a time."""
    present = np.array([column_sums(counts[rows].sign()) for rows in (spam, ~spam)])
    sizes = np.array([[spam.sum()], [(~spam).sum()]])
    joint = np.array([present, sizes - present]) / len(spam)
    independent = joint.sum(axis=1, keepdims=True) * joint.sum(axis=0, keepdims=True)
    return np.asarray(rel_entr(joint, independent).sum(axis=(0, 1)))
