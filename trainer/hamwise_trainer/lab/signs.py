"""Signs of spam other than single words: phrases, header features and the shape of a message."""

import re
from email.utils import parsedate

from hamwise_trainer.reading.message import Message

# Written from general knowledge of spam, and fitted to no corpus.
PHRASES = (
    "100% free", "act now", "adults only", "be over 18", "be over 21", "best price", "buy now", "call now",
    "casino", "claim your", "click below", "click here", "credit card", "dear friend", "earn money",
    "extra income", "free!", "free gift", "free offer", "free trial", "guaranteed", "limited time",
    "lose weight", "lottery", "lowest price", "make money", "million dollars", "money back", "next of kin",
    "no obligation", "only $", "order now", "risk free", "special offer", "to be removed",
    "verify your account", "viagra", "work from home", "you have won", "$$$", "!!!",
)  # fmt: skip
SHAPE = ("is a reply", "has HTML", "HTML tags", "exclamation marks", "words", "digits")

_SENDER_DOMAIN = re.compile(r"\.([a-z]{2,12})\W{0,3}$")


def phrases(message: Message) -> list[str]:
    text = " ".join(message.text.lower().split())
    return [f'phrase: "{phrase}"' for phrase in PHRASES if phrase in text]


def header_features(message: Message) -> list[str]:
    """The kinds that Sahami, Dumais, Heckerman and Horvitz added to words in 1998."""
    subject, sender = message.subject, message.header("from").lower()
    sent = parsedate(message.header("date"))
    domain = _SENDER_DOMAIN.search(sender[-20:])
    symbols = sum(not (character.isalnum() or character.isspace()) for character in subject)
    found = {
        f"sender in .{domain[1] if domain else ''}": domain,
        "sender has no name": sender and "<" not in sender and "(" not in sender,
        "sent at night": sent and sent[3] < 6,
        "sent through a list": message.header("list-id") or message.header("mailing-list"),
        "no recipient shown": sender and "@" not in message.header("to"),
        "many recipients": (message.header("to") + message.header("cc")).count("@") >= 5,
        "is a reply": _is_reply(message),
        "has an attachment": message.attachments,
        "subject full of symbols": symbols > len(subject) / 10,
        "subject in capitals": subject.isupper(),
    }
    return [f"header: {name}" for name, present in found.items() if present]


def shape(message: Message) -> list[int]:
    """The values that `SHAPE` names."""
    text = message.text
    digits = sum(map(text.count, "0123456789"))
    tags = message.html_tags
    return [_is_reply(message), tags > 0, tags, text.count("!"), len(text.split()), digits]


def _is_reply(message: Message) -> bool:
    return bool(message.header("in-reply-to")) or message.subject.lower().replace(" ", "").startswith("re:")
