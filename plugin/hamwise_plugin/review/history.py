"""What the user's mail and corrections say about the filter.

Scores here are first scores: given on arrival or in a backtest, before the message taught anything.
"""

import sqlite3
from collections import Counter
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from typing import TYPE_CHECKING, NamedTuple

from hamwise_plugin.reason import is_everyday
from hamwise_plugin.settings import CAUTION_SHIFTS, Caution, thresholds_for
from hamwise_trainer.verdict import Clue, log_odds

if TYPE_CHECKING:
    from hamwise_trainer import SpamFilter

Ranking = list[tuple[str, float]]

SCORE_REACH, SCORE_STEP = 9.0, 0.75  # the distribution's bins; scores further out count in the last

# What a message is taken to be: the user's word, or where it lies, or else the verdict nobody corrected.
_KIND = """coalesce(user_label, CASE
    WHEN coalesce(wanted, last_folder) = 'junk' THEN iif(disputed, 'unsure', 'spam')
    WHEN left_alone = 'undone' THEN 'ham'
    WHEN first_label = 'spam' THEN 'spam'
    ELSE coalesce(weak_label, first_label, label) END)"""
_SCORED = "first_score IS NOT NULL AND rule = ''"  # no threshold changes what a rule decides
# The provider's own catches were never Hamwise's to decide, and silence about them proves nothing.
_JUDGED = (
    "first_label IS NOT NULL AND (last_folder = 'inbox' OR moved_by IS NOT NULL OR user_label IS NOT NULL)"
)


class Tally(NamedTuple):
    good: int = 0
    unsure: int = 0
    spam: int = 0


@dataclass(frozen=True, slots=True)
class Accuracy:
    """Of new mail. A verdict counts as right for as long as the user has not corrected it."""

    right: int
    good_called_spam: int
    spam_called_good: int
    unsure: int

    @property
    def share_right(self) -> float | None:
        decided = self.right + self.good_called_spam + self.spam_called_good
        return self.right / decided if decided else None


@dataclass(frozen=True, slots=True)
class CautionPreview:
    mail: Tally
    moved: dict[Caution, Tally]  # what each level would have moved of it


def over_time(db: sqlite3.Connection, last: date, periods: int, days: int) -> dict[date, Tally]:
    """The mail of consecutive periods that end with the local day `last`, by the day each begins."""
    first = last - timedelta(periods * days - 1)
    period = "CAST(julianday(arrived_at, 'unixepoch', 'localtime') - julianday(?) AS INTEGER) / ?"
    since = datetime.combine(first, time.min).timestamp()
    found = _tallies(db, period, "arrived_at >= ?", first.isoformat(), days, since)
    return {first + timedelta(number * days): found.get(number, Tally()) for number in range(periods)}


def distribution(db: sqlite3.Connection) -> list[Tally]:
    """Mail by its score, from -SCORE_REACH upward in steps of SCORE_STEP."""
    bins = round(2 * SCORE_REACH / SCORE_STEP)
    number = "max(0, min(?, CAST((first_score + ?) / ? AS INTEGER)))"
    found = _tallies(db, number, _SCORED, bins - 1, SCORE_REACH, SCORE_STEP)
    return [found.get(number, Tally()) for number in range(bins)]


def accuracy(db: sqlite3.Connection) -> Accuracy:
    query = f"SELECT first_label, user_label, count(*) FROM messages WHERE {_JUDGED} GROUP BY 1, 2"
    found = Counter({(first, said): count for first, said, count in db.execute(query)})
    unsure = sum(count for (first, _), count in found.items() if first == "unsure")
    wrong = found["spam", "ham"], found["ham", "spam"]
    return Accuracy(found.total() - unsure - sum(wrong), *wrong, unsure)


def caution_preview(db: sqlite3.Connection) -> CautionPreview:
    limits = {level: log_odds(thresholds_for(level).spam) for level in CAUTION_SHIFTS}
    found = _tallies(db, " + ".join(["(first_score >= ?)"] * len(limits)), _SCORED, *limits.values())

    def reaching(count: int) -> Tally:
        """The mail whose score reaches at least this many of the limits."""
        return Tally(*map(sum, zip(*(one for key, one in found.items() if key >= count), strict=True)))

    moved = {level: reaching(sum(one <= limit for one in limits.values())) for level, limit in limits.items()}
    return CautionPreview(reaching(0), moved)


def telling_words(spam_filter: "SpamFilter", count: int) -> tuple[Ranking, Ranking]:
    """Of spam and of good mail, without the everyday words, which explain nothing to a person."""
    spam, good = (
        [(word, weight) for word, weight in ranking if not is_everyday(Clue(word, weight))][:count]
        for ranking in spam_filter.top_words(2 * count)
    )
    return spam, good


def _tallies(db: sqlite3.Connection, key: str, condition: str, *values: object) -> dict[int, Tally]:
    query = f"""SELECT key, total(kind = 'ham'), total(kind = 'unsure'), total(kind = 'spam')
        FROM (SELECT {key} AS key, {_KIND} AS kind FROM messages WHERE {condition}) GROUP BY key"""
    return {number: Tally(*map(int, counts)) for number, *counts in db.execute(query, values)}
