"""The line icons in hamwise_resources/icons, drawn in a colour of the theme."""

from functools import cache
from importlib.resources import files

from PySide6.QtCore import QRect, Qt
from PySide6.QtGui import QIcon, QPainter, QPixmap
from PySide6.QtSvg import QSvgRenderer

from hamwise_desktop.window.theme import colors


@cache
def _pixmap(name: str, ink: str, pixels: int) -> QPixmap:
    drawing = files("hamwise_resources").joinpath(f"icons/{name}.svg").read_bytes()
    pixmap = QPixmap(pixels, pixels)
    pixmap.fill(Qt.GlobalColor.transparent)
    with QPainter(pixmap) as painter:
        QSvgRenderer(drawing.replace(b"currentColor", ink.encode())).render(painter)
    return pixmap


def paint_icon(painter: QPainter, box: QRect, name: str, tone: str = "muted") -> None:
    """`tone` names one of the theme's `Colors`."""
    pixels = round(box.width() * painter.device().devicePixelRatioF())
    painter.drawPixmap(box, _pixmap(name, getattr(colors(), tone), pixels))


def icon(name: str, tone: str = "text", size: int = 18) -> QIcon:
    """An icon in today's theme, sharp at each usual screen density. Ask again when the theme changes."""
    result = QIcon()
    for density in (1, 2, 3):
        result.addPixmap(_pixmap(name, getattr(colors(), tone), size * density))
    return result


def app_icon() -> QIcon:
    return icon("hamwise", size=64)
