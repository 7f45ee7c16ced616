"""Leads from one step to the next. It serves the first run and every later account."""

from typing import TYPE_CHECKING

from PySide6.QtGui import QHideEvent, QShowEvent

from hamwise_desktop.window.screens.screen import Screen
from hamwise_desktop.window.screens.setup.address import AddressStep
from hamwise_desktop.window.screens.setup.learning import LearningStep
from hamwise_desktop.window.screens.setup.signing_in import SignInStep
from hamwise_desktop.window.screens.setup.step import Step, Trail
from hamwise_desktop.window.session import Session
from hamwise_desktop.window.widgets import STRETCH, EmptyState, clear, column, panel, row, scrolling
from hamwise_plugin.settings import Account

if TYPE_CHECKING:
    from hamwise_plugin.review.backtest import Backtest

_WIDTH = 660


class SetupScreen(Screen):
    def __init__(self, session: Session) -> None:
        super().__init__(session, "Add an account")
        self.step: Step
        self._address = ""  # of the account being introduced, once it is saved
        self._listed = False  # the session has seen that account in the settings
        self._seen = False  # the user has had the results before them, and gone elsewhere
        self._trail, self._holder = Trail(), column()
        if session.demo:
            text = "The demo keeps nothing. Start Hamwise itself to add your own account."
            self.setLayout(column(EmptyState("mail", "This is the demo", text)))
            return
        middle = panel(column(self._trail, self._holder, STRETCH, spacing=22))
        middle.setMaximumWidth(_WIDTH)
        self._area = scrolling(row(middle, margins=(36, 40, 36, 84)))  # a toast fits under the buttons
        self.setLayout(column(self._area))
        self._ask_address()
        session.status_changed.connect(self._notice_removal)

    def showEvent(self, event: QShowEvent) -> None:
        if self.session.demo or event.spontaneous():
            return
        if isinstance(self.step, AddressStep) or self._seen:
            self._ask_address()
        self._speak_for_held(True)

    def turn_to(self, account: str) -> None:
        """Open on the backtest of an account that is still held, as after a restart."""
        if account != self._address:
            self._follow(account)

    def hideEvent(self, event: QHideEvent) -> None:
        if self._address and not event.spontaneous():
            self._seen = not isinstance(self.step, LearningStep)
            self._speak_for_held(not self._seen)

    def _ask_address(self, address: str = "") -> None:
        self._address, self._listed, self._seen = "", False, False
        step = AddressStep(self.session, address)
        step.found.connect(self._ask_sign_in)
        step.added.connect(self._learn)
        self._show(step)
        self._speak_for_held(False)

    def _ask_sign_in(self, account: Account, problem: str) -> None:
        step = SignInStep(self.session, account, problem)
        step.went_back.connect(self._ask_address)
        step.added.connect(self._learn)
        self._show(step)

    def _learn(self, account: Account) -> None:
        session = self.session
        filtered = [one.account for one in session.statuses if one.ready and not one.held]
        if account.address in filtered and session.settings.find_account(account.address):
            session.watchers.wake()
            session.say(f"Signed in to {account.address}.")
            self._finish()
        else:
            self._follow(account.address)
        session.refresh()

    def _follow(self, address: str) -> None:
        self._address, self._seen = address, False
        self._listed = bool(self.session.settings.find_account(address))
        step = LearningStep(self.session, address)
        step.tested.connect(self._show_results)
        self._show(step)
        self._speak_for_held(True)

    def _show_results(self, result: "Backtest") -> None:
        from hamwise_desktop.window.screens.setup.results import (
            ResultsStep,
        )  # needs the filter, slow to import

        session, address = self.session, self._address
        step = ResultsStep(session, address, result)
        step.finished.connect(self._finish)
        self._show(step)
        session.refresh()
        if not self.isVisible():
            self._speak_for_held(False)
            look = ("See how it did", lambda: session.go("add_account", address))
            session.say(f"Hamwise has learned from {address}.", look)

    def _finish(self) -> None:
        self.session.go("inbox")
        self._ask_address()

    def _notice_removal(self) -> None:
        listed = bool(self.session.settings.find_account(self._address))
        if self._listed and not listed:
            self._ask_address()
        elif (
            isinstance(self.step, AddressStep) and not self.step.first and not self.session.settings.accounts
        ):
            self._ask_address()  # the last account is gone, so this is a first run again
        self._listed = listed

    def _show(self, step: Step) -> None:
        clear(self._holder)
        self.step = step
        self._holder.addWidget(step)
        self._trail.reach(step.stage)
        self._area.verticalScrollBar().setValue(0)
        self.setFocusProxy(step)
        step.show()
        if self.isVisible():
            step.setFocus()

    def _speak_for_held(self, speaking: bool) -> None:
        """While this screen explains why an account only flags, the shell's notice about it stays away."""
        address = self._address if speaking else ""
        if address != self.session.introducing:
            self.session.introducing = address
            self.session.status_changed.emit()
