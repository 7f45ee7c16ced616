"""A mail server's settings, for those whom discovery does not serve."""

from dataclasses import replace

from PySide6.QtWidgets import QCheckBox, QWidget

from hamwise_desktop.window.widgets import STRETCH, Button, column, row
from hamwise_desktop.window.widgets.controls import Field, choose_path
from hamwise_plugin.accounts.discovery import discover
from hamwise_plugin.settings import Account
from hamwise_trainer.errors import HamwiseError


class ServerFields(QWidget):
    def __init__(self, account: Account) -> None:
        super().__init__()
        self._found = account
        self.host = Field("IMAP server", f"imap.{account.address.rpartition('@')[2]}")
        self.port = Field("Port", "993")
        self.port.setFixedWidth(self.fontMetrics().horizontalAdvance("0") * 6 + 36)
        self.starttls = QCheckBox("Use STARTTLS")
        self.user = Field("User name", account.address)
        self.ca_file = Field(
            "Certificate file", "Only for a server with its own authority", Button("Choose…", self._choose)
        )
        self.starttls.toggled.connect(lambda on: self.port.edit.setPlaceholderText("143" if on else "993"))
        self.host.edit.setText(account.host)
        self.port.edit.setText(
            "" if account.port == (143 if account.starttls else 993) else str(account.port)
        )
        self.starttls.setChecked(account.starttls)
        self.user.edit.setText(account.user)
        self.ca_file.edit.setText(account.ca_file)
        self._as_found = self._typed()
        self.setLayout(
            column(
                row(self.host, self.port, spacing=12),
                row(self.starttls, STRETCH),
                self.user,
                self.ca_file,
                spacing=12,
            )
        )
        self.setFocusProxy(self.host)

    def account(self) -> Account:
        """The account as the fields describe it. Nothing is looked up."""
        host, port, user, starttls = self._typed()
        if not host:
            raise HamwiseError("Give the IMAP server's name. Your provider's help pages have it.")
        if port and not (port.isdecimal() and len(port) < 6 and int(port)):
            raise HamwiseError("The port is a number, usually 993, or 143 with STARTTLS.")
        account = self._found
        if self._typed() != self._as_found:
            account = discover(account.address, host, int(port or 0), user, starttls)
        ca_file = self.ca_file.text
        return replace(account, ca_file=ca_file, certificate="" if ca_file else account.certificate)

    def _typed(self) -> tuple[str, str, str, bool]:
        return self.host.text, self.port.text, self.user.text, self.starttls.isChecked()

    def _choose(self) -> None:
        choose_path(
            self, "Choose the authority's certificate", lambda path: self.ca_file.edit.setText(str(path))
        )
