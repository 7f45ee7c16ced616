"""The user's word, above the models': on a message, on its near-copies, and on a sender."""

from collections.abc import Callable, Sequence
from contextlib import suppress

from hamwise_trainer.errors import UnreadableMessage
from hamwise_trainer.features.sender import sender_of
from hamwise_trainer.model.scorer import Opinion
from hamwise_trainer.model.senders import GOOD_STREAK, SPAM_STREAK
from hamwise_trainer.reading.message import Message
from hamwise_trainer.similarity import lookalikes
from hamwise_trainer.store.examples import Example, Examples
from hamwise_trainer.verdict import Clue, Thresholds, log_odds

# How far past the threshold, in log-odds, a score is pulled. Mail that the user has not seen only just
# crosses it, so that it is listed among the least certain and a slip of the hand does little harm.
_SEEN, _UNSEEN = 4.0, 0.25
_LABELS = ("not spam", "spam")

# The models' opinion, and a way to read the message, which is used only for a likely near-copy.
Case = tuple[Opinion, Callable[[], Message]]


def corrections(cases: Sequence[Case], examples: Examples, thresholds: Thresholds) -> list[Clue | None]:
    """What must be added to each of the models' scores, if anything."""
    pinned = examples.pinned([opinion.fingerprint for opinion, _ in cases])
    return [_correction(case, pinned, examples, thresholds) for case in cases]


def _correction(
    case: Case, pinned: dict[str, bool], examples: Examples, thresholds: Thresholds
) -> Clue | None:
    opinion, read = case

    def shortfall(spam: bool, margin: float = _UNSEEN) -> float:
        if spam:
            return max(log_odds(thresholds.spam) + margin - opinion.score, 0.0)
        return min(log_odds(thresholds.ham) - margin - opinion.score, 0.0)

    if (spam := pinned.get(opinion.fingerprint)) is not None:
        return Clue(f"You marked this message as {_LABELS[spam]}", shortfall(spam, _SEEN), (), "correction")

    name, weight = "", 0.0
    if opinion.ceiling is not None:
        name = "It looks like a receipt or a code, unlike this sender's spam"
        weight = min(opinion.ceiling - opinion.score, 0.0)
    elif opinion.streak in (SPAM_STREAK, GOOD_STREAK):
        spam = opinion.streak > 0
        name, weight = f"You marked this sender's latest messages as {_LABELS[spam]}", shortfall(spam)
    if opinion.near and (weight or any(shortfall(near > 0) for near in opinion.near)):
        with suppress(UnreadableMessage):  # a mail program has moved the file since it was scored
            if original := _original(read(), opinion.near, examples):
                name = f"It is very like a message you marked as {_LABELS[original.spam]}"
                weight = shortfall(original.spam)
    return Clue(name, weight, (), "correction") if weight else None


def _original(message: Message, near: set[int], examples: Examples) -> Example | None:
    """The latest correction that the message is a near-copy of."""
    stored = sorted(examples.numbered([abs(number) for number in near]), key=lambda e: -e.id)
    # Spam changes its sender all the time. Good mail from another site is a forgery, or is padding.
    corrected = [e for e in stored if e.spam or sender_of(e.message).site == sender_of(message).site]
    alike = lookalikes(message, [example.message for example in corrected])
    return corrected[alike[0]] if alike else None
