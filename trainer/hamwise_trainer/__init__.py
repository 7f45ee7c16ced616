"""Mail in, verdict out."""

from importlib import import_module
from typing import TYPE_CHECKING

from hamwise_trainer.errors import DamagedDatabase, HamwiseError, UnreadableMessage
from hamwise_trainer.verdict import Clue, Explanation, Thresholds, Verdict

if TYPE_CHECKING:
    from hamwise_trainer.spam_filter import SpamFilter
    from hamwise_trainer.teaching import Lesson

__all__ = [
    "Clue",
    "DamagedDatabase",
    "Explanation",
    "HamwiseError",
    "Lesson",
    "SpamFilter",
    "Thresholds",
    "UnreadableMessage",
    "Verdict",
]


def __getattr__(name: str) -> object:
    """These two need numpy, whose import would slow every command that does not classify."""
    if name in ("Lesson", "SpamFilter"):
        return getattr(import_module("hamwise_trainer.spam_filter"), name)
    raise AttributeError(name)
