"""A verdict in plain words, the same in the window, the command line and the add-on."""

from hamwise_trainer.verdict import Clue, Explanation, Label

VERDICT_NAMES: dict[Label, str] = {"ham": "Good", "unsure": "Unsure", "spam": "Spam"}

_LONGEST_WORD = 30
# A clue under this share of the strongest on its side did too little to be named as a cause.
_WORTH_NAMING = 0.25


def percent(probability: float) -> str:
    """A probability as people read it. The filter is never certain, so neither is this."""
    if probability > 0.99:
        return "over 99%"
    if probability < 0.01:
        return "under 1%"
    return f"{probability:.0%}"


def reason(explanation: Explanation) -> str:
    """One sentence on why a message got its verdict. It quotes mail, so show it as plain text."""
    label = explanation.verdict.label
    for clue in explanation.clues:
        if clue.kind in ("rule", "correction"):
            return f"{clue.name.rstrip('.')}."

    if label == "unsure":
        spam, good = _causes(explanation, 1, words=2), _causes(explanation, -1, words=2)
        if spam and good:
            return f"The clues disagree: {spam[0]} on the spam side, {good[0]} on the good side."
        return "There is too little in this message to tell."

    opening = "This looks like spam" if label == "spam" else "This looks like good mail"
    causes = _causes(explanation, 1 if label == "spam" else -1, words=3)
    if not causes:
        return f"{opening}, though no one clue stands out."
    return f"{opening}, mostly because of {', and '.join(causes)}."


def _causes(explanation: Explanation, side: int, words: int) -> list[str]:
    """The strongest words and the strongest other clue on one side, as phrases, the weightier first."""
    clues = [clue for clue in explanation.clues if clue.kind != "prior" and clue.weight * side > 0]
    clues = [clue for clue in clues if abs(clue.weight) >= abs(clues[0].weight) * _WORTH_NAMING]
    named = [clue for clue in clues if clue.kind == "word"][:words]
    other = next((clue for clue in clues if clue.kind != "word"), None)

    causes = []
    if named:
        noun = "the word" if len(named) == 1 else "the words"
        causes.append((abs(sum(clue.weight for clue in named)), f"{noun} {_listed(named)}"))
    if other:
        causes.append(
            (abs(other.weight), f"{_SUBJECTS.get(other.kind, 'how it is built')} ({_lower(other)})")
        )
    return [phrase for _, phrase in sorted(causes, reverse=True)]


_SUBJECTS = {"header": "how it was sent", "link": "its links"}


def _lower(clue: Clue) -> str:
    """A clue's phrase for the middle of a sentence. An opening such as HTML keeps its capitals."""
    return clue.name[0].lower() + clue.name[1:] if clue.name[1:2].islower() else clue.name


def _listed(clues: list[Clue]) -> str:
    *most, last = (
        f"“{clue.name[:_LONGEST_WORD]}{'…' if len(clue.name) > _LONGEST_WORD else ''}”" for clue in clues
    )
    return f"{', '.join(most)} and {last}" if most else last
