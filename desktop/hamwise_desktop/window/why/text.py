"""A message's text with its clues tinted. The document is built piece by piece and never from markup."""

import re
from collections.abc import Iterator

from PySide6.QtCore import QEvent, QPoint, Qt, QUrl, Signal
from PySide6.QtGui import (
    QColor,
    QFont,
    QMouseEvent,
    QTextBlockFormat,
    QTextCharFormat,
    QTextCursor,
    QTextFormat,
)
from PySide6.QtWidgets import QTextBrowser

from hamwise_desktop.window.theme import color, font
from hamwise_desktop.window.why.links import ask_to_open, destination
from hamwise_desktop.window.widgets import tooltip
from hamwise_desktop.window.words import isolated
from hamwise_plugin.reason import is_everyday
from hamwise_trainer.reading.message import Message
from hamwise_trainer.verdict import Clue, Explanation

WORD = QTextFormat.Property.UserProperty  # on tinted text: the name of its clue

# A tint on every word would say nothing, so only the strongest are tinted, and none far below the first.
_MOST_TINTED = 24
_FAINTEST_SHARE = 0.2
_MOST_LINKS = 50
_LONG_SUBJECT = 100  # characters; in large type, more would push the message out of sight
# A long line that goes on in lower case was broken by the sender's program, for a wider pane than this.
_SENDERS_WRAP = re.compile(r"\n(?<=[^\n]{55}\n)(?=[a-z])")
_LEFT_TO_RIGHT = "\u200e"  # opens a line of our own


def mark(weight: float, strength: float) -> QTextCharFormat:
    """Spam words are orange over a wavy line and good words blue over a dotted one. `strength` is 0 to 1."""
    tone = "spam" if weight > 0 else "good"
    tint = QColor(color(f"{tone}_mark"))
    tint.setAlphaF(0.13 + 0.37 * strength)
    style = QTextCharFormat.UnderlineStyle
    result = QTextCharFormat()
    result.setBackground(tint)
    result.setUnderlineStyle(style.WaveUnderline if weight > 0 else style.DotLine)
    result.setUnderlineColor(color(tone))
    return result


class MessageText(QTextBrowser):
    word_chosen = Signal(str)

    def __init__(self) -> None:
        self._shown: tuple[Message, Explanation, str] | None = None
        super().__init__()
        self.setAccessibleName("Message")
        self.setOpenLinks(False)
        self.setUndoRedoEnabled(False)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.NoContextMenu)
        self.document().setDocumentMargin(24)
        self.anchorClicked.connect(self._follow)

    def show_message(self, message: Message, explanation: Explanation, byline: str) -> None:
        self._shown = message, explanation, byline
        self.clear()
        cursor = QTextCursor(self.document())
        cursor.beginEditBlock()
        text = _SENDERS_WRAP.sub(" ", explanation.text)  # one character for one, so the spans still fit
        subject_end = len(message.subject)
        body_start = len(text) - len(text[subject_end:].lstrip("\n"))
        spans = _tinted_spans(explanation)

        cursor.setBlockFormat(_block(115, below=0 if byline else 18))
        heading = _style(1.5 if subject_end <= _LONG_SUBJECT else 1.07, "text", QFont.Weight.DemiBold)
        if not message.subject:
            cursor.insertText("No subject", _style(1.5, "muted", QFont.Weight.DemiBold))
        _write(cursor, text, 0, subject_end, spans, heading)
        if byline:
            cursor.insertBlock(_block(125, above=6, below=18))
            cursor.insertText(_LEFT_TO_RIGHT + byline.replace("\n", "\u2028"), _style(0.95, "muted"))
        cursor.insertBlock(_block(135))
        if not text[body_start:].strip():
            cursor.insertText("This message has no text.", _style(1.07, "muted"))
        _write(cursor, text, body_start, len(text), spans, _style(1.07, "text"))
        _write_extras(cursor, message)
        cursor.endEditBlock()
        self.verticalScrollBar().setValue(0)

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.StyleChange and self._shown:
            self.show_message(*self._shown)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        super().mouseMoveEvent(event)
        point = event.position().toPoint()
        clickable = self._word_at(point) or self.anchorAt(point)
        self.viewport().setCursor(
            Qt.CursorShape.PointingHandCursor if clickable else Qt.CursorShape.IBeamCursor
        )

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        super().mouseReleaseEvent(event)
        word = self._word_at(event.position().toPoint())
        if word and event.button() == Qt.MouseButton.LeftButton and not self.textCursor().hasSelection():
            self.word_chosen.emit(word)

    def _word_at(self, point: QPoint) -> str:
        inside = point + QPoint(0, self.verticalScrollBar().value())
        return self.document().documentLayout().formatAt(inside).stringProperty(WORD)

    def _follow(self, anchor: QUrl) -> None:
        if self._shown:
            ask_to_open(self, self._shown[0].links[int(anchor.path())])


