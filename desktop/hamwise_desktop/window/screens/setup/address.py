"""The first step: whose mail, and where it is."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import Qt, Signal

from hamwise_desktop.window.screens.setup.step import Step
from hamwise_desktop.window.session import Session
from hamwise_desktop.window.widgets import STRETCH, Button, Icon, row, rule
from hamwise_desktop.window.widgets.controls import Field, Problem, choose_path, described, link
from hamwise_plugin.accounts.discovery import ServerNotFound, clean_address, discover
from hamwise_plugin.engine import Engine
from hamwise_plugin.review.introduction import introduce
from hamwise_plugin.settings import Account
from hamwise_trainer.errors import HamwiseError

_PROMISES = (
    ("shield", "Private", "It learns on this computer, and sends your mail to no one."),
    ("undo", "Careful", "It never deletes mail, and you can undo every move."),
    ("search", "Open about why", "It shows you the words behind each decision."),
)


class AddressStep(Step):
    found = Signal(object, str)  # an Account, with no host if the user is to give it; and why, if not asked
    added = Signal(object)  # a Maildir's Account, which needs no sign-in

    def __init__(self, session: Session, address: str = "") -> None:
        self.first = first = not session.settings.accounts
        super().__init__(
            0,
            "Welcome to Hamwise" if first else "Add another account",
            "The spam filter that learns from your own mail."
            if first
            else "Hamwise learns from it first, and moves nothing until it has tested itself.",
        )
        self._session = session
        self.submit = Button("Continue", self._look_up, kind="primary")
        self.address = Field("Email address", "name@example.org", self.submit)
        self.address.edit.setText(address)
        self.address.edit.setInputMethodHints(Qt.InputMethodHint.ImhEmailCharactersOnly)
        self.address.edit.returnPressed.connect(self.submit.click)
        self.setFocusProxy(self.address)
        self._problem = Problem()
        by_hand = link("Enter the server myself", lambda: self._with_address(self._by_hand), "settings")
        maildir = link("Use a Maildir folder", lambda: self._with_address(self._choose_maildir), "folder")
        self.body.addWidget(self.address)
        self.body.addWidget(self._problem)
        self.body.addLayout(row(by_hand, maildir, STRETCH))
        if first:
            self.body.insertWidget(0, Icon("hamwise", size=56))
            self.body.addWidget(rule())
            for icon, title, text in _PROMISES:
                self.body.addLayout(described(title, text, icon=icon))

    def _with_address(self, then: Callable[[str], object]) -> None:
        self._problem.hide()
        if not self.address.text:
            self._refuse("Type your email address first.")
            return
        try:
            address = clean_address(self.address.text)
        except HamwiseError as error:
            self._refuse(str(error))
        else:
            then(address)

    def _look_up(self) -> None:
        def look(address: str) -> tuple[Account, str]:
            try:
                return self._known(address) or discover(address), ""
            except ServerNotFound as error:
                return Account(address), str(error)

        def start(address: str) -> None:
            self.submit.setEnabled(False)
            self.submit.set("Looking…")
            self._session.slow.run(
                self, lambda _: look(address), lambda result: self.found.emit(*result), self._refuse
            )

        self._with_address(start)

    def _known(self, address: str) -> Account | None:
        account = self._session.settings.find_account(address)
        return account if account and account.host else None

    def _by_hand(self, address: str) -> None:
        self.found.emit(self._known(address) or Account(address), "")

    def _choose_maildir(self, address: str) -> None:
        def add(folder: Path) -> None:
            def work(engine: Engine) -> Account:
                return introduce(engine, Account(address, maildir=str(folder)))

            self._session.slow.run(self, work, self.added.emit, self._refuse)

        choose_path(self, "Choose the Maildir", add, "folder")

    def _refuse(self, problem: str) -> None:
        self.submit.setEnabled(True)
        self.submit.set("Continue")
        self._problem.say(problem)
        self.address.setFocus()
