"""Questions about the words in taught mail."""

import math
import re
from collections import Counter
from collections.abc import Iterable

from hamwise_trainer.features.extract import TEXT_LIMIT
from hamwise_trainer.store.examples import Example

Ranking = list[tuple[str, float]]

_WORD = re.compile(r"\b[^\W\d_]{3,20}\b")


def finder(word: str) -> re.Pattern[str]:
    """Matches the whole word in any case. Scripts without spaces have no word edges to look for."""
    return re.compile(
        rf"(?<![a-z0-9]){re.escape(word)}(?![a-z0-9])" if word.isascii() else re.escape(word), re.IGNORECASE
    )


def most_telling(spam: Iterable[Example], good: Iterable[Example], count: int) -> tuple[Ranking, Ranking]:
    """Words common in one class and rare in the other, weighted above zero for spam and below for good."""
    (in_spam, spam_total), (in_good, good_total) = _messages_by_word(spam), _messages_by_word(good)
    weights = {}
    for word, messages in (in_spam + in_good).items():
        spam_rate, good_rate = in_spam[word] / spam_total, in_good[word] / good_total
        floor = 1 / (spam_total + good_total)
        ratio = math.log((spam_rate + floor) / (good_rate + floor))
        if messages > 1 and abs(ratio) > 1:
            weights[word] = ratio * math.sqrt(abs(spam_rate - good_rate))
    ranked = sorted(weights.items(), key=lambda item: (-abs(item[1]), item[0]))
    return [item for item in ranked if item[1] > 0][:count], [item for item in ranked if item[1] < 0][:count]


def _messages_by_word(examples: Iterable[Example]) -> tuple[Counter[str], int]:
    counts: Counter[str] = Counter()
    total = 0
    for example in examples:
        counts.update(set(_WORD.findall(example.message.text[:TEXT_LIMIT].lower())))
        total += 1
    return counts, max(total, 1)
