"""A verdict in plain words, the same in the window, the command line and the add-on."""

from hamwise_trainer.verdict import Clue, Explanation, Label

VERDICT_NAMES: dict[Label, str] = {"ham": "Good", "unsure": "Unsure", "spam": "Spam"}

_EVERYDAY_WORDS = """
about all also and any are been before but can could did for from had has have her him his how http https
into its it's i'd i'll i'm i've just may more not one our out she should some than that the their them then
there these they this those two was we'll we're were what when which who will with would www you you're your
"""
_EVERYDAY = frozenset(_EVERYDAY_WORDS.split())
_LONGEST_WORD = 20
# A clue under this share of the strongest on its side did too little to be named as a cause.
_WORTH_NAMING = 0.4


def percent(probability: float) -> str:
    """A probability as people read it. The filter is never certain, so neither is this."""
    if probability > 0.99:
        return "over 99%"
    if probability < 0.01:
        return "under 1%"
    return f"{probability:.0%}"


def is_everyday(clue: Clue) -> bool:
    """Words such as "the" count like any other, but pointing at one explains nothing to a person."""
    name = clue.name.lower().replace("’", "'")
    return clue.kind == "word" and (
        name in _EVERYDAY or (len(name) < 3 and name.isascii() and name.isalnum())
    )


def reason(explanation: Explanation) -> str:
    """One sentence on why a message got its verdict. It quotes mail, so show it as plain text."""
    for clue in explanation.clues:
        if clue.kind in ("rule", "correction"):
            return f"{clue.name.rstrip('.')}."

    label = explanation.verdict.label
    if label == "unsure":
        spam, good = _causes(explanation, 1, words=2), _causes(explanation, -1, words=2)
        if spam and good:
            return f"The clues disagree: for spam, {spam[0]}; for good mail, {good[0]}."
        return "There is too little in this message to tell."

    kind = "spam" if label == "spam" else "good mail"
    if causes := _causes(explanation, 1 if label == "spam" else -1, words=3):
        return f"What makes it look like {kind}: {'; '.join(causes)}."
    return f"This looks like {kind}, though no one clue stands out."


def _causes(explanation: Explanation, side: int, words: int) -> list[str]:
    """The strongest words and the strongest other clue on one side, as phrases, the weightier first."""
    clues = [
        clue
        for clue in explanation.clues
        if clue.kind != "prior" and clue.weight * side > 0 and not is_everyday(clue)
    ]
    named = [clue for clue in clues if clue.kind == "word"][:words]
    other = next((clue for clue in clues if clue.kind != "word"), None)

    causes = []
    if named:
        opening = "the word" if len(named) == 1 else "words such as"
        causes.append((abs(sum(clue.weight for clue in named)), f"{opening} {_listed(named)}"))
    if other and abs(other.weight) >= abs(clues[0].weight) * _WORTH_NAMING:
        causes.append((abs(other.weight), _lower(other.name)))
    return [phrase for _, phrase in sorted(causes, reverse=True)]


def _lower(phrase: str) -> str:
    """For the middle of a sentence. An opening such as HTML keeps its capitals."""
    return phrase if phrase[1:2].isupper() else phrase[:1].lower() + phrase[1:]


def _listed(clues: list[Clue]) -> str:
    *most, last = (
        f"“{clue.name[:_LONGEST_WORD]}{'…' if len(clue.name) > _LONGEST_WORD else ''}”" for clue in clues
    )
    return f"{', '.join(most)} and {last}" if most else last
