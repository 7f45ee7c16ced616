"""Keeps HTML whose parsing would take quadratic time away from the parser.

HTML's rules revisit every open element at each tag, and every earlier attribute at each attribute.
"""

import re

from hamwise_trainer.reading import limits

_TAG = re.compile(
    r"""<(?:(/?)([a-zA-Z][^\s/>]*+)([^>=]*+(?:=\s*+(?:"[^"]*+"|'[^']*+'|)[^>=]*+)*+)|!--.*?(?:-->|\Z))""",
    re.DOTALL,
)
_QUOTED = re.compile(r"""=\s*+(?:"[^"]*+"|'[^']*+')""")
_ATTRIBUTE_GAP = re.compile(r"""[\s/]+""")
_NEVER_NESTED = frozenset(
    {"p", "br", "hr", "img", "li", "dt", "dd", "td", "th", "tr", "input", "meta", "link", "area", "col"}
)
# HTML within both of these costs a fraction of a second at worst, so it is not examined.
_FEW_TAGS = 1_000
_FEW_CHARACTERS = 40_000
_LONG_TAG = 1_000


def affordable_length(source: str) -> int:
    """How much of `source` lies within the limits."""
    if len(source) < _FEW_CHARACTERS and (len(source) < 3 * _FEW_TAGS or source.count("<") < _FEW_TAGS):
        return len(source)
    unclosed: dict[str, int] = {}
    depth = work = 0
    for count, tag in enumerate(_TAG.finditer(source)):
        closing, name, attributes = tag.groups("")
        name = name.lower()
        if closing:
            if unclosed.get(name):
                unclosed[name] -= 1
                depth -= 1
        elif name and name not in _NEVER_NESTED:
            unclosed[name] = unclosed.get(name, 0) + 1
            depth += 1
        if len(attributes) > _LONG_TAG:
            work += len(_ATTRIBUTE_GAP.findall(_QUOTED.sub(" ", attributes))) ** 2 // 100
        work += depth
        if work > limits.HTML_WORK or count >= limits.HTML_TAGS:
            return tag.start()
    return len(source)
