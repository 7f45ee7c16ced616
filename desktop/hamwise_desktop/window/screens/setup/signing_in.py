"""The second step: the provider's instructions, then a password or the browser."""

import threading
from dataclasses import replace
from typing import NamedTuple

from PySide6.QtCore import Qt, QUrl, Signal
from PySide6.QtGui import QDesktopServices, QHideEvent
from PySide6.QtWidgets import QLineEdit

from hamwise_desktop.window.screens.setup.server import ServerFields
from hamwise_desktop.window.screens.setup.step import Step
from hamwise_desktop.window.session import Session
from hamwise_desktop.window.widgets import STRETCH, Button, Label, clear, column, confirm, panel, restyle, row
from hamwise_desktop.window.widgets.controls import Field, Problem, Progress, link
from hamwise_plugin.accounts import BadCertificate, Secrets
from hamwise_plugin.accounts.oauth_client import NoClientId, with_oauth
from hamwise_plugin.accounts.providers import Provider, provider_for, provider_of_host
from hamwise_plugin.engine import Engine
from hamwise_plugin.review.introduction import introduce
from hamwise_plugin.settings import Account
from hamwise_trainer.errors import HamwiseError

_KEPT = "Your sign-in is kept in this computer's keyring, and goes only to your provider."
_NOT_KEPT = "This computer has no keyring, so you will have to sign in each time Hamwise starts."


class _Untrusted(NamedTuple):
    account: Account  # as it would be, trusting the certificate
    fingerprint: str


