"""The words that mark out one kind of mail: a cloud, and the strongest as a list."""

from collections.abc import Sequence

from PySide6.QtCore import QRect, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QImage, QPainter, QPaintEvent
from PySide6.QtWidgets import QAbstractButton, QWidget

from hamwise_desktop.window.theme import color, font
from hamwise_desktop.window.widgets import Card, Label, clear, column

_LISTED = 8


class WordsCard(Card):
    word_chosen = Signal(str)

    def __init__(self, title: str, tone: str, when_empty: str) -> None:
        super().__init__(title)
        self._tone = tone
        self.cloud = Cloud(f"Cloud of {title.lower()}", tone)
        self._list = column(spacing=0)
        self._empty = Label(when_empty, "muted", wrap=True)
        self.body.addWidget(self.cloud)
        self.body.addLayout(self._list)
        self.body.addWidget(self._empty)
        self.body.addStretch(1)
        self._empty.hide()

    def show_words(self, words: Sequence[tuple[str, float]]) -> None:
        self._empty.setVisible(not words)
        self.cloud.setVisible(bool(words))
        self.cloud.setAccessibleDescription(", ".join(word for word, _ in words))
        self.cloud.wait()
        clear(self._list)
        for word, weight in words[:_LISTED]:
            bar = _WordBar(word, weight / words[0][1], self._tone)
            bar.clicked.connect(lambda _=False, word=word: self.word_chosen.emit(word))
            self._list.addWidget(bar)


class Cloud(QWidget):
    def __init__(self, name: str, tone: str) -> None:
        super().__init__()
        self._tone = tone
        self.picture = QImage()
        self.setAccessibleName(name)
        self.setFixedHeight(230)
        self.wait()

    def wait(self, text: str = "Drawing…") -> None:
        self.picture, self._text = QImage(), text
        self.update()

    def show_picture(self, png: bytes) -> None:
        self.picture = QImage.fromData(png).convertToFormat(QImage.Format.Format_ARGB32_Premultiplied)
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            if self.picture.isNull():
                painter.setPen(color("muted"))
                painter.drawText(self.rect(), Qt.AlignmentFlag.AlignCenter, self._text)
                return
            density = self.devicePixelRatioF()
            shown = self.picture.scaled(
                self.size() * density,
                Qt.AspectRatioMode.KeepAspectRatio,
                Qt.TransformationMode.SmoothTransformation,
            )
            with QPainter(shown) as tint:
                tint.setCompositionMode(QPainter.CompositionMode.CompositionMode_SourceIn)
                tint.fillRect(shown.rect(), color(self._tone))
            shown.setDevicePixelRatio(density)
            spare = self.size() - shown.deviceIndependentSize().toSize()
            painter.drawImage(spare.width() // 2, spare.height() // 2, shown)


class _WordBar(QAbstractButton):
    def __init__(self, word: str, share: float, tone: str) -> None:
        super().__init__()
        self._word, self._share, self._tone = word, share, tone
        self.setAccessibleName(word)
        self.setAccessibleDescription("Show the mail that taught this word")
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setAttribute(Qt.WidgetAttribute.WA_Hover)

    def sizeHint(self) -> QSize:
        return QSize(200, self.fontMetrics().height() + 12)

    def paintEvent(self, event: QPaintEvent) -> None:
        words = QRect(8, 0, self.width() * 2 // 5, self.height())
        room = self.width() - words.right() - 18
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(Qt.PenStyle.NoPen)
            if self.underMouse() or self.hasFocus():
                painter.setBrush(color("selected" if self.hasFocus() else "hover"))
                painter.drawRoundedRect(self.rect(), 7, 7)
            painter.setBrush(color(f"{self._tone}_mark"))
            painter.drawRoundedRect(
                QRectF(words.right() + 8, self.height() / 2 - 3, room * self._share, 6), 3, 3
            )
            painter.setFont(font())
            painter.setPen(color("text"))
            shown = painter.fontMetrics().elidedText(self._word, Qt.TextElideMode.ElideRight, words.width())
            painter.drawText(words, Qt.AlignmentFlag.AlignVCenter, shown)
