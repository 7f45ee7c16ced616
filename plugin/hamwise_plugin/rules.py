"""What outranks the model: the allow and block lists, and people the user has written to."""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from email.utils import getaddresses
from functools import lru_cache

from hamwise_plugin.authentication import authentication
from hamwise_plugin.settings import Settings
from hamwise_trainer.errors import HamwiseError
from hamwise_trainer.reading.message import Message
from hamwise_trainer.verdict import Clue, Explanation, Label, Verdict, log_odds

RULE_SCORE = 15.0  # log-odds: past the thresholds of every caution level
_ENTRY = re.compile(r"([^\s@<>,;*]+@)?[a-z0-9_-]+(\.[a-z0-9_-]+)+")


@dataclass(frozen=True, slots=True)
class Ruling:
    reason: str
    spam: bool
    certain: bool = True  # False: only a reason for doubt, which turns spam into unsure


@dataclass(frozen=True, slots=True)
class Rules:
    """The rules of one account. `is_correspondent` is given lower-case addresses."""

    settings: Settings
    authserv_id: str = ""
    is_correspondent: Callable[[str], bool] = lambda address: False

    def ruling(self, message: Message) -> Ruling | None:
        """The rule that speaks of this sender. The narrowest entry of the two lists wins."""
        if not (sender := _sender(message)):
            return None
        allowed, blocked = _entries(self.settings.allow), _entries(self.settings.block)
        for entry in _entries_covering(sender):
            if entry in allowed and self._authentication(message, sender) == "fail":
                return Ruling(f"You always allow {entry}, but this sender looks forged", False, certain=False)
            if entry in allowed:
                return Ruling(f"You always allow {entry}", False)
            if entry in blocked:
                return Ruling(f"You always block {entry}", True)
        # Not certain, because a friend's account can be broken into.
        if self._authentication(message, sender) == "pass" and self.is_correspondent(sender):
            return Ruling(f"You have written to {sender}", False, certain=False)
        return None

    def known_correspondent(self, message: Message) -> bool:
        """From someone the user has written to, and not shown to be forged."""
        sender = _sender(message)
        return (
            bool(sender) and self.is_correspondent(sender) and self._authentication(message, sender) != "fail"
        )

    def decide(self, message: Message, verdict: Verdict, corrected: bool = False) -> tuple[Verdict, str]:
        """The verdict after the rules, and the reason if one of them made it.

        `corrected` says that the user has labelled this very message, which no rule outranks.
        """
        ruling = None if corrected else self.ruling(message)
        if ruling is None or not (ruling.certain or verdict.label == "spam"):
            return verdict, ""
        label: Label
        if not ruling.certain:
            thresholds = self.settings.thresholds
            doubt = (thresholds.ham + thresholds.spam) / 2
            label, score = "unsure", log_odds(doubt)
        elif ruling.spam:
            label, score = "spam", max(verdict.score, 0) + RULE_SCORE
        else:
            label, score = "ham", min(verdict.score, 0) - RULE_SCORE
        return Verdict(label, score), ruling.reason

    def verdict(self, message: Message, verdict: Verdict, corrected: bool = False) -> Verdict:
        return self.decide(message, verdict, corrected)[0]

    def explain(self, message: Message, explanation: Explanation, corrected: bool = False) -> Explanation:
        """The explanation with the rule as one more clue, so that the clues still add up to the score."""
        corrected = corrected or any(clue.kind == "correction" for clue in explanation.clues)
        verdict, reason = self.decide(message, explanation.verdict, corrected)
        if not reason:
            return explanation
        clue = Clue(reason, verdict.score - explanation.verdict.score, kind="rule")
        clues = sorted((clue, *explanation.clues), key=lambda one: -abs(one.weight))
        return Explanation(verdict, explanation.text, tuple(clues))

    def _authentication(self, message: Message, sender: str) -> str:
        return authentication(message, sender.rpartition("@")[2], self.authserv_id)


def allow(settings: Settings, text: str) -> Settings:
    settings = _without(settings, entry := clean_entry(text))
    return replace(settings, allow=tuple(sorted((*settings.allow, entry))))


def block(settings: Settings, text: str) -> Settings:
    settings = _without(settings, entry := clean_entry(text))
    return replace(settings, block=tuple(sorted((*settings.block, entry))))


def remove(settings: Settings, text: str) -> Settings:
    if (changed := _without(settings, _normal(text))) == settings:
        raise HamwiseError(f"{text!r} is on neither the allow list nor the block list.")
    return changed


def clean_entry(text: str) -> str:
    if len(text) > 500 or not _ENTRY.fullmatch(entry := _normal(text)):
        raise HamwiseError(
            f"{text[:100]!r} is not an address or a domain. Give one such as name@example.org or example.org."
        )
    return entry


def _without(settings: Settings, entry: str) -> Settings:
    return replace(
        settings,
        allow=tuple(one for one in settings.allow if _normal(one) != entry),
        block=tuple(one for one in settings.block if _normal(one) != entry),
    )


def _normal(text: str) -> str:
    """One spelling for "Name <A@B.org>", "*@b.org", "@b.org", "*.b.org" and an international domain."""
    entry = re.sub(r"^[^<>]*<([^<>]*)>$", r"\1", text.strip()).strip().lower().removeprefix("mailto:")
    local, at, domain = re.sub(r"^\*?[@.]", "", entry).rstrip(".").rpartition("@")
    try:
        return local + at + (domain if domain.isascii() else domain.encode("idna").decode())
    except UnicodeError:
        return entry


@lru_cache(maxsize=4)
def _entries(entries: tuple[str, ...]) -> frozenset[str]:
    return frozenset(map(_normal, entries))


def _entries_covering(sender: str) -> list[str]:
    """Narrowest first: the address, the address without its +tag, its domain, and each parent domain."""
    local, _, domain = sender.rpartition("@")
    labels = domain.split(".")
    parents = [".".join(labels[start:]) for start in range(len(labels) - 1)]
    return [sender, f"{local.partition('+')[0]}@{domain}", *parents]


def _sender(message: Message) -> str:
    """The address in From. Several are a trick to show one and authenticate another, and count as none."""
    values = [value[:1000] for name, value in message.headers if name == "from"]
    try:
        addresses = {_normal(address) for _, address in getaddresses(values[:3]) if "@" in address}
    except RecursionError:  # comments nested hundreds deep
        return ""
    return addresses.pop() if len(addresses) == 1 else ""
