"""Everything that the user can choose."""

from dataclasses import replace
from pathlib import Path

from hamwise_desktop.window.screens.screen import Page
from hamwise_desktop.window.screens.settings.accounts import AccountsCard
from hamwise_desktop.window.screens.settings.caution import CautionCard
from hamwise_desktop.window.screens.settings.data import DataCard
from hamwise_desktop.window.screens.settings.login import AWAKE_NOTE, LOGIN_TITLE, LoginSwitch
from hamwise_desktop.window.screens.settings.senders import SendersCard
from hamwise_desktop.window.session import Session
from hamwise_desktop.window.widgets import Button, Card, Dialog, Label, Note, rule
from hamwise_desktop.window.widgets.controls import Switch, described
from hamwise_plugin.engine import Engine

_DEMO = "In the demo, whatever would reach beyond the sample mailbox is turned off."
_RESTORE = "When your provider puts new mail in Junk that looks like mail you keep, move it to the Inbox."
_ADDON = "See verdicts inside Thunderbird, and teach Hamwise with its Junk button."


class SettingsPage(Page):
    def __init__(self, session: Session) -> None:
        super().__init__(session, "Settings")
        self.caution = CautionCard(session)
        self.accounts = AccountsCard(session)
        self.senders = SendersCard(session)
        self._restoring = Switch("Bring back “Probably not spam” by itself", self._restore_automatically)
        addon = Button("Set up…", self._install_addon)
        addon.setAccessibleName("Set up the Thunderbird add-on")
        addon.setEnabled(not session.demo)
        general = Card(
            "General",
            described(LOGIN_TITLE, AWAKE_NOTE, LoginSwitch(session)),
            rule(),
            described(self._restoring.accessibleName(), _RESTORE, self._restoring),
            rule(),
            described("Thunderbird add-on", _ADDON, addon),
        )
        if session.demo:
            self.body.addWidget(Note(_DEMO, tone="unsure"))
        for card in (self.caution, self.accounts, self.senders, general, DataCard(session)):
            self.body.addWidget(card)
        session.status_changed.connect(self._show_settings)

    def refresh(self) -> None:
        self.caution.read_history()
        self._show_settings()

    def _show_settings(self) -> None:
        if self.isVisible():
            self._restoring.setChecked(self.session.settings.restore_automatically)
            for card in (self.caution, self.accounts, self.senders):
                card.show_settings()

    def _restore_automatically(self, wanted: bool) -> None:
        self.session.change_settings(lambda settings: replace(settings, restore_automatically=wanted))

    def _install_addon(self) -> None:
        def prepare(engine: Engine) -> tuple[str, Path]:
            from hamwise_plugin.clients.installing import NEXT_STEP, install  # slow to import

            return NEXT_STEP, install(engine.home)

        def explain(prepared: tuple[str, Path]) -> None:
            next_step, path = prepared
            steps = Label(f"{next_step} this file:", "muted", wrap=True)
            where = Label(str(path), "strong", wrap=True, copyable=True)
            Dialog(self, "One more step, in Thunderbird", steps, where, dismiss="Done").open()

        self.session.change(prepare, explain)
