"""Each account: how it stands, whether its spam is moved and where to, and removing it."""

from collections.abc import Callable
from dataclasses import replace

from PySide6.QtWidgets import QWidget

from hamwise_desktop.window.screens.settings.forgery import ForgeryDialog, forgery_state
from hamwise_desktop.window.screens.settings.junk_folder import JunkFolderDialog
from hamwise_desktop.window.screens.settings.sign_in import SignInDialog
from hamwise_desktop.window.session import Session
from hamwise_desktop.window.widgets import (
    STRETCH,
    Button,
    Card,
    Dialog,
    ElidedLabel,
    Icon,
    Label,
    clear,
    column,
    confirm,
    panel,
    row,
    rule,
)
from hamwise_desktop.window.widgets.controls import Switch, described
from hamwise_plugin.settings import Account
from hamwise_plugin.state.values import CONDITIONS, Status


class AccountsCard(Card):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.setAccessibleName("Accounts")
        self.rows: dict[str, _AccountRows] = {}
        self._list = column(spacing=14)
        self._none = Label(
            "No account yet. Add one, and Hamwise filters its mail as it arrives.", "muted", wrap=True
        )
        self._add = Button("Add an account", lambda: session.go("add_account"), icon="plus")
        self._add.setEnabled(not session.demo)
        self.body.addLayout(row(Label("Accounts", "heading"), STRETCH, self._add))
        self.body.addLayout(self._list)
        self.body.addWidget(self._none)

    def show_settings(self) -> None:
        statuses = self._session.statuses
        if list(self.rows) != [status.account for status in statuses]:
            clear(self._list)
            self.rows = {status.account: _AccountRows(self._session, status.account) for status in statuses}
            last: QWidget = self._add
            for rows in self.rows.values():
                self._list.addWidget(rule())
                self._list.addWidget(rows)
                for control in rows.controls:  # or the keyboard would reach them after the page's end
                    self.setTabOrder(last, control)
                    last = control
        for status in statuses:
            self.rows[status.account].show_status(status)
        self._none.setVisible(not statuses)


class _AccountRows(QWidget):
    def __init__(self, session: Session, address: str) -> None:
        super().__init__()
        self._session, self._address = session, address
        self._state = ElidedLabel(role="muted")
        self._sign_in = Button("Sign in again…", lambda: self._ask(SignInDialog))
        remove = Button("Remove…", self._ask_removal)
        self._moving = Switch(f"Move spam to Junk in {address}", self._set_moving)
        self._moving_text, self._folder = Label(role="muted", wrap=True), Label(role="muted", wrap=True)
        change = Button("Change…", lambda: self._ask(JunkFolderDialog))
        self._forgery = Label(role="muted", wrap=True)
        forgery = Button("Change…", lambda: self._ask(ForgeryDialog))
        forgery.setAccessibleName(f"Change the forgery check of {address}")
        self._sign_in.setAccessibleName(f"Sign in to {address} again")
        remove.setAccessibleName(f"Remove {address}")
        change.setAccessibleName(f"Change the Junk folder of {address}")
        remove.setEnabled(not session.demo)
        self.controls = (self._sign_in, remove, self._moving, change, forgery)
        words = column(ElidedLabel(address, "strong"), self._state, spacing=2)
        head = row(Icon("mail", "good", 36, disc="good_soft"), 6, words, self._sign_in, remove, grow=words)
        self._choices = panel(
            column(
                described("Move spam to Junk", self._moving_text, self._moving),
                described("Junk folder", self._folder, change),
                described("Forgery check", self._forgery, forgery),
                spacing=12,
                margins=(50, 0, 0, 0),
            )
        )
        self.setLayout(column(head, self._choices, spacing=14))

    def show_status(self, status: Status) -> None:
        account = self._session.settings.find_account(self._address)
        place = (account.host or "A folder on this computer") if account else ""
        self._state.setText("  ·  ".join(filter(None, (CONDITIONS[status.condition], place))))
        self._choices.setVisible(bool(account))  # a mail client's own account has none of these
        self._sign_in.setVisible(bool(account and not account.maildir))
        if account:
            moving = account.move and not status.held
            self._moving.setChecked(moving)
            self._moving_text.setText(
                "Turn this off to only flag it."
                if moving
                else "Spam is only flagged, and stays in your Inbox."
            )
            self._folder.setText(account.junk_folder or "Found automatically")
            self._forgery.setText(forgery_state(account))

    def _set_moving(self, move: bool) -> None:
        self._session.change_account(self._address, lambda old: replace(old, move=move))
        self._session.start_moving(self._address)  # from now on the switch alone decides

    def _ask(self, dialog: Callable[[QWidget, Session, Account], Dialog]) -> None:
        if account := self._session.settings.find_account(self._address):
            dialog(self, self._session, account).open()

    def _ask_removal(self) -> None:
        text = (
            "Hamwise stops filtering it, and forgets its sign-in and what it learned from it. "
            "Your mail stays where it is."
        )
        confirm(self, f"Remove {self._address}?", text, "Remove", self._remove, danger=True)

    def _remove(self) -> None:
        session, address = self._session, self._address

        def removed(_: None) -> None:
            session.say(f"Removed {address}. Its mail was not touched.")
            session.refresh()

        session.say(f"Removing {address}…")
        session.slow.run(session, lambda engine: engine.remove_account(address), removed)
