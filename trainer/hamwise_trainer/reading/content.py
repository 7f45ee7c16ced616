"""What one part of a message shows."""

import re
from typing import NamedTuple

from hamwise_trainer.reading import limits
from hamwise_trainer.reading.message import Link

# Both begin with a literal, which `re` finds many times faster than a choice of schemes.
_AFTER_SCHEME = re.compile(r"""://[^\s<>"\u3000-\u303f\uff00-\uff20]+""")
_WITHOUT_SCHEME = re.compile(r"""www\.(?<![\w/.@=-]www\.)[^\s<>"\u3000-\u303f\uff00-\uff20]+""")
_TRAILING_PUNCTUATION = ".,;:!?')]}*"


class Content(NamedTuple):
    text: str
    links: list[Link]
    html_tags: int = 0
    images: int = 0
    hidden_characters: int = 0


def bare_links(text: str) -> list[Link]:
    """The addresses written out in text, which a mail client makes clickable."""
    urls = []
    for found in _AFTER_SCHEME.finditer(text):
        start = found.start()
        before = text[max(0, start - 5) : start].lower()
        if before == "https":
            urls.append("https" + found[0])
        elif before.endswith("http"):
            urls.append("http" + found[0])
        elif before.endswith("ftp"):
            urls.append("ftp" + found[0])
    urls += ["http://" + address for address in _WITHOUT_SCHEME.findall(text)]
    return [Link(url[: limits.URL_CHARACTERS].rstrip(_TRAILING_PUNCTUATION), "") for url in urls]
