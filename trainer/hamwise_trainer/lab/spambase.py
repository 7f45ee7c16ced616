"""A row of numbers per message, in the manner of the Spambase table."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from urllib.parse import urlsplit

from hamwise_trainer.errors import HamwiseError
from hamwise_trainer.lab.corpus import Corpus, Progress
from hamwise_trainer.lab.files import as_tsv, read_file
from hamwise_trainer.lab.preprocessing import ADDRESS, NUMBER, URL, WORD
from hamwise_trainer.reading.message import Message

_LONGEST_ORDINARY_WORD = 20
_MOST_WORDS = 10_000
_WORD = re.compile(WORD)
_CATEGORIES = {
    "url": re.compile(URL, re.IGNORECASE),
    "address": re.compile(ADDRESS),
    "number": re.compile(NUMBER),
    "long_word": re.compile(rf"[^\W_]{{{_LONGEST_ORDINARY_WORD + 1},}}"),
}
_BESIDE_THE_WORDS = (
    *(f"capital_run_length_{name}" for name in ("average", "longest", "total")),
    # From Toolan and Carthy, "Feature selection for spam and phishing detection", 2010.
    *("body_richness", "subject_richness", "body_characters", "body_words", "has_html"),
    *("links", "external_links", "link_domains", "most_dots_in_a_link"),
    "spam",
)


def read_word_list(path: Path) -> list[str]:
    """Words or phrases, between line ends, commas, semicolons or tabs. A line after # is a note."""
    entries = []
    for number, line in enumerate(read_file(path).splitlines(), 1):
        for entry in [] if line.lstrip().startswith("#") else re.split("[,;\t]", line):
            if words := _words(entry):
                entries.append(" ".join(words))
            elif entry.strip().strip('"').strip():
                raise HamwiseError(
                    f"Line {number} of {path} has {entry[:40]!r}, which holds no word. "
                    "Count symbols with --characters."
                )
    distinct = list(dict.fromkeys(entries))
    if not 0 < len(distinct) <= _MOST_WORDS:
        raise HamwiseError(f"{path} has {len(distinct):,} words. Give from 1 to {_MOST_WORDS:,}, one a line.")
    return distinct


def features_tsv(corpus: Corpus, words: Sequence[str], characters: str, progress: Progress = None) -> str:
    """Frequencies are percentages of a message's words, or of its characters."""
    symbols = list(dict.fromkeys("".join(characters.split())))
    lengths = {word.count(" ") + 1 for word in words}
    header = [
        *(f"word_freq_{word.replace(' ', '_')}" for word in words),
        *(f"token_freq_{name}" for name in _CATEGORIES),
        *(f"char_freq_{symbol}" for symbol in symbols),
        *_BESIDE_THE_WORDS,
    ]
    lines = [as_tsv([header])]
    for done, (message, spam) in enumerate(zip(corpus.messages, corpus.spam.tolist(), strict=True), 1):
        text = f"{message.subject}\n{message.body}".strip()
        found = _words(text)
        counts = Counter(" ".join(found[at : at + n]) for n in lengths for at in range(len(found) - n + 1))
        per_word, per_character = 100 / (len(found) or 1), 100 / (len(text) or 1)
        row = [
            *(counts[word] * per_word for word in words),
            *(len(pattern.findall(text)) * per_word for pattern in _CATEGORIES.values()),
            *(text.count(symbol) * per_character for symbol in symbols),
            *_capital_runs(text),
            *_toolan_and_carthy(message),
            spam,
        ]
        lines.append(as_tsv([row]))
        if progress:
            progress(done, len(corpus.messages))
    return "".join(lines)


def _words(text: str) -> list[str]:
    return _WORD.findall(unicodedata.normalize("NFC", text).lower())


def _capital_runs(text: str) -> list[float]:
    capitals = "".join(character for character in sorted(set(text)) if character.isupper())
    runs = [len(run) for run in re.findall(f"[{capitals}]+", text)] if capitals else [0]
    return [sum(runs) / len(runs), max(runs), sum(runs)]


def _toolan_and_carthy(message: Message) -> list[float]:
    """Richness is words per character. A link is external if it leads out of the message, to a host."""
    body, subject = message.body.strip(), message.subject
    body_words = len(_words(body))
    urls = [link.url for link in message.links]
    hosts = [host for host in map(_host, urls) if host]
    return [
        body_words / (len(body) or 1),
        len(_words(subject)) / (len(subject) or 1),
        len(body),
        body_words,
        message.html_tags > 0,
        len(urls),
        len(hosts),
        len(set(hosts)),
        max((url.count(".") for url in urls), default=0),
    ]


def _host(url: str) -> str | None:
    try:
        return urlsplit(f"//{url}" if url.lower().startswith("www.") else url).hostname
    except ValueError:
        return None
