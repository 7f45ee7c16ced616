"""Naming the server whose word on a sender's identity an account believes: its authserv-id."""

import re
from dataclasses import replace

from PySide6.QtWidgets import QWidget

from hamwise_desktop.window.session import Session
from hamwise_desktop.window.widgets import Button, Dialog, Label
from hamwise_desktop.window.widgets.controls import Field, Problem
from hamwise_plugin.authentication import NO_ID
from hamwise_plugin.settings import Account

_HELP = (
    "Your provider checks whether a message is really from whom it says. Hamwise can then protect people "
    "you write to, and catch mail that only pretends to be from a sender you allow.",
    "Open Details on a message that you received, and choose Headers. Copy the name that follows the first "
    "“Authentication-Results:”. If there is no such line, leave this empty.",
)
# The name alone, or the whole header as it was copied.
_NAME = re.compile(r"(?:authentication-results:\s*)?([\w.-]+)(?:\s+\d+)?\s*(?:;.*)?", re.DOTALL)


def forgery_state(account: Account) -> str:
    if account.authserv_id:
        return "On. Hamwise reads your provider's check of who really sent a message."
    return "Off, as Hamwise does not know the name of your provider's check."


class ForgeryDialog(Dialog):
    def __init__(self, parent: QWidget, session: Session, account: Account) -> None:
        self._name, self._problem = Field("Name of the checking server", "mx.example.org"), Problem()
        advice = (Label(text, "muted", wrap=True) for text in _HELP)
        super().__init__(parent, "Forgery check", *advice, self._name, self._problem, width=520)
        self._session, self._address = session, account.address
        self._name.edit.setText(account.authserv_id)
        self._name.setFocus()
        save = Button("Save", self._save, kind="primary")
        save.setDefault(True)
        self.buttons.addWidget(save)

    def _save(self) -> None:
        name = self._name.text.lower()
        if found := _NAME.fullmatch(name):
            name = found[1]
        elif name not in ("", NO_ID):
            self._problem.say("Give one name with no spaces, such as mx.example.org.")
            self.refit()
            return
        self._session.change_account(self._address, lambda old: replace(old, authserv_id=name))
        self.accept()
