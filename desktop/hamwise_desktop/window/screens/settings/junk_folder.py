"""Choosing an account's Junk folder from those that it has."""

from contextlib import closing
from dataclasses import replace

from PySide6.QtWidgets import QComboBox, QWidget

from hamwise_desktop.window.session import Session
from hamwise_desktop.window.widgets import Button, Dialog, Label
from hamwise_desktop.window.widgets.controls import Problem
from hamwise_plugin.engine import Engine
from hamwise_plugin.settings import Account

_WARNING = (
    "Hamwise moves spam to this folder, and learns that whatever is in it is spam. "
    "So choose one that holds no good mail."
)


class JunkFolderDialog(Dialog):
    def __init__(self, parent: QWidget, session: Session, account: Account) -> None:
        self.folders, self._problem = QComboBox(placeholderText="Looking for folders…"), Problem()
        super().__init__(
            parent, "Junk folder", Label(_WARNING, "muted", wrap=True), self.folders, self._problem
        )
        self._session, self._account = session, account
        self.folders.setAccessibleName("Junk folder")
        self._save = Button("Use this folder", self._choose, kind="primary")
        self.buttons.addWidget(self._save)
        for control in (self.folders, self._save):
            control.setEnabled(False)

        def look(engine: Engine) -> list[str]:
            from hamwise_plugin.mailboxes.opening import open_mailbox  # slow to import

            with closing(open_mailbox(account, engine.secrets, engine.db)) as mailbox:
                return mailbox.junk_choices()

        session.slow.run(self, look, self._offer, self._fail)

    def _offer(self, names: list[str]) -> None:
        self.folders.addItem("Find it automatically", "")
        for name in dict.fromkeys(filter(None, (*names, self._account.junk_folder))):
            self.folders.addItem(name, name)
        self.folders.setCurrentIndex(self.folders.findData(self._account.junk_folder))
        for control in (self.folders, self._save):
            control.setEnabled(True)
        self.folders.setFocus()

    def _fail(self, problem: str) -> None:
        self.folders.hide()
        self._problem.say(problem)
        self.refit()

    def _choose(self) -> None:
        name = self.folders.currentData()
        self._session.change_account(self._account.address, lambda old: replace(old, junk_folder=name))
        self.accept()
