"""HTML reduced to what a person sees."""

from selectolax.lexbor import LexborDocumentOptions, LexborHTMLParser, LexborNode

from hamwise_trainer.errors import UnreadableMessage
from hamwise_trainer.reading import limits
from hamwise_trainer.reading.content import Content, bare_links
from hamwise_trainer.reading.decoding import without_unseen
from hamwise_trainer.reading.markup_cost import affordable_length
from hamwise_trainer.reading.message import Link
from hamwise_trainer.reading.sheets import Sheet
from hamwise_trainer.reading.styles import PLAIN, Look, restyle

# How many line ends stand before and after an element.
_BREAKS = {
    **dict.fromkeys(("div", "tr", "li", "dt", "dd", "center", "table", "form", "address", "caption"), 1),
    **dict.fromkeys(("section", "article", "header", "footer", "main", "nav", "aside", "figure"), 1),
    **dict.fromkeys(("p", "h1", "h2", "h3", "h4", "h5", "h6", "blockquote", "pre", "ul", "ol", "hr"), 2),
}
_UNSHOWN = {"-text", "-comment", "style", "script", "title", "template", "iframe", "noframes", "noembed"}
_SPECIAL = {"br", "img", "td", "th", "option", "a", "area", "pre"}
_OLD_STYLING = frozenset({"color", "text", "size", "bgcolor", "background", "hidden"})
_NEWLINE = "\0"  # survives the collapsing of white space; the parser lets none through from the source

_ENOUGH_TEXT = 1_000


def read_html(source: str) -> Content:
    affordable = affordable_length(source)
    tree = LexborHTMLParser(source[:affordable], options=LexborDocumentOptions.WO_EVENTS)
    styles = tree.tags("style")
    sheet = Sheet("\n".join([style.text() for style in styles])) if styles else None
    content = _walk(tree.body, sheet)
    if affordable < len(source) and len(content.text) < _ENOUGH_TEXT:
        raise UnreadableMessage("This message's HTML has too many tags, or nests them too deeply, to read.")
    return content


def _walk(node: LexborNode | None, sheet: Sheet | None) -> Content:
    """One loop without recursion or calls, since it runs for every node of every message."""
    pieces: list[str] = []
    links: list[Link] = []
    # For each open element: itself, its parent's look, its line ends, and its address and first piece.
    stack: list[tuple[LexborNode, Look, int, str | None, int]] = []
    look = PLAIN
    tags = images = hidden = pending = 0
    while True:
        while node is None:
            if not stack:
                shown = _tidy(pieces)[: limits.BODY_CHARACTERS]
                if bare := bare_links(shown):
                    written = {link.text for link in links}
                    links += [link for link in bare if not _is_written(link.url, written)]
                return Content(shown, links, tags, images, hidden)
            node, look, breaks, url, first = stack.pop()
            if breaks > pending:
                pending = breaks
            if url:
                links.append(_link(url, pieces[first : first + 50]))
            node = node.next

        text = node.text_content
        if text is not None:
            if look.unseen:
                if not text.isspace():
                    hidden += len(without_unseen("".join(text.split())))
                if look.unseen == "gap":
                    pieces.append(" ")
            elif not pending:
                pieces.append(text)
            elif not text.isspace():
                pieces.append(_NEWLINE * pending + text.lstrip())
                pending = 0
            node = node.next
            continue
        tag = node.tag or ""
        if tag in _UNSHOWN:
            node = node.next
            continue

        tags += 1
        inner = look
        url = None
        attributes = node.attributes
        css = "" if sheet is None else sheet[tag, attributes.get("class"), attributes.get("id")]
        if attributes:
            if not _OLD_STYLING.isdisjoint(attributes):
                css = _old_styling(tag, attributes) + css
            if "style" in attributes:
                css += (attributes["style"] or "")[-limits.STYLE_CHARACTERS :]
            if tag == "a":
                css = "color:unknown;" + css  # a link does not take its parent's colour
        if css:
            inner = restyle(look, css)
        child = node.first_child
        breaks = 0
        if not inner.removed:
            breaks = _BREAKS.get(tag, 0)
            if breaks > pending:
                pending = breaks
            if tag in _SPECIAL:
                if tag == "br":
                    pending = 2 if pending else 1
                elif tag == "a" or tag == "area":
                    url = attributes.get("href")
                elif tag == "pre":
                    _keep_lines(node)
                    child = node.first_child
                else:
                    images += tag == "img"
                    pieces.append(" ")
        if child is None and not url:
            node = node.next
        else:
            stack.append((node, look, breaks, url, len(pieces)))
            node, look = child, inner


def _old_styling(tag: str, attributes: dict[str, str | None]) -> str:
    """The attributes that came before CSS, as CSS."""
    css = ""
    if "color" in attributes and tag == "font":
        css = f"color:{attributes['color']};"
    elif "text" in attributes and tag == "body":
        css = f"color:{attributes['text']};"
    if "size" in attributes and tag == "font":
        css += "font-size:medium;"  # the smallest that this attribute gives is readable
    if "bgcolor" in attributes:
        css += f"background:{attributes['bgcolor']};"
    if "background" in attributes:
        css += "background-image:unknown;"
    if "hidden" in attributes:
        css += "display:none;"
    return css[-limits.STYLE_CHARACTERS :]


def _keep_lines(pre: LexborNode) -> None:
    for child in list(pre.iter(include_text=True)):
        if child.is_text_node and "\n" in (text := child.text_content or ""):
            child.replace_with(text.replace("\n", _NEWLINE))


def _link(url: str, pieces: list[str]) -> Link:
    url = url.strip()[: limits.URL_CHARACTERS].replace("\n", "").replace("\t", "")
    text = " ".join("".join(pieces)[:1000].replace(_NEWLINE, " ").split())
    return Link(url, (text if text.isascii() else without_unseen(text))[: limits.NAME_CHARACTERS])


def _is_written(url: str, link_texts: set[str]) -> bool:
    """An address shown as a link's text leads where the link does, not where it says."""
    return url in link_texts or url.removeprefix("http://") in link_texts


def _tidy(pieces: list[str]) -> str:
    text = " ".join("".join(pieces).split())
    text = text.replace(_NEWLINE, "\n").replace(" \n", "\n")
    seen = without_unseen(text)
    if len(seen) < len(text):  # newsletters pad their preview with zero-width characters and spaces
        seen = "\n".join(" ".join(line.split()) for line in seen.split("\n"))
    return seen.strip()
