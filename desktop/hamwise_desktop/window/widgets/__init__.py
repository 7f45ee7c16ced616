"""The parts that every screen is made of. None of them reads its text as markup."""

from hamwise_desktop.window.widgets.basics import (
    Button,
    ElidedLabel,
    Icon,
    Label,
    announce,
    bind,
    restyle,
    tooltip,
)
from hamwise_desktop.window.widgets.dialog import Dialog, confirm
from hamwise_desktop.window.widgets.layout import STRETCH, clear, column, panel, row, rule, scrolling
from hamwise_desktop.window.widgets.panels import Card, EmptyState, Note
from hamwise_desktop.window.widgets.toast import Toast

__all__ = [
    "STRETCH",
    "Button",
    "Card",
    "Dialog",
    "ElidedLabel",
    "EmptyState",
    "Icon",
    "Label",
    "Note",
    "Toast",
    "announce",
    "bind",
    "clear",
    "column",
    "confirm",
    "panel",
    "restyle",
    "row",
    "rule",
    "scrolling",
    "tooltip",
]
