"""Plain facts about a message's sender, links and shape. Each is a feature, and its own name as a clue."""

import re
from bisect import bisect
from functools import lru_cache

from hamwise_trainer.reading.message import Message
from hamwise_trainer.verdict import ClueKind

LINK_LIMIT = 12

_HOST = re.compile(r"://(?:[^/?#@]*@)?([^/?#:]*)")
_SHOWN_HOST = re.compile(r"(?:https?://|www\.)([\w.-]+)", re.IGNORECASE)
_DOMAIN = re.compile(r"@([\w.-]+)[^@]*$")
_REPLY = re.compile(r"(?:re|aw|sv|fwd?|wg)\s?:", re.IGNORECASE)
_CAPITALS = bytes(range(ord("A"), ord("Z") + 1))
_SAME_AS_SENDER = {
    "reply-to": ("Replies go to a different domain", "Replies go to the sender's domain"),
    "return-path": ("Bounces go to a different domain", "Bounces go to the sender's domain"),
    "message-id": ("Written on a different domain", "Written on the sender's domain"),
    "to": ("Sent to a different domain", "Sent within one domain"),
}


class _Scale:
    """Names the band that a count falls in."""

    def __init__(self, what: str, *steps: int) -> None:
        self._steps = steps
        bands = [
            f"{low}" if high == low + 1 else f"{low} to {high - 1}"
            for low, high in zip((0, *steps), steps, strict=False)
        ]
        self._names = [what.format(band) for band in (*bands, f"{steps[-1]} or more")]

    def __call__(self, count: int) -> str:
        return self._names[bisect(self._steps, count)]


_length = _Scale("Length: {} characters", 10, 50, 150, 400, 1000, 2500, 6000)
_subject_length = _Scale("Subject length: {} characters", 1, 10, 25, 45, 70)
_exclamations = _Scale("Exclamation marks: {}", 1, 2, 4, 9)
_capitals = _Scale("Capital letters: {} in 100", 1, 3, 6, 12, 30)
_digits = _Scale("Digits: {} in 100", 1, 3, 6, 12)
_tags = _Scale("Formatting tags: {}", 1, 10, 40, 150, 600)
_images = _Scale("Images: {}", 1, 2, 5, 15)
_links = _Scale("Links: {}", 1, 2, 4, 10, 30)
_hidden = _Scale("Hidden text: {} characters", 1, 200, 1000)


def facts(message: Message, headers: dict[str, str]) -> list[str]:
    return _shape(message) + _sender_and_links(message, headers)


def _shape(message: Message) -> list[str]:
    subject, body = message.subject, message.body
    sample = body[:1000].encode(errors="replace")
    found = [
        _length(len(body)),
        _subject_length(len(subject)),
        _exclamations(sample.count(b"!")),
        _capitals(100 - 100 * len(sample.translate(None, _CAPITALS)) // len(sample) if sample else 0),
        _digits(100 - 100 * len(sample.translate(None, b"0123456789")) // len(sample) if sample else 0),
        _tags(message.html_tags),
        _links(len(message.links)),
    ]
    if message.html_tags:
        found += _images(message.images), _hidden(message.hidden_characters)
    if is_reply(message):
        found.append("Is a reply or a forward")
    if subject.isupper():
        found.append("The subject is in capitals")
    if "!" in subject:
        found.append("The subject has an exclamation mark")
    if len(body) < 150 and message.images:
        found.append("An image with almost no text")
    if len(body) < 150 and message.links:
        found.append("A link with almost no text")
    for name, content_type in message.attachments[:5]:
        found.append(f"An attachment of type {name.rpartition('.')[2][:8].lower() or content_type[:30]}")
    return found


def _sender_and_links(message: Message, headers: dict[str, str]) -> list[str]:
    found = []
    sender = address_site(headers.get("from", ""))
    if sender:
        for name, fact in _SAME_AS_SENDER.items():
            if name in headers:
                found.append(fact[address_site(headers[name]) == sender])
    sites = set()
    for url, text in message.links[:LINK_LIMIT]:
        if host := _HOST.search(url):
            sites.add(site := _site(host[1]))
            if "." in text and (shown := _SHOWN_HOST.match(text)) and _site(shown[1]) != site:
                found.append("A link names one site and leads to another")
    if any(site[-1:].isdigit() for site in sites):
        found.append("A link leads to a bare network address")
    if sender and sites:
        found.append(
            "Links lead to the sender's site" if sender in sites else "Links lead away from the sender's site"
        )
    return found


def fact_kind(fact: str) -> ClueKind:
    return "header" if "domain" in fact else "link" if "link" in fact.lower() else "shape"


def address_site(value: str) -> str:
    domain = _DOMAIN.search(value)
    return _site(domain[1]) if domain else ""


@lru_cache(maxsize=1024)
def _site(host: str) -> str:
    """The registered part of a host name, near enough: example.com, example.co.uk."""
    labels = host.lower().rsplit(".", 3)
    second_level = len(labels) > 2 and len(labels[-1]) == 2 and len(labels[-2]) <= 3
    return ".".join(labels[-3 if second_level else -2 :])


def is_reply(message: Message) -> bool:
    return bool(_REPLY.match(message.subject))
