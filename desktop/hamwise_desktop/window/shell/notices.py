"""The few things that need the user: shown above every screen, and told to the tray once each."""

import time
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import partial

from PySide6.QtCore import QTimer, Signal
from PySide6.QtWidgets import QFrame

from hamwise_desktop.window.screens.settings.sign_in import SignInDialog
from hamwise_desktop.window.session import Session
from hamwise_desktop.window.widgets import Button, Note, clear, column
from hamwise_desktop.window.widgets.toast import Action
from hamwise_desktop.window.words import messages
from hamwise_plugin.review.followups import WEEK, doubtful
from hamwise_plugin.review.lists import View
from hamwise_plugin.state.values import Status

_HOUR_MS = 3600 * 1000


@dataclass(frozen=True, slots=True)
class Notice:
    key: str  # the same for as long as it is the same matter
    text: str
    icon: str
    tone: str = "spam"
    notify: bool = True
    actions: tuple[Action, ...] = field(default=(), compare=False)


class Notices(QFrame):
    raised = Signal(str)  # a matter that is new and worth a notification

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.setProperty("role", "notices")
        self.shown: list[Notice] = []
        self._doubtful: dict[View, int] = {}
        self._column = column(spacing=6, margins=10)
        self.setLayout(self._column)
        self.hide()
        session.status_changed.connect(self._update)
        session.changed.connect(self._look_for_doubtful)
        hourly = QTimer(self, interval=_HOUR_MS)
        hourly.timeout.connect(self._look_for_doubtful)
        hourly.start()
        QTimer.singleShot(0, self, self._look_for_doubtful)  # after the first list, which is more urgent

    def _look_for_doubtful(self) -> None:
        if self._reminder_due():
            self._session.queries.run(
                self,
                lambda engine: doubtful(engine.db, time.time()),
                self._found_doubtful,
                self._session.fail,
            )

    def _reminder_due(self) -> bool:
        return time.time() - self._session.settings.reminded_at >= WEEK

    def _found_doubtful(self, found: dict[View, int]) -> None:
        self._doubtful = found
        self._update()

    def _update(self) -> None:
        session = self._session
        if not self._reminder_due():
            self._doubtful = {}
        notices = [notice for status in session.statuses if (notice := self._about(status))]
        if session.problem:
            notices = [Notice("data", session.problem, "warning", actions=(("Try again", session.refresh),))]
        if session.repairs:
            notices.append(
                Notice("repairs", " ".join(session.repairs), "warning", actions=(("OK", self._read),))
            )
        if session.settings.paused:
            text = "Filtering is paused. New spam stays in your Inbox."
            notices.append(
                Notice("paused", text, "pause", "unsure", False, (("Resume", session.toggle_pause),))
            )
        if self._doubtful and all(status.ready for status in session.statuses):
            notices.append(self._reminder())
        if notices == self.shown:
            return
        for notice in notices:
            if notice.notify and notice.key not in {old.key for old in self.shown}:
                self.raised.emit(notice.text)
        self.shown = notices
        clear(self._column)
        for notice in notices:
            buttons = [Button(name, act) for name, act in notice.actions]
            self._column.addWidget(Note(notice.text, *buttons, icon=notice.icon, tone=notice.tone))
        self.setVisible(bool(notices))

    def _about(self, status: Status) -> Notice | None:
        session, address = self._session, status.account
        key = f"{status.condition} {address}"
        problem = status.problem if address in status.problem else f"{address}: {status.problem}"
        retry: Action = ("Try again", session.watchers.wake)

        def answer(move: bool) -> Callable[[], None]:
            return lambda: session.change(lambda engine: engine.answer_brake(address, move))

        match status.condition:
            case "needs_sign_in":
                return Notice(key, problem, "key", actions=(("Sign in…", partial(self._sign_in, address)),))
            case "braked":
                look: Action = ("Look", partial(session.go, "inbox"))
                actions = (look, ("Let it move", answer(True)), ("Keep in Inbox", answer(False)))
                return Notice(key, problem, "warning", actions=actions)
            case "error":
                return Notice(key, problem, "warning", actions=(retry,))
            case "offline":  # laptops go offline all day, and it mends itself
                return Notice(key, problem, "offline", "unsure", False, (retry,))
            case "flagging" if status.held and address != session.introducing:
                text = f"Hamwise is only flagging spam in {address} until you have had a look."
                start = partial(session.start_moving, address)
                see: Action = ("See what it would move", partial(session.go, "add_account", address))
                return Notice(key, text, "shield", "good", False, (see, ("Start moving spam", start)))
        return None

    def _reminder(self) -> Notice:
        view = next(iter(self._doubtful))
        text = (
            f"{messages(sum(self._doubtful.values()))} in Junk might not be spam. "
            "Have a look before your provider empties it."
        )
        actions = (("Have a look", partial(self._reminded, view)), ("Not now", self._reminded))
        return Notice("reminder", text, "rescue", "good", actions=actions)

    def _reminded(self, view: str = "") -> None:
        self._doubtful = {}
        self._session.change_settings(lambda settings: replace(settings, reminded_at=int(time.time())))
        if view:
            self._session.go(view)

    def _read(self) -> None:
        self._session.repairs = []
        self._update()

    def _sign_in(self, address: str) -> None:
        if account := self._session.settings.find_account(address):
            SignInDialog(self, self._session, account).open()
