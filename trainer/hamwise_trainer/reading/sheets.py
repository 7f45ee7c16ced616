"""The simple rules of a message's style sheets."""

import re
from functools import lru_cache

from hamwise_trainer.reading import limits
from hamwise_trainer.reading.styles import COMMENT

_BRACE = re.compile(r"([{}])")
_SIMPLE_SELECTOR = re.compile(r"[\w-]*(?:[.#][\w-]+)?")
_NAME = re.compile(r"[.#]?[\w-]+")
# What a rule that may or may not apply does to the properties it sets: it stops them hiding anything.
_DOUBTS = (("background", "background:unknown"), ("color", "color:unknown"), ("font", "font-size:16px"))
_LONGEST_REMEMBERED = 20_000


class Sheet(dict[tuple[str, str | None, str | None], str]):
    """Maps an element's tag, class and id to its declarations, the weakest first."""

    def __init__(self, css: str) -> None:
        # Mail programs and templates send the same sheet again and again.
        self.rules = (_parse if len(css) < _LONGEST_REMEMBERED else _parse.__wrapped__)(css)

    def __missing__(self, element: tuple[str, str | None, str | None]) -> str:
        tag, classes, identifier = element
        selectors = [tag]
        if classes:
            names = [f".{name}" for name in classes.lower().split()[:20]]
            selectors += names + [tag + name for name in names]
        if identifier:
            selectors += [f"#{identifier.lower()}", f"{tag}#{identifier.lower()}"]
        declarations = "".join([self.rules[selector] for selector in selectors if selector in self.rules])
        self[element] = declarations = declarations[-limits.STYLE_CHARACTERS :]
        return declarations


@lru_cache(maxsize=64)
def _parse(css: str) -> dict[str, str]:
    """Declarations by selector: `p`, `.note`, `p.note` or `#top`. Rules inside @media are left out."""
    rules: dict[str, str] = {}
    depth = 0
    selectors = ""
    pieces = _BRACE.split(COMMENT.sub("", css).lower())
    for text, brace in zip(pieces[::2], pieces[1::2], strict=False):
        if brace == "{":
            if depth == 0:
                selectors = text.rpartition(";")[2].strip()
            depth += 1
        elif depth:
            depth -= 1
            if depth == 0 and not selectors.startswith("@"):
                _add_rule(rules, selectors, text[: limits.STYLE_CHARACTERS])
    return rules


def _add_rule(rules: dict[str, str], selectors: str, declarations: str) -> None:
    for selector in selectors.split(",", 200):
        selector = selector.strip().removesuffix(":link")
        added = declarations
        if not _SIMPLE_SELECTOR.fullmatch(selector):
            if ":" in selector or not (names := _NAME.findall(selector)):
                continue
            selector, added = names[-1], ";".join(doubt for name, doubt in _DOUBTS if name in declarations)
        if added:
            rules[selector] = f"{rules.get(selector, '')}{added};"[-limits.STYLE_CHARACTERS :]
