"""The line icons in hamwise_resources/icons, drawn in a colour of the theme."""

from functools import cache
from importlib.resources import files

from PySide6.QtCore import QRect, QRectF, Qt
from PySide6.QtGui import QIcon, QPainter, QPixmap
from PySide6.QtSvg import QSvgRenderer

from hamwise_desktop.window.theme import colors


@cache
def _renderer(name: str, ink: str) -> QSvgRenderer:
    drawing = files("hamwise_resources").joinpath(f"icons/{name}.svg").read_bytes()
    return QSvgRenderer(drawing.replace(b"currentColor", ink.encode()))


def paint_icon(painter: QPainter, box: QRect | QRectF, name: str, tone: str = "muted") -> None:
    """`tone` names one of the theme's `Colors`."""
    _renderer(name, getattr(colors(), tone)).render(painter, QRectF(box))


def icon(name: str, tone: str = "text", size: int = 18) -> QIcon:
    """An icon in today's theme, sharp at each usual screen density. Ask again when the theme changes."""
    result = QIcon()
    for density in (1, 2, 3):
        pixmap = QPixmap(size * density, size * density)
        pixmap.fill(Qt.GlobalColor.transparent)
        with QPainter(pixmap) as painter:
            paint_icon(painter, pixmap.rect(), name, tone)
        result.addPixmap(pixmap)
    return result


def app_icon() -> QIcon:
    return icon("hamwise", size=64)
