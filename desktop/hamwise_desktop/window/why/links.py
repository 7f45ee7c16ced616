"""A link in mail opens only after its real destination has been shown."""

from PySide6.QtCore import QUrl
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QWidget

from hamwise_desktop.window.widgets import Dialog, Label, confirm
from hamwise_trainer.reading.message import Link

_LONGEST_SHOWN = 300


def destination(link: Link) -> str:
    """The site a link leads to. Foreign letters are spelled out (xn--…), so none can pass for another."""
    return QUrl(link.url).host(QUrl.ComponentFormattingOption.FullyEncoded) or link.url[:60]


def ask_to_open(parent: QWidget, link: Link) -> None:
    url = QUrl(link.url)
    address = bytes(url.toEncoded().data()).decode() or link.url
    # A zero-width space after each character lets an address wrap anywhere.
    shown = "\u200b".join(address[:_LONGEST_SHOWN]) + ("…" if len(address) > _LONGEST_SHOWN else "")
    if url.scheme() not in ("http", "https") or not url.host():
        text = f"It does not lead to a website:\n\n{shown}"
        Dialog(
            parent, "Hamwise does not open this link", Label(text, "muted", wrap=True), dismiss="Close"
        ).open()
        return
    confirm(
        parent,
        f"Open {destination(link)} in your browser?",
        f"{shown}\n\nOpening a link can tell the sender that you read their message.",
        "Open link",
        lambda: QDesktopServices.openUrl(url),
    )
