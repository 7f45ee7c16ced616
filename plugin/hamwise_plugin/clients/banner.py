"""What the add-on shows above a message."""

from typing import TypedDict

from hamwise_plugin.reason import VERDICT_NAMES, is_everyday, reason
from hamwise_trainer.verdict import Explanation, Label

# Shares of the strongest spam word's weight. Weaker words would tint most of a message.
_STRONG, _MILD = 0.5, 0.2
# With these, a reply stays far below the megabyte that Thunderbird accepts.
_WORDS, _WORD_CHARACTERS, _REASON_CHARACTERS = 150, 80, 1_000


class Banner(TypedDict):
    label: Label
    title: str
    reason: str
    strong: list[str]  # words to highlight, as the message spells them
    mild: list[str]


def banner(explanation: Explanation) -> Banner:
    clues = [clue for clue in explanation.clues if clue.weight > 0 and clue.spans and not is_everyday(clue)]
    shares: dict[str, float] = {}
    for clue in clues:
        for start, end in clue.spans:
            word = " ".join(explanation.text[start:end].split())
            if 0 < len(word) <= _WORD_CHARACTERS and len(shares) < _WORDS:
                shares.setdefault(word, clue.weight / clues[0].weight)
    label = explanation.verdict.label
    return Banner(
        label=label,
        title=f"Hamwise: {VERDICT_NAMES[label]}",
        reason=reason(explanation)[:_REASON_CHARACTERS],
        strong=[word for word, share in shares.items() if share >= _STRONG],
        mild=[word for word, share in shares.items() if _MILD <= share < _STRONG],
    )
