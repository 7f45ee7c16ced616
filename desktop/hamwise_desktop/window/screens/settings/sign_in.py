"""Signing in again to an account whose password or grant no longer works."""

import threading

from PySide6.QtWidgets import QWidget

from hamwise_desktop.window.session import Session
from hamwise_desktop.window.widgets import Button, Dialog, Label
from hamwise_desktop.window.widgets.controls import Field, Problem
from hamwise_plugin.engine import Engine
from hamwise_plugin.settings import Account


class SignInDialog(Dialog):
    def __init__(self, parent: QWidget, session: Session, account: Account) -> None:
        advice = [Label(line, "muted", wrap=True, copyable=True) for line in _advice(account)]
        super().__init__(parent, f"Sign in to {account.address}", *advice)
        self._session, self._account = session, account
        self._typed = not (account.oauth or account.password_command)
        self.password, self.problem = Field("Password", secret=True), Problem()
        self.submit = Button("Open browser" if account.oauth else "Sign in", self._submit, kind="primary")
        self.submit.setDefault(True)
        self.body.addWidget(self.password)
        self.body.addWidget(self.problem)
        self.buttons.addWidget(self.submit)
        self.password.setVisible(self._typed)
        (self.password if self._typed else self.submit).setFocus()
        self._cancel = threading.Event()
        self.rejected.connect(self._cancel.set)

    def _submit(self) -> None:
        account, cancel = self._account, self._cancel
        password = self.password.edit.text() if self._typed else None
        if password == "":
            self._refused("Type the password first.")
            return

        def sign_in(engine: Engine) -> None:
            from hamwise_plugin.accounts.adding import add_account

            add_account(engine.home, account, engine.secrets, password, cancel=cancel)

        self.submit.setEnabled(False)
        self.problem.hide()
        self._session.slow.run(self, sign_in, self._signed_in, self._refused)

    def _signed_in(self, _: None) -> None:
        self._session.watchers.wake()
        self._session.say(f"Signed in to {self._account.address}.")
        self.accept()

    def _refused(self, text: str) -> None:
        self.submit.setEnabled(True)
        self.problem.say(text)
        self.password.edit.selectAll()
        self.password.setFocus()
        self.refit()


def _advice(account: Account) -> list[str]:
    from hamwise_plugin.accounts.providers import provider_for

    if account.oauth:
        return ["Your provider's sign-in page opens in your browser. Come back here when you have finished."]
    if account.password_command:
        return ["This account's password comes from a command of yours. Check that it works, then sign in."]
    provider = provider_for(account)
    steps = [f"{number}. {step}" for number, step in enumerate(provider.steps if provider else (), 1)]
    return steps or [f"The password goes only to {account.host}."]
