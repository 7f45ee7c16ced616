"""The layout that Review and Activity share: a titled list beside the reading pane."""

from PySide6.QtWidgets import QLayout, QSplitter, QWidget

from hamwise_desktop.window.widgets import column, panel


def split(head: QLayout, body: QWidget, reader: QWidget) -> QLayout:
    head.setContentsMargins(18, 16, 12, 10)
    left = panel(column(head, body, spacing=0, grow=body), "surface")
    left.setMinimumWidth(270)
    reader.setMinimumWidth(500)
    splitter = QSplitter()
    splitter.setHandleWidth(1)
    splitter.setChildrenCollapsible(False)
    splitter.addWidget(left)
    splitter.addWidget(reader)
    splitter.setStretchFactor(1, 1)
    splitter.setSizes([350, 500])
    return column(splitter)