class SignInStep(Step):
    added = Signal(object)
    went_back = Signal(str)

    def __init__(self, session: Session, account: Account, problem: str = "") -> None:
        super().__init__(1, "Sign in", account.address)
        self._session, self._account = session, account
        self._cancel = threading.Event()
        self._wants_browser = bool(account.oauth)
        self._provider: Provider | None = None

        self._steps = column(spacing=10, margins=16)
        self._instructions = panel(self._steps, "note")
        restyle(self._instructions, tone="good")
        self.server = ServerFields(account)
        self.password = Field("Password", secret=True)
        self.client_id, self.client_secret = Field("Client ID"), Field("Client secret", "If any", secret=True)
        self._client_help = Label(role="muted", wrap=True)
        self._client = panel(column(self._client_help, self.client_id, self.client_secret, spacing=12))
        self._keeping = Label(role="caption", wrap=True)
        self._show_server = link("Server settings", self._open_server, "settings")
        self._other_way = link("", self._switch, "key")
        self._form = panel(
            column(
                *(self.server, self._instructions, self.password, self._client, self._keeping),
                row(self._show_server, self._other_way, STRETCH),
                spacing=14,
            )
        )
        self._problem, self._waiting = Problem(), Label(role="muted", wrap=True)
        self._busy = panel(column(self._waiting, Progress("Signing in")))
        self._back, self.submit = (
            Button("Back", self._go_back),
            Button("Sign in", self._submit, kind="primary"),
        )
        for part in (self._form, self._problem, self._busy):
            self.body.addWidget(part)
        self.body.addLayout(row(self._back, STRETCH, self.submit))

        self.server.setVisible(not account.host)
        self._show_server.setVisible(bool(account.host))
        self.server.host.edit.textChanged.connect(self._adapt)
        for edit in self.findChildren(QLineEdit):
            edit.returnPressed.connect(self.submit.click)
        self._adapt()
        self._set_busy(False)
        if problem:
            self._problem.say(problem)
        fields = (self.server, self.password, self._client)
        self.setFocusProxy(next((one for one in fields if not one.isHidden()), self.submit))
        self._client.setFocusProxy(self.client_id)
        session.slow.run(
            self,
            lambda _: Secrets.has_keyring(),
            lambda has: self._keeping.setText(_KEPT if has else _NOT_KEPT),
        )

    def hideEvent(self, event: QHideEvent) -> None:
        if not event.spontaneous() and self._in_browser:  # or other slow work would wait for the browser
            self._cancel.set()

    def _adapt(self) -> None:
        """Ask for what this server's provider takes."""
        account = replace(self._account, host=self.server.host.text)
        provider, own = provider_for(account), provider_of_host(account.host)
        possible, needs_client = _browser_sign_in(account)
        forced = bool(own and own.oauth_only)
        self._in_browser = forced or (possible and self._wants_browser)
        name = provider.name if provider else "your provider"
        self.title.setText(f"Sign in to {provider.name}" if provider else "Sign in")
        self.password.rename("App password" if provider and provider.app_password_url else "Password")
        self.password.setVisible(not self._in_browser)
        self._client.setVisible(self._in_browser and needs_client)
        self._client_help.setText(
            f"To sign in with a browser, Hamwise needs a client ID that you register with {name}. "
            "The manual's page on accounts shows how."
        )
        self._other_way.set("Use a password" if self._in_browser else "Sign in with a browser", "key")
        self._other_way.setVisible(possible and not forced)
        self.submit.set("Open browser" if self._in_browser else "Sign in")
        self._instruct(provider if provider and provider.oauth_only == self._in_browser else None)

    def _instruct(self, provider: Provider | None) -> None:
        self._instructions.setVisible(bool(provider and provider.steps))
        if not provider or provider == self._provider:
            return
        self._provider = provider
        clear(self._steps)
        if provider.app_password_url:
            lead = f"{provider.name} needs an app password, not your usual one."
            self._steps.addWidget(Label(lead, "strong", wrap=True))
        for number, text in enumerate(provider.steps, 1):
            count, words = Label(f"{number}.", "strong"), Label(text, wrap=True, copyable=True)
            restyle(count, tone="good")
            count.setAlignment(Qt.AlignmentFlag.AlignTop)
            count.setFixedWidth(count.fontMetrics().horizontalAdvance("00."))
            self._steps.addLayout(row(count, words, spacing=2, grow=words))
        if url := provider.app_password_url:
            page = Button(
                f"Open {provider.name}'s page", lambda: QDesktopServices.openUrl(QUrl(url)), icon="link"
            )
            self._steps.addLayout(row(page, STRETCH, margins=(0, 2, 0, 0)))
            self.setTabOrder(self.server.ca_file.edit, page)

    def _open_server(self) -> None:
        self.server.show()
        self.server.setFocus()
        self._show_server.hide()

    def _switch(self) -> None:
        self._wants_browser = not self._wants_browser
        self._problem.hide()
        self._adapt()

    def _submit(self) -> None:
        try:
            account = self.server.account()
            if not self._in_browser:
                if not self.password.edit.text():
                    raise HamwiseError("Type the password first.")
                account = replace(account, oauth=None, password_command="")
            else:
                account = with_oauth(account, self.client_id.text)
        except HamwiseError as error:
            self._problem.say(str(error))
        else:
            self._sign_in(account)

    def _sign_in(self, account: Account) -> None:
        password = None if account.oauth else self.password.edit.text()
        client_secret = self.client_secret.text
        cancel = self._cancel = threading.Event()

        def work(engine: Engine) -> Account | _Untrusted:
            from hamwise_plugin.accounts.tls import trusting_its_certificate  # slow to import

            try:
                return introduce(engine, account, password, client_secret, cancel)
            except BadCertificate as error:
                if not error.can_trust:
                    raise
                return _Untrusted(*trusting_its_certificate(account))

        def failed(problem: str) -> None:
            self._set_busy(False)
            if not cancel.is_set():
                self._problem.say(problem)
            self.password.edit.selectAll()
            self.password.setFocus()

        self._waiting.setText(
            "Finish signing in in your browser, then come back here."
            if account.oauth
            else f"Connecting to {account.host}…"
        )
        self._set_busy(True)
        self._session.slow.run(self, work, self._answered, failed)

    def _answered(self, result: Account | _Untrusted) -> None:
        self._set_busy(False)
        if isinstance(result, Account):
            self.added.emit(result)
            return
        pairs = result.fingerprint.split(":")
        text = (
            "The mail server on this computer made its own certificate, as Proton Mail Bridge does. Trust it "
            "only if you run that program. Your password has not been sent.\n\n"
            f"SHA-256 fingerprint:\n{':'.join(pairs[:16])}\n{':'.join(pairs[16:])}"
        )
        confirm(self, "Trust this certificate?", text, "Trust it", lambda: self._sign_in(result.account))

    def _set_busy(self, busy: bool) -> None:
        self._problem.hide()
        self._busy.setVisible(busy)
        self._form.setEnabled(not busy)
        self.submit.setEnabled(not busy)
        self._back.set("Cancel" if busy else "Back")
        self._back.setEnabled(self._in_browser or not busy)  # a connection ends by its own timeout

    def _go_back(self) -> None:
        if self._busy.isHidden():
            self.went_back.emit(self._account.address)
        else:
            self._cancel.set()


def _browser_sign_in(account: Account) -> tuple[bool, bool]:
    """Whether there is one, and whether the user has to supply a client id for it."""
    try:
        with_oauth(account)
    except NoClientId:
        return True, True
    except HamwiseError:
        return False, False
    return True, False
