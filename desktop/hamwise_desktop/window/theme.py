"""Colours and type, light and dark. Widgets that paint themselves read `colors()` each time they paint."""

from dataclasses import asdict, dataclass
from functools import cache
from importlib.resources import files
from string import Template

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QFont, QGuiApplication, QPalette
from PySide6.QtWidgets import QApplication

from hamwise_trainer.verdict import Label


@dataclass(frozen=True, slots=True)
class Colors:
    """Spam is orange and good mail blue, a pair that survives every common colour blindness."""

    sidebar: str
    canvas: str  # behind cards
    surface: str  # cards, lists, the message
    control: str
    hover: str
    selected: str
    line: str
    outline: str  # the edge of a control
    text: str
    muted: str
    accent: str
    accent_hover: str
    on_accent: str
    spam: str
    spam_soft: str
    spam_mark: str  # bars and tints, where no text contrast is needed
    good: str
    good_soft: str
    good_mark: str
    unsure: str
    unsure_soft: str
    ok: str
    danger: str
    toast: str
    on_toast: str


LIGHT = Colors(
    sidebar="#f1f2f6", canvas="#f8f9fb", surface="#ffffff", control="#ffffff", hover="#e9ebf0",
    selected="#e1eafc", line="#e3e5eb", outline="#cdd1da", text="#1a1d24", muted="#5d6472",
    accent="#2460dd", accent_hover="#1c50bd", on_accent="#ffffff",
    spam="#a84300", spam_soft="#fdefe2", spam_mark="#f08a24",
    good="#1a5ac4", good_soft="#e8f0fe", good_mark="#4a90f0",
    unsure="#575170", unsure_soft="#efedf5", ok="#1b7f4b", danger="#bd2c2c",
    toast="#23262e", on_toast="#f5f6f8",
)  # fmt: skip
DARK = Colors(
    sidebar="#17181c", canvas="#1b1d21", surface="#222429", control="#2e3138", hover="#33363e",
    selected="#2a3a58", line="#32353c", outline="#474b55", text="#eceef2", muted="#a4aab6",
    accent="#336ee6", accent_hover="#2a5fcc", on_accent="#ffffff",
    spam="#ffb06b", spam_soft="#3d2d1f", spam_mark="#e8862a",
    good="#8fbaff", good_soft="#223048", good_mark="#4f8fea",
    unsure="#c6c0de", unsure_soft="#33313f", ok="#5cc98d", danger="#ff8f8a",
    toast="#3b3f48", on_toast="#f5f6f8",
)  # fmt: skip

# The names of a verdict's icon and of its colours ("spam", "spam_soft").
TONES: dict[Label, str] = {"ham": "good", "unsure": "unsure", "spam": "spam"}

_SMALLEST_POINTS = 10.0


# These three are asked hundreds of times for each paint. `apply_theme` empties their caches.
@cache
def colors() -> Colors:
    return DARK if QGuiApplication.palette().window().color().lightness() < 128 else LIGHT


@cache
def color(name: str) -> QColor:
    """One of `Colors`, by name, in the present theme. Copy it before changing it."""
    return QColor(getattr(colors(), name))


@cache
def font(scale: float = 1.0, weight: QFont.Weight = QFont.Weight.Normal) -> QFont:
    """The application's font, scaled, so that the system's text size is respected everywhere."""
    scaled = QGuiApplication.font()
    scaled.setPointSizeF(scaled.pointSizeF() * scale)
    scaled.setWeight(weight)
    return scaled


def follow_system(app: QApplication) -> None:
    """Style the application, and again whenever the system turns light or dark."""
    hints = app.styleHints()
    app.setStyle("Fusion")
    base = app.font()
    if base.family() == "Sans Serif":  # Qt's placeholder where the desktop names no font
        base.setFamilies(["Inter", "Noto Sans", "Sans Serif"])
    base.setPointSizeF(max(base.pointSizeF(), _SMALLEST_POINTS))
    app.setFont(base)
    apply_theme(app, DARK if hints.colorScheme() == Qt.ColorScheme.Dark else LIGHT)
    hints.colorSchemeChanged.connect(
        lambda scheme: apply_theme(app, DARK if scheme == Qt.ColorScheme.Dark else LIGHT)
    )


def apply_theme(app: QApplication, theme: Colors) -> None:
    role = QPalette.ColorRole
    palette = QPalette(QColor(theme.control), QColor(theme.canvas))
    for roles, value in (
        ((role.WindowText, role.Text, role.ButtonText, role.HighlightedText, role.ToolTipText), theme.text),
        ((role.Base, role.ToolTipBase), theme.surface),
        ((role.AlternateBase,), theme.canvas),
        ((role.PlaceholderText,), theme.muted),
        ((role.Highlight,), theme.selected),
        ((role.Link,), theme.good),
        ((role.Accent,), theme.accent),
    ):
        for each in roles:
            palette.setColor(each, QColor(value))
    for cached in (colors, color, font):
        cached.cache_clear()
    app.setPalette(palette)

    resources = files("hamwise_resources")
    points = app.font().pointSizeF()
    sizes = {"small": 0.9, "large": 1.1, "heading": 1.25, "title": 1.75, "figure": 2.3}
    app.setStyleSheet(
        Template(resources.joinpath("window.qss").read_text("utf-8")).substitute(
            asdict(theme),
            icons=str(resources / "icons").replace("\\", "/"),
            **{name: f"{points * scale:.1f}pt" for name, scale in sizes.items()},
        )
    )
