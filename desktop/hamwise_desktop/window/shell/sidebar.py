"""The way to every screen, with each list's count and each account's state."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QRect, QSize, Qt
from PySide6.QtGui import QFont, QFontMetrics, QPainter, QPaintEvent, QShowEvent
from PySide6.QtWidgets import QAbstractButton, QFrame

from hamwise_desktop.window.icons import paint_icon
from hamwise_desktop.window.session import Session
from hamwise_desktop.window.shell.destinations import LISTS, SETUP, TOOLS, Destination
from hamwise_desktop.window.theme import color, font
from hamwise_desktop.window.widgets import (
    STRETCH,
    Button,
    ElidedLabel,
    Icon,
    Label,
    clear,
    column,
    row,
    scrolling,
    tooltip,
)
from hamwise_desktop.window.widgets.controls import Progress
from hamwise_plugin.review import lists
from hamwise_plugin.state.values import CONDITIONS, Condition, Status

_ASKING = ("unsure", "rescue")  # their counts are questions for the user, and stand out
_MARKS: dict[Condition, tuple[str, str]] = {
    "watching": ("shield", "ok"),
    "client": ("shield", "ok"),
    "flagging": ("shield", "muted"),
    "paused": ("pause", "muted"),
    "offline": ("offline", "muted"),
    "needs_sign_in": ("key", "spam"),
    "braked": ("warning", "spam"),
    "error": ("warning", "spam"),
}


class Sidebar(QFrame):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.setProperty("role", "sidebar")
        self.setAccessibleName("Sidebar")
        self.setFixedWidth(max(226, QFontMetrics(font()).horizontalAdvance("Probably not spam") + 110))
        self.items: dict[str, _Item] = {}
        self.accounts: dict[str, _AccountState] = {}

        self.keys = _tool("Keyboard shortcuts", "keyboard")
        name = row(
            Icon("hamwise", size=30), Label("Hamwise", "heading"), STRETCH, self.keys, margins=(7, 4, 0, 0)
        )
        layout = column(name, spacing=2, margins=(10, 12, 10, 12))
        for group in (LISTS, TOOLS):
            layout.addSpacing(14)
            for place in group:
                self.items[place.name] = item = _Item(place)
                item.clicked.connect(partial(self._go, place.name))
                layout.addWidget(item)

        self.pause = _tool("Pause filtering", "pause", session.toggle_pause)
        self.add = _tool(SETUP.title, SETUP.icon, lambda: session.go(SETUP.name))
        self._accounts = column(spacing=10, margins=(10, 2, 4, 4))
        layout.addStretch(1)
        heading = Label("Sample mailbox" if session.demo else "Accounts", "section")
        layout.addLayout(row(heading, STRETCH, self.pause, self.add, spacing=0, margins=(10, 0, 0, 0)))
        layout.addLayout(self._accounts)
        self.setLayout(column(scrolling(layout), margins=(0, 0, 1, 0)))  # for many accounts on a low screen
        self.add.setVisible(not session.demo)

        session.changed.connect(self._count)
        session.status_changed.connect(self._show_accounts)
        self._show_accounts()

    def showEvent(self, event: QShowEvent) -> None:
        self._count()

    def mark(self, name: str) -> None:
        for key, item in self.items.items():
            item.setAutoExclusive(False)  # which would refuse to leave none marked
            item.setChecked(key == name)
            item.setAutoExclusive(True)

    def _go(self, name: str) -> None:
        self._session.go(name)

    def _count(self) -> None:
        if not self.isVisible():
            return
        self._session.queries.run(
            self, lambda engine: lists.counts(engine.db), self._show_counts, self._session.fail
        )

    def _show_counts(self, counts: dict[lists.View, int]) -> None:
        for view, count in counts.items():
            self.items[view].set_count(count)

    def _show_accounts(self) -> None:
        session = self._session
        if list(self.accounts) != [status.account for status in session.statuses]:
            clear(self._accounts)
            self.accounts = {status.account: _AccountState(status.account) for status in session.statuses}
            for state in self.accounts.values():
                self._accounts.addWidget(state)
        for status in session.statuses:
            self.accounts[status.account].show_status(status, session.progress.get(status.account))
        self.pause.setVisible(bool(session.statuses))
        self.pause.set(
            *(("Resume filtering", "play") if session.settings.paused else ("Pause filtering", "pause"))
        )


def _tool(name: str, icon: str, on_click: Callable[[], object] | None = None) -> Button:
    return Button(name, on_click, kind="quiet", icon=icon, tone="muted", icon_only=True)


class _AccountState(QFrame):
    def __init__(self, address: str) -> None:
        super().__init__()
        self._icon = Icon("refresh", size=18)
        self.state = ElidedLabel(role="caption")
        self._bar = Progress(f"Progress of {address}")
        words = column(ElidedLabel(address), self.state, self._bar, spacing=2)
        self.setLayout(row(self._icon, words, spacing=10))

    def show_status(self, status: Status, progress: tuple[int, int] | None) -> None:
        self._icon.set(*_MARKS.get(status.condition, ("refresh", "muted")))
        self.state.setText(CONDITIONS[status.condition])
        self.setAccessibleName(f"{status.account}: {self.state.text()}")
        self.setToolTip(tooltip(status.problem or self.accessibleName()))
        done, total = progress or (0, 0)
        self._bar.setVisible(done < total)
        self._bar.advance(done, total)


class _Item(QAbstractButton):
    def __init__(self, place: Destination) -> None:
        super().__init__()
        self._place = place
        self.count = 0
        self.setText(place.title)
        self.setAccessibleName(place.title)
        self.setCheckable(True)
        self.setAutoExclusive(True)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setAttribute(Qt.WidgetAttribute.WA_Hover)

    def set_count(self, count: int) -> None:
        self.count = count
        self.setAccessibleName(f"{self._place.title}, {count:,}")
        self.update()

    def sizeHint(self) -> QSize:
        return QSize(180, self.fontMetrics().height() + 18)

    def paintEvent(self, event: QPaintEvent) -> None:
        box = self.rect()
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            if self.isChecked() or self.underMouse() or self.hasFocus():
                painter.setPen(color("good_mark") if self.hasFocus() else color("sidebar"))
                painter.setBrush(color("selected" if self.isChecked() else "hover"))
                painter.drawRoundedRect(box.toRectF().adjusted(0.5, 0.5, -0.5, -0.5), 8, 8)
            tone = "good" if self.isChecked() else "muted"
            paint_icon(painter, QRect(10, box.center().y() - 8, 18, 18), self._place.icon, tone)
            painter.setFont(font(1.0, QFont.Weight.DemiBold if self.isChecked() else QFont.Weight.Normal))
            painter.setPen(color("text"))
            painter.drawText(box.adjusted(38, 0, 0, 0), Qt.AlignmentFlag.AlignVCenter, self._place.title)
            if self.count:
                self._paint_count(painter)

    def _paint_count(self, painter: QPainter) -> None:
        asking = self._place.name in _ASKING
        text = f"{self.count:,}"
        painter.setFont(font(0.85, QFont.Weight.DemiBold if asking else QFont.Weight.Normal))
        metrics = painter.fontMetrics()
        pill = QRect(0, 0, max(metrics.horizontalAdvance(text) + 12, 22), metrics.height() + 4)
        pill.moveCenter(self.rect().center())
        pill.moveRight(self.width() - 8)
        if asking:
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(color("accent"))
            painter.drawRoundedRect(pill, pill.height() / 2, pill.height() / 2)
        painter.setPen(color("on_accent" if asking else "muted"))
        painter.drawText(pill, Qt.AlignmentFlag.AlignCenter, text)