Span = tuple[int, int, QTextCharFormat]


def _tinted_spans(explanation: Explanation) -> list[Span]:
    """In the order of the text. Where clues overlap, the stronger has the place."""
    clues = [clue for clue in explanation.clues if clue.spans and clue.weight and not is_everyday(clue)]
    clues = clues[:_MOST_TINTED]
    strongest = max((abs(clue.weight) for clue in clues), default=1.0)
    taken = bytearray(len(explanation.text))
    spans = []
    for clue in clues:
        strength = abs(clue.weight) / strongest
        if strength < _FAINTEST_SHARE:
            continue
        style = _clue_style(clue, strength)
        for start, end in clue.spans:
            if not any(taken[start:end]):
                taken[start:end] = b"\1" * (end - start)
                spans.append((start, end, style))
    return sorted(spans, key=lambda span: span[0])


def _clue_style(clue: Clue, strength: float) -> QTextCharFormat:
    style = mark(clue.weight, strength)
    sign = "a sign of spam" if clue.weight > 0 else "a sign of good mail"
    style.setToolTip(tooltip(f"{clue.name}: {sign}"))
    if clue.kind == "word":
        style.setProperty(WORD, clue.name)
    return style


def _write(
    cursor: QTextCursor, text: str, start: int, end: int, spans: list[Span], base: QTextCharFormat
) -> None:
    # Python cuts the text, so Qt, which counts an emoji as two characters, never sees an offset.
    for piece, tint in _pieces(text, start, end, spans):
        style = QTextCharFormat(base)
        if tint is not None:
            style.merge(tint)
        cursor.insertText(piece, style)


def _pieces(
    text: str, start: int, end: int, spans: list[Span]
) -> Iterator[tuple[str, QTextCharFormat | None]]:
    for first, last, tint in spans:
        first, last = max(first, start), min(last, end)
        if first < last:
            yield text[start:first], None
            yield text[first:last], tint
            start = last
    yield text[start:end], None


def _write_extras(cursor: QTextCursor, message: Message) -> None:
    """Attachments by name, and each link beside the place it really leads."""
    if message.attachments:
        _write_heading(cursor, "Attachments")
        for attachment in message.attachments:
            cursor.insertBlock(_block(125))
            cursor.insertText(isolated(attachment.name or attachment.content_type), _style(0.95, "text"))
    links = list(
        {(link.text, destination(link)): (at, link) for at, link in enumerate(message.links)}.values()
    )
    if links:
        _write_heading(cursor, "Links, and where they really lead")
    for number, link in links[:_MOST_LINKS]:
        cursor.insertBlock(_block(125, below=2))
        if link.text:
            cursor.insertText(f"{_LEFT_TO_RIGHT}{isolated(link.text[:80])}  →  ", _style(0.95, "muted"))
        anchor = _style(0.95, "good")
        anchor.setAnchor(True)
        anchor.setAnchorHref(f"link:{number}")
        anchor.setToolTip(tooltip(link.url[:300]))
        cursor.insertText(destination(link), anchor)
    if len(links) > _MOST_LINKS:
        cursor.insertBlock(_block(125))
        cursor.insertText(f"and {len(links) - _MOST_LINKS} more", _style(0.95, "muted"))


def _write_heading(cursor: QTextCursor, text: str) -> None:
    cursor.insertBlock(_block(125, above=22, below=4))
    cursor.insertText(text, _style(0.9, "muted", QFont.Weight.DemiBold))


def _style(scale: float, tone: str, weight: QFont.Weight = QFont.Weight.Normal) -> QTextCharFormat:
    style = QTextCharFormat()
    style.setFont(font(scale, weight))
    style.setForeground(color(tone))
    return style


def _block(line_height: int, above: int = 0, below: int = 0) -> QTextBlockFormat:
    block = QTextBlockFormat()
    block.setLineHeight(line_height, QTextBlockFormat.LineHeightTypes.ProportionalHeight.value)
    block.setTopMargin(above)
    block.setBottomMargin(below)
    return block
